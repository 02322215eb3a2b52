// Usage: node same_program.mjs < {"name": [written, served], ...}
// Prints the names of the scripts whose two texts are different programs.
import { json } from "node:stream/consumers";
import { load } from "./packages.mjs";

const { parseAst } = await import(load.resolve("vite"));
const syntaxTree = (script) =>
  JSON.stringify(parseAst(script), (key, value) =>
    key === "start" || key === "end" ? undefined : value,
  );

for (const [name, [written, served]] of Object.entries(await json(process.stdin))) {
  if (syntaxTree(written) !== syntaxTree(served)) console.log(name);
}

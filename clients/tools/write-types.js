// Usage: node tools/write-types.js [--check]
//
// Validates the clients' GraphQL documents against schema.graphql, and writes their types.
// With --check, it writes nothing, and fails if a file is out of date.
import { codegen } from "@graphql-codegen/core";
import * as operationsPlugin from "@graphql-codegen/typescript-operations";
import * as graphql from "graphql";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { format, resolveConfig } from "prettier";
import { runnerImport } from "vite";

const CLIENTS = fileURLToPath(new URL("..", import.meta.url));
const BROWSER = join(CLIENTS, "browser");
const HEADER =
  "// Generated from schema.graphql by Threadline's scripts/write-types. Do not edit.\n";
const CONFIG = {
  scalars: { ID: "string", DateTime: "string" },
  strictScalars: true,
  inlineFragmentTypes: "combine",
  arrayInputCoercion: false,
  disableDescriptions: true,
};

const schemaText = readFileSync(join(CLIENTS, "../schema.graphql"), "utf8");
const schema = graphql.buildSchema(schemaText);
const isOperation = ({ kind }) => kind === graphql.Kind.OPERATION_DEFINITION;

/** Parses a document, and throws if the server would refuse it. */
function parseValid(text, where) {
  const document = graphql.parse(new graphql.Source(text, where));
  const operations = document.definitions.filter(isOperation);
  // A document of fragments alone is for reading Apollo's cache.
  const rules = graphql.specifiedRules.filter(
    (rule) => operations.length || rule !== graphql.NoUnusedFragmentsRule,
  );
  const problems = graphql.validate(schema, document, rules).map(({ message }) => message);
  if (operations.some(({ name }) => !name)) problems.push("An operation needs a name.");
  if (problems.length) throw new Error(`${where}: ${problems.join(" ")}`);
  return document;
}

/** The types of some documents' operations and fragments. Documents may repeat a fragment. */
function typesOf(documents, config = {}) {
  const all = documents.flatMap(({ definitions }) => definitions);
  const definitions = [...new Map(all.map((each) => [graphql.print(each), each])).values()];
  return codegen({
    filename: "types.ts",
    schema: graphql.parse(schemaText),
    documents: [{ document: { kind: graphql.Kind.DOCUMENT, definitions } }],
    config: { ...CONFIG, ...config },
    plugins: [{ operations: {} }],
    pluginMap: { operations: operationsPlugin },
  });
}

/** Declarations for a documents.js, which TypeScript reads in place of that file. */
async function declarationsOf(path) {
  const exported = Object.entries(await import(pathToFileURL(path))).map(([name, value]) => {
    // A document that is built at run time is a function of a count, and is checked with one.
    const isBuilt = typeof value === "function";
    const document = parseValid(isBuilt ? value(1) : value, `${relative(CLIENTS, path)} ${name}`);
    const { name: named, operation } = document.definitions.find(isOperation);
    const type = named.value + operation[0].toUpperCase() + operation.slice(1);
    const signature = isBuilt ? `function ${name}(count: number)` : `const ${name}`;
    return { document, line: `export ${signature}: TypedDocument<${type}, ${type}Variables>;` };
  });
  const storeTypes = relative(dirname(path), join(BROWSER, "store/types"));
  return [
    `import type { TypedDocument } from "${storeTypes.replace(/^(?!\.)/, "./")}";\n`,
    ...exported.map(({ line }) => line),
    `\n${await typesOf(exported.map(({ document }) => document))}`,
  ].join("\n");
}

async function reactExampleTypes() {
  const path = join(CLIENTS, "react-apollo/src/documents.ts");
  const { module } = await runnerImport(path, { root: dirname(path), logLevel: "error" });
  const documents = Object.entries(module).map(([name, document]) =>
    parseValid(graphql.print(document), `${relative(CLIENTS, path)} ${name}`),
  );
  // Apollo Client asks for `__typename` on every object.
  return typesOf(documents, { nonOptionalTypename: true, skipTypeNameForRoot: true });
}

const outputs = new Map([[join(CLIENTS, "react-apollo/src/generated.ts"), reactExampleTypes]]);
for (const name of readdirSync(BROWSER, { recursive: true })) {
  const path = join(BROWSER, name);
  if (basename(path) === "documents.js")
    outputs.set(path.replace(/js$/, "d.ts"), () => declarationsOf(path));
}

for (const [filepath, generate] of outputs) {
  const options = { ...(await resolveConfig(filepath)), filepath };
  const text = await format(HEADER + (await generate()), options);
  if (existsSync(filepath) && readFileSync(filepath, "utf8") === text) continue;
  if (process.argv.includes("--check")) {
    console.error(`${relative(CLIENTS, filepath)} is out of date. Run scripts/write-types.`);
    process.exitCode = 1;
  } else {
    writeFileSync(filepath, text);
  }
}

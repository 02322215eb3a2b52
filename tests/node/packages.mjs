import { createRequire } from "node:module";

/** Loads a package from clients/node_modules, which `import` would not find from here. */
export const load = createRequire(new URL("../../clients/", import.meta.url));

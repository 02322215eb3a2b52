// Usage: node http_audits.mjs URL. Prints the result of every audit of graphql-http.
import { load } from "./packages.mjs";

const results = await load("graphql-http").auditServer({ url: process.argv[2] });
console.log(JSON.stringify(results.map(({ name, status, reason }) => ({ name, status, reason }))));

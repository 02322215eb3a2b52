// Usage: node stream_client.mjs graphql-ws|graphql-sse URL TOKEN KEY
// Reads, posts and subscribes through one client, and prints what it got.
import { load } from "./packages.mjs";

const [name, url, token, key] = process.argv.slice(2);
const credentials = { authorization: `Bearer ${token}` };
const options = {
  "graphql-ws": {
    url: url.replace("http", "ws"),
    connectionParams: credentials,
    webSocketImpl: load("ws"),
  },
  "graphql-sse": { url, headers: credentials },
};
const client = load(name).createClient(options[name]);

// Runs to the end, so that a missing `complete` shows.
async function execute(query) {
  const results = [];
  for await (const result of client.iterate({ query, variables: { key } })) results.push(result);
  return results;
}

const post = (body) =>
  execute(`mutation($key: String!) {
    postComment(input: {threadKey: $key, body: "${body}"}) { comment { body } }
  }`);

const [page] = await execute("query($key: String!) { thread(key: $key) { eventCursor } }");
const posted = await post("replayed");
const events = [];
for await (const { data } of client.iterate({
  query: `subscription($key: String!, $after: String) {
    threadEvents(key: $key, after: $after) { ... on CommentAdded { comment { body viewerIsAuthor } } }
  }`,
  variables: { key, after: page.data.thread.eventCursor },
})) {
  if (events.push(data.threadEvents.comment) === 2) break;
  await post("live");
}
// graphql-ws throws the errors of an invalid query, and graphql-sse yields them.
const errors = await execute("{ noSuchField }").then(
  ([result]) => result.errors,
  (thrown) => thrown,
);

await client.dispose();
console.log(JSON.stringify({ posted, events, errorCode: errors[0]?.extensions.code }));

// `server.mjs PORT SCHEMA PAGE VOTES`: Mercurius with graphql-jit, serving one page from memory.
// It has no database, and looks tokens up without verifying them.
import { readFileSync } from "node:fs";
import Fastify from "fastify";
import mercurius from "mercurius";

const [port, schemaFile, pageFile, votesFile] = process.argv.slice(2);
const { thread } = JSON.parse(readFileSync(pageFile)).data;
const votesByToken = new Map(
  Object.entries(JSON.parse(readFileSync(votesFile))).map(([token, votes]) => [
    `Bearer ${token}`,
    new Map(Object.entries(votes)),
  ]),
);

const resolvers = {
  Query: { thread: () => thread },
  Comment: { viewerVote: (comment, _, { votes }) => votes?.get(comment.id) ?? "NONE" },
  ThreadEvent: { resolveType: () => "CommentAdded" },
  Mutation: {
    postComment(_, { input }, { pubsub }) {
      const comment = { ...thread.tree.comments[0], body: input.body, bodyHtml: input.body };
      const threadEvents = { cursor: thread.eventCursor, comment };
      pubsub.publish({ topic: input.threadKey, payload: { threadEvents } });
      return { comment };
    },
  },
  Subscription: { threadEvents: { subscribe: (_, { key }, { pubsub }) => pubsub.subscribe(key) } },
};

const app = Fastify();
app.register(mercurius, {
  schema: readFileSync(schemaFile, "utf8"),
  resolvers,
  jit: 1,
  context: (request) => ({ votes: votesByToken.get(request.headers.authorization) }),
  subscription: { onConnect: ({ payload }) => ({ votes: votesByToken.get(payload?.authorization) }) },
});
await app.listen({ host: "127.0.0.1", port: Number(port) });

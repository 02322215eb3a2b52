export const PAGE_INFO = "pageInfo { hasNextPage endCursor }";

/** @type {Record<string, string>} */
const FRAGMENTS = {
  User: "User { id name avatarUrl isGuest }",
  Thread: "Thread { key title url }",
  Signal: "Signal { kind score detail }",
  Comment: `Comment {
    id state version revision shadowed isQuestion createdAt body bodyHtml
    author { ...User } thread { ...Thread } parent { body bodyHtml author { ...User } }
  }`,
  HistoryComment: "Comment { ...Comment review { status signals { ...Signal } } }",
  Reports: `ReportConnection { ${PAGE_INFO} nodes { reason note reporter { ...User } } }`,
  Revisions: `RevisionConnection { ${PAGE_INFO} nodes { revision body writtenAt } }`,
  Review: `Review {
    id status score signals { ...Signal } reports(first: 5) { ...Reports } comment { ...Comment }
  }`,
  Brigade: "Brigade { id status direction votes startedAt comment { ...Comment } }",
  Account: `Account {
    user { ...User } createdAt erasure ban { kind until reason }
    record { published removed isEstablished }
  }`,
};

/** Completes an operation with the definitions of the fragments that it spreads.
 * @param {string} operation */
export function withFragments(operation) {
  const parts = new Set([operation]);
  // A loop over a set also visits what is added during it, and so finds fragments in fragments.
  for (const part of parts) {
    for (const [, name] of part.matchAll(/\.\.\.([A-Z]\w*)/g))
      parts.add(`fragment ${name} on ${FRAGMENTS[name]}`);
  }
  return [...parts].join("\n");
}

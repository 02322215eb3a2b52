/** @import { Api } from "../../store/api.js" */
/** @import { Page } from "../types" */
import { h } from "../../widget/dom.js";
import { PAGE_INFO, USER } from "../queries.js";

const REVISIONS = `${PAGE_INFO} nodes { revision body writtenAt }`;
const PROFILE = `user { ${USER} } createdAt erasure ban { kind until reason }
  record { published removed activeSince isEstablished } personalData { provider subject email }`;
// Small enough that the longest texts stay within the limit on one answer.
const COMMENTS = `comments(first: 50, after: $after) { ${PAGE_INFO} nodes {
  id parentId thread { key } createdAt editedAt state body revisions(first: 10) { ${REVISIONS} }
} }`;
const VOTES = `personalData { votes(first: 100, after: $after) {
  ${PAGE_INFO} nodes { vote votedAt comment { id } }
} }`;
const REPORTS = `personalData { reports(first: 100, after: $after) {
  ${PAGE_INFO} nodes { reason note createdAt comment { id } }
} }`;
/** @param {string} list
 * @param {string} fields */
const interest = (list, fields) =>
  `personalData { interests { list: ${list} { ${PAGE_INFO} nodes { ${fields} } } } }`;
/** @type {(kind: string, fields: string) => string} */
const following = (kind, fields) =>
  interest(`following(kind: ${kind}, first: 100, after: $after)`, `id ${fields}`);
/** @param {boolean} sent */
const requests = (sent) =>
  interest(
    `answerRequests(sent: ${sent}, first: 100, after: $after)`,
    "status createdAt expiresAt question { id slug } user { id name } requester { id name }",
  );
const INTERESTS = {
  followedTopics: following("TOPIC", "... on Topic { slug name }"),
  followedThreads: following("THREAD", "... on Thread { key } ... on Question { slug }"),
  followedUsers: following("USER", "... on User { name }"),
  answerRequestsReceived: requests(false),
  answerRequestsSent: requests(true),
};
const MORE_REVISIONS = `query($id: ID!, $after: String) {
  comment(id: $id) { revisions(first: 100, after: $after) { ${REVISIONS} } }
}`;

/** @param {(after: string | null) => Promise<Page<any>>} read
 * @param {Page<any>} [firstPage] */
async function everyPage(read, firstPage) {
  let page = firstPage ?? (await read(null));
  const nodes = [...page.nodes];
  while (page.pageInfo.hasNextPage) {
    page = await read(page.pageInfo.endCursor);
    nodes.push(...page.nodes);
  }
  return nodes;
}

/** Saves all that is stored of a user as a JSON file.
 * @param {Api} api
 * @param {string} userId */
export async function downloadExport(api, userId) {
  /** @param {string} fields
   * @param {string | null} [after] */
  async function read(fields, after) {
    const paging = after === undefined ? "" : ", $after: String";
    const query = `query($userId: ID!${paging}) { account(userId: $userId) { ${fields} } }`;
    return (await api.request(query, { userId, after })).account;
  }

  const { personalData, ...profile } = await read(PROFILE);
  const comments = await everyPage(async (after) => (await read(COMMENTS, after)).comments);
  for (const comment of comments) {
    comment.revisions &&= await everyPage(
      async (after) =>
        (await api.request(MORE_REVISIONS, { id: comment.id, after })).comment.revisions,
      comment.revisions,
    );
  }
  const votes = await everyPage(async (after) => (await read(VOTES, after)).personalData.votes);
  const reports = await everyPage(
    async (after) => (await read(REPORTS, after)).personalData.reports,
  );
  /** @type {Record<string, unknown[]>} */
  const interests = {};
  for (const [name, fields] of Object.entries(INTERESTS)) {
    interests[name] = await everyPage(
      async (after) => (await read(fields, after)).personalData.interests.list,
    );
  }

  const all = { ...profile, ...personalData, comments, votes, reports, interests };
  const json = JSON.stringify(all, null, 2);
  const href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
  h("a", { href, download: `threadline-user-${userId}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

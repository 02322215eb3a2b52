/** @import { Connection } from "../../shared/types" */
/** @import { Api } from "../../store/api.js" */
/** @import { FollowKind } from "./documents.js" */
import { required } from "../../shared/paged-model.js";
import { COMMENTS, FOLLOWING, PROFILE, REPORTS, REQUESTS, REVISIONS, VOTES } from "./documents.js";

/** @template Node
 * @param {(after: string | null) => Promise<Connection<Node> | null | undefined>} read
 * @param {Connection<Node>} [firstPage] */
async function everyNode(read, firstPage) {
  let page = firstPage ?? required(await read(null));
  const nodes = [...page.nodes];
  while (page.pageInfo.hasNextPage) {
    page = required(await read(page.pageInfo.endCursor));
    nodes.push(...page.nodes);
  }
  return nodes;
}

/** Reads all that is stored about a user.
 * @param {Api} api
 * @param {string} userId */
export async function readExport(api, userId) {
  const { personalData, ...profile } = required((await api.request(PROFILE, { userId })).account);
  /** @param {FollowKind} kind */
  const following = (kind) =>
    everyNode(async (after) => {
      const { account } = await api.request(FOLLOWING, { userId, kind, after });
      return account?.personalData?.interests.following;
    });
  /** @param {boolean} sent */
  const requests = (sent) =>
    everyNode(async (after) => {
      const { account } = await api.request(REQUESTS, { userId, sent, after });
      return account?.personalData?.interests.answerRequests;
    });
  return {
    ...profile,
    ...personalData,
    comments: await readComments(api, userId),
    votes: await everyNode(
      async (after) => (await api.request(VOTES, { userId, after })).account?.personalData?.votes,
    ),
    reports: await everyNode(
      async (after) =>
        (await api.request(REPORTS, { userId, after })).account?.personalData?.reports,
    ),
    interests: {
      followedTopics: await following("TOPIC"),
      followedThreads: await following("THREAD"),
      followedUsers: await following("USER"),
      answerRequestsReceived: await requests(false),
      answerRequestsSent: await requests(true),
    },
  };
}

/** @param {Api} api
 * @param {string} userId */
async function readComments(api, userId) {
  const comments = await everyNode(
    async (after) => (await api.request(COMMENTS, { userId, after })).account?.comments,
  );
  const whole = [];
  for (const { revisions, ...comment } of comments) {
    /** @param {string | null} after */
    const read = async (after) =>
      (await api.request(REVISIONS, { id: comment.id, after })).comment?.revisions;
    whole.push({ ...comment, revisions: revisions && (await everyNode(read, revisions)) });
  }
  return whole;
}

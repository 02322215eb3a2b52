export const USER = "id name avatarUrl isGuest";
export const PAGE_INFO = "pageInfo { hasNextPage endCursor }";
const THREAD = "thread { key title url }";
const REPORTS_PAGE = `${PAGE_INFO} nodes { reason note reporter { ${USER} } }`;
const COMMENT = `id state version revision shadowed isQuestion createdAt body bodyHtml author { ${USER} }
  ${THREAD} parent { body bodyHtml author { ${USER} } }`;
const REVIEW = `id status score signals { kind score detail }
  reports(first: 5) { ${REPORTS_PAGE} } comment { ${COMMENT} }`;
const ACCOUNT = `user { ${USER} } createdAt erasure ban { kind until reason }
  record { published removed isEstablished }`;
export const BRIGADE = `id status direction votes startedAt comment { ${COMMENT} }`;

export const VIEWER = `{ viewer { role user { ${USER} } } site { slug } }`;

export const COUNTS = `{
  reviewQueue(first: 1) { totalCount eventCursor }
  brigades(first: 100) { nodes { id } }
}`;

export const EVENTS = `subscription($after: String) {
  moderationEvents(after: $after) {
    cursor
    ... on ReviewChanged { review { ${REVIEW} } }
    ... on BrigadeChanged { brigade { ${BRIGADE} } }
  }
}`;

export const QUEUE = `query($statuses: [ReviewStatus!], $newestFirst: Boolean!, $after: String) {
  reviewQueue(statuses: $statuses, newestFirst: $newestFirst, first: 25, after: $after) {
    ${PAGE_INFO} nodes { ${REVIEW} }
  }
}`;

export const REVIEW_OF = `query($id: ID!) { comment(id: $id) { review { ${REVIEW} } } }`;

export const REPORTS = `query($id: ID!, $after: String) {
  comment(id: $id) { review { reports(after: $after) { ${REPORTS_PAGE} } } }
}`;

export const REVISIONS = `query($id: ID!, $after: String) {
  comment(id: $id) { revisions(after: $after) { ${PAGE_INFO} nodes { revision body writtenAt } } }
}`;

export const DECIDE_MANY = `mutation($decisions: [ModerateCommentInput!]!) {
  moderateComments(input: { decisions: $decisions }) { comments { id } }
}`;

export const BRIGADES = `query($status: BrigadeStatus!, $after: String) {
  brigades(status: $status, after: $after) { ${PAGE_INFO} nodes { ${BRIGADE} } }
}`;

export const ACCOUNT_OF = `query($userId: ID!) { account(userId: $userId) { ${ACCOUNT} } }`;

const JUDGED_COMMENT = `${COMMENT} review { status signals { kind score detail } }`;
export const COMMENT_OF = `query($id: ID!) { comment(id: $id) { ${JUDGED_COMMENT} } }`;
export const COMMENTS_BY = `query($userId: ID!, $after: String) {
  account(userId: $userId) { comments(after: $after) { ${PAGE_INFO} nodes { ${JUDGED_COMMENT} } } }
}`;

export const BANNED = `query($after: String) {
  bannedAccounts(after: $after) { ${PAGE_INFO} nodes { ${ACCOUNT} } }
}`;

export const AUDIT_LOG = `query($userId: ID, $after: String) {
  auditLog(userId: $userId, first: 25, after: $after) {
    ${PAGE_INFO}
    nodes {
      action reason detail createdAt actor { ${USER} } user { ${USER} } comment { body isQuestion }
      ${THREAD}
    }
  }
}`;

export const ACTIVITY = `query($hours: Int!) {
  activity(hours: $hours) { start posted held approved removed }
}`;

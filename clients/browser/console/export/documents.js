import { PAGE_INFO, withFragments } from "../fragments.js";

export const PROFILE = withFragments(`query ExportProfile($userId: ID!) {
  account(userId: $userId) {
    user { ...User } createdAt erasure ban { kind until reason }
    record { published removed activeSince isEstablished } personalData { provider subject email }
  }
}`);

// The pages are small enough that the longest texts stay within the limit on one response.
export const COMMENTS = withFragments(`query ExportComments($userId: ID!, $after: String) {
  account(userId: $userId) { comments(first: 50, after: $after) { ${PAGE_INFO} nodes {
    id parentId thread { key } createdAt editedAt state body revisions(first: 10) { ...Revisions }
  } } }
}`);

export const REVISIONS = withFragments(`query ExportRevisions($id: ID!, $after: String) {
  comment(id: $id) { revisions(first: 100, after: $after) { ...Revisions } }
}`);

export const VOTES = `query ExportVotes($userId: ID!, $after: String) {
  account(userId: $userId) { personalData { votes(first: 100, after: $after) {
    ${PAGE_INFO} nodes { vote votedAt comment { id } }
  } } }
}`;

export const REPORTS = `query ExportReports($userId: ID!, $after: String) {
  account(userId: $userId) { personalData { reports(first: 100, after: $after) {
    ${PAGE_INFO} nodes { reason note createdAt comment { id } }
  } } }
}`;

export const FOLLOWING = `query ExportFollowing($userId: ID!, $kind: FollowKind!, $after: String) {
  account(userId: $userId) { personalData { interests {
    following(kind: $kind, first: 100, after: $after) { ${PAGE_INFO} nodes {
      id ... on Topic { slug name } ... on Thread { key } ... on Question { slug } ... on User { name }
    } }
  } } }
}`;

export const REQUESTS = `query ExportRequests($userId: ID!, $sent: Boolean!, $after: String) {
  account(userId: $userId) { personalData { interests {
    answerRequests(sent: $sent, first: 100, after: $after) { ${PAGE_INFO} nodes {
      status createdAt expiresAt question { id slug } user { id name } requester { id name }
    } }
  } } }
}`;

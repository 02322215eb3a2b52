import { PAGE_INFO, withFragments } from "../fragments.js";

export const AUDIT_LOG = withFragments(`query AuditLog($userId: ID, $after: String) {
  auditLog(userId: $userId, first: 25, after: $after) {
    ${PAGE_INFO}
    nodes {
      action reason detail createdAt actor { ...User } user { ...User }
      comment { body isQuestion } thread { ...Thread }
    }
  }
}`);

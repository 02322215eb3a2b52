/** @import { Context } from "../types" */
/** @import { AuditLogQuery } from "./documents.js" */
import { PagedList } from "../../shared/paged-model.js";
import { AUDIT_LOG } from "./documents.js";

/** @typedef {AuditLogQuery["auditLog"]["nodes"][number]} AuditEntry */

/** @param {Context} context
 * @param {string} [userId] Leaves out the entries that are not about this user. */
export function readAuditLog({ ui, api }, userId) {
  const list = new PagedList(
    ui,
    async (after) => (await api.request(AUDIT_LOG, { userId, after })).auditLog,
  );
  list.loadMore();
  return list;
}

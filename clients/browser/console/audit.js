/** @import { Api } from "../store/api.js" */
/** @import { AuditEntry, Context } from "./types" */
import { h } from "../widget/dom.js";
import { AUDIT_LOG } from "./queries.js";
import { FIELDS } from "./policy/fields.js";
import { pagedList } from "./ui/paged.js";
import { empty, pageHead, threadLink, time, userLink } from "./ui/parts.js";
import { dateAndTime, excerpt, inWords, signalName } from "./words.js";

/** What follows the actor's name, and the colour of the entry's mark. `@` stands for the user.
 * @type {Record<string, [string, string?]>} */
const DEEDS = {
  APPROVE: ["approved a comment by @", "good"],
  RESTORE: ["restored a comment by @", "good"],
  HOLD: ["held a comment by @", "warn"],
  REMOVE: ["removed a comment by @", "bad"],
  PIN: ["pinned a comment by @"],
  UNPIN: ["unpinned a comment by @"],
  LOCK: ["locked a thread"],
  UNLOCK: ["unlocked a thread"],
  SET_SLOW_MODE: ["set slow mode"],
  DESCRIBE_THREAD: ["set a thread’s title or address"],
  CHANGE_KEY: ["changed a thread’s key"],
  MERGE: ["merged two threads"],
  BAN: ["banned @", "bad"],
  SHADOW_BAN: ["shadow-banned @", "bad"],
  UNBAN: ["lifted the ban on @", "good"],
  ERASE_USER: ["erased @", "bad"],
  VOID_BRIGADE: ["voided a brigade’s votes", "bad"],
  KEEP_BRIGADE: ["kept a brigade’s votes", "good"],
  UPDATE_POLICY: ["changed the policy"],
  CREATE_KEY: ["made the API key @"],
  REVOKE_KEY: ["revoked the API key @", "bad"],
  ROTATE_SECRET: ["rotated the site’s secret"],
  SAVE_WEBHOOK: ["set up a webhook"],
  DELETE_WEBHOOK: ["deleted a webhook", "bad"],
  LINK_AUTHOR: ["gave an imported author’s comments to @"],
  ACCEPT_ANSWER: ["accepted an answer by @", "good"],
  UNACCEPT_ANSWER: ["withdrew the acceptance of an answer by @"],
  CLOSE_QUESTION: ["closed a question by @", "warn"],
  REOPEN_QUESTION: ["reopened a question by @", "good"],
  SET_TOPICS: ["set the topics of a question by @"],
  SAVE_TOPIC: ["saved a topic"],
  DELETE_TOPIC: ["deleted a topic", "bad"],
};

/** @param {Context} context */
export const auditView = ({ api }) =>
  h("section", {}, pageHead("Audit log", "Who did what and why, newest first."), auditList(api));

/** @param {Api} api
 * @param {string} [userId] */
export const auditList = (api, userId) =>
  pagedList({
    className: "rows",
    read: async (after) => (await api.request(AUDIT_LOG, { userId, after })).auditLog,
    render: auditRow,
    whenEmpty: empty("Nothing has been recorded"),
  });

/** @param {AuditEntry} entry */
function auditRow(entry) {
  const { action, actor, user, comment, thread, reason } = entry;
  const [deed, tone = ""] = DEEDS[action] ?? [inWords(action).toLowerCase()];
  const noun = comment?.isQuestion ? "a question" : "a comment";
  const [before, after] = (
    comment ? deed.replace("locked a thread", "locked a branch").replace("a comment", noun) : deed
  ).split("@");
  const detail = detailInWords(entry);
  return h(
    "div",
    { className: `deed ${tone}` },
    h(
      "div",
      {},
      h(
        "p",
        {},
        actor ? userLink(actor) : h("strong", {}, "The rules"),
        ` ${before}`,
        after === undefined ? "" : userLink(user),
      ),
      comment?.body ? h("p", { className: "note", dir: "auto" }, excerpt(comment.body)) : "",
      reason ? h("p", { className: "small" }, "Reason: ", h("bdi", {}, reason)) : "",
      h(
        "p",
        { className: "small muted" },
        detail ? h("bdi", {}, detail) : "",
        detail && thread ? " · " : "",
        ...(thread ? ["On ", threadLink(thread)] : []),
      ),
    ),
    time(entry.createdAt),
  );
}

/** @param {AuditEntry} entry */
function detailInWords({ action, detail }) {
  if (!detail) return "";
  const names = detail.split(", ");
  if (action === "HOLD" || action === "REMOVE") return names.map(signalName).join(" · ");
  if (action === "UPDATE_POLICY")
    return names
      .map((name) => FIELDS.find((field) => field.name === name)?.label ?? name)
      .join(", ");
  return detail.replace(/^until (\d\S+)$/, (_, instant) => `Until ${dateAndTime(instant)}`);
}

/** @import { PagedList } from "../../shared/paged-model.js" */
/** @import { Context, Page } from "../types" */
/** @import { AuditEntry } from "./model.js" */
import { h } from "../../shared/view.js";
import { dateAndTime, excerpt, inWords, signalName } from "../format.js";
import { FIELDS } from "../policy/fields.js";
import { empty, pagedView, pageHead, threadLink, time, userLink } from "../ui/view.js";
import { readAuditLog } from "./model.js";

/** What follows the actor's name, and the colour of the entry's mark. `@` stands for the user.
 * @type {Record<AuditEntry["action"], [phrase: string, tone?: string]>} */
const PHRASES = {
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

/** @param {Context} context
 * @returns {Page} */
export function openAuditLog(context) {
  const list = readAuditLog(context);
  const about = "Who did what and why, newest first.";
  return { view: () => h("section", {}, pageHead("Audit log", about), auditLogView(list)) };
}

/** @param {PagedList<AuditEntry>} list */
export const auditLogView = (list) =>
  pagedView(list, entryView, { className: "rows", whenEmpty: empty("Nothing has been recorded") });

/** @param {AuditEntry} entry */
function entryView(entry) {
  const { action, actor, user, comment, thread, reason } = entry;
  const [phrase, tone = ""] = PHRASES[action] ?? [inWords(action).toLowerCase()];
  const noun = comment?.isQuestion ? "a question" : "a comment";
  const [before, after] = (
    comment
      ? phrase.replace("locked a thread", "locked a branch").replace("a comment", noun)
      : phrase
  ).split("@");
  const detail = detailInWords(entry);
  return h(
    "div",
    { class: `audit-entry ${tone}` },
    h(
      "div",
      {},
      h(
        "p",
        {},
        actor ? userLink(actor) : h("strong", {}, "The rules"),
        ` ${before}`,
        after !== undefined && userLink(user),
      ),
      comment?.body && h("p", { class: "note", dir: "auto" }, excerpt(comment.body)),
      reason && h("p", { class: "small" }, "Reason: ", h("bdi", {}, reason)),
      h(
        "p",
        { class: "small muted" },
        detail && h("bdi", {}, detail),
        detail && thread && " · ",
        thread && ["On ", threadLink(thread)],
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

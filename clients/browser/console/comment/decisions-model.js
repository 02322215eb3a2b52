/** @import { Api } from "../../store/api.js" */
/** @import { Comment, Context, Decision } from "../types" */
/** @import { ModerateCommentInput } from "./documents.js" */
import { ApiError } from "../../store/api.js";
import { counted, messageOf } from "../format.js";
import { DECIDE, DECIDE_MANY } from "./documents.js";

const BATCH_SIZE = 100;
export const EDITED = "Not decided: the author has edited this comment. This is the new text.";

/** @param {unknown} error */
export const isConflict = (error) => error instanceof ApiError && error.code === "CONFLICT";

/** @param {unknown} error */
export const isEditConflict = (error) =>
  isConflict(error) && "revision" in /** @type {ApiError} */ (error).extensions;

/** Resolves to each comment's error, or null where the decision stands.
 * @param {Api} api
 * @param {Comment[]} comments As they were shown, so that an edit since then fails the decision.
 * @param {Decision} decision
 * @param {string | null} reason */
export async function sendDecisions(api, comments, decision, reason = null) {
  const all = comments.map(({ id, revision }) => ({ commentId: id, revision, decision, reason }));
  /** @param {ModerateCommentInput} input
   * @returns {Promise<unknown>} */
  const sendOne = (input) =>
    api.write(DECIDE, input).then(
      () => null,
      (error) => error,
    );
  if (all.length === 1) return [await sendOne(all[0])];

  const errors = [];
  for (let start = 0; start < all.length; start += BATCH_SIZE) {
    const decisions = all.slice(start, start + BATCH_SIZE);
    try {
      const data = await api.request(DECIDE_MANY, { input: { decisions } }, { partial: true });
      // A partial response comes without its errors, so each failure is sent alone to learn why.
      const decided = data.moderateComments.comments;
      errors.push(
        ...(await Promise.all(decisions.map((one, at) => (decided[at] ? null : sendOne(one))))),
      );
    } catch (error) {
      errors.push(...decisions.map(() => error));
    }
  }
  return errors;
}

/** @param {unknown[]} errors
 * @param {Decision} decision */
export function summarise(errors, decision) {
  const failures = errors.filter(Boolean);
  if (errors.length === 1 && failures.length) return `Not decided. ${messageOf(failures[0])}`;
  const verb = decision === "REMOVE" ? "Removed" : "Approved";
  const done = `${verb} ${counted(errors.length - failures.length, "comment")}.`;
  return failures.length ? `${done} ${failures.length} failed.` : done;
}

/** Shows how some decisions went, and offers the opposite decision on those that stand.
 * @param {Context} context
 * @param {Comment[]} comments
 * @param {unknown[]} errors
 * @param {Decision} decision */
export function reportDecisions({ api, notices }, comments, errors, decision) {
  const decided = comments.filter((_, at) => !errors[at]);
  const isRemoval = decision === "REMOVE";
  if (!decided.length) return notices.show(summarise(errors, decision));
  // Nothing goes back into the queue, so the opposite decision is an undo only for a comment that
  // was public, or removed, before.
  const canUndo = decided.every(
    ({ state, shadowed }) => !shadowed && state === (isRemoval ? "PUBLISHED" : "REMOVED"),
  );
  notices.show(summarise(errors, decision), {
    label: canUndo ? "Undo" : isRemoval ? "Approve instead" : "Remove instead",
    async run() {
      const opposite = isRemoval ? "APPROVE" : "REMOVE";
      notices.show(summarise(await sendDecisions(api, decided, opposite), opposite));
    },
  });
}

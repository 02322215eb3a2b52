/** @import { Api } from "../../store/api.js" */
/** @import { Comment, Context, Decision, Entry } from "../types" */
/** @import { ReviewList } from "./list.js" */
import { ApiError } from "../../store/api.js";
import { DECIDE_MANY } from "../queries.js";
import { notify } from "../ui/notices.js";
import { counted, messageOf } from "../words.js";

const MOST_AT_ONCE = 100;
export const EDITED = "Not decided: the author has edited this comment. This is the new text.";

/** @param {unknown} error */
export const isEditConflict = (error) =>
  error instanceof ApiError && error.code === "CONFLICT" && "revision" in error.extensions;

/** Resolves to each comment's error, or null where the decision stands.
 * @param {Api} api
 * @param {Comment[]} comments As they were shown.
 * @param {Decision} decision
 * @param {string | null} reason */
export async function sendDecisions(api, comments, decision, reason = null) {
  const all = comments.map(({ id, revision }) => ({ commentId: id, revision, decision, reason }));
  /** @param {object} input
   * @returns {Promise<unknown>} */
  const sendOne = (input) =>
    api.mutate("moderateComment", input, "comment { id }").then(
      () => null,
      (error) => error,
    );
  if (all.length === 1) return [await sendOne(all[0])];

  const errors = [];
  for (let start = 0; start < all.length; start += MOST_AT_ONCE) {
    const decisions = all.slice(start, start + MOST_AT_ONCE);
    try {
      const data = await api.request(DECIDE_MANY, { decisions }, { partial: true });
      // A partial answer comes without its errors, so each failure is sent alone to learn why.
      const stands = data.moderateComments.comments;
      errors.push(
        ...(await Promise.all(decisions.map((one, at) => (stands[at] ? null : sendOne(one))))),
      );
    } catch (error) {
      errors.push(...decisions.map(() => error));
    }
  }
  return errors;
}

/** Decides on entries of the queue, and says what came of it. Resolves to those that failed.
 * @param {Context} context
 * @param {ReviewList} list
 * @param {Entry[]} entries
 * @param {Decision} decision
 * @param {string | null} reason */
export async function decide(context, list, entries, decision, reason) {
  const comments = entries.map(({ review }) => review.comment);
  for (const entry of entries) Object.assign(entry, { isBusy: true, problem: undefined });
  list.onChange();
  const errors = await sendDecisions(context.api, comments, decision, reason);
  await Promise.all(entries.map((entry, at) => errors[at] && explain(list, entry, errors[at])));
  for (const entry of entries) entry.isBusy = false;
  list.sweep(entries.filter((_, at) => !errors[at]));
  announce(context, comments, errors, decision);
  return entries.filter((_, at) => errors[at]);
}

/** @param {ReviewList} list
 * @param {Entry} entry
 * @param {unknown} error */
async function explain(list, entry, error) {
  try {
    if (error instanceof ApiError && error.code === "CONFLICT") await list.showLatest(entry);
    entry.problem = isEditConflict(error) ? EDITED : `Not decided. ${messageOf(error)}`;
  } catch (failure) {
    entry.problem = `Not decided. ${messageOf(failure)}`;
  }
}

/** @param {Context} context
 * @param {Comment[]} comments
 * @param {unknown[]} errors
 * @param {Decision} decision */
function announce({ api, feed }, comments, errors, decision) {
  const decided = comments.filter((_, at) => !errors[at]);
  const isRemoval = decision === "REMOVE";
  feed.recount();
  if (!decided.length) return notify(summary(errors, decision));
  // Nothing goes back into the queue, so the opposite decision undoes only what was public, or
  // removed, before. For the rest it is a decision of its own, and is called so.
  const canUndo = decided.every(
    ({ state, shadowed }) => !shadowed && state === (isRemoval ? "PUBLISHED" : "REMOVED"),
  );
  notify(summary(errors, decision), {
    label: canUndo ? "Undo" : isRemoval ? "Approve instead" : "Remove instead",
    async run() {
      const opposite = isRemoval ? "APPROVE" : "REMOVE";
      notify(summary(await sendDecisions(api, decided, opposite), opposite));
    },
  });
}

/** @param {unknown[]} errors
 * @param {Decision} decision */
export function summary(errors, decision) {
  const failures = errors.filter(Boolean);
  if (errors.length === 1 && failures.length) return `Not decided. ${messageOf(failures[0])}`;
  const verb = decision === "REMOVE" ? "Removed" : "Approved";
  const done = `${verb} ${counted(errors.length - failures.length, "comment")}.`;
  return failures.length ? `${done} ${failures.length} failed.` : done;
}

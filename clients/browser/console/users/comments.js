/** @import { Api } from "../../store/api.js" */
/** @import { Comment, Decision, Review } from "../types" */
import { h } from "../../widget/dom.js";
import { COMMENT_OF, COMMENTS_BY } from "../queries.js";
import { EDITED, isEditConflict, sendDecisions, summary } from "../queue/decisions.js";
import { commentInContext, editHistory, signalList } from "../ui/comment.js";
import { actionButton, notify } from "../ui/notices.js";
import { pagedList } from "../ui/paged.js";
import { empty } from "../ui/parts.js";

/** @typedef {Comment & { review: Pick<Review, "status" | "signals"> | null }} JudgedComment */

/** A user's comments, each with what was decided and the decisions that are left.
 * @param {Api} api
 * @param {string} userId
 * @param {() => Promise<unknown>} onDecided */
export function commentHistory(api, userId, onDecided) {
  /** @param {JudgedComment} first */
  function card(first) {
    const element = h("article", { className: "card", tabIndex: -1 });

    /** @param {JudgedComment} comment
     * @param {Decision} decision */
    async function decide(comment, decision) {
      const errors = await sendDecisions(api, [comment], decision);
      notify(summary(errors, decision));
      const { comment: latest } = await api.request(COMMENT_OF, { id: comment.id });
      if (latest) draw(latest, isEditConflict(errors[0]) ? EDITED : "");
      else element.replaceChildren("This comment has been deleted.");
      element.focus({ preventScroll: true });
      await onDecided();
    }

    /** @param {JudgedComment} comment */
    function draw(comment, problem = "") {
      const { review, state, shadowed, body } = comment;
      const approve = actionButton(
        state === "REMOVED" ? "Restore" : "Approve",
        () => decide(comment, "APPROVE"),
        "good",
      );
      const remove = actionButton("Remove", () => decide(comment, "REMOVE"), "bad");
      approve.hidden = state === "PUBLISHED" && !shadowed && review?.status !== "FLAGGED";
      remove.hidden = state === "REMOVED";
      element.replaceChildren(
        h("p", { className: "callout bad" }, problem),
        h(
          "div",
          { className: "content" },
          ...commentInContext(comment, review?.status),
          editHistory(api, comment),
          review?.signals.length
            ? h("div", { className: "reasons" }, signalList(review.signals))
            : "",
        ),
        body === null ? "" : h("div", { className: "actions" }, approve, remove),
      );
    }

    draw(first);
    return element;
  }

  return pagedList({
    read: async (after) => (await api.request(COMMENTS_BY, { userId, after })).account.comments,
    render: card,
    whenEmpty: empty("No comments"),
  });
}

/** @import { Api } from "../../store/api.js" */
/** @import { Decision, Entry, Review } from "../types" */
import { button, h, setText } from "../../widget/dom.js";
import { commentInContext, editHistory, reportList, signalList } from "../ui/comment.js";
import { onceButton } from "../ui/parts.js";

/** @param {Review} review
 * @param {Decision} decision */
export const canDecide = ({ status, comment }, decision) =>
  comment.body !== null && status !== (decision === "APPROVE" ? "APPROVED" : "REMOVED");

/** One entry of the queue. Its controls outlive every update, so that they keep the focus.
 * @param {Api} api
 * @param {Entry} entry
 * @param {{ select(): void, toggle(): void, showEdit(): void, decide(decision: Decision): void }} on */
export function reviewCard(api, entry, on) {
  const checkbox = h("input", { type: "checkbox", onchange: on.toggle });
  const content = h("div", { className: "content" });
  const problem = h("p", { className: "callout bad" });
  const editNotice = h("div", { role: "status" });
  const editOffer = h(
    "p",
    { className: "callout warn" },
    h("span", {}, "The author has edited this comment since it was shown."),
    button("Show the new text", on.showEdit),
  );
  const settled = h("span", { className: "muted" }, "No longer in this list");
  const approve = onceButton("Approve", () => on.decide("APPROVE"), "good");
  const remove = onceButton("Remove", () => on.decide("REMOVE"), "bad");
  const article = h(
    "article",
    { className: "card review", tabIndex: -1, onclick: on.select },
    problem,
    content,
    h(
      "div",
      { className: "actions" },
      h("label", { className: "check" }, checkbox, "Select"),
      settled,
      approve,
      remove,
    ),
    editNotice,
  );
  article.addEventListener("focusin", on.select);
  /** @type {Review | undefined} */
  let drawn;

  /** @param {Review} review */
  function draw(review) {
    const { comment, signals, reports, status } = review;
    const hadFocus = article.contains(document.activeElement);
    const reasons = [
      signals.length ? signalList(signals) : "",
      reports.nodes.length ? reportList(api, review) : "",
    ];
    content.replaceChildren(
      ...commentInContext(comment, status),
      editHistory(api, comment),
      reasons.some(Boolean) ? h("div", { className: "reasons" }, ...reasons) : "",
    );
    article.ariaLabel = `Comment by ${comment.author?.name ?? "an unknown author"}`;
    approve.textContent = status === "REMOVED" ? "Restore" : "Approve";
    approve.disabled = !canDecide(review, "APPROVE");
    remove.disabled = !canDecide(review, "REMOVE");
    // Once shown, a button keeps its place, or its opposite would slide under the pointer.
    for (const each of [approve, remove]) each.hidden = each.disabled && (!drawn || each.hidden);
    if (hadFocus && !article.querySelector(":focus:enabled"))
      article.focus({ preventScroll: true });
  }

  /** @param {{ isCurrent: boolean, isSettled: boolean }} place */
  function update({ isCurrent, isSettled }) {
    const { review } = entry;
    if (drawn !== review && JSON.stringify(drawn) !== JSON.stringify(review)) draw(review);
    drawn = review;
    article.ariaCurrent = isCurrent ? "true" : null;
    article.ariaBusy = entry.isBusy ? "true" : null;
    article.classList.toggle("settled", isSettled);
    settled.hidden = !isSettled;
    checkbox.checked = !!entry.isChecked;
    checkbox.disabled = isSettled;
    setText(problem, entry.problem ?? "");
    if (!entry.edited) editOffer.remove();
    else if (!editOffer.isConnected) editNotice.append(editOffer);
  }

  return { element: h("li", {}, article), article, update };
}

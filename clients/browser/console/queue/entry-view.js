/** @import { Decision, Review } from "../types" */
/** @import { QueueEntry } from "./entry-model.js" */
/** @import { Queue } from "./model.js" */
import { button, checkbox, h } from "../../shared/view.js";
import { commentInContext, editHistory, signalList } from "../comment/view.js";
import { inWords } from "../format.js";
import { pagedView, singleClickButton, userLink } from "../ui/view.js";

/** @param {Queue} queue
 * @param {QueueEntry} entry */
export function entryView(queue, entry) {
  const { status, signals, comment } = entry.review;
  const [isCurrent, isSettled] = [entry === queue.current, !queue.isOpen(entry)];
  const reportCount = entry.reports.items.length;
  const makeCurrent = () => queue.makeCurrent(entry);
  const article = h(
    "article",
    {
      class: isSettled ? "card review settled" : "card review",
      "aria-label": `Comment by ${comment.author?.name ?? "an unknown author"}`,
      "aria-current": isCurrent,
      "aria-busy": entry.isBusy,
      tabindex: -1,
      focusKey: entry,
      focusFallback: entry,
      onclick: makeCurrent,
      onfocusin: makeCurrent,
    },
    h("p", { class: "callout bad" }, entry.problem),
    h(
      "div",
      { class: "content" },
      commentInContext(entry.card, status),
      editHistory(entry.card),
      (signals.length || reportCount) &&
        h(
          "div",
          { class: "reasons" },
          signals.length && signalList(signals),
          reportCount && pagedView(entry.reports, reportView, { className: "reports" }),
        ),
    ),
    actions(queue, entry, isSettled),
    h(
      "div",
      { role: "status" },
      entry.edited &&
        h(
          "p",
          { class: "callout warn" },
          h("span", {}, "The author has edited this comment since it was shown."),
          button("Show the new text", () => queue.showEdit(entry)),
        ),
    ),
  );
  return h("li", { key: entry, "data-scroll-anchor": isCurrent }, article);
}

/** @param {Queue} queue
 * @param {QueueEntry} entry
 * @param {boolean} isSettled */
function actions(queue, entry, isSettled) {
  /** @param {string} label
   * @param {Decision} decision
   * @param {string} tone */
  const decide = (label, decision, tone) =>
    entry.buttons.has(decision) &&
    singleClickButton(label, () => queue.decide([entry], decision), {
      class: tone,
      disabled: !entry.canDecide(decision),
    });
  const box = checkbox(entry.isSelected, () => queue.toggleSelected(entry), {
    disabled: isSettled,
  });
  return h(
    "div",
    { class: "actions" },
    h("label", { class: "check" }, box, "Select"),
    isSettled && h("span", { class: "muted" }, "No longer in this list"),
    decide(entry.review.status === "REMOVED" ? "Restore" : "Approve", "APPROVE", "good"),
    decide("Remove", "REMOVE", "bad"),
  );
}

/** @param {Review["reports"]["nodes"][number]} report */
const reportView = ({ reason, note, reporter }) => [
  h("p", {}, userLink(reporter), " reported it: ", inWords(reason).toLowerCase()),
  note && h("p", { class: "note", dir: "auto" }, note),
];

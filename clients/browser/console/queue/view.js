/** @import { Context, Decision, Page } from "../types" */
/** @import { Filter } from "./list-model.js" */
import { bindValue, button, checkbox, h } from "../../shared/view.js";
import { knownOrFirst } from "../ui/model.js";
import { empty, pageHead, reasonInput, tabs, taskButton } from "../ui/view.js";
import { entryView } from "./entry-view.js";
import { Queue, REASON } from "./model.js";

/** @type {Record<string, Filter & { label: string, about: string, none: string }>} */
const FILTERS = {
  waiting: {
    label: "Waiting",
    statuses: ["HELD", "FLAGGED"],
    newestFirst: false,
    about: "Held comments are hidden. Flagged ones are public.",
    none: "Nothing is waiting",
  },
  removed: {
    label: "Removed",
    statuses: ["REMOVED"],
    newestFirst: true,
    about: "Removed by moderators or by the rules, newest first.",
    none: "Nothing has been removed",
  },
  approved: {
    label: "Approved",
    statuses: ["APPROVED"],
    newestFirst: true,
    about: "Approved by moderators, newest first.",
    none: "Nothing has been approved",
  },
};

/** @param {Context} context
 * @param {string} argument
 * @returns {Promise<Page>} */
export async function openQueue(context, argument) {
  const filter = knownOrFirst(FILTERS, argument);
  const queue = new Queue(context, FILTERS[filter]);
  await queue.list.readMore();
  return {
    view: () => queueView(queue, filter),
    onShown: () => queue.resume(),
    keys: {
      j: () => queue.move(1),
      k: () => queue.move(-1),
      a: () => queue.decideCurrent("APPROVE", isCurrentOnScreen()),
      r: () => queue.decideCurrent("REMOVE", isCurrentOnScreen()),
      A: () => queue.decide(queue.selected, "APPROVE"),
      R: () => queue.decide(queue.selected, "REMOVE"),
      x: () => queue.toggleSelected(queue.current),
      n: () => context.ui.focus(REASON, "auto"),
      z: context.notices.undo,
      u() {
        const author = queue.current?.review.comment.author;
        if (author) location.hash = `#/users/${encodeURIComponent(author.id)}`;
      },
    },
  };
}

const currentCard = () =>
  /** @type {HTMLElement | null} */ (document.querySelector(".review[aria-current]"));

function isCurrentOnScreen() {
  const card = currentCard()?.getBoundingClientRect();
  const toolbar = document.querySelector(".toolbar")?.getBoundingClientRect();
  return !!card && !!toolbar && card.top <= innerHeight && card.bottom >= toolbar.bottom;
}

/** @param {Queue} queue */
function scrollIfAsked(queue) {
  const card = queue.shouldScroll && currentCard();
  queue.shouldScroll = false;
  if (card)
    card.scrollIntoView({ block: card.offsetHeight > innerHeight / 2 ? "start" : "nearest" });
}

/** @param {Queue} queue
 * @param {string} filter */
function queueView(queue, filter) {
  const { about, none } = FILTERS[filter];
  return h(
    "section",
    { class: "queue", afterRender: () => scrollIfAsked(queue) },
    pageHead("Queue", about, tabs("queue", FILTERS, filter)),
    toolbar(queue, filter),
    h(
      "ol",
      { class: "cards" },
      queue.entries.map((entry) => entryView(queue, entry)),
    ),
    h(
      "div",
      { class: "list-foot" },
      queue.list.hasMore
        ? taskButton("Show more", queue.moreTask, queue.showMore)
        : !queue.entries.length && empty(none, "New comments appear here as they come."),
    ),
  );
}

/** The reason, and the decisions on all that is selected.
 * @param {Queue} queue
 * @param {string} filter */
function toolbar(queue, filter) {
  const selected = queue.selected.length;
  const selectable = queue.entries.filter(queue.isOpen).length;
  const arrivals = queue.list.arrivals.size;
  /** @param {string} label
   * @param {Decision} decision
   * @param {string} tone */
  const bulk = (label, decision, tone) =>
    button(`${label} selected`, () => queue.decide(queue.selected, decision), {
      class: tone,
      disabled: !selected,
    });
  return h(
    "div",
    { class: "toolbar" },
    h(
      "label",
      { class: "check" },
      checkbox(selected > 0 && selected === selectable, queue.selectAll, {
        "aria-label": "Select all",
        indeterminate: selected > 0 && selected < selectable,
      }),
      h("span", {}, selected ? `${selected} selected` : "Select all"),
    ),
    reasonInput({
      ...bindValue(queue, "reason"),
      "aria-label": "Reason for the next decision",
      placeholder: "Reason (optional)",
      focusKey: REASON,
      onfocus: () => (queue.isTypingReason = true),
      onblur: () => (queue.isTypingReason = false),
      onkeydown({ key, isComposing }) {
        if (!isComposing && ["Enter", "Escape"].includes(key)) queue.goTo(queue.current);
      },
    }),
    h(
      "div",
      { class: "bulk" },
      filter !== "approved" &&
        bulk(filter === "removed" ? "Restore" : "Approve", "APPROVE", "good"),
      filter !== "removed" && bulk("Remove", "REMOVE", "bad"),
    ),
    h(
      "div",
      { class: "arrivals" },
      arrivals && button(`Show ${arrivals} new`, queue.showArrivals, { class: "primary" }),
    ),
  );
}

/** @import { Context, Decision, Entry } from "../types" */
/** @import { Filter } from "./list.js" */
import { button, h, setText } from "../../widget/dom.js";
import { onKeys } from "../ui/keys.js";
import { actionButton, notify, undoLast } from "../ui/notices.js";
import { empty, pageHead, tabs, variantOf } from "../ui/parts.js";
import { messageOf } from "../words.js";
import { canDecide, reviewCard } from "./card.js";
import { decide } from "./decisions.js";
import { ReviewList } from "./list.js";
import { queueToolbar } from "./toolbar.js";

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
const READ_MORE_BELOW = 5;

/** @type {string | undefined} The current review when the queue was left, to come back to. */
let leftAt;

/** @param {Context} context
 * @param {string} argument */
export async function queueView(context, argument) {
  const { api, feed, signal } = context;
  const name = variantOf(FILTERS, argument);
  const filter = FILTERS[name];
  const list = new ReviewList(api, filter);
  /** @type {Map<Entry, ReturnType<typeof reviewCard>>} */
  const cards = new Map();
  /** @type {Entry | undefined} */
  let current;
  /** @type {Entry[]} As last drawn. */
  let shown = [];
  const isOpen = (/** @type {Entry} */ entry) => list.belongs(entry.review);

  const toolbar = queueToolbar(name, {
    checkAll(isChecked) {
      for (const entry of shown.filter(isOpen)) entry.isChecked = isChecked;
      draw();
    },
    decide: decideChecked,
    leaveReason: () => goTo(current),
  });
  const cardList = h("ol", { className: "cards" });
  const nothing = empty(filter.none, "New comments appear here as they come.");
  const more = actionButton("Show more", list.readMore);
  const arrivals = button(
    "",
    () => {
      list.admitArrivals();
      goTo(shown[0]);
    },
    "primary",
  );

  /** @param {Entry} entry */
  function addCard(entry) {
    const card = reviewCard(api, entry, {
      select() {
        if (current === entry) return;
        current = entry;
        draw();
      },
      toggle: () => toggle(entry),
      showEdit() {
        list.showEdit(entry);
        goTo(entry);
      },
      decide: (decision) => decideOn([entry], decision),
    });
    cards.set(entry, card);
    return card;
  }

  function draw() {
    if (signal.aborted) return;
    const entries = [...list.entries.values()];
    const anchor = current && cards.get(current)?.element;
    const top = anchor?.getBoundingClientRect().top ?? 0;
    if (!current || !entries.includes(current)) {
      const later = current ? shown.slice(shown.indexOf(current)) : entries;
      current = later.find((entry) => entries.includes(entry)) ?? entries.at(-1);
    }
    for (const entry of shown.filter((old) => !entries.includes(old))) {
      cards.get(entry)?.element.remove();
      cards.delete(entry);
    }
    shown = entries;
    shown.forEach((entry, at) => {
      if (!cards.has(entry))
        cardList.insertBefore(addCard(entry).element, cardList.children[at] ?? null);
      cards.get(entry)?.update({ isCurrent: entry === current, isSettled: !isOpen(entry) });
    });
    toolbar.update(shown.filter((entry) => entry.isChecked).length, shown.filter(isOpen).length);
    nothing.hidden = shown.length > 0 || list.hasMore;
    more.hidden = !list.hasMore;
    arrivals.hidden = !list.arrivals.size;
    setText(arrivals, `Show ${list.arrivals.size} new`);
    // A card above may have grown by a report.
    const shift = anchor?.isConnected ? anchor.getBoundingClientRect().top - top : 0;
    if (shift) scrollBy(0, shift);
  }

  /** @param {Entry | undefined} entry */
  function goTo(entry) {
    const article = entry && cards.get(entry)?.article;
    article?.focus({ preventScroll: true });
    article?.scrollIntoView({
      block: article.offsetHeight > innerHeight / 2 ? "start" : "nearest",
    });
  }

  /** @param {1 | -1} step */
  async function move(step) {
    const next = () => shown[(current ? shown.indexOf(current) : -1) + step];
    if (step > 0 && !next() && list.hasMore) await list.readMore().catch(offerToReadAgain);
    goTo(next() ?? current);
  }

  /** @param {Entry | undefined} entry */
  function toggle(entry) {
    if (entry && isOpen(entry)) entry.isChecked = !entry.isChecked;
    draw();
  }

  /** @param {Entry[]} wanted
   * @param {Decision} decision */
  async function decideOn(wanted, decision) {
    const entries = wanted.filter((entry) => !entry.isBusy && canDecide(entry.review, decision));
    if (!entries.length) return;
    const reason = toolbar.reason.value;
    const before = current;
    toolbar.reason.value = "";
    const failed = await decide(context, list, entries, decision, reason.trim() || null);
    if (signal.aborted) return;
    if (failed.length) toolbar.reason.value ||= reason;
    // The moderator may have gone on to another comment, or to typing, in the meantime.
    const hasMovedOn = before !== current && !!before && cards.has(before);
    if (!hasMovedOn && document.activeElement !== toolbar.reason) goTo(failed[0] ?? current);
    if (list.hasMore && shown.length < READ_MORE_BELOW) list.readMore().catch(offerToReadAgain);
  }

  /** @param {Decision} decision */
  function decideChecked(decision) {
    decideOn(
      shown.filter((entry) => entry.isChecked),
      decision,
    );
  }

  /** A key never overturns what a colleague has just decided. The buttons can.
   * @param {Decision} decision */
  function decideCurrent(decision) {
    if (!current) return;
    const { top, bottom } = /** @type {Element} */ (
      cards.get(current)?.article
    ).getBoundingClientRect();
    // Scrolling does not change the current comment, which may be far from what is being read.
    if (top > innerHeight || bottom < toolbar.element.getBoundingClientRect().bottom) goTo(current);
    else if (isOpen(current)) decideOn([current], decision);
    else notify("This comment has been settled elsewhere.");
  }

  /** @param {unknown} error */
  function offerToReadAgain(error) {
    notify(`The list may be out of date. ${messageOf(error)}`, {
      label: "Read again",
      run: list.readAgain,
    });
  }

  list.onChange = draw;
  feed.on("review", list.receive, signal);
  feed.on("resync", () => list.readAgain().catch(offerToReadAgain), signal);
  await list.readMore();
  const resumed = list.entries.get(leftAt ?? "");
  if (resumed && resumed !== current) cards.get(resumed)?.article.classList.add("resumed");
  signal.addEventListener("abort", () => (leftAt = current?.review.id));
  onKeys(
    {
      j: () => move(1),
      k: () => move(-1),
      a: () => decideCurrent("APPROVE"),
      r: () => decideCurrent("REMOVE"),
      A: () => decideChecked("APPROVE"),
      R: () => decideChecked("REMOVE"),
      x: () => toggle(current),
      n: () => toolbar.reason.focus(),
      z: undoLast,
      u() {
        const author = current?.review.comment.author;
        if (author) location.hash = `#/users/${encodeURIComponent(author.id)}`;
      },
    },
    signal,
  );

  toolbar.element.append(h("div", { className: "arrivals" }, arrivals));
  return h(
    "section",
    { className: "queue" },
    pageHead("Queue", filter.about, tabs("queue", FILTERS, name)),
    toolbar.element,
    cardList,
    h("div", { className: "list-foot" }, nothing, more),
  );
}

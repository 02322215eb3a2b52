/** @import { Context, Decision } from "../types" */
/** @import { QueueEntry } from "./entry-model.js" */
/** @import { Filter } from "./list-model.js" */
import { Task } from "../../shared/model.js";
import * as decisions from "../comment/decisions-model.js";
import { messageOf } from "../format.js";
import { ReviewList } from "./list-model.js";

// When decisions leave fewer entries than this, the next page is read.
const READ_MORE_BELOW = 5;

/** The `focusKey` of the field for a reason. */
export const REASON = "reason";

/** The queue's UI state: the current entry, the selection, and the reason for the next decision. */
export class Queue {
  /** @type {QueueEntry[]} */
  entries = [];
  /** @type {QueueEntry | undefined} The one that the keys act on. */
  current;
  /** Asks the view to scroll to the current entry, once. */
  shouldScroll = false;
  reason = "";
  isTypingReason = false;

  /** @param {Context} context
   * @param {Filter} filter */
  constructor(context, filter) {
    const { events, signal, remembered } = context;
    this.context = context;
    this.moreTask = new Task(context.ui);
    this.list = new ReviewList(context, filter, () => this.#takeEntries());
    events.on("review", this.list.receive, signal);
    events.on("resync", () => this.list.readAgain().catch(this.#offerToReadAgain), signal);
    signal.addEventListener("abort", () => {
      if (this.current) remembered.reviewId = this.current.review.id;
    });
  }

  /** False once an entry has been decided elsewhere, or deleted.
   * @param {QueueEntry} entry */
  isOpen = (entry) => this.list.belongs(entry.review);

  get selected() {
    return this.entries.filter((entry) => entry.isSelected);
  }

  /** Returns to the entry that was current when the queue was left. */
  resume() {
    const entry = this.list.entries.get(this.context.remembered.reviewId ?? "");
    if (entry && entry !== this.current) this.context.ui.focus((this.current = entry), "auto");
  }

  /** @param {QueueEntry} entry */
  makeCurrent(entry) {
    if (this.entries.includes(entry)) this.current = entry;
  }

  /** Makes an entry current, focuses it and scrolls to it.
   * @param {QueueEntry | undefined} entry */
  goTo(entry) {
    if (!entry) return;
    this.current = entry;
    this.shouldScroll = true;
    this.context.ui.focus(entry);
  }

  /** @param {1 | -1} step */
  async move(step) {
    const next = () =>
      this.entries[(this.current ? this.entries.indexOf(this.current) : -1) + step];
    if (step > 0 && !next() && this.list.hasMore)
      await this.list.readMore().catch(this.#offerToReadAgain);
    this.goTo(next() ?? this.current);
  }

  /** @param {QueueEntry | undefined} entry */
  toggleSelected(entry) {
    if (entry && this.isOpen(entry)) entry.isSelected = !entry.isSelected;
  }

  /** @param {boolean} isSelected */
  selectAll = (isSelected) => {
    for (const entry of this.entries.filter(this.isOpen)) entry.isSelected = isSelected;
  };

  showMore = () => this.context.notices.runTask(this.moreTask, this.list.readMore);

  showArrivals = () => {
    this.list.admitArrivals();
    this.goTo(this.entries[0]);
  };

  /** @param {QueueEntry} entry */
  showEdit(entry) {
    entry.showEdit();
    this.goTo(entry);
  }

  /** What a key does. Unlike a button, it never overturns what a colleague has just decided.
   * @param {Decision} decision
   * @param {boolean} isOnScreen Scrolling can leave the current entry far from what is being read. */
  async decideCurrent(decision, isOnScreen) {
    const { current } = this;
    if (!current) return;
    if (!isOnScreen) this.goTo(current);
    else if (this.isOpen(current)) await this.decide([current], decision);
    else this.context.notices.show("This comment has been settled elsewhere.");
  }

  /** Decided entries leave the list. Each that fails stays, with its cause.
   * @param {QueueEntry[]} wanted
   * @param {Decision} decision */
  async decide(wanted, decision) {
    const { context, list, reason, current: before } = this;
    const entries = wanted.filter((entry) => !entry.isBusy && entry.canDecide(decision));
    if (!entries.length) return;
    const comments = entries.map(({ review }) => review.comment);
    for (const entry of entries) Object.assign(entry, { isBusy: true, problem: "" });
    this.reason = "";
    context.ui.changed();

    const errors = await decisions.sendDecisions(
      context.api,
      comments,
      decision,
      reason.trim() || null,
    );
    await Promise.all(entries.map((entry, at) => errors[at] && this.#explain(entry, errors[at])));
    for (const entry of entries) entry.isBusy = false;
    list.sweep(entries.filter((_, at) => !errors[at]));
    context.events.recount();
    decisions.reportDecisions(context, comments, errors, decision);
    if (context.signal.aborted) return;

    const failed = entries.find((_, at) => errors[at]);
    if (failed) this.reason ||= reason;
    // The moderator may have gone on to another comment, or to typing, in the meantime.
    const hasMovedOn = !!before && before !== this.current && this.entries.includes(before);
    if (!hasMovedOn && !this.isTypingReason) this.goTo(failed ?? this.current);
    if (list.hasMore && this.entries.length < READ_MORE_BELOW)
      list.readMore().catch(this.#offerToReadAgain);
  }

  /** @param {QueueEntry} entry
   * @param {unknown} error */
  async #explain(entry, error) {
    try {
      if (decisions.isConflict(error)) await this.list.showLatest(entry);
      entry.problem = decisions.isEditConflict(error)
        ? decisions.EDITED
        : `Not decided. ${messageOf(error)}`;
    } catch (failure) {
      entry.problem = `Not decided. ${messageOf(failure)}`;
    }
  }

  /** If the current entry has left the list, the one that followed it becomes current. */
  #takeEntries() {
    const entries = [...this.list.entries.values()];
    const following = this.current
      ? this.entries.slice(this.entries.indexOf(this.current))
      : entries;
    this.current = following.find((entry) => entries.includes(entry)) ?? entries.at(-1);
    this.entries = entries;
    this.context.ui.changed();
  }

  /** @param {unknown} error */
  #offerToReadAgain = (error) =>
    this.context.notices.show(`The list may be out of date. ${messageOf(error)}`, {
      label: "Read again",
      run: this.list.readAgain,
    });
}

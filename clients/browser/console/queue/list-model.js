/** @import { Connection } from "../../shared/types" */
/** @import { Context, Review } from "../types" */
import { QUEUE, REVIEW } from "./documents.js";
import { QueueEntry } from "./entry-model.js";

/** @typedef {{ statuses: Review["status"][], newestFirst: boolean }} Filter */

// Beyond this many entries, new reviews wait on the next page, so that a flood cannot swamp the tab.
const MAX_LIVE_ENTRIES = 200;

/** The reviews on the screen. What others do never removes one, reorders them or swaps a text,
 * because a key press or a click must act on what the moderator has read. */
export class ReviewList {
  /** @type {Map<string, QueueEntry>} By the review's id, in the order shown. */
  entries = new Map();
  /** @type {Map<string, Review>} New reviews that belong at the top. They wait for `admitArrivals`. */
  arrivals = new Map();
  hasMore = false;
  #context;
  #onChange;
  #filter;
  /** @type {string | null} */
  #endCursor = null;
  /** @type {Promise<unknown>} */
  #work = Promise.resolve();

  /** @param {Pick<Context, "ui" | "api">} context
   * @param {Filter} filter
   * @param {() => void} onChange */
  constructor(context, filter, onChange) {
    this.#context = context;
    this.#filter = filter;
    this.#onChange = onChange;
  }

  /** Whether a review's status is one that this list is for.
   * @param {Review} review */
  belongs = (review) => this.#filter.statuses.includes(review.status);

  readMore = () =>
    this.#serially(async () => {
      const known = this.entries.size;
      // Whole pages may have arrived live already.
      do {
        const page = await this.#readPage(this.#endCursor);
        for (const review of page.nodes) this.#put(review);
        this.#noteEnd(page);
      } while (this.hasMore && this.entries.size === known);
    });

  /** Brings every entry up to date, after events may have been missed. */
  readAgain = () =>
    this.#serially(async () => {
      const missing = new Map(this.entries);
      let [page, count] = [/** @type {Connection<Review> | null} */ (null), 0];
      const known = missing.size;
      while (!page || (page.pageInfo.hasNextPage && count < known)) {
        page = await this.#readPage(page?.pageInfo.endCursor ?? null);
        count += page.nodes.length;
        for (const review of page.nodes) {
          const isAbove = this.#filter.newestFirst && missing.size === known && known > 0;
          if (!missing.delete(review.id) && isAbove) this.arrivals.set(review.id, review);
          else this.#put(review);
        }
      }
      this.#noteEnd(page);
      const unsettled = [...missing.values()].filter(({ review }) => this.belongs(review));
      await Promise.all(unsettled.map((entry) => this.#refresh(entry)));
    });

  /** @param {Review} review */
  receive = (review) =>
    this.#serially(() => {
      if (this.entries.has(review.id)) this.#put(review);
      else if (!this.belongs(review)) this.arrivals.delete(review.id);
      else if (this.#filter.newestFirst && this.entries.size) this.arrivals.set(review.id, review);
      else if (this.hasMore || this.entries.size >= MAX_LIVE_ENTRIES) this.hasMore = true;
      else this.#put(review);
    });

  /** Shows a comment as it is now, with any edit.
   * @param {QueueEntry} entry */
  showLatest = (entry) =>
    this.#serially(async () => {
      await this.#refresh(entry);
      entry.showEdit();
    });

  admitArrivals() {
    const newest = [...this.arrivals.values()].reverse();
    /** @type {[string, QueueEntry][]} */
    const added = newest.map((review) => [review.id, new QueueEntry(this.#context, review)]);
    this.entries = new Map([...added, ...this.entries]);
    this.arrivals.clear();
    this.#onChange();
  }

  /** Removes the entries that the moderator has just decided, and those that others have settled.
   * @param {QueueEntry[]} decided */
  sweep(decided) {
    for (const [id, entry] of this.entries) {
      const isSettled = !this.belongs(entry.review) && !entry.problem && !entry.isBusy;
      if (isSettled || decided.includes(entry)) this.entries.delete(id);
    }
    this.#onChange();
  }

  /** Runs changes one at a time, so that a page that was slow to come cannot overwrite a newer event.
   * @param {() => unknown} change */
  #serially(change) {
    const done = this.#work.then(change).finally(() => this.#onChange());
    this.#work = done.catch(() => {});
    return done;
  }

  /** @param {string | null} after
   * @returns {Promise<Connection<Review>>} */
  async #readPage(after) {
    const { statuses, newestFirst } = this.#filter;
    return (await this.#context.api.request(QUEUE, { statuses, newestFirst, after })).reviewQueue;
  }

  /** @param {Connection<Review>} page */
  #noteEnd({ pageInfo }) {
    this.hasMore = pageInfo.hasNextPage;
    this.#endCursor = pageInfo.endCursor ?? this.#endCursor;
  }

  /** @param {QueueEntry} entry */
  async #refresh(entry) {
    const { review } = entry;
    const { comment } = await this.#context.api.request(REVIEW, { id: review.comment.id });
    const blank = { ...review.comment, body: null, bodyHtml: null };
    this.#update(entry, comment?.review ?? { ...review, status: "WITHDRAWN", comment: blank });
  }

  /** @param {Review} review */
  #put(review) {
    const entry = this.entries.get(review.id);
    this.arrivals.delete(review.id);
    if (entry) this.#update(entry, review);
    else this.entries.set(review.id, new QueueEntry(this.#context, review));
  }

  /** @param {QueueEntry} entry
   * @param {Review} review */
  #update(entry, review) {
    entry.update(review);
    if (!this.belongs(review)) entry.isSelected = false;
  }
}

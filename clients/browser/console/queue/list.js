/** @import { Api } from "../../store/api.js" */
/** @import { Entry, Page, Review, ReviewStatus } from "../types" */
import { QUEUE, REVIEW_OF } from "../queries.js";

/** @typedef {{ statuses: ReviewStatus[], newestFirst: boolean }} Filter */

// Past this, arrivals wait on the next page, so that a flood cannot swamp the tab.
const MOST_LIVE = 200;

/** The reviews on the screen. What others do never takes one out, reorders them, or swaps a text:
 * a key or a click that is on its way must meet what the moderator has read. */
export class ReviewList {
  /** @type {Map<string, Entry>} By the review's id, in the order shown. */
  entries = new Map();
  /** @type {Map<string, Review>} Those that belong above the first, and wait to be let in. */
  arrivals = new Map();
  hasMore = false;
  onChange = () => {};
  #api;
  #filter;
  /** @type {string | null} */
  #endCursor = null;
  /** @type {Promise<unknown>} */
  #work = Promise.resolve();

  /** @param {Api} api
   * @param {Filter} filter */
  constructor(api, filter) {
    this.#api = api;
    this.#filter = filter;
  }

  /** False once it has been decided elsewhere, or deleted.
   * @param {Review} review */
  belongs = (review) => this.#filter.statuses.includes(review.status);

  readMore = () =>
    this.#inTurn(async () => {
      const known = this.entries.size;
      // Whole pages may have arrived live already.
      do {
        const page = await this.#readPage(this.#endCursor);
        for (const review of page.nodes) this.#put(review);
        this.#noteEnd(page);
      } while (this.hasMore && this.entries.size === known);
    });

  /** After a gap in the events. */
  readAgain = () =>
    this.#inTurn(async () => {
      const missing = new Map(this.entries);
      let [page, count] = [/** @type {Page<Review> | null} */ (null), 0];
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
    this.#inTurn(() => {
      if (this.entries.has(review.id)) this.#put(review);
      else if (!this.belongs(review)) this.arrivals.delete(review.id);
      else if (this.#filter.newestFirst && this.entries.size) this.arrivals.set(review.id, review);
      else if (this.hasMore || this.entries.size >= MOST_LIVE) this.hasMore = true;
      else this.#put(review);
    });

  /** Shows a comment as it is now, with any edit.
   * @param {Entry} entry */
  showLatest = (entry) =>
    this.#inTurn(async () => {
      await this.#refresh(entry);
      this.showEdit(entry);
    });

  /** @param {Entry} entry */
  showEdit(entry) {
    if (!entry.edited) return;
    // It was selected for what it said before.
    Object.assign(entry, { review: entry.edited, edited: undefined, isChecked: false });
    this.onChange();
  }

  admitArrivals() {
    const newest = [...this.arrivals.values()].reverse();
    /** @type {[string, Entry][]} */
    const added = newest.map((review) => [review.id, { review }]);
    this.entries = new Map([...added, ...this.entries]);
    this.arrivals.clear();
    this.onChange();
  }

  /** Only at the moderator's own doing.
   * @param {Entry[]} decided Leave with those that others have settled. */
  sweep(decided = []) {
    for (const [id, entry] of this.entries) {
      const isSettled = !this.belongs(entry.review) && !entry.problem && !entry.isBusy;
      if (isSettled || decided.includes(entry)) this.entries.delete(id);
    }
    this.onChange();
  }

  /** Events wait for a read that is under way, or its older page would overwrite them.
   * @param {() => unknown} change */
  #inTurn(change) {
    const done = this.#work.then(change).finally(() => this.onChange());
    this.#work = done.catch(() => {});
    return done;
  }

  /** @param {string | null} after
   * @returns {Promise<Page<Review>>} */
  async #readPage(after) {
    const { statuses, newestFirst } = this.#filter;
    return (await this.#api.request(QUEUE, { statuses, newestFirst, after })).reviewQueue;
  }

  /** @param {Page<Review>} page */
  #noteEnd({ pageInfo }) {
    this.hasMore = pageInfo.hasNextPage;
    this.#endCursor = pageInfo.endCursor ?? this.#endCursor;
  }

  /** @param {Entry} entry */
  async #refresh(entry) {
    const { review } = entry;
    const { comment } = await this.#api.request(REVIEW_OF, { id: review.comment.id });
    const blank = { ...review.comment, body: null, bodyHtml: null };
    this.#update(entry, comment?.review ?? { ...review, status: "WITHDRAWN", comment: blank });
  }

  /** @param {Review} review */
  #put(review) {
    const entry = this.entries.get(review.id);
    this.arrivals.delete(review.id);
    if (entry) this.#update(entry, review);
    else this.entries.set(review.id, { review });
  }

  /** @param {Entry} entry
   * @param {Review} review */
  #update(entry, review) {
    const [shown, latest] = [entry.review.comment, review.comment];
    if (latest.id === shown.id && latest.version < shown.version) return;
    const isEdit = latest.revision > shown.revision && latest.body !== null;
    entry.edited = isEdit ? review : undefined;
    entry.review = isEdit ? { ...entry.review, status: review.status } : review;
    if (!this.belongs(review)) entry.isChecked = false;
  }
}

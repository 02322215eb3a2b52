/** @import { Comment, Counts, Vote } from "./types" */

// The server's promise for a vote to reach the counts.
const COUNTED_MS = 3_000;

/** The viewer's latest votes, shown over the stored counts until those include them. */
export class Votes {
  /** @type {Map<string, Counts>} Sent, and not yet answered. */
  #guessed = new Map();
  /** @type {Map<string, { counts: Counts, version: number, at: number }>} */
  #answered = new Map();
  /** @type {Map<string, number>} The version at which each comment's counts last changed. */
  #counted = new Map();
  /** @type {WeakMap<Comment, [Counts, Comment]>} */
  #dressed = new WeakMap();

  /** @param {Comment} comment */
  over = (comment) => {
    const counts = this.#guessed.get(comment.id) ?? this.#answered.get(comment.id)?.counts;
    if (!counts) return comment;
    let known = this.#dressed.get(comment);
    if (known?.[0] !== counts)
      this.#dressed.set(comment, (known = [counts, { ...comment, ...counts }]));
    return known[1];
  };

  /** Returns a function that takes the guess back.
   * @param {Comment} comment
   * @param {Vote} vote */
  guess(comment, vote) {
    const shown = this.over(comment);
    /** @param {Vote} way */
    const change = (way) => Number(vote === way) - Number(shown.viewerVote === way);
    const [upvotes, downvotes] = [shown.upvotes + change("UP"), shown.downvotes + change("DOWN")];
    const counts = { upvotes, downvotes, score: upvotes - downvotes, viewerVote: vote };
    this.#guessed.set(comment.id, counts);
    return () => this.#guessed.get(comment.id) === counts && this.#guessed.delete(comment.id);
  }

  /** @param {string} id
   * @param {Counts & { version: number }} answer */
  confirm(id, { version, ...counts }) {
    if ((this.#counted.get(id) ?? 0) > version) this.#answered.delete(id);
    else this.#answered.set(id, { counts, version, at: Date.now() });
  }

  /** @param {Comment} comment */
  noteCounted({ id, version }) {
    this.#counted.set(id, version);
    if (version > (this.#answered.get(id)?.version ?? Infinity)) this.#answered.delete(id);
  }

  /** For a fresh page, whose events will not tell of earlier counts. */
  dropCounted() {
    for (const [id, { at }] of this.#answered) {
      if (Date.now() - at > COUNTED_MS) this.#answered.delete(id);
    }
  }
}

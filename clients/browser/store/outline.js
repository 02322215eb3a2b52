/** @import { Comment, Siblings, Tree, View } from "./types" */

/** The comments that a store knows, and the order in which it shows some of them. */
export class Outline {
  /** @type {Map<string, Comment>} The newest copy of each, shown or not. */
  copies = new Map();
  /** @type {Map<string | null, string | null>} Where each list goes on, by parent. */
  cursors = new Map();
  /** @type {Map<string | null, number>} The totals at which lists were read to their end. */
  exhausted = new Map();
  /** @type {Set<string>} */
  #placed = new Set();
  /** @type {Map<string | null, string[]>} */
  #lists = new Map();

  /** @param {Comment} comment */
  accept(comment) {
    const known = this.copies.get(comment.id);
    if (!known || known.version <= comment.version) this.copies.set(comment.id, comment);
  }

  /** @param {string} id */
  has = (id) => this.#placed.has(id);

  /** Returns how many of the tree's comments are new.
   * @param {string | null} rootId
   * @param {Tree} tree */
  append(rootId, { comments, more }) {
    const before = this.#placed.size;
    this.cursors.delete(rootId);
    for (const comment of comments) {
      this.accept(comment);
      this.#insert(comment, false);
    }
    for (const { parentId, cursor } of more) {
      if (!this.cursors.has(parentId)) this.cursors.set(parentId, cursor);
    }
    return this.#placed.size - before;
  }

  /** Shows a comment, and whatever is above it.
   * @param {string} id
   * @param {boolean} atStart */
  place(id, atStart) {
    for (const comment of this.#chain(id)) this.#insert(comment, atStart);
  }

  /** @param {View} view */
  build({ total, isLocked, waiting, sending, newFirst, dress }) {
    /** @type {Map<string | null, Set<string>>} */
    const withheld = new Map();
    for (const { id, parentId } of waiting.flatMap((id) => this.#chain(id))) {
      if (!this.has(id)) withheld.set(parentId, (withheld.get(parentId) ?? new Set()).add(id));
    }
    /** @type {(parentId: string | null, total: number, isLocked: boolean) => Siblings} */
    const under = (parentId, total, isLocked) => {
      const listed = this.#listed(parentId);
      const more = total - listed.length - (withheld.get(parentId)?.size ?? 0);
      const own = sending.filter((comment) => comment.parentId === parentId);
      listed.splice(newFirst ? pinnedIn(listed) : listed.length, 0, ...own);
      return {
        more: this.exhausted.get(parentId) === total ? 0 : Math.max(more, 0),
        nodes: listed.map((comment) => ({
          comment: dress(comment),
          isLocked: isLocked || comment.locked,
          replies: under(comment.id, comment.replyCount, isLocked || comment.locked),
        })),
      };
    };
    return under(null, total, isLocked);
  }

  /** @param {string | null} parentId */
  #listed(parentId) {
    const ids = this.#lists.get(parentId) ?? [];
    return ids
      .flatMap((id) => this.copies.get(id) ?? [])
      .filter((comment) => comment.listed)
      .sort((one, other) => +other.accepted - +one.accepted);
  }

  /** @param {string | null} id
   * @returns {Comment[]} */
  #chain(id) {
    const comment = id && this.copies.get(id);
    return comment ? [...this.#chain(comment.parentId), comment] : [];
  }

  /** @param {Comment} comment
   * @param {boolean} atStart */
  #insert({ id, parentId }, atStart) {
    if (this.has(id)) return;
    const list = this.#lists.get(parentId) ?? [];
    const index = atStart ? pinnedIn(list.map((id) => this.copies.get(id))) : list.length;
    list.splice(index, 0, id);
    this.#lists.set(parentId, list);
    this.#placed.add(id);
  }
}

/** @param {(Comment | undefined)[]} siblings */
const pinnedIn = (siblings) => [...siblings, undefined].findIndex((comment) => !comment?.pinned);

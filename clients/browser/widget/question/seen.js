/** @import { Context } from "../types" */

const GATHER_MS = 1_000;
const MOST_AT_ONCE = 100;

/** Counts one view of a question, and one of each answer that comes into sight. */
export class Seen {
  #recordView;
  /** @type {WeakMap<Element, string>} */
  #ids = new WeakMap();
  /** @type {string[]} */
  #unsent = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      this.#observer.unobserve(target);
      this.#unsent.push(this.#ids.get(target) ?? "");
      this.#sendSoon();
    }
  });

  /** @param {Context["recordView"]} recordView */
  constructor(recordView) {
    this.#recordView = recordView;
    this.#sendSoon();
  }

  /** @param {Element} element
   * @param {string} answerId */
  watch(element, answerId) {
    if (!this.#ids.has(element)) this.#observer.observe(element);
    this.#ids.set(element, answerId);
  }

  #sendSoon() {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#recordView(this.#unsent.splice(0, MOST_AT_ONCE));
      if (this.#unsent.length) this.#sendSoon();
    }, GATHER_MS);
  }
}

const BATCH_MS = 1_000;
const BATCH_SIZE = 100;

/** Counts one view of a question, and one of each answer that comes into sight. */
export class ViewCounter {
  #record;
  /** @type {Set<string>} */
  #seen = new Set();
  /** @type {WeakMap<Element, string>} */
  #ids = new WeakMap();
  /** @type {string[]} */
  #unsent = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      const id = this.#ids.get(target);
      if (!isIntersecting || !id) continue;
      this.#observer.unobserve(target);
      if (this.#seen.has(id)) continue;
      this.#seen.add(id);
      this.#unsent.push(id);
      this.#sendSoon();
    }
  });

  /** @param {(answerIds: string[]) => void} record */
  constructor(record) {
    this.#record = record;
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
      this.#record(this.#unsent.splice(0, BATCH_SIZE));
      if (this.#unsent.length) this.#sendSoon();
    }, BATCH_MS);
  }
}

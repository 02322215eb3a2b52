/** @import { Ui } from "./model.js" */
/** @import { Connection } from "./types" */
import { Task } from "./model.js";

/** A list that grows by one page of a connection at a time.
 * @template Item */
export class PagedList {
  /** @type {Item[]} */
  items = [];
  /** @type {Item | undefined} The first item of the latest page, which takes the focus. */
  firstAdded;
  isLoaded = false;
  hasMore = false;
  /** @type {string | null} */
  cursor = null;
  #read;

  /** @param {Ui} ui
   * @param {(after: string | null) => Promise<Connection<Item>>} read */
  constructor(ui, read) {
    this.task = new Task(ui);
    this.#read = read;
  }

  /** Reads the next page, or the first. A failure is kept in `task`. */
  loadMore = () => this.task.run(async () => this.add(await this.#read(this.cursor)));

  /** Reads the first page, and rejects if that fails. */
  async loadFirst() {
    return this.add(await this.#read(null));
  }

  /** @param {Connection<Item>} page */
  add({ nodes, pageInfo }) {
    this.items.push(...nodes);
    this.firstAdded = nodes[0];
    this.isLoaded = true;
    this.hasMore = pageInfo.hasNextPage;
    this.cursor = pageInfo.endCursor;
    return this;
  }
}

/** Turns a page's nodes into a list's items. Null leaves a node out.
 * @template Node, Item
 * @param {Connection<Node>} page
 * @param {(node: Node) => Item | null} toItem
 * @returns {Connection<Item>} */
export const mapPage = ({ nodes, pageInfo }, toItem) => ({
  nodes: nodes.map((node) => toItem(node)).filter((item) => item !== null),
  pageInfo,
});

/** For a nullable field that is null only if its subject has gone since the page was opened.
 * @template Value
 * @param {Value | null | undefined} value */
export function required(value) {
  if (value == null) throw new Error("It is no longer there.");
  return value;
}

/** @import { Page } from "../types" */
import { button, h } from "../../widget/dom.js";
import { failure } from "./parts.js";

/** A list that grows by a page at a time.
 * @template Item
 * @param {object} options
 * @param {(after: string | null) => Promise<Page<Item>>} options.read
 * @param {(item: Item) => HTMLElement | null} options.render Null skips the item.
 * @param {Node} [options.whenEmpty]
 * @param {Page<Item>} [options.firstPage] If it has been read already.
 * @param {string} [options.className] */
export function pagedList({ read, render, whenEmpty, firstPage, className = "cards" }) {
  const list = h("ol", { className });
  const foot = h("div", { className: "list-foot" }, h("p", { className: "loading" }, "Loading…"));
  let isReading = false;

  /** @param {Page<Item>} page */
  function add({ nodes, pageInfo }) {
    const items = nodes
      .flatMap((node) => render(node) ?? [])
      .map((item) => h("li", { tabIndex: -1 }, item));
    list.append(...items);
    if (foot.contains(document.activeElement)) items[0]?.focus();
    foot.replaceChildren();
    if (pageInfo.hasNextPage) foot.append(button("Show more", () => readAfter(pageInfo.endCursor)));
    else if (whenEmpty && !list.children.length) foot.append(whenEmpty);
  }

  /** @param {string | null} after */
  async function readAfter(after) {
    if (isReading) return;
    isReading = true;
    await read(after).then(add, (error) =>
      foot.replaceChildren(failure(error, () => readAfter(after))),
    );
    isReading = false;
  }

  if (firstPage) add(firstPage);
  else readAfter(null);
  return h("div", {}, list, foot);
}

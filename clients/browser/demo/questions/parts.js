/** @import { Page, Question } from "./types" */
import { Api } from "../../store.js";
import { button, h } from "../../widget/dom.js";
import { Wording } from "../../widget/strings.js";
import { getToken } from "../reader.js";

export const api = new Api({ getToken });
export const wording = new Wording({}, "en");
export const PAGE_INFO = "pageInfo { hasNextPage endCursor }";

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${Math.abs(count) === 1 ? "" : "s"}`;

/** @param {Record<string, string>} parameters */
export const address = (parameters) => `questions?${new URLSearchParams(parameters)}`;

/** @param {Pick<Question, "slug" | "title">} question */
export const questionLink = ({ slug, title }, fragment = "") =>
  h("a", { href: address({ question: slug }) + fragment, dir: "auto" }, title ?? "Hidden");

export const problemLine = () => h("p", { className: "problem", role: "alert" });

/** @param {HTMLElement} problem Shows why it failed.
 * @param {() => Promise<unknown>} work */
export async function attempt(problem, work) {
  problem.textContent = "";
  try {
    await work();
  } catch (error) {
    problem.textContent = wording.explain(error);
  }
}

/** A list that grows by a page each time that "More" is pressed.
 * @template Item
 * @param {Page<Item>} first
 * @param {(after: string | null) => Promise<Page<Item>>} read
 * @param {(item: Item) => HTMLElement} render */
export function pagedList(first, read, render) {
  const list = h("ol", { className: "rows" });
  const problem = problemLine();
  let after = first.pageInfo.endCursor;
  const more = button("More", async () => {
    if (more.ariaBusy) return;
    more.ariaBusy = "true";
    await attempt(problem, async () =>
      add(await read(after))[0]
        ?.querySelector("a")
        ?.focus(),
    );
    more.ariaBusy = null;
  });

  /** @param {Page<Item>} page */
  function add({ nodes, pageInfo }) {
    const rows = nodes.map((node) => render(node));
    list.append(...rows);
    [after, more.hidden] = [pageInfo.endCursor, !pageInfo.hasNextPage];
    return rows;
  }

  add(first);
  return h("div", { className: "paged" }, list, more, problem);
}

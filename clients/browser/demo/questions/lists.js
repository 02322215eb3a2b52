/** @import { FeedItem, Page, Question } from "./types" */
import { h } from "../../widget/dom.js";
import { PAGE_INFO, address, api, counted, pagedList, questionLink, wording } from "./parts.js";

const PAGE = "first: 8, after: $after";
const QUESTION = `slug title state score answerCount createdAt author { name } acceptedAnswer { id }
  topics { slug name } thread { counts { views follows } }`;
const FEED = `query($after: String) { page: feed(${PAGE}) {
  ${PAGE_INFO} nodes { reasons question { ${QUESTION} } answer { id body author { name } } }
} }`;
const NEWEST = `query($topic: String, $after: String) {
  page: questions(topic: $topic, ${PAGE}) { ${PAGE_INFO} nodes { ${QUESTION} } }
}`;
const SEARCH = `query($text: String!, $after: String) {
  page: searchQuestions(text: $text, ${PAGE}) { ${PAGE_INFO} nodes { ${QUESTION} } }
}`;
const REASONS = { TOPIC: "topic", THREAD: "question", USER: "author" };

/** Null if the list is empty.
 * @template Item
 * @param {string} query
 * @param {object} variables
 * @param {(item: Item) => HTMLElement} render */
async function list(query, variables, render) {
  /** @type {(after: string | null) => Promise<Page<Item>>} */
  const read = async (after) => (await api.request(query, { ...variables, after })).page;
  const first = await read(null);
  return first.nodes.length || first.pageInfo.hasNextPage ? pagedList(first, read, render) : null;
}

/** @type {(title: string, content: HTMLElement | null) => HTMLElement} */
const titled = (title, content) =>
  h("section", {}, h("h2", {}, title), content ?? h("p", { className: "tip" }, "No questions."));

/** @param {string} [topic] A slug. */
export const newest = async (topic, title = "Newest questions") =>
  titled(title, await list(NEWEST, { topic }, questionRow));

/** @param {string} text */
export const found = async (text) =>
  titled(`Results for “${text}”`, await list(SEARCH, { text }, questionRow));

/** The newest questions stand in for a feed with nothing in it. */
export async function feed() {
  const items = await list(FEED, {}, feedRow);
  if (!items) return newest();
  items.prepend(h("p", { className: "tip" }, "New posts join it within five minutes."));
  return titled("Your feed", items);
}

/** @param {FeedItem} item */
function feedRow({ question, answer, reasons }) {
  const row = questionRow(question, answer ? `#comment-${answer.id}` : "");
  const why = reasons.map((reason) => REASONS[reason]).join(" and ");
  const what = answer ? "Answer" : "Question";
  row.prepend(h("p", { className: "tip" }, why ? `${what} · you follow the ${why}` : what));
  if (answer) {
    const name = h("strong", {}, h("bdi", {}, answer.author?.name ?? "Someone"), ": ");
    row.lastChild?.before(h("p", { className: "excerpt" }, name, h("bdi", {}, answer.body ?? "")));
  }
  return row;
}

/** @param {Question} question */
function questionRow(question, fragment = "") {
  const { state, score, answerCount, acceptedAnswer, author, createdAt, topics, thread } = question;
  const facts = [
    counted(score, "vote"),
    counted(answerCount, "answer"),
    counted(thread.counts.views, "view"),
    counted(thread.counts.follows, "follower"),
  ];
  return h(
    "li",
    {},
    h("h3", {}, questionLink(question, fragment)),
    h(
      "p",
      { className: "facts" },
      acceptedAnswer ? h("span", { className: "chip solved" }, "Solved") : "",
      state === "CLOSED" ? h("span", { className: "chip" }, "Closed") : "",
      ...topics.map(({ slug, name }) =>
        h("a", { className: "chip", href: address({ topic: slug }) }, name),
      ),
      h("span", {}, facts.join(" · ")),
      h("span", {}, h("bdi", {}, author?.name ?? "Someone"), ` asked ${wording.ago(createdAt)}`),
    ),
  );
}

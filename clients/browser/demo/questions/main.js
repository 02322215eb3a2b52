/** @import { Topic } from "./types" */
import { follow } from "../../store.js";
import { h } from "../../widget/dom.js";
import { getToken, onReaderChange } from "../reader.js";
import { askForm } from "./ask.js";
import { requestList, topicList } from "./interests.js";
import { feed, found, newest } from "./lists.js";
import { api, counted, wording } from "./parts.js";

const START = `{
  viewer { role } topics(first: 100) { nodes { id slug name description viewerFollows } }
}`;
const KEY = "query($slug: String!) { question(slug: $slug) { title thread { key } } }";
const COUNTS = "subscription($keys: [String!]!) { threadCounts(keys: $keys) { views follows } }";

const parameters = new URLSearchParams(location.search);

/** @param {string} slug */
async function questionPage(slug) {
  const counts = h("p", { className: "tip counts" });
  const widget = Object.assign(document.createElement("threadline-comments"), { getToken });
  widget.setAttribute("question", slug);
  const { question } = await api.request(KEY, { slug });
  if (!question) return [widget];
  document.title = `${question.title ?? "A question"} · Threadline demo`;
  follow(api, {
    query: COUNTS,
    variables: () => ({ keys: [question.thread.key] }),
    onData: ({ threadCounts: [{ views, follows }] }) =>
      (counts.textContent = `${counted(views, "view")} · ${counted(follows, "follower")}`),
    onConnection() {},
    onError: () => counts.replaceChildren(),
  });
  return [counts, widget];
}

/** @param {Topic[]} topics
 * @param {boolean} isSignedIn */
function chosenList(topics, isSignedIn) {
  const [text, slug] = [parameters.get("search"), parameters.get("topic")];
  if (text) return found(text);
  if (slug) return newest(slug, topics.find((topic) => topic.slug === slug)?.name ?? slug);
  return isSignedIn && !parameters.has("newest") ? feed() : newest();
}

async function page() {
  const slug = parameters.get("question");
  if (slug) return questionPage(slug);
  const start = await api.request(START);
  const [isSignedIn, topics] = [!!start.viewer, start.topics.nodes];
  if (parameters.has("ask"))
    return [isSignedIn ? askForm(topics) : h("p", {}, "Choose a reader above, to ask a question.")];

  const list = h("div");
  const fill = async () => list.replaceChildren(await chosenList(topics, isSignedIn));
  const [requests] = await Promise.all([isSignedIn ? requestList() : "", fill()]);
  const aside = h("aside", {}, topicList(topics, isSignedIn ? fill : null));
  return [h("div", { className: "columns" }, h("div", {}, requests, list), aside)];
}

onReaderChange(() => location.reload());
document.querySelector("[name=search]")?.setAttribute("value", parameters.get("search") ?? "");
const content = await page().catch((error) => [
  h("p", { className: "problem", role: "alert" }, wording.explain(error)),
]);
document.getElementById("view")?.replaceChildren(...content);

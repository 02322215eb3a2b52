/** @import { AnswerRequest, Page, Topic } from "./types" */
import { button, h } from "../../widget/dom.js";
import { PAGE_INFO, address, api, attempt, pagedList, problemLine, questionLink } from "./parts.js";

const REQUESTS = `query($after: String) { interests { answerRequests(status: PENDING, after: $after) {
  ${PAGE_INFO} nodes { question { id slug title } requester { name } }
} } }`;

/** @param {Topic[]} topics
 * @param {(() => Promise<unknown>) | null} onFollow Null for a reader who is signed out. */
export function topicList(topics, onFollow) {
  const problem = problemLine();

  /** @param {Topic} topic */
  function toggle({ id, name, viewerFollows: follows }) {
    const element = button("", () =>
      attempt(problem, async () => {
        await api.mutate("follow", { id, following: !follows }, "__typename");
        follows = !follows;
        draw();
        await onFollow?.();
      }),
    );
    function draw() {
      element.textContent = follows ? "Unfollow" : "Follow";
      element.ariaLabel = `${element.textContent} ${name}`;
      element.className = follows ? "" : "primary";
    }
    draw();
    return element;
  }

  const rows = topics.map((topic) =>
    h(
      "li",
      {},
      h("a", { href: address({ topic: topic.slug }), dir: "auto" }, topic.name),
      onFollow ? toggle(topic) : "",
      h("p", { className: "tip", dir: "auto" }, topic.description ?? ""),
    ),
  );
  return h(
    "section",
    {},
    h("h2", {}, "Topics"),
    h("ul", { className: "topics" }, ...rows),
    problem,
    h("a", { href: "questions?newest" }, "All questions, newest first"),
  );
}

/** Nothing, unless somebody is waiting for the reader's answer. */
export async function requestList() {
  /** @type {(after: string | null) => Promise<Page<AnswerRequest>>} */
  const read = async (after) => (await api.request(REQUESTS, { after })).interests.answerRequests;
  const first = await read(null);
  if (!first.nodes.length) return "";
  const title = h("h2", {}, "Requests to answer");
  return h("section", { className: "requests" }, title, pagedList(first, read, requestRow));
}

/** @param {AnswerRequest} request */
function requestRow({ question, requester }) {
  if (!question) return h("li", { hidden: true });
  const problem = problemLine();
  const actions = h("p", { className: "actions", role: "status", tabIndex: -1 });
  /** @param {boolean} accept */
  const respond = (accept) => () =>
    attempt(problem, async () => {
      await api.mutate("respondToAnswerRequest", { questionId: question.id, accept }, "__typename");
      actions.replaceChildren(accept ? "Accepted. Open the question to answer it." : "Declined.");
      actions.focus();
    });
  actions.append(button("Accept", respond(true), "primary"), button("Decline", respond(false)));
  return h(
    "li",
    {},
    h("p", { className: "tip" }, h("bdi", {}, requester?.name ?? "Someone"), " asks you"),
    h("h3", {}, questionLink(question)),
    actions,
    problem,
  );
}

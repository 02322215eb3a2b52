/** @import { Question, Topic } from "./types" */
import { newIdempotencyKey as newKey } from "../../store/api.js";
import { h } from "../../widget/dom.js";
import { address, api, attempt, counted, problemLine, questionLink, wording } from "./parts.js";

const PAUSE_MS = 300;
const SIMILAR = `query($title: String!) {
  similarQuestions(title: $title, first: 5) { nodes { slug title answerCount } }
}`;

/** @param {Topic[]} topics */
export function askForm(topics) {
  const title = h("input", { required: true, maxLength: 200, dir: "auto", autocomplete: "off" });
  const body = h("textarea", { maxLength: 10_000, rows: 6, dir: "auto" });
  const boxes = topics.map(({ slug }) => h("input", { type: "checkbox", value: slug }));
  const choices = topics.map(({ name }, index) => h("label", {}, boxes[index], name));
  const submit = h("button", { className: "primary" }, "Ask");
  const problem = problemLine();
  const form = h(
    "form",
    { className: "ask" },
    h("h2", {}, "Ask a question"),
    h("label", {}, "Title", title),
    similarTo(title),
    h("label", {}, "Details, in Markdown", body),
    h("fieldset", { hidden: !topics.length }, h("legend", {}, "Topics"), ...choices),
    submit,
    problem,
  );

  // Sending the same text again cannot ask it twice.
  let idempotencyKey = newKey();
  form.oninput = () => (idempotencyKey = newKey());

  async function ask() {
    const chosen = boxes.filter((box) => box.checked).map((box) => box.value);
    const input = { title: title.value, body: body.value, topics: chosen, idempotencyKey };
    const fields = "question { slug comment { state } }";
    const { question } = await api.mutate("askQuestion", input, fields);
    if (question.comment.state === "REMOVED")
      throw new Error("This site's rules did not allow that question.");
    location.assign(address({ question: question.slug }));
  }

  form.onsubmit = async (event) => {
    event.preventDefault();
    if (submit.ariaBusy) return;
    submit.ariaBusy = "true";
    await attempt(problem, ask);
    submit.ariaBusy = null;
  };
  return form;
}

/** Questions like the title, looked up whenever the typing pauses.
 * @param {HTMLInputElement} input */
function similarTo(input) {
  const element = h("div", { className: "similar", role: "status" });
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  /** @param {string} title */
  async function describe(title) {
    /** @type {Question[]} */
    const alike = title.trim()
      ? (await api.request(SIMILAR, { title })).similarQuestions.nodes
      : [];
    const rows = alike.map((question) =>
      h(
        "li",
        {},
        questionLink(question),
        " ",
        h("span", { className: "tip" }, counted(question.answerCount, "answer")),
      ),
    );
    return rows.length ? [h("strong", {}, "Similar questions"), h("ul", {}, ...rows)] : [];
  }

  async function look() {
    const title = input.value;
    const content = await describe(title).catch((error) => [wording.explain(error)]);
    if (title === input.value) element.replaceChildren(...content);
  }

  input.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(look, PAUSE_MS);
  };
  return element;
}

/** @import { CommentNode, Snapshot } from "../../store/types" */
/** @import { Context, Named } from "../types" */
import { backOff, isTransient, sleep } from "../../store/api.js";
import { h, setText } from "../dom.js";
import { AnswerView } from "./answer.js";
import { Seen } from "./seen.js";
import { speakOfAnswers } from "./strings.js";
import { sheet } from "./style.js";
import { QuestionText } from "./text.js";

const NAMED = "query Named($slug:String!){question(slug:$slug){id title thread{key}}}";
const NO_REPLIES = { nodes: [], more: 0 };

/** Waits through any downtime. If there is no question to show, the notice says why.
 * @param {string} slug
 * @param {Pick<Context, "session" | "wording"> & { notice: Element, signal: AbortSignal }} parts
 * @returns {Promise<Named | undefined>} */
export async function findQuestion(slug, { session, wording, notice, signal }) {
  speakOfAnswers(wording);
  setText(notice, wording.t("loadingQuestion"));
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      const { question } = await session.api.request(NAMED, { slug }, { cached: true });
      if (!question) setText(notice, wording.t("noQuestion"));
      return question ?? undefined;
    } catch (error) {
      setText(notice, wording.explain(error));
      if (!isTransient(error)) return;
      await sleep(backOff(failures));
    }
  }
}

/** Puts a question above a thread's view, and makes answers of its comments. */
export class QuestionView {
  /** Why the reader cannot answer, if the question is the cause. */
  obstacle = "";
  #context;
  /** @type {Pick<Named, "id" | "title"> | undefined} The question that the reader came for. */
  #named;
  /** @type {QuestionText | undefined} */
  #text;
  /** @type {string | null | undefined} Undefined until the first drawing. */
  #acceptedId;
  #merged = h("p", { className: "notice", role: "status" });
  #title = h("h2", { dir: "auto" });
  #state = h("span", { className: "state" });
  #topics = h("ul", { className: "topics" });
  #slot = h("div");

  /** @param {Context} context
   * @param {HTMLElement} section The thread's view.
   * @param {Named} [named] */
  constructor(context, section, named) {
    speakOfAnswers(context.wording);
    this.#context = context;
    this.#named = named;
    const seen = new Seen(context.recordView);
    context.View = class extends AnswerView {
      /** @param {CommentNode} node
       * @param {Snapshot} snapshot */
      update(node, snapshot) {
        super.update(node, snapshot);
        if (!this.parent && this.comment.bodyHtml) seen.watch(this.article, this.comment.id);
      }
    };
    const { adoptedStyleSheets } = /** @type {ShadowRoot} */ (section.getRootNode());
    if (!adoptedStyleSheets.includes(sheet)) adoptedStyleSheets.push(sheet);
    this.#state.append(context.t("CLOSED"));
    this.#topics.ariaLabel = context.t("topics");
    const labels = h("div", { className: "labels" }, this.#state, this.#topics);
    section.prepend(
      h("div", { className: "asked" }, this.#merged, this.#title, labels, this.#slot),
    );
  }

  /** @param {Snapshot} snapshot */
  update(snapshot) {
    const { thread, viewer, question: comment } = snapshot;
    if (!thread?.question || !comment) return;
    const { t } = this.#context;
    const { id, state, topics } = thread.question;
    // After a merge, the thread is another question's.
    if (this.#text?.comment.id !== comment.id) {
      this.#text = new QuestionText(this.#context, id, comment);
      this.#slot.replaceChildren(this.#text.article);
      this.#acceptedId = undefined;
    }
    this.#text.update({ comment, isLocked: thread.locked, replies: NO_REPLIES }, snapshot);
    const { title } = this.#text;
    setText(this.#title, title ?? t("hiddenQuestion"));
    this.#title.className = title ? "" : "untitled";

    if (!this.#named || this.#named.id === id) this.#named = { id, title };
    this.#merged.hidden = this.#named.id === id;
    const duplicate = this.#named.title;
    if (!this.#merged.hidden)
      setText(this.#merged, duplicate ? t("merged", duplicate) : t("mergedUntitled"));

    this.#state.hidden = state !== "CLOSED";
    this.#topics.hidden = !topics.length;
    this.#topics.replaceChildren(...topics.map(({ name }) => h("li", { dir: "auto" }, name)));

    const moderates = !!viewer && viewer.role !== "MEMBER";
    if (comment.state !== "PUBLISHED") this.obstacle = t("questionHidden");
    else this.obstacle = state === "CLOSED" && !moderates ? t("questionClosed") : "";
    this.#announceAcceptance(snapshot);
  }

  /** @param {Snapshot} snapshot */
  #announceAcceptance({ comments }) {
    const { t, announce } = this.#context;
    const id = comments.nodes.find(({ comment }) => comment.accepted)?.comment.id ?? null;
    if (id && this.#acceptedId !== undefined && id !== this.#acceptedId)
      announce(t("answerAccepted"));
    this.#acceptedId = id;
  }
}

/** @import { SimilarQuery } from "../documents.js" */
/** @import { Context, Topic } from "../types" */
import { Task } from "../../../shared/model.js";
import { newIdempotencyKey } from "../../../store/api.js";
import { ASK, SIMILAR } from "../documents.js";
import { address } from "../format.js";

// Similar questions are looked up when the typing has paused for this long.
const PAUSE_MS = 300;

/** A question that is being written. */
export class AskForm {
  title = "";
  body = "";
  /** @type {Set<string>} The slugs of the chosen topics. */
  chosen = new Set();
  /** @type {{ questions?: SimilarQuery["similarQuestions"]["nodes"], error?: unknown }} */
  similar = {};
  #context;
  /** It changes with each edit, so that sending the same text again cannot ask it twice. */
  #idempotencyKey = newIdempotencyKey();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {Context} context
   * @param {Topic[]} topics */
  constructor(context, topics) {
    this.#context = context;
    this.topics = topics;
    this.task = new Task(context.ui);
  }

  /** @param {string} title */
  setTitle(title) {
    this.title = title;
    this.#idempotencyKey = newIdempotencyKey();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#findSimilar(title), PAUSE_MS);
  }

  /** @param {string} body */
  setBody(body) {
    this.body = body;
    this.#idempotencyKey = newIdempotencyKey();
  }

  /** @param {string} slug
   * @param {boolean} isChosen */
  setTopic(slug, isChosen) {
    if (isChosen) this.chosen.add(slug);
    else this.chosen.delete(slug);
    this.#idempotencyKey = newIdempotencyKey();
  }

  submit = () =>
    this.task.run(async () => {
      const { title, body } = this;
      const topics = this.topics.map(({ slug }) => slug).filter((slug) => this.chosen.has(slug));
      const input = { title, body, topics, idempotencyKey: this.#idempotencyKey };
      const { question } = await this.#context.api.write(ASK, input);
      if (question.comment.state === "REMOVED")
        throw new Error("This site's rules did not allow that question.");
      this.#context.go(address({ question: question.slug }));
    });

  /** @param {string} title */
  async #findSimilar(title) {
    const { ui, api } = this.#context;
    const similar = title.trim()
      ? await api.request(SIMILAR, { title }).then(
          ({ similarQuestions }) => ({ questions: similarQuestions.nodes }),
          (error) => ({ error }),
        )
      : {};
    if (title !== this.title) return;
    this.similar = similar;
    ui.changed();
  }
}

/** @import { Comment, CommentNode, Snapshot } from "../../store/types" */
/** @import { Context } from "../types" */
import { CommentView } from "../comment.js";
import { composer } from "../composer.js";
import { button, h, setText } from "../dom.js";

const LONGEST_TITLE = 200;
const SOURCE = "query($id:ID!){node(id:$id){...on Question{title body}}}";
const FOLLOWS = "query($id:ID!){node(id:$id){...on Question{viewerFollows}}}";

/** The question's own text: a comment that has a title, and is followed and closed. */
export class QuestionText extends CommentView {
  #id;
  #follows = false;
  #isClosed = false;
  /** @type {string | undefined} Whose following is shown. */
  #userId;
  #follow = button("", () => this.attempt(() => this.#toggleFollowing()));
  #closer = button("", () =>
    this.attempt(() => this.context.store.curate("closeQuestion", { closed: !this.#isClosed })),
  );

  /** @param {Context} context
   * @param {string} id The question's.
   * @param {Comment} comment */
  constructor(context, id, comment) {
    /** @type {Context["t"]} */
    const t = (name, n) => context.t(name === "deleteQuestion" ? "confirmDeleteQuestion" : name, n);
    super({ ...context, t }, null, comment);
    this.#id = id;
    this.#follow.hidden = true;
    this.buttons.reply.replaceWith(this.#follow);
    this.buttons.edit.after(this.#closer);
  }

  /** Null while it is hidden. The server puts it first in the HTML. */
  get title() {
    return this.body.firstElementChild?.textContent ?? null;
  }

  /** @param {CommentNode} node
   * @param {Snapshot} snapshot */
  update(node, snapshot) {
    super.update(node, snapshot);
    const { thread, viewer } = snapshot;
    this.#isClosed = thread?.question?.state === "CLOSED";
    setText(this.#closer, this.context.t(this.#isClosed ? "reopenQuestion" : "closeQuestion"));
    this.#closer.hidden = !thread?.question?.viewerCanCurate;
    const userId = viewer && !viewer.ban ? viewer.user.id : undefined;
    if (userId === this.#userId) return;
    [this.#userId, this.#follow.hidden] = [userId, true];
    // Asked apart from the thread, or every event would look it up for every reader.
    if (userId)
      this.attempt(async () => this.#showFollowing((await this.#read(FOLLOWS)).viewerFollows));
  }

  async edit(focuses = true) {
    const { store, t } = this.context;
    const source = await this.#read(SOURCE);
    const title = h("input", {
      ariaLabel: t("title"),
      placeholder: t("title"),
      value: source.title,
      maxLength: LONGEST_TITLE,
      required: true,
      dir: "auto",
    });
    const form = composer(this.context, {
      target: `edit ${this.comment.id}`,
      label: t("details"),
      action: t("save"),
      text: source.body ?? "",
      close: this.close,
      send: (body) => {
        this.article.focus({ preventScroll: true });
        return store.curate("editQuestion", { title: title.value, body });
      },
    });
    form.querySelector("textarea")?.removeAttribute("required");
    form.prepend(title);
    this.open(form, false);
    if (focuses) title.focus();
  }

  /** @param {string} query */
  async #read(query) {
    const { session, t } = this.context;
    const { node } = await session.api.request(query, { id: this.#id });
    if (!node) throw new Error(t("noQuestion"));
    return node;
  }

  async #toggleFollowing() {
    const following = !this.#follows;
    await this.context.session.api.mutate("follow", { id: this.#id, following }, "__typename");
    this.#showFollowing(following);
  }

  /** @param {boolean} follows */
  #showFollowing(follows) {
    [this.#follows, this.#follow.hidden] = [follows, !this.#userId];
    setText(this.#follow, this.context.t(follows ? "unfollow" : "follow"));
  }
}

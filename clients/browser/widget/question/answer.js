/** @import { CommentNode, Snapshot } from "../../store/types" */
import { CommentView } from "../comment.js";
import { button, setText } from "../dom.js";

/** An answer, which can be accepted, or a reply, whose author can be asked for an answer. */
export class AnswerView extends CommentView {
  #accept = button("", () =>
    this.attempt(() => this.context.store.acceptAnswer(this.comment.id, !this.comment.accepted)),
  );
  #request = button(this.context.t("requestAnswer"), () => this.attempt(() => this.#ask()));

  /** @param {ConstructorParameters<typeof CommentView>} parts */
  constructor(...parts) {
    super(...parts);
    this.buttons.reply.after(this.parent ? this.#request : this.#accept);
  }

  /** @param {CommentNode} node
   * @param {Snapshot} snapshot */
  update(node, snapshot) {
    super.update(node, snapshot);
    const { accepted, state, author, viewerIsAuthor } = this.comment;
    const { thread, viewer, question } = snapshot;
    const canAct = !!viewer && !viewer.ban && state === "PUBLISHED";
    this.element.classList.toggle("chosen", accepted);
    setText(this.#accept, this.context.t(accepted ? "unaccept" : "accept"));
    this.#accept.hidden = !(canAct && thread?.question?.viewerCanCurate);
    const isThirdParty = !!author && !viewerIsAuthor && author.id !== question?.author?.id;
    const isOpen = thread?.question?.state === "OPEN" && !thread.locked;
    this.#request.hidden = !(canAct && isThirdParty && isOpen);
  }

  async #ask() {
    const { store, session, t, announce } = this.context;
    const questionId = store.getSnapshot().thread?.question?.id;
    const input = { questionId, userId: this.comment.author?.id };
    await session.api.mutate("requestAnswer", input, "__typename");
    setText(this.#request, t("answerRequested"));
    announce(t("answerRequested"));
  }
}

/** @import { Comment, CommentNode, ReportReason, Siblings, Vote } from "../../store/types" */
/** @import { ThreadModel } from "../thread/model.js" */
import { Task } from "../../shared/model.js";
import { Composer, readDraft } from "../composer/model.js";

/** @typedef {{ kind: "reply", composer: Composer }
 *   | { kind: "edit", composer: Composer }
 *   | { kind: "delete" }
 *   | { kind: "report", reason: ReportReason, note: string }} Form */

/** The top-level comments, or the replies to one comment. */
export class CommentList {
  /** @type {CommentModel[]} */
  items = [];
  /** How many more there are to load. */
  more = 0;

  /** @param {ThreadModel} thread
   * @param {CommentModel | null} parent */
  constructor(thread, parent) {
    this.thread = thread;
    this.parent = parent;
    this.task = new Task(thread.context.ui);
  }

  /** @param {Siblings} siblings */
  update({ nodes, more }) {
    const { comments } = this.thread;
    this.more = more;
    this.items = nodes.map((node) => {
      // While a post is being sent, its id is its idempotency key. It keeps its model afterwards.
      const { id, idempotencyKey } = node.comment;
      const known = comments.get(id) ?? comments.get(idempotencyKey ?? "");
      const model = known ?? new CommentModel(this.thread, node.comment);
      comments.delete(idempotencyKey ?? "");
      comments.set(id, model);
      model.update(node, this.parent);
      if (!known) model.reopenDraft();
      return model;
    });
  }

  /** Every comment in the list and below it, in the order of the page.
   * @returns {CommentModel[]} */
  descendants = () => this.items.flatMap((item) => [item, ...item.replies.descendants()]);

  loadMore = () =>
    this.task.run(async () => {
      const before = this.items;
      await this.thread.context.store.loadMore(this.parent?.comment.id);
      const first = this.items.find((item) => !before.includes(item));
      if (first) this.thread.focus(first);
    });
}

/** The UI state of one comment. It is also the `focusKey` of the comment's element. */
export class CommentModel {
  /** @type {CommentModel | null} */
  parent = null;
  depth = 0;
  isLocked = false;
  isCollapsed = false;
  /** @type {Form | undefined} At most one is open under a comment. */
  form;
  showsReportThanks = false;

  /** @param {ThreadModel} thread
   * @param {Comment} comment */
  constructor(thread, comment) {
    this.thread = thread;
    this.context = thread.context;
    this.comment = comment;
    this.task = new Task(thread.context.ui);
    /** @type {CommentList} */
    this.replies = new CommentList(thread, this);
  }

  /** @param {CommentNode} node
   * @param {CommentModel | null} parent */
  update({ comment, isLocked, replies }, parent) {
    Object.assign(this, { comment, isLocked, parent, depth: parent ? parent.depth + 1 : 0 });
    this.replies.update(replies);
  }

  /** What the reader may do with the comment. */
  get can() {
    const { state, viewerIsAuthor, viewerEditableUntil } = this.comment;
    const { isModerator, snapshot } = this.thread;
    const { viewer } = snapshot;
    const reply = !viewer?.ban && (isModerator || !this.isLocked);
    const vote = !viewer?.ban && !viewerIsAuthor && state === "PUBLISHED";
    return {
      reply,
      vote,
      edit: reply && Date.parse(viewerEditableUntil ?? "") > Date.now(),
      delete: viewerIsAuthor,
      report: !!viewer && vote && !isModerator,
      approve: isModerator && state !== "PUBLISHED",
      remove: isModerator && !viewerIsAuthor && state !== "REMOVED",
    };
  }

  /** Runs one of the reader's actions. A failure shows under the comment.
   * @param {() => unknown} work */
  attempt(work) {
    this.showsReportThanks = false;
    return this.task.runConcurrently(work);
  }

  /** Casts a vote, or withdraws it if it is the reader's present one.
   * @param {Vote} vote */
  vote(vote) {
    const { id, viewerVote } = this.comment;
    return this.context.store.vote(id, viewerVote === vote ? "NONE" : vote);
  }

  /** Opens the form of a draft that an earlier visit left, and leaves the focus alone. */
  reopenDraft() {
    /** @param {"edit" | "reply"} kind */
    const has = (kind) => this.can[kind] && readDraft(this.context, `${kind} ${this.comment.id}`);
    if (has("edit")) this.attempt(() => this.openEdit(false));
    else if (has("reply")) this.attempt(() => this.openReply(false));
  }

  /** @param {Form} form */
  open(form, takesFocus = true) {
    this.form = form;
    if (takesFocus) this.context.ui.focus("composer" in form ? form.composer : form, "auto");
  }

  close = () => (this.form = undefined);

  openReply(takesFocus = true) {
    const { thread, context, close } = this;
    if (!thread.hasIdentity) throw new Error(context.translator.t("UNAUTHENTICATED"));
    const { id } = this.comment;
    const composer = new Composer(context, {
      target: `reply ${id}`,
      send: (body, key) => thread.post(body, key, id),
      close,
    });
    this.open({ kind: "reply", composer }, takesFocus);
  }

  async openEdit(takesFocus = true) {
    const { ui, store } = this.context;
    const { id } = this.comment;
    const composer = new Composer(this.context, {
      target: `edit ${id}`,
      original: (await store.source(id)) ?? "",
      send: (body) => (ui.focus(this), store.edit(id, body)),
      close: this.close,
    });
    this.open({ kind: "edit", composer }, takesFocus);
  }

  /** Sends the report or the deletion whose form is open. */
  confirm = () =>
    this.attempt(async () => {
      const { form, comment, context } = this;
      if (form?.kind === "delete") await context.store.delete(comment.id);
      if (form?.kind === "report") await context.store.report(comment.id, form.reason, form.note);
      this.showsReportThanks = form?.kind === "report";
      this.close();
    });
}

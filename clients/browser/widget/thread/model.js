/** @import { Scroll } from "../../shared/types" */
/** @import { Sort } from "../../store/types" */
/** @import { CommentModel } from "../comment/model.js" */
/** @import { Context } from "../context" */
/** @import { QuestionModel } from "../question/model.js" */
import { CommentList } from "../comment/model.js";
import { Composer } from "../composer/model.js";
import { RECORD_VIEW } from "../documents.js";
import { Inbox } from "../inbox/model.js";

/** @type {Sort[]} */
export const SORTS = ["BEST", "HOT", "TOP", "NEW", "OLD", "CONTROVERSIAL"];

/** The UI state of one widget. The comments themselves are in the store's snapshot. */
export class ThreadModel {
  /** @type {Map<string, CommentModel>} By id. A comment that leaves the page keeps its state. */
  comments = new Map();
  /** @type {CommentModel[]} Those that a permalink or the "new comments" button led to. */
  highlighted = [];
  /** For screen readers. Each announcement is a new object, so a repeated text is read again. */
  announcement = { text: "" };
  /** @type {Inbox | undefined} */
  inbox;
  /** @type {QuestionModel | undefined} */
  question;
  hasQuestionCodeFailed = false;

  /** @param {Context} context
   * @param {() => Promise<void>} loadQuestion Loads the code for questions, and sets `question`. */
  constructor(context, loadQuestion) {
    this.context = context;
    this.loadQuestion = loadQuestion;
    this.snapshot = context.store.getSnapshot();
    this.topLevel = new CommentList(this, null);
    this.composer = new Composer(context, { target: "top", send: this.post });
  }

  get isModerator() {
    return (this.snapshot.viewer?.role ?? "MEMBER") !== "MEMBER";
  }

  /** Whether the reader is signed in, or can post by becoming a guest. */
  get hasIdentity() {
    return !!this.snapshot.viewer || this.context.session.allowsGuests;
  }

  /** Why the reader cannot add a top-level comment, if there is a reason besides signing in. */
  get restriction() {
    const { t } = this.context.translator;
    const { thread, viewer } = this.snapshot;
    if (thread?.locked && !this.isModerator) return t("threadLocked");
    return viewer?.ban ? `${t("banned")} ${viewer.ban.reason ?? ""}` : this.question?.restriction;
  }

  /** Brings every model up to date with the store. */
  update = () => {
    const { ui, store, translator, host } = this.context;
    const [before, snapshot] = [this.snapshot, store.getSnapshot()];
    const { thread, viewer, waiting } = snapshot;
    ui.changed();
    if (thread?.question && !this.question)
      return void this.loadQuestion().then(
        () => this.question && this.update(),
        () => ((this.hasQuestionCodeFailed = true), ui.changed()),
      );
    this.snapshot = snapshot;
    this.composer.loadDraft();
    this.question?.update();
    this.topLevel.update(snapshot.comments);
    if (viewer && host.getAttribute("no-inbox") === null) this.inbox ??= new Inbox(this.context);
    else this.inbox = void this.inbox?.stop();
    if (waiting && !before.waiting) this.announce(translator.t("waiting", waiting));
    if (thread && !before.thread) this.#afterFirstLoad();
  };

  /** @param {string} text */
  announce(text) {
    this.announcement = { text };
  }

  /** @param {string} body
   * @param {string} idempotencyKey
   * @param {string | null} parentId */
  post = async (body, idempotencyKey, parentId = null) => {
    const { store, translator } = this.context;
    const sent = store.post(body, { parentId, idempotencyKey });
    if (parentId || this.snapshot.sort === "OLD")
      this.focus(this.comments.get(idempotencyKey), "auto");
    const { state } = await sent;
    if (state === "REMOVED") throw new Error(translator.t("refused"));
    this.announce(translator.t(state === "PENDING" ? state : "posted"));
  };

  /** Expands a comment's ancestors and focuses it. With no comment, it focuses the heading.
   * @param {CommentModel | undefined} comment
   * @param {Scroll} [scroll] */
  focus(comment, scroll) {
    for (let above = comment?.parent; above; above = above.parent) above.isCollapsed = false;
    this.context.ui.focus(comment ?? this, comment && scroll);
  }

  revealWaiting = () => this.#highlight(this.context.store.reveal());

  followPermalink = async () => {
    const [, linked] = this.context.location.hash.match(/^#comment-([\w-]+)$/) ?? [];
    const id = linked && (await this.context.store.locate(linked).catch(() => null));
    if (id) this.#highlight([id]);
  };

  signOutGuest = async () => {
    await this.context.session.becomeGuest(null);
    await this.context.store.reload();
  };

  /** Counts a view of the thread, and of these answers. A failure is ignored.
   * @param {string[]} [answerIds] */
  recordView(answerIds) {
    const key = this.snapshot.thread?.key;
    if (key && this.context.host.getAttribute("no-views") === null)
      this.context.session.api.write(RECORD_VIEW, { key, answerIds }).catch(() => {});
  }

  #afterFirstLoad() {
    // A question's view is sent together with those of its answers.
    if (!this.question) this.recordView();
    this.followPermalink();
    if (this.snapshot.viewer?.user.isGuest !== false)
      this.context.session.readGuestPolicy().then(this.update, () => {});
  }

  /** @param {string[]} ids */
  #highlight(ids) {
    this.highlighted = this.topLevel
      .descendants()
      .filter(({ comment }) => ids.includes(comment.id));
    this.focus(this.highlighted[0], "center");
  }
}

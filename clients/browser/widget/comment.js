/** @import { Comment, CommentNode, Siblings, Snapshot, Vote } from "../store/types" */
/** @import { Context } from "./types" */
import { composer, draftOf, poster } from "./composer.js";
import { avatar, button, h, setHtml, setText } from "./dom.js";

const REASONS = ["SPAM", "ABUSE", "OFF_TOPIC", "ILLEGAL", "OTHER"];

/** Siblings. Their elements stay from one snapshot to the next, and so do focus and open forms. */
export class ListView {
  /** @type {Map<string, CommentView>} */
  views = new Map();
  #list = h("ol");
  #problem = h("span", { className: "problem", role: "alert" });
  #more = button("", () => this.#loadMore(), "more");
  element = h("div", { className: "list" }, this.#list, this.#more, this.#problem);

  /** @param {Context} context
   * @param {CommentView | null} parent */
  constructor(context, parent) {
    this.context = context;
    this.parent = parent;
  }

  /** @param {Siblings} siblings
   * @param {Snapshot} snapshot */
  update({ nodes, more }, snapshot) {
    const old = this.views;
    this.views = new Map();
    for (const node of nodes) {
      // A post that is being sent has its key as its id.
      const id = old.has(node.comment.id) ? node.comment.id : (node.comment.idempotencyKey ?? "");
      const view = old.get(id) ?? new this.context.View(this.context, this.parent, node.comment);
      old.delete(id);
      view.update(node, snapshot);
      this.views.set(node.comment.id, view);
    }
    for (const { element } of old.values()) {
      if (element.matches(":focus-within"))
        this.context.focus(this.parent?.comment.id ?? "", { preventScroll: true });
      element.remove();
    }
    let next = this.#list.firstChild;
    for (const { element } of this.views.values()) {
      if (element === next) next = next.nextSibling;
      else {
        // Moving an element drops its focus.
        const focused = /** @type {HTMLElement | null} */ (element.querySelector(":focus"));
        this.#list.insertBefore(element, next);
        focused?.focus();
      }
    }
    this.#more.hidden = !more;
    if (more)
      setText(this.#more, this.context.t(this.parent ? "moreReplies" : "moreComments", more));
    this.element.hidden = !(more || nodes.length);
  }

  /** @param {string} id
   * @returns {CommentView | undefined} */
  find(id) {
    let found = this.views.get(id);
    for (const view of this.views.values()) found ??= view.replies.find(id);
    return found;
  }

  async #loadMore() {
    if (this.#more.ariaBusy) return;
    const before = new Set(this.views.keys());
    [this.#more.ariaBusy, this.#problem.textContent] = ["true", ""];
    try {
      await this.context.store.loadMore(this.parent?.comment.id);
      const first = [...this.views.keys()].find((id) => !before.has(id));
      if (first) this.context.focus(first, { preventScroll: true });
    } catch (error) {
      this.#problem.textContent = this.context.wording.explain(error);
    }
    this.#more.ariaBusy = null;
  }
}

export class CommentView {
  /** @type {Comment} */
  comment;
  /** @type {number} */
  depth = 0;
  context;
  #toggle;
  buttons;
  #face = h("span");
  #name = h("bdi", { className: "name" });
  #time = h("a", { className: "time" });
  #marks = h("span", { className: "marks" });
  body = h("div", { className: "body" });
  #score = h("span", { className: "score", dir: "ltr" });
  footer = h("div", { className: "row" });
  #slot = h("div");
  #problem = h("p", { className: "problem", role: "alert" });
  /** @type {Partial<Comment>} */
  #drawn = {};
  /** @type {unknown[]} */
  #basis = [];

  /** @param {Context} context
   * @param {CommentView | null} parent
   * @param {Comment} comment */
  constructor(context, parent, comment) {
    const { store, t } = (this.context = context);
    this.parent = parent;
    this.comment = comment;
    this.depth = parent ? parent.depth + 1 : 0;
    /** @type {ListView} */
    this.replies = new ListView(context, this);
    /** @type {(name: string, work: () => unknown) => HTMLButtonElement} */
    const action = (name, work) => button(t(name), () => this.attempt(work));
    /** @param {Vote} way */
    const vote = (way) => {
      const cast = () =>
        store.vote(this.comment.id, this.comment.viewerVote === way ? "NONE" : way);
      return Object.assign(action(way, cast), { className: `vote ${way}`, title: t(way) });
    };
    this.buttons = {
      up: vote("UP"),
      down: vote("DOWN"),
      reply: action("reply", () => this.#reply()),
      edit: action("edit", () => this.edit()),
      delete: action("delete", () => this.#confirmDelete()),
      report: action("report", () => this.#report()),
      approve: action("approve", () => store.moderate(this.comment.id, "APPROVE")),
      remove: action("remove", () => store.moderate(this.comment.id, "REMOVE")),
    };
    const { up, ...others } = this.buttons;
    this.footer.append(up, this.#score, ...Object.values(others));
    const flip = () => this.expand(this.element.classList.contains("collapsed"));
    this.#toggle = h("button", { className: "toggle", ariaLabel: t("collapse"), onclick: flip });
    const to = h(
      "bdi",
      { className: "to" },
      t("replyTo", parent?.comment.author?.name ?? t("unknown")),
    );
    const head = h(
      "div",
      { className: "head" },
      this.#face,
      this.#name,
      to,
      this.#time,
      this.#marks,
      this.#toggle,
    );
    this.article = h(
      "article",
      { tabIndex: -1 },
      head,
      this.body,
      this.footer,
      this.#slot,
      this.#problem,
    );
    const rail = h("div", { className: "rail", onclick: flip });
    this.element = h("li", {}, this.article, rail, this.replies.element);
    this.element.classList.toggle("deep", this.depth > 4);
    this.element.classList.toggle("deeper", this.depth > 9);
    this.#toggle.ariaExpanded = "true";
  }

  /** @param {CommentNode} node
   * @param {Snapshot} snapshot */
  update({ comment, isLocked, replies }, snapshot) {
    const basis = [
      comment,
      isLocked,
      snapshot.viewer,
      this.context.session.allowsGuests,
      new Date().getMinutes(),
    ];
    this.comment = comment;
    if (basis.some((part, index) => part !== this.#basis[index])) {
      const isFirst = !this.#basis.length;
      this.#basis = basis;
      this.#draw();
      this.#offer(isLocked, snapshot);
      if (isFirst) this.#reopenDraft();
    }
    this.replies.update(replies, snapshot);
  }

  /** @param {boolean} isOpen */
  expand(isOpen) {
    this.element.classList.toggle("collapsed", !isOpen);
    this.#toggle.ariaExpanded = String(isOpen);
    this.#draw();
  }

  #draw() {
    const { t, wording } = this.context;
    const { comment } = this;
    const { author, bodyHtml, sending, state } = comment;
    const hasText = !!(bodyHtml ?? sending);
    if (author?.id !== this.#drawn.author?.id || !this.#face.firstChild)
      this.#face.replaceChildren(avatar(author));
    if (sending) setText(this.body, sending);
    else if (bodyHtml !== this.#drawn.bodyHtml || this.#drawn.sending)
      setHtml(this.body, bodyHtml ?? "");
    this.#drawn = comment;
    this.article.className = sending ? "sending" : hasText ? "" : "placeholder";
    setText(
      this.#name,
      (this.article.ariaLabel = hasText ? (author?.name ?? t("unknown")) : t(state)),
    );
    setText(this.#time, sending ? t("sending") : wording.ago(comment.createdAt));
    this.#time.href = new URL(`#comment-${comment.id}`, location.href).href;
    this.#time.title = new Date(comment.createdAt).toLocaleString(wording.lang);
    const isFolded = this.element.classList.contains("collapsed") && comment.replyCount;
    const marks = {
      edited: comment.editedAt,
      guest: author?.isGuest,
      [comment.accepted ? "accepted" : "pinned"]: comment.pinned,
      locked: comment.locked,
      [state]: hasText && state !== "PUBLISHED",
      replies: isFolded,
    };
    const shown = Object.entries(marks).filter(([, isOn]) => isOn);
    this.#marks.replaceChildren(
      ...shown.map(([name]) => h("span", { className: name }, t(name, comment.replyCount))),
    );
    setText(this.#score, comment.score.toLocaleString(wording.lang));
    this.buttons.up.ariaPressed = String(comment.viewerVote === "UP");
    this.buttons.down.ariaPressed = String(comment.viewerVote === "DOWN");
  }

  /** @param {boolean} isLocked
   * @param {Snapshot} snapshot */
  #offer(isLocked, { viewer }) {
    const { state, viewerIsAuthor, viewerEditableUntil, bodyHtml } = this.comment;
    const moderates = !!viewer && viewer.role !== "MEMBER";
    const canWrite = !viewer?.ban && (moderates || !isLocked);
    const canJudge = !viewer?.ban && !viewerIsAuthor && state === "PUBLISHED";
    const { up, down, reply, edit, report, approve, remove } = this.buttons;
    this.footer.hidden = !bodyHtml;
    up.disabled = down.disabled = !canJudge;
    reply.hidden = !canWrite;
    edit.hidden = !(canWrite && Date.parse(viewerEditableUntil ?? "") > Date.now());
    this.buttons.delete.hidden = !viewerIsAuthor;
    report.hidden = !(viewer && canJudge) || moderates;
    approve.hidden = !moderates || state === "PUBLISHED";
    remove.hidden = !moderates || viewerIsAuthor || state === "REMOVED";
  }

  /** @param {() => unknown} work */
  async attempt(work) {
    this.#problem.textContent = "";
    try {
      await work();
    } catch (error) {
      this.#problem.textContent = this.context.wording.explain(error);
    }
  }

  #reopenDraft() {
    const { reply, edit } = this.buttons;
    const has = (/** @type {string} */ kind) => draftOf(this.context, `${kind} ${this.comment.id}`);
    if (!edit.hidden && has("edit")) this.attempt(() => this.edit(false));
    else if (!reply.hidden && has("reply")) this.attempt(() => this.#reply(false));
  }

  /** @param {HTMLElement} form */
  open(form, focuses = true) {
    this.#slot.replaceChildren(form);
    if (focuses) /** @type {HTMLElement} */ (form.querySelector("textarea,select,button")).focus();
  }

  close = () => {
    const hadFocus = this.#slot.matches(":focus-within");
    this.#slot.replaceChildren();
    if (hadFocus) this.article.focus({ preventScroll: true });
  };

  #reply(focuses = true) {
    const { store, session, t } = this.context;
    if (!(store.getSnapshot().viewer || session.allowsGuests))
      throw new Error(t("UNAUTHENTICATED"));
    const { id } = this.comment;
    const options = { target: `reply ${id}`, label: t("writeReply"), action: t("post") };
    const send = poster(this.context, id);
    this.open(composer(this.context, { ...options, send, close: this.close }), focuses);
  }

  async edit(focuses = true) {
    const { store, t } = this.context;
    const { id } = this.comment;
    const options = { target: `edit ${id}`, label: t("edit"), action: t("save") };
    const text = (await store.source(id)) ?? "";
    const send = async (/** @type {string} */ body) => {
      this.article.focus({ preventScroll: true });
      await store.edit(id, body);
    };
    this.open(composer(this.context, { ...options, text, send, close: this.close }), focuses);
  }

  #confirmDelete() {
    const { store, t } = this.context;
    this.#ask("delete", [h("span", {}, t("deleteQuestion"))], () => store.delete(this.comment.id));
  }

  #report() {
    const { store, t } = this.context;
    const reason = h(
      "select",
      { ariaLabel: t("reason") },
      ...REASONS.map((name) => new Option(t(name), name)),
    );
    const note = h("input", {
      ariaLabel: t("note"),
      placeholder: t("note"),
      maxLength: 1000,
      dir: "auto",
    });
    this.#ask("report", [reason, note], async () => {
      await store.report(this.comment.id, /** @type {"SPAM"} */ (reason.value), note.value);
      this.#problem.replaceChildren(h("span", { className: "hint" }, t("reported")));
    });
  }

  /** @param {string} action
   * @param {HTMLElement[]} fields
   * @param {() => Promise<unknown>} work */
  #ask(action, fields, work) {
    const { t } = this.context;
    const buttons = [
      button(t("cancel"), this.close),
      h("button", { className: "primary" }, t(action)),
    ];
    const form = h("form", { className: "row question" }, ...fields, ...buttons);
    form.onsubmit = (event) => (
      event.preventDefault(),
      this.attempt(() => work().then(this.close))
    );
    form.onkeydown = (event) => void (event.key === "Escape" && this.close());
    this.open(form);
  }
}

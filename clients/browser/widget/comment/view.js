/** @import { Child } from "../../shared/types" */
/** @import { ReportReason, Vote } from "../../store/types" */
/** @import { CommentExtras, QuestionViews } from "../types" */
/** @import { CommentList, CommentModel, Form } from "./model.js" */
import { avatar, bindValue, button, form, h, memo, problemLine } from "../../shared/view.js";
import { composerView, textField } from "../composer/view.js";

/** @type {ReportReason[]} */
const REASONS = ["SPAM", "ABUSE", "OFF_TOPIC", "ILLEGAL", "OTHER"];

/** @param {CommentList} list
 * @param {QuestionViews} [questionViews]
 * @returns {Child} */
export function listView({ items, more, parent, task, thread, loadMore }, questionViews) {
  const { translator } = thread.context;
  return (
    (items.length || more) &&
    h(
      "div",
      { class: "list" },
      h(
        "ol",
        {},
        items.map((item) => itemView(item, questionViews)),
      ),
      more &&
        button(translator.t(parent ? "moreReplies" : "moreComments", more), loadMore, {
          class: "more",
          "aria-busy": task.isPending,
        }),
      h("span", { class: "problem", role: "alert" }, translator.explain(task.error)),
    )
  );
}

/** @param {Record<string, unknown>} conditions */
const namesWhereTrue = (conditions) => Object.keys(conditions).filter((name) => conditions[name]);

/** @param {CommentModel} model */
const toggleCollapsed = (model) => () => (model.isCollapsed = !model.isCollapsed);

/** @param {CommentModel} model
 * @param {QuestionViews} [questionViews] */
function itemView(model, questionViews) {
  const replies = listView(model.replies, questionViews);
  const classes = namesWhereTrue({
    collapsed: model.isCollapsed,
    deep: model.depth > 4,
    deeper: model.depth > 9,
    marked: model.thread.highlighted.includes(model),
    chosen: model.comment.accepted,
  });
  return h(
    "li",
    { key: model, class: classes.join(" "), focusFallback: model },
    commentView(model, questionViews?.extras(model)),
    replies && h("div", { class: "rail", onclick: toggleCollapsed(model) }),
    replies,
  );
}

/** One comment, without its replies.
 * @param {CommentModel} model
 * @param {CommentExtras} [extras] */
export function commentView(model, extras) {
  const { comment, thread, context } = model;
  const { t } = context.translator;
  const { author, bodyHtml, sending, state } = comment;
  const hasText = !!(bodyHtml ?? sending);
  const name = hasText ? (author?.name ?? t("unknown")) : t(state);
  // Every keystroke redraws the widget, so the two costly parts of a comment are memoised.
  const inputs = [comment, Math.floor(Date.now() / 60_000)];
  return h(
    "article",
    {
      key: model,
      class: sending ? "sending" : !hasText && "placeholder",
      "aria-label": name,
      tabindex: -1,
      focusKey: model,
      focusFallback: model,
      afterRender: extras?.afterRender,
    },
    memo([...inputs, model.isCollapsed, model.parent?.comment], () => head(model, name, hasText)),
    h("div", { key: !sending, class: "body", html: bodyHtml ?? undefined }, sending),
    bodyHtml &&
      memo([...inputs, model.isLocked, thread.snapshot.viewer, extras], () =>
        actions(model, extras),
      ),
    model.form && h("div", { key: model.form }, formView(model, model.form, extras)),
    problemLine(
      context.translator.explain(model.task.error) ||
        (model.showsReportThanks && h("span", { class: "hint" }, t("reported"))),
    ),
  );
}

/** @param {CommentModel} model
 * @param {string} name
 * @param {boolean} hasText */
function head(model, name, hasText) {
  const { comment, parent, isCollapsed } = model;
  const { translator } = model.context;
  const { t } = translator;
  const marks = namesWhereTrue({
    edited: comment.editedAt,
    guest: comment.author?.isGuest,
    [comment.accepted ? "accepted" : "pinned"]: comment.pinned,
    locked: comment.locked,
    [comment.state]: hasText && comment.state !== "PUBLISHED",
    replies: isCollapsed && comment.replyCount,
  });
  return h(
    "div",
    { class: "head" },
    avatar(comment.author),
    h("bdi", { class: "name" }, name),
    h("bdi", { class: "to" }, t("replyTo", parent?.comment.author?.name ?? t("unknown"))),
    h(
      "a",
      {
        class: "time",
        href: new URL(`#comment-${comment.id}`, location.href).href,
        title: new Date(comment.createdAt).toLocaleString(translator.lang),
      },
      comment.sending ? t("sending") : translator.ago(comment.createdAt),
    ),
    h(
      "span",
      { class: "marks" },
      marks.map((mark) => h("span", { class: mark }, t(mark, comment.replyCount))),
    ),
    button("", toggleCollapsed(model), {
      class: "toggle",
      "aria-label": t("collapse"),
      "aria-expanded": `${!isCollapsed}`,
    }),
  );
}

/** @param {CommentModel} model
 * @param {CommentExtras} [extras] */
function actions(model, extras) {
  const { can, comment } = model;
  const { store, translator } = model.context;
  const { t } = translator;
  /** @type {(name: keyof typeof can, work: () => unknown) => Child} */
  const action = (name, work) => can[name] && button(t(name), () => model.attempt(work));
  /** @param {Vote} vote */
  const voteButton = (vote) =>
    button(t(vote), () => model.attempt(() => model.vote(vote)), {
      class: `vote ${vote}`,
      title: t(vote),
      "aria-pressed": `${comment.viewerVote === vote}`,
      disabled: !can.vote,
    });
  return h(
    "div",
    { class: "row" },
    voteButton("UP"),
    h("span", { class: "score", dir: "ltr" }, comment.score.toLocaleString(translator.lang)),
    voteButton("DOWN"),
    extras?.reply ?? action("reply", () => model.openReply()),
    extras?.afterReply,
    action("edit", () => model.openEdit()),
    extras?.afterEdit,
    action("delete", () => model.open({ kind: "delete" })),
    action("report", () => model.open({ kind: "report", reason: "SPAM", note: "" })),
    action("approve", () => store.moderate(comment.id, "APPROVE")),
    action("remove", () => store.moderate(comment.id, "REMOVE")),
  );
}

/** @param {CommentModel} model
 * @param {Form} state
 * @param {CommentExtras} [extras] */
function formView(model, state, extras) {
  const { t } = model.context.translator;
  const title = extras?.titleField;
  if (state.kind === "reply") return composerView(state.composer, t("writeReply"), t("post"));
  if (state.kind === "edit")
    return composerView(state.composer, t(title ? "details" : "edit"), t("save"), title);
  return form(
    { class: "row prompt", onkeydown: ({ key }) => key === "Escape" && model.close() },
    model.confirm,
    state.kind === "delete"
      ? h("span", {}, t(extras?.deletePrompt ?? "deleteQuestion"))
      : [
          h(
            "select",
            { "aria-label": t("reason"), focusKey: state, ...bindValue(state, "reason") },
            REASONS.map((value) => h("option", { value }, t(value))),
          ),
          h("input", { ...textField(t("note"), 1000), ...bindValue(state, "note") }),
        ],
    button(t("cancel"), model.close, { focusKey: state }),
    h("button", { class: "primary" }, t(state.kind)),
  );
}

/** @import { Account, Context, Page } from "../types" */
/** @import { HistoryItem } from "./model.js" */
import { avatar, bindValue, button, h } from "../../shared/view.js";
import { auditLogView } from "../audit/view.js";
import { banDialogView } from "../bans/view.js";
import { commentInContext, editHistory, signalList } from "../comment/view.js";
import { downloadExport } from "../export/download.js";
import { banInWords, date } from "../format.js";
import { dialogView, empty, labelled, pagedView, pageTitle, tag, taskButton } from "../ui/view.js";
import { AccountModel, EraseDialog } from "./model.js";

/** @param {Context} context
 * @param {string} argument
 * @returns {Promise<Page>} */
export async function openAccount(context, argument) {
  const model = await AccountModel.open(context, decodeURIComponent(argument));
  return {
    view: () =>
      model
        ? accountView(model)
        : h("section", {}, pageTitle("User"), empty("There is no such user")),
  };
}

/** @param {AccountModel} model */
function accountView(model) {
  const { dialog } = model;
  const comments = pagedView(model.comments, historyItemView, { whenEmpty: empty("No comments") });
  const auditLog = auditLogView(model.auditLog);
  return h(
    "section",
    { class: "account" },
    h(
      "div",
      { class: "card profile", tabindex: -1, focusKey: model, focusFallback: model },
      profile(model.account),
      actions(model),
    ),
    h(
      "div",
      { class: "columns" },
      h("section", { "aria-label": "Comments" }, h("h2", {}, "Comments"), comments),
      h("section", { "aria-label": "Audit entries" }, h("h2", {}, "Audit entries"), auditLog),
    ),
    dialog && (dialog instanceof EraseDialog ? eraseDialogView(dialog) : banDialogView(dialog)),
  );
}

/** @param {Account} account */
function profile({ user, createdAt, erasure, ban, record }) {
  const figures = {
    Published: (record?.published ?? 0).toLocaleString(),
    Removed: (record?.removed ?? 0).toLocaleString(),
    "First seen": date(createdAt),
  };
  const standing = record?.isEstablished ? tag("Established", "good") : tag("Not established");
  return [
    h(
      "div",
      { class: "byline" },
      avatar(user),
      pageTitle(h("bdi", {}, user.name)),
      user.isGuest && tag("Guest"),
      erasure ? tag(erasure === "DONE" ? "Erased" : "Being erased", "bad") : standing,
    ),
    h(
      "dl",
      {},
      Object.entries(figures).map(([name, value]) =>
        h("div", {}, h("dt", {}, name), h("dd", {}, value)),
      ),
    ),
    ban &&
      h("p", { class: "callout bad" }, h("strong", {}, banInWords(ban)), h("bdi", {}, ban.reason)),
  ];
}

/** @param {AccountModel} model */
function actions(model) {
  const { api, viewer, notices } = model.context;
  const { user, ban, erasure } = model.account;
  const download = () => notices.runTask(model.exportTask, () => downloadExport(api, model.userId));
  return h(
    "div",
    { class: "actions" },
    ban && taskButton("Lift the ban", model.liftTask, model.liftBan),
    user.id !== viewer.user.id &&
      button(ban ? "Change the ban…" : "Ban…", model.askToBan, { class: "bad" }),
    viewer.role === "ADMIN" &&
      !erasure && [
        taskButton("Export", model.exportTask, download),
        button("Erase…", model.askToErase, { class: "bad" }),
      ],
  );
}

/** @param {HistoryItem} item */
function historyItemView(item) {
  const { card, review, task } = item;
  const { state, shadowed, body } = card.comment;
  const props = { class: "card", tabindex: -1, focusKey: item };
  if (item.isDeleted) return h("article", props, "This comment has been deleted.");
  const approveLabel = state === "REMOVED" ? "Restore" : "Approve";
  return h(
    "article",
    props,
    h("p", { class: "callout bad" }, item.problem),
    h(
      "div",
      { class: "content" },
      commentInContext(card, review?.status),
      editHistory(card),
      review?.signals.length && h("div", { class: "reasons" }, signalList(review.signals)),
    ),
    body !== null &&
      h(
        "div",
        { class: "actions" },
        (state !== "PUBLISHED" || shadowed || review?.status === "FLAGGED") &&
          taskButton(approveLabel, task, () => item.decide("APPROVE"), { class: "good" }),
        state !== "REMOVED" &&
          taskButton("Remove", task, () => item.decide("REMOVE"), { class: "bad" }),
      ),
  );
}

/** @param {EraseDialog} dialog */
function eraseDialogView(dialog) {
  const field = {
    ...bindValue(dialog, "confirmation"),
    autocomplete: "off",
    autocapitalize: "none",
  };
  const content = [
    h(
      "p",
      {},
      "This deletes the profile, comments, votes and reports of ",
      h("bdi", { class: "name" }, dialog.user.name),
      ". It cannot be undone.",
    ),
    labelled("Type “erase” to confirm", h("input", field)),
  ];
  return dialogView(dialog, "Erase this user", content, "Erase for good");
}

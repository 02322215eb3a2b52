/** @import { Account, Context } from "../types" */
import { avatar, button, h } from "../../widget/dom.js";
import { auditList } from "../audit.js";
import { ACCOUNT_OF } from "../queries.js";
import { actionButton, notifyOfError } from "../ui/notices.js";
import { empty, tag } from "../ui/parts.js";
import { banInWords } from "../words.js";
import { commentHistory } from "./comments.js";
import { downloadExport } from "./export.js";
import { askToBan, askToErase, liftBan } from "./sanctions.js";

/** @param {Context} context
 * @param {string} argument */
export async function accountView({ api, viewer }, argument) {
  const userId = decodeURIComponent(argument);
  /** @returns {Promise<Account | null>} */
  const read = async () => (await api.request(ACCOUNT_OF, { userId })).account;
  const first = await read();
  if (!first) return h("section", {}, h("h1", {}, "User"), empty("There is no such user"));
  const profile = h("div", { className: "card profile", tabIndex: -1 });
  const [comments, audit] = [h("div"), h("div")];

  async function refresh() {
    const account = await read();
    const hadFocus = profile.contains(document.activeElement);
    if (account) draw(account);
    if (hadFocus) profile.focus();
  }

  const drawComments = () => comments.replaceChildren(commentHistory(api, userId, refresh));

  /** @param {Account} account */
  function draw(account) {
    const { user, ban, erasure } = account;
    const actions = [];
    if (ban) actions.push(actionButton("Lift the ban", () => liftBan(api, user).then(refresh)));
    if (user.id !== viewer.user.id) {
      const ask = () => askToBan(api, account, () => refresh().catch(notifyOfError));
      actions.push(button(ban ? "Change the ban…" : "Ban…", ask, "bad"));
    }
    if (viewer.role === "ADMIN" && !erasure) {
      const ask = () => askToErase(api, user, () => refresh().then(drawComments, notifyOfError));
      actions.push(
        actionButton("Export", () => downloadExport(api, userId)),
        button("Erase…", ask, "bad"),
      );
    }
    profile.replaceChildren(...facts(account), h("div", { className: "actions" }, ...actions));
    audit.replaceChildren(auditList(api, userId));
  }

  draw(first);
  drawComments();
  return h(
    "section",
    { className: "account" },
    profile,
    h(
      "div",
      { className: "columns" },
      h("section", { ariaLabel: "Comments" }, h("h2", {}, "Comments"), comments),
      h("section", { ariaLabel: "Audit entries" }, h("h2", {}, "Audit entries"), audit),
    ),
  );
}

/** @param {Account} account */
function facts({ user, createdAt, erasure, ban, record }) {
  const figures = {
    Published: (record?.published ?? 0).toLocaleString(),
    Removed: (record?.removed ?? 0).toLocaleString(),
    "First seen": new Date(createdAt).toLocaleDateString(undefined, { dateStyle: "medium" }),
  };
  return [
    h(
      "div",
      { className: "byline" },
      avatar(user),
      h("h1", {}, h("bdi", {}, user.name)),
      user.isGuest ? tag("Guest") : "",
      erasure
        ? tag(erasure === "DONE" ? "Erased" : "Being erased", "bad")
        : record?.isEstablished
          ? tag("Established", "good")
          : tag("Not established"),
    ),
    h(
      "dl",
      {},
      ...Object.entries(figures).map(([name, value]) =>
        h("div", {}, h("dt", {}, name), h("dd", {}, value)),
      ),
    ),
    ban
      ? h(
          "p",
          { className: "callout bad" },
          h("strong", {}, banInWords(ban)),
          h("bdi", {}, ban.reason ?? ""),
        )
      : "",
  ];
}

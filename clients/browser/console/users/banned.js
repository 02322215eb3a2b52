/** @import { Account, Context } from "../types" */
import { avatar, h } from "../../widget/dom.js";
import { BANNED } from "../queries.js";
import { actionButton } from "../ui/notices.js";
import { pagedList } from "../ui/paged.js";
import { empty, pageHead, userLink } from "../ui/parts.js";
import { banInWords } from "../words.js";
import { liftBan } from "./sanctions.js";

/** @param {Context} context */
export function bannedView({ api }) {
  /** @param {Account} account */
  function row({ user, ban }) {
    if (!ban) return null;
    const standing = h("p", { className: "small muted", tabIndex: -1 }, banInWords(ban));
    const lift = actionButton("Lift the ban", async () => {
      await liftBan(api, user);
      standing.textContent = "No longer banned";
      standing.focus();
      lift.remove();
    });
    const reason = ban.reason
      ? h("p", { className: "small" }, "Reason: ", h("bdi", {}, ban.reason))
      : "";
    return h(
      "div",
      { className: "banned" },
      avatar(user),
      h("div", {}, userLink(user), standing, reason),
      lift,
    );
  }

  return h(
    "section",
    {},
    pageHead("Bans", "Users with a ban or a shadow ban in force."),
    pagedList({
      className: "rows",
      read: async (after) => (await api.request(BANNED, { after })).bannedAccounts,
      render: row,
      whenEmpty: empty("Nobody is banned", "To ban someone, follow their name from a comment."),
    }),
  );
}

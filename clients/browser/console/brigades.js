/** @import { Brigade, Context } from "./types" */
import { h } from "../widget/dom.js";
import { BRIGADE, BRIGADES } from "./queries.js";
import { commentInContext } from "./ui/comment.js";
import { onKeys } from "./ui/keys.js";
import { actionButton, notify, undoLast } from "./ui/notices.js";
import { pagedList } from "./ui/paged.js";
import { empty, pageHead, tabs, tag, time, variantOf } from "./ui/parts.js";
import { counted } from "./words.js";

/** @type {Record<string, { label: string, tone: string }>} */
const STATUSES = {
  open: { label: "Open", tone: "warn" },
  voided: { label: "Voided", tone: "bad" },
  kept: { label: "Kept", tone: "good" },
};

/** @param {Context} context
 * @param {string} argument */
export function brigadesView({ api, feed, signal }, argument) {
  const filter = variantOf(STATUSES, argument);
  const status = filter.toUpperCase();
  /** @type {Map<string, ReturnType<typeof brigadeCard>>} */
  const cards = new Map();
  const pages = h("div");
  // Below the others, so that no button moves under the pointer.
  const arrivals = h("div", { className: "cards arrived" });
  const nothing = empty(`No ${filter} alerts`, "Alerts appear here as they are raised.");

  /** @param {string} brigadeId
   * @param {"VOID" | "KEEP"} decision */
  async function decide(brigadeId, decision) {
    const { brigade } = await api.mutate(
      "decideBrigade",
      { brigadeId, decision },
      `brigade { ${BRIGADE} }`,
    );
    receive(brigade);
    feed.recount();
    if (decision === "KEEP") notify("The votes count.");
    else
      notify("The votes no longer count.", { label: "Undo", run: () => decide(brigadeId, "KEEP") });
  }

  /** @param {Brigade} brigade */
  function add(brigade) {
    if (cards.has(brigade.id)) return null;
    const card = brigadeCard((decision) => decide(brigade.id, decision));
    cards.set(brigade.id, card);
    card.update(brigade);
    nothing.hidden = true;
    return card.element;
  }

  /** @param {Brigade} brigade */
  function receive(brigade) {
    cards.get(brigade.id)?.update(brigade);
    if (brigade.status === status) arrivals.append(add(brigade) ?? "");
  }

  function read() {
    cards.clear();
    arrivals.replaceChildren();
    nothing.hidden = false;
    pages.replaceChildren(
      pagedList({
        read: async (after) => (await api.request(BRIGADES, { status, after })).brigades,
        render: add,
        whenEmpty: nothing,
      }),
    );
  }

  read();
  feed.on("brigade", receive, signal);
  feed.on("resync", read, signal);
  onKeys({ z: undoLast }, signal);
  const about = "Bursts of one-way votes from new accounts.";
  return h(
    "section",
    {},
    pageHead("Brigades", about, tabs("brigades", STATUSES, filter)),
    pages,
    arrivals,
  );
}

/** @param {(decision: "VOID" | "KEEP") => Promise<void>} decide */
function brigadeCard(decide) {
  const content = h("div", { className: "content" });
  const keep = actionButton("Keep the votes", () => decide("KEEP"));
  const nullify = actionButton("Void the votes", () => decide("VOID"), "bad");
  const element = h(
    "article",
    { className: "card", tabIndex: -1 },
    content,
    h("div", { className: "actions" }, keep, nullify),
  );

  /** @param {Brigade} brigade */
  function update({ status, direction, votes, startedAt, comment }) {
    const { label, tone } = STATUSES[status.toLowerCase()];
    const hadFocus = element.contains(document.activeElement);
    content.replaceChildren(
      h(
        "div",
        { className: "byline" },
        h(
          "h2",
          {},
          `${counted(votes, direction === "UP" ? "upvote" : "downvote")} from new accounts`,
        ),
        time(startedAt),
        h("span", { className: "tags" }, tag(label, tone)),
      ),
      h("div", { className: "inset content" }, ...commentInContext(comment)),
    );
    keep.textContent = status === "VOIDED" ? "Count the votes again" : "Keep the votes";
    keep.disabled = status === "KEPT";
    nullify.disabled = status === "VOIDED";
    if (hadFocus && !element.querySelector(":focus:enabled"))
      element.focus({ preventScroll: true });
  }

  return { element, update };
}

/** @import { Api } from "../../store/api.js" */
/** @import { Comment, Report, Review, Signal } from "../types" */
import { avatar, h, setHtml } from "../../widget/dom.js";
import { REPORTS, REVISIONS } from "../queries.js";
import { counted, excerpt, inWords, signalDetail, signalName } from "../words.js";
import { pagedList } from "./paged.js";
import { tag, threadLink, time, userLink } from "./parts.js";

const LONG_PARENT = 240;

/** @type {Record<string, [string, string]>} */
const STATUSES = {
  HELD: ["Held", "warn"],
  PENDING: ["Held", "warn"],
  FLAGGED: ["Flagged", "info"],
  PUBLISHED: ["Published", ""],
  APPROVED: ["Approved", "good"],
  REMOVED: ["Removed", "bad"],
  WITHDRAWN: ["Deleted", ""],
  DELETED: ["Deleted", ""],
};

/** Who wrote it, where, in reply to what, and the text.
 * @param {Comment} comment
 * @param {string} status Of its review, or else its own state. */
export const commentInContext = (comment, status = comment.state) => [
  h(
    "div",
    { className: "byline" },
    avatar(comment.author),
    userLink(comment.author),
    comment.author?.isGuest ? tag("Guest") : "",
    time(comment.createdAt),
    h(
      "span",
      { className: "tags" },
      comment.isQuestion ? tag("Question", "info") : "",
      comment.shadowed ? tag("Shadowed") : "",
      tag(...(STATUSES[status] ?? [inWords(status)])),
    ),
  ),
  h(
    "p",
    { className: "thread" },
    comment.isQuestion ? "Asked as " : "On ",
    threadLink(comment.thread),
  ),
  comment.parent ? parentQuote(comment.parent) : "",
  text(comment),
];

/** @param {Pick<Comment, "bodyHtml">} comment */
function text({ bodyHtml }) {
  if (bodyHtml === null) return h("p", { className: "body muted" }, "The text has been deleted.");
  const element = h("div", { className: "body" });
  setHtml(element, bodyHtml);
  for (const link of element.querySelectorAll("a[href]")) {
    if (!(link instanceof HTMLAnchorElement)) continue;
    link.target = "_blank";
    // Spam hides behind a link's words, and nobody should have to visit it to see.
    if (link.host && link.textContent !== link.getAttribute("href"))
      link.after(h("bdi", { className: "host" }, link.host));
  }
  return element;
}

/** @param {NonNullable<Comment["parent"]>} parent */
function parentQuote(parent) {
  const body = parent.body ?? "";
  return h(
    "div",
    { className: "parent" },
    h("p", {}, "In reply to ", userLink(parent.author)),
    body.length > LONG_PARENT
      ? h("details", {}, h("summary", { dir: "auto" }, h("span", {}, excerpt(body))), text(parent))
      : text(parent),
  );
}

/** @param {Signal[]} signals */
export const signalList = (signals) =>
  h(
    "ul",
    { className: "signals", ariaLabel: "Reasons" },
    ...signals
      .toSorted((one, other) => other.score - one.score)
      .map((signal) =>
        h(
          "li",
          {},
          h(
            "span",
            {},
            h("strong", {}, signalName(signal.kind)),
            " ",
            h("bdi", { className: "muted" }, signalDetail(signal)),
          ),
          signal.score ? scoreBar(signal.score) : "",
        ),
      ),
  );

/** @param {number} score */
function scoreBar(score) {
  const fill = h("i", { className: score > 0.7 ? "high" : "" });
  fill.style.width = `${score * 100}%`;
  return h(
    "span",
    { className: "score" },
    h("span", { className: "bar" }, fill),
    h("span", { className: "spoken" }, "score "),
    score.toFixed(2),
  );
}

/** @param {Api} api
 * @param {Review} review */
export const reportList = (api, { reports, comment: { id } }) =>
  pagedList({
    className: "reports",
    firstPage: reports,
    read: async (after) => (await api.request(REPORTS, { id, after })).comment.review.reports,
    render: (/** @type {Report} */ { reason, note, reporter }) =>
      h(
        "div",
        {},
        h("p", {}, userLink(reporter), " reported it: ", inWords(reason).toLowerCase()),
        note ? h("p", { className: "note", dir: "auto" }, note) : "",
      ),
  });

/** The earlier texts are read only if they are asked for.
 * @param {Api} api
 * @param {Comment} comment */
export function editHistory(api, { id, revision, body }) {
  if (revision < 2 || body === null) return "";
  const earlierTexts = () =>
    pagedList({
      className: "revisions",
      read: async (after) => (await api.request(REVISIONS, { id, after })).comment.revisions,
      render: (/** @type {{ revision: number, body: string, writtenAt: string }} */ earlier) =>
        h(
          "div",
          {},
          h("p", { className: "muted" }, `Text ${earlier.revision}, `, time(earlier.writtenAt)),
          h("p", { className: "note" }, earlier.body),
        ),
    });
  const details = h(
    "details",
    { className: "history" },
    h("summary", {}, `Edited ${counted(revision - 1, "time")}`),
  );
  details.addEventListener("toggle", () => details.append(earlierTexts()), { once: true });
  return details;
}

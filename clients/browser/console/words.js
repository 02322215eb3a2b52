/** @import { Ban, Signal } from "./types" */

/** @type {Record<string, string>} */
const SIGNALS = {
  BANNED_PHRASE: "Has a banned phrase",
  WATCHED_PHRASE: "Has a watched phrase",
  MANY_LINKS: "Has many links",
  BLOCKED_DOMAIN: "Names a blocked domain",
  LISTED_DOMAIN: "Names a listed domain",
  REPEAT: "Repeats an earlier comment",
  RECORD: "Author has past removals",
  PREMODERATION: "Held for approval by the policy",
  HIDDEN_PARENT: "Replies to a held comment",
  REPORTS: "Reported by readers",
  TOXICITY: "May be abusive",
  SPAM: "May be spam",
  SITE_SCORER: "Flagged by the site’s scorer",
};

/** For a value of an enum, including one that a newer server has added.
 * @param {string} name */
export const inWords = (name) => name[0] + name.slice(1).toLowerCase().replaceAll("_", " ");

/** @param {string} kind */
export const signalName = (kind) => SIGNALS[kind] ?? inWords(kind);

/** @param {Signal} signal */
export function signalDetail({ kind, detail }) {
  if (!detail) return "";
  if (kind === "REPORTS") return detail.toLowerCase().replaceAll("_", " ");
  if (kind.endsWith("_PHRASE")) return `“${detail}”`;
  // These begin by saying again what the signal's name says.
  return kind === "MANY_LINKS" || kind === "RECORD" ? detail.replace(/^\w+: /, "") : detail;
}

/** @param {number} count
 * @param {string} noun */
export const counted = (count, noun) =>
  `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} instant */
export const dateAndTime = (instant) =>
  new Date(instant).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} instant */
export function ago(instant) {
  const minutes = Math.floor((Date.now() - Date.parse(instant)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return new Date(instant).toLocaleDateString(undefined, { dateStyle: "medium" });
}

/** @param {Ban} ban */
export const banInWords = ({ kind, until }) =>
  `${kind === "BAN" ? "Banned" : "Shadow-banned"} ${until ? `until ${dateAndTime(until)}` : "for good"}`;

/** @param {string} text */
export function excerpt(text, length = 160) {
  const letters = [...text.replace(/\s+/g, " ")];
  return letters.slice(0, length).join("") + (letters.length > length ? "…" : "");
}

/** @param {unknown} error */
export const messageOf = (error) =>
  (error instanceof Error ? error.message : String(error)).replaceAll("`", "");

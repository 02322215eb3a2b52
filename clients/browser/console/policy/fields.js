/** @import { UpdatePolicyInput } from "./documents.js" */

/** @typedef {object} PolicyField
 * @property {keyof UpdatePolicyInput} name
 * @property {string} label
 * @property {string} hint
 * @property {"score" | "count" | "list" | "switch" | "choice" | "url" | "secret"} kind
 * @property {[number, number]} [range]
 * @property {Record<string, string>} [choices] */

/** Every field of `UpdatePolicyInput`, under the title of its part of the form.
 * @type {Record<string, PolicyField[]>} */
export const GROUPS = {
  Thresholds: [
    {
      name: "queueFrom",
      kind: "score",
      label: "Queue from",
      hint: "It is published, and waits for review.",
    },
    {
      name: "holdAbove",
      kind: "score",
      label: "Hold above",
      hint: "It is hidden until it is approved.",
    },
    { name: "removeAbove", kind: "score", label: "Remove above", hint: "With 1, no rule removes." },
  ],
  "Who may post": [
    {
      name: "premoderation",
      kind: "choice",
      label: "Hold for approval",
      hint: "Whatever the score.",
      choices: { NONE: "Nothing", FIRST: "First comments", ALL: "Every comment" },
    },
    {
      name: "allowsGuests",
      kind: "switch",
      label: "Allow guests",
      hint: "They give only a name. Their first comments are held.",
    },
  ],
  Phrases: [
    {
      name: "bannedPhrases",
      kind: "list",
      label: "Banned phrases",
      hint: "One on each line. Each scores 1.",
    },
    {
      name: "watchedPhrases",
      kind: "list",
      label: "Watched phrases",
      hint: "One on each line. Each scores 0.5.",
    },
  ],
  Links: [
    {
      name: "blockedDomains",
      kind: "list",
      label: "Blocked domains",
      hint: "One on each line. Naming one scores 1.",
    },
    {
      name: "allowedDomains",
      kind: "list",
      label: "Allowed domains",
      hint: "One on each line. Links to them are not counted.",
    },
    {
      name: "maxLinks",
      kind: "count",
      range: [0, 1_000],
      label: "Links allowed",
      hint: "Each further link adds to the score.",
    },
  ],
  "Reports and votes": [
    {
      name: "reportsToHold",
      kind: "count",
      range: [1, 100_000],
      label: "Reports that hold a comment",
      hint: "From established accounts.",
    },
    {
      name: "brigadeVotes",
      kind: "count",
      range: [1, 100_000],
      label: "Votes that make a brigade",
      hint: "From new accounts, within 10 minutes.",
    },
    {
      name: "newAccountHours",
      kind: "count",
      range: [0, 10_000],
      label: "Hours an account is new",
      hint: "From its first post, vote or report.",
    },
    {
      name: "newAccountWeight",
      kind: "count",
      range: [1, 100],
      label: "Weight of its votes",
      hint: "In ranks, in percent, while it is new.",
    },
  ],
  Questions: [
    {
      name: "questionUrl",
      kind: "url",
      label: "Address of a question’s page",
      hint: "With {slug} in it. Notifications of new questions link there.",
    },
  ],
  Scoring: [
    {
      name: "scorerUrl",
      kind: "url",
      label: "Scorer URL",
      hint: "Each post and edit is sent there.",
    },
    {
      name: "scorerToken",
      kind: "secret",
      label: "Scorer token",
      hint: "It is never shown. Left empty, it stays.",
    },
    {
      name: "usesClassifier",
      kind: "switch",
      label: "Use the classifier",
      hint: "The local model scores abuse and spam.",
    },
  ],
};

export const FIELDS = Object.values(GROUPS).flat();

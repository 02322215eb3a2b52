/** @typedef {Record<string, string | Record<string, string>>} Strings */

export const STRINGS = {
  heading: { zero: "No comments yet", one: "{n} comment", other: "{n} comments" },
  loading: "Loading comments…",
  connecting: "Connecting",
  live: "Live",
  offline: "Reconnecting",
  sort: "Sort by",
  BEST: "Best",
  HOT: "Hot",
  TOP: "Top",
  NEW: "Newest",
  OLD: "Oldest",
  CONTROVERSIAL: "Controversial",
  waiting: { one: "{n} new comment", other: "{n} new comments" },
  moreComments: { one: "{n} more comment", other: "{n} more comments" },
  moreReplies: { one: "{n} more reply", other: "{n} more replies" },
  replies: { one: "{n} reply", other: "{n} replies" },
  collapse: "Collapse or expand",
  replyTo: "to {n}",
  UP: "Upvote",
  DOWN: "Downvote",
  reply: "Reply",
  edit: "Edit",
  delete: "Delete",
  deleteQuestion: "Delete this comment for good?",
  remove: "Remove",
  approve: "Approve",
  report: "Report",
  reason: "Reason",
  note: "Anything to add?",
  SPAM: "Spam",
  ABUSE: "Abuse",
  OFF_TOPIC: "Off topic",
  ILLEGAL: "Illegal",
  OTHER: "Something else",
  reported: "Thank you. A moderator will look at it.",
  unknown: "Someone",
  guest: "Guest",
  pinned: "Pinned",
  locked: "Locked",
  edited: "edited",
  sending: "Sending…",
  PENDING: "Waiting for a moderator",
  DELETED: "Deleted",
  REMOVED: "Removed",
  write: "Add a comment",
  writeReply: "Your reply",
  name: "Your name",
  hint: "Markdown works here.",
  slowMode: "Slow mode: one comment every {n} s.",
  preview: "Preview",
  post: "Post",
  save: "Save",
  cancel: "Cancel",
  posted: "Your comment has been posted.",
  refused: "This site's rules did not allow that comment.",
  inbox: "Inbox",
  emptyInbox: "No replies or mentions yet.",
  older: "Older",
  REPLY: "replied to you",
  MENTION: "mentioned you",
  ANSWER_REQUEST: "asked a question that you are invited to answer",
  wantsEmail: "Send me these by email",
  signIn: "Sign in to comment",
  signOut: "Sign out",
  banned: "You are banned from commenting here.",
  threadLocked: "This discussion is locked.",
  UNAUTHENTICATED: "Sign in to do that.",
  RATE_LIMITED: "Not so fast. Try again in {n} s.",
  NETWORK: "The comments cannot be reached just now.",
};

const UNITS = { year: 31_536_000, month: 2_592_000, day: 86_400, hour: 3_600, minute: 60 };

export class Wording {
  /** @param {Strings} own Take the place of the English ones.
   * @param {string} [lang] */
  constructor(own, lang) {
    /** @type {Strings} */
    this.strings = { ...STRINGS, ...own };
    this.lang = lang;
    this.plurals = new Intl.PluralRules(lang);
    this.times = new Intl.RelativeTimeFormat(lang, { numeric: "auto", style: "short" });
  }

  /** @param {string} name
   * @param {number | string} n */
  t = (name, n = "") => {
    const forms = this.strings[name];
    const text =
      typeof forms === "string"
        ? forms
        : (!n && forms.zero) || forms[this.plurals.select(+n)] || forms.other;
    return text.replace("{n}", () => n.toLocaleString(this.lang));
  };

  /** An error's code can have a string too.
   * @param {any} error */
  explain = ({ code, extensions, message }) =>
    code in this.strings ? this.t(code, extensions.retryAfter) : String(message);

  /** @param {string} instant */
  ago(instant) {
    const seconds = (Date.now() - Date.parse(instant)) / 1000;
    const [unit, size] = Object.entries(UNITS).find(([, size]) => seconds >= size) ?? [
      "second",
      Infinity,
    ];
    return this.times.format(-Math.floor(Math.max(seconds, 0) / size), /** @type {"day"} */ (unit));
  }
}

/** @import { Translator } from "../../shared/translator.js" */

export const QUESTION_STRINGS = {
  loadingQuestion: "Loading the question…",
  noQuestion: "There is no such question.",
  answers: { zero: "No answers yet", one: "{n} answer", other: "{n} answers" },
  waitingAnswers: { one: "{n} new answer or reply", other: "{n} new answers or replies" },
  moreAnswers: { one: "{n} more answer", other: "{n} more answers" },
  writeAnswer: "Your answer",
  signInToAnswer: "Sign in to answer",
  title: "Title",
  details: "Details",
  topics: "Topics",
  confirmDeleteQuestion: "Delete this question for good? Its answers stay.",
  hiddenQuestion: "This question is not shown",
  follow: "Follow",
  unfollow: "Unfollow",
  closeQuestion: "Close",
  reopenQuestion: "Reopen",
  CLOSED: "Closed",
  questionClosed: "This question is closed to new answers.",
  questionHidden: "This question takes no answers while it is hidden.",
  merged: "“{n}” was a duplicate, and has been merged into this question.",
  mergedUntitled: "A duplicate has been merged into this question.",
  accept: "Accept",
  unaccept: "Undo accept",
  accepted: "Accepted",
  answerAccepted: "An answer has been accepted, and is now first.",
  requestAnswer: "Ask to answer",
  answerRequested: "Asked to answer",
};

/** The strings of a comment thread that a question replaces with its own. */
const REPLACEMENTS = {
  heading: "answers",
  waiting: "waitingAnswers",
  moreComments: "moreAnswers",
  write: "writeAnswer",
  signIn: "signInToAnswer",
};

/** @param {Translator} translator */
export function addQuestionStrings(translator) {
  translator.strings = { ...QUESTION_STRINGS, ...translator.strings };
  for (const [name, replacement] of Object.entries(REPLACEMENTS))
    translator.strings[name] = translator.strings[replacement];
}

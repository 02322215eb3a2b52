import type { ThreadStore } from "../store/thread.js";
import type { CommentView } from "./comment.js";
import type { Wording } from "./strings.js";
import type { Session } from "./session.js";

/** What the parts of one widget share. */
export interface Context {
  store: ThreadStore;
  session: Session;
  wording: Wording;
  t: Wording["t"];
  /** Where the thread's drafts are stored. */
  drafts: string;
  /** Tells screen readers. */
  announce: (text: string) => void;
  /** Expands what is above a comment, and moves the focus to it. */
  focus: (id: string, options?: FocusOptions) => void;
  /** Draws each comment of a list. */
  View: typeof CommentView;
  /** Counts a view of the thread, and of these answers. It never fails. */
  recordView: (answerIds?: string[]) => void;
}

/** The question that a slug names, which may be a duplicate of the one that is shown. */
export interface Named {
  id: string;
  title: string | null;
  thread: { key: string };
}

export interface ComposerOptions {
  /** Names the draft. */
  target: string;
  label: string;
  action: string;
  text?: string;
  /** Rejects to give the text back. */
  send: (body: string, idempotencyKey: string) => Promise<unknown>;
  /** Null for the composer that is always there. */
  close: (() => void) | null;
}

export interface Notification {
  id: string;
  kind: "REPLY" | "MENTION" | "ANSWER_REQUEST";
  isRead: boolean;
  comment: {
    id: string;
    body: string | null;
    createdAt: string;
    author: { name: string } | null;
    thread: { id: string; key: string; title: string | null; url: string | null };
  };
}

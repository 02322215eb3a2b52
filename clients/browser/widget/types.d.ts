import type { ThreadStore } from "../store/thread.js";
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
  kind: "REPLY" | "MENTION";
  isRead: boolean;
  comment: {
    id: string;
    body: string | null;
    createdAt: string;
    author: { name: string } | null;
    thread: { id: string; key: string; title: string | null; url: string | null };
  };
}

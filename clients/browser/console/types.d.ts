import type { Api } from "../store/api.js";
import type { User, Viewer } from "../store/types";
import type { Feed } from "./feed.js";

export type { User, Viewer };

/** What every view is given. */
export interface Context {
  api: Api;
  viewer: Viewer;
  feed: Feed;
  /** Aborted when the moderator leaves the view. */
  signal: AbortSignal;
}

/** `argument` is what follows the view's name in the address. */
export type View = (context: Context, argument: string) => Promise<HTMLElement> | HTMLElement;

export interface Page<Item> {
  nodes: Item[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export interface Thread {
  key: string;
  title: string | null;
  url: string | null;
}

export interface Comment {
  id: string;
  state: "PUBLISHED" | "PENDING" | "DELETED" | "REMOVED";
  version: number;
  revision: number;
  shadowed: boolean | null;
  isQuestion: boolean;
  createdAt: string;
  body: string | null;
  bodyHtml: string | null;
  author: User | null;
  thread: Thread;
  parent: Pick<Comment, "author" | "body" | "bodyHtml"> | null;
}

export interface Signal {
  kind: string;
  score: number;
  detail: string | null;
}

export interface Report {
  reason: string;
  note: string | null;
  reporter: User | null;
}

export type ReviewStatus = "FLAGGED" | "HELD" | "APPROVED" | "REMOVED" | "WITHDRAWN";
export type Decision = "APPROVE" | "REMOVE";

export interface Review {
  id: string;
  status: ReviewStatus;
  score: number;
  signals: Signal[];
  reports: Page<Report>;
  comment: Comment;
}

/** A review's place in the list on the screen. */
export interface Entry {
  /** Its text is the one on the screen, and decisions send its revision. */
  review: Review;
  /** The review with an edit that the moderator has not seen. */
  edited?: Review;
  isChecked?: boolean;
  isBusy?: boolean;
  /** Why the last decision failed. */
  problem?: string;
}

export interface Brigade {
  id: string;
  status: "OPEN" | "VOIDED" | "KEPT";
  direction: "UP" | "DOWN";
  votes: number;
  startedAt: string;
  comment: Comment;
}

export interface ModerationEvent {
  cursor: string;
  review?: Review;
  brigade?: Brigade;
}

export interface Ban {
  kind: "BAN" | "SHADOW";
  until: string | null;
  reason: string | null;
}

export interface Account {
  user: User;
  createdAt: string;
  erasure: "RUNNING" | "DONE" | null;
  ban: Ban | null;
  record: { published: number; removed: number; isEstablished: boolean } | null;
}

export interface AuditEntry {
  action: string;
  reason: string | null;
  detail: string | null;
  createdAt: string;
  actor: User | null;
  user: User | null;
  comment: Pick<Comment, "body" | "isQuestion"> | null;
  thread: Thread | null;
}

export type ActivityHour = { start: string } & Record<
  "posted" | "held" | "approved" | "removed",
  number
>;

export interface PolicyField {
  name: string;
  label: string;
  hint: string;
  kind: "score" | "count" | "list" | "switch" | "choice" | "url" | "secret";
  range?: [number, number];
  choices?: Record<string, string>;
}

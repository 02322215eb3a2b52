// Generated from schema.graphql by Threadline's scripts/write-types. Do not edit.
import type { TypedDocument } from "../../store/types";

export const QUEUE: TypedDocument<QueueQuery, QueueQueryVariables>;
export const REPORTS: TypedDocument<MoreReportsQuery, MoreReportsQueryVariables>;
export const REVIEW: TypedDocument<ReviewOfQuery, ReviewOfQueryVariables>;

/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> =
  T | { [P in keyof T]?: P extends " $fragmentName" | "__typename" ? T[P] : never };
export type CommentState = "PUBLISHED" | "PENDING" | "DELETED" | "REMOVED";

export type ReportReason = "SPAM" | "ABUSE" | "OFF_TOPIC" | "ILLEGAL" | "OTHER";

export type ReviewStatus = "FLAGGED" | "HELD" | "APPROVED" | "REMOVED" | "WITHDRAWN";

export type SignalKind =
  | "BANNED_PHRASE"
  | "WATCHED_PHRASE"
  | "MANY_LINKS"
  | "BLOCKED_DOMAIN"
  | "LISTED_DOMAIN"
  | "REPEAT"
  | "RECORD"
  | "PREMODERATION"
  | "HIDDEN_PARENT"
  | "REPORTS"
  | "TOXICITY"
  | "SPAM"
  | "SITE_SCORER";

export type QueueQueryVariables = Exact<{
  statuses?: Array<ReviewStatus> | null | undefined;
  newestFirst: boolean;
  after?: string | null | undefined;
}>;

export type QueueQuery = {
  reviewQueue: {
    pageInfo: { hasNextPage: boolean; endCursor: string | null };
    nodes: Array<ReviewFragment>;
  };
};

export type ReviewFragment = {
  id: string;
  status: ReviewStatus;
  score: number;
  signals: Array<SignalFragment>;
  reports: ReportsFragment;
  comment: CommentFragment;
};

export type SignalFragment = { kind: SignalKind; score: number; detail: string | null };

export type ReportsFragment = {
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
  nodes: Array<{ reason: ReportReason; note: string | null; reporter: UserFragment | null }>;
};

export type CommentFragment = {
  id: string;
  state: CommentState;
  version: number;
  revision: number;
  shadowed: boolean | null;
  isQuestion: boolean;
  createdAt: string;
  body: string | null;
  bodyHtml: string | null;
  author: UserFragment | null;
  thread: ThreadFragment;
  parent: { body: string | null; bodyHtml: string | null; author: UserFragment | null } | null;
};

export type UserFragment = { id: string; name: string; avatarUrl: string | null; isGuest: boolean };

export type ThreadFragment = { key: string; title: string | null; url: string | null };

export type MoreReportsQueryVariables = Exact<{
  id: string;
  after?: string | null | undefined;
}>;

export type MoreReportsQuery = { comment: { review: { reports: ReportsFragment } | null } | null };

export type ReviewOfQueryVariables = Exact<{
  id: string;
}>;

export type ReviewOfQuery = { comment: { review: ReviewFragment | null } | null };

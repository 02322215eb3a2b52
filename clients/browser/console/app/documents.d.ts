// Generated from schema.graphql by Threadline's scripts/write-types. Do not edit.
import type { TypedDocument } from "../../store/types";

export const COUNTS: TypedDocument<CountsQuery, CountsQueryVariables>;
export const EVENTS: TypedDocument<EventsSubscription, EventsSubscriptionVariables>;
export const VIEWER: TypedDocument<ViewerQuery, ViewerQueryVariables>;

/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> =
  T | { [P in keyof T]?: P extends " $fragmentName" | "__typename" ? T[P] : never };
export type BrigadeStatus = "OPEN" | "VOIDED" | "KEPT";

export type CommentState = "PUBLISHED" | "PENDING" | "DELETED" | "REMOVED";

export type ReportReason = "SPAM" | "ABUSE" | "OFF_TOPIC" | "ILLEGAL" | "OTHER";

export type ReviewStatus = "FLAGGED" | "HELD" | "APPROVED" | "REMOVED" | "WITHDRAWN";

export type Role = "MEMBER" | "MODERATOR" | "ADMIN";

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

export type Vote = "UP" | "DOWN" | "NONE";

export type CountsQueryVariables = Exact<{ [key: string]: never }>;

export type CountsQuery = {
  reviewQueue: { totalCount: number; eventCursor: string };
  brigades: { nodes: Array<{ id: string }> };
};

export type EventsSubscriptionVariables = Exact<{
  after?: string | null | undefined;
}>;

export type EventsSubscription = {
  moderationEvents:
    | { cursor: string; brigade: BrigadeFragment }
    | { cursor: string }
    | { cursor: string; review: ReviewFragment };
};

export type ReviewFragment = {
  id: string;
  status: ReviewStatus;
  score: number;
  signals: Array<SignalFragment>;
  reports: ReportsFragment;
  comment: CommentFragment;
};

export type BrigadeFragment = {
  id: string;
  status: BrigadeStatus;
  direction: Vote;
  votes: number;
  startedAt: string;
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

export type ViewerQueryVariables = Exact<{ [key: string]: never }>;

export type ViewerQuery = {
  viewer: { role: Role; user: UserFragment } | null;
  site: { slug: string };
};

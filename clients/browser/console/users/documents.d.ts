// Generated from schema.graphql by Threadline's scripts/write-types. Do not edit.
import type { TypedDocument } from "../../store/types";

export const ACCOUNT: TypedDocument<AccountOfQuery, AccountOfQueryVariables>;
export const COMMENT: TypedDocument<CommentOfQuery, CommentOfQueryVariables>;
export const COMMENTS: TypedDocument<CommentsByQuery, CommentsByQueryVariables>;
export const ERASE: TypedDocument<EraseUserMutation, EraseUserMutationVariables>;

/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> =
  T | { [P in keyof T]?: P extends " $fragmentName" | "__typename" ? T[P] : never };
export type BanKind = "BAN" | "SHADOW" | "NONE";

export type CommentState = "PUBLISHED" | "PENDING" | "DELETED" | "REMOVED";

export type EraseUserInput = {
  userId: string;
};

export type Erasure = "RUNNING" | "DONE";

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

export type AccountOfQueryVariables = Exact<{
  userId: string;
}>;

export type AccountOfQuery = { account: AccountFragment | null };

export type AccountFragment = {
  createdAt: string;
  erasure: Erasure | null;
  user: UserFragment;
  ban: { kind: BanKind; until: string | null; reason: string | null } | null;
  record: { published: number; removed: number; isEstablished: boolean } | null;
};

export type UserFragment = { id: string; name: string; avatarUrl: string | null; isGuest: boolean };

export type CommentOfQueryVariables = Exact<{
  id: string;
}>;

export type CommentOfQuery = { comment: HistoryCommentFragment | null };

export type HistoryCommentFragment = {
  review: { status: ReviewStatus; signals: Array<SignalFragment> } | null;
} & CommentFragment;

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

export type SignalFragment = { kind: SignalKind; score: number; detail: string | null };

export type ThreadFragment = { key: string; title: string | null; url: string | null };

export type CommentsByQueryVariables = Exact<{
  userId: string;
  after?: string | null | undefined;
}>;

export type CommentsByQuery = {
  account: {
    comments: {
      pageInfo: { hasNextPage: boolean; endCursor: string | null };
      nodes: Array<HistoryCommentFragment>;
    };
  } | null;
};

export type EraseUserMutationVariables = Exact<{
  input: EraseUserInput;
}>;

export type EraseUserMutation = { eraseUser: { finished: boolean } };

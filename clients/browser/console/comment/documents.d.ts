// Generated from schema.graphql by Threadline's scripts/write-types. Do not edit.
import type { TypedDocument } from "../../store/types";

export const DECIDE: TypedDocument<ModerateCommentMutation, ModerateCommentMutationVariables>;
export const DECIDE_MANY: TypedDocument<
  ModerateCommentsMutation,
  ModerateCommentsMutationVariables
>;
export const REVISIONS: TypedDocument<EarlierTextsQuery, EarlierTextsQueryVariables>;

/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> =
  T | { [P in keyof T]?: P extends " $fragmentName" | "__typename" ? T[P] : never };
export type ModerateCommentInput = {
  commentId: string;
  decision: ModerationDecision;
  reason?: string | null | undefined;
  revision?: number | null | undefined;
};

export type ModerateCommentsInput = {
  decisions: Array<ModerateCommentInput>;
};

export type ModerationDecision = "APPROVE" | "REMOVE";

export type ModerateCommentMutationVariables = Exact<{
  input: ModerateCommentInput;
}>;

export type ModerateCommentMutation = { moderateComment: { comment: { id: string } } };

export type ModerateCommentsMutationVariables = Exact<{
  input: ModerateCommentsInput;
}>;

export type ModerateCommentsMutation = {
  moderateComments: { comments: Array<{ id: string } | null> };
};

export type EarlierTextsQueryVariables = Exact<{
  id: string;
  after?: string | null | undefined;
}>;

export type EarlierTextsQuery = { comment: { revisions: RevisionsFragment | null } | null };

export type RevisionsFragment = {
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
  nodes: Array<{ revision: number; body: string; writtenAt: string }>;
};

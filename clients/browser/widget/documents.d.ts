// Generated from schema.graphql by Threadline's scripts/write-types. Do not edit.
import type { TypedDocument } from "../store/types";

export const INBOX: TypedDocument<InboxQuery, InboxQueryVariables>;
export const MARK_READ: TypedDocument<
  MarkNotificationsReadMutation,
  MarkNotificationsReadMutationVariables
>;
export const PREVIEW: TypedDocument<PreviewQuery, PreviewQueryVariables>;
export const RECORD_VIEW: TypedDocument<RecordViewMutation, RecordViewMutationVariables>;
export const SIGN_IN_AS_GUEST: TypedDocument<SignInAsGuestMutation, SignInAsGuestMutationVariables>;
export const SITE: TypedDocument<SiteQuery, SiteQueryVariables>;
export const UNREAD_COUNT: TypedDocument<UnreadCountSubscription, UnreadCountSubscriptionVariables>;
export const UPDATE_INBOX: TypedDocument<UpdateInboxMutation, UpdateInboxMutationVariables>;

/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> =
  T | { [P in keyof T]?: P extends " $fragmentName" | "__typename" ? T[P] : never };
export type MarkNotificationsReadInput = {
  ids?: Array<string> | null | undefined;
};

export type NotificationKind = "REPLY" | "MENTION" | "ANSWER_REQUEST";

export type RecordViewInput = {
  key: string;
  answerIds?: Array<string> | null | undefined;
};

export type SignInAsGuestInput = {
  name: string;
};

export type UpdateInboxInput = {
  wantsEmail: boolean;
};

export type InboxQueryVariables = Exact<{
  after?: string | null | undefined;
}>;

export type InboxQuery = {
  inbox: {
    wantsEmail: boolean | null;
    notifications: {
      pageInfo: { hasNextPage: boolean; endCursor: string | null };
      nodes: Array<{
        id: string;
        kind: NotificationKind;
        isRead: boolean;
        comment: {
          id: string;
          body: string | null;
          createdAt: string;
          author: { name: string } | null;
          thread: { id: string; key: string; title: string | null; url: string | null };
        };
      }>;
    };
  };
};

export type MarkNotificationsReadMutationVariables = Exact<{
  input: MarkNotificationsReadInput;
}>;

export type MarkNotificationsReadMutation = {
  markNotificationsRead: { __typename: "MarkNotificationsReadPayload" };
};

export type PreviewQueryVariables = Exact<{
  body: string;
}>;

export type PreviewQuery = { preview: string };

export type RecordViewMutationVariables = Exact<{
  input: RecordViewInput;
}>;

export type RecordViewMutation = { recordView: { counted: boolean } };

export type SignInAsGuestMutationVariables = Exact<{
  input: SignInAsGuestInput;
}>;

export type SignInAsGuestMutation = { signInAsGuest: { token: string } };

export type SiteQueryVariables = Exact<{ [key: string]: never }>;

export type SiteQuery = { site: { allowsGuests: boolean } };

export type UnreadCountSubscriptionVariables = Exact<{ [key: string]: never }>;

export type UnreadCountSubscription = { inboxChanged: { unreadCount: number } };

export type UpdateInboxMutationVariables = Exact<{
  input: UpdateInboxInput;
}>;

export type UpdateInboxMutation = { updateInbox: { __typename: "UpdateInboxPayload" } };

// Generated from schema.graphql by Threadline's scripts/write-types. Do not edit.
import type { TypedDocument } from "../../store/types";

export const POLICY: TypedDocument<PolicyQuery, PolicyQueryVariables>;
export const UPDATE_POLICY: TypedDocument<UpdatePolicyMutation, UpdatePolicyMutationVariables>;

/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> =
  T | { [P in keyof T]?: P extends " $fragmentName" | "__typename" ? T[P] : never };
export type Premoderation = "NONE" | "FIRST" | "ALL";

export type UpdatePolicyInput = {
  queueFrom?: number | null | undefined;
  holdAbove?: number | null | undefined;
  removeAbove?: number | null | undefined;
  premoderation?: Premoderation | null | undefined;
  allowsGuests?: boolean | null | undefined;
  bannedPhrases?: Array<string> | null | undefined;
  watchedPhrases?: Array<string> | null | undefined;
  maxLinks?: number | null | undefined;
  allowedDomains?: Array<string> | null | undefined;
  blockedDomains?: Array<string> | null | undefined;
  reportsToHold?: number | null | undefined;
  newAccountHours?: number | null | undefined;
  newAccountWeight?: number | null | undefined;
  brigadeVotes?: number | null | undefined;
  questionUrl?: string | null | undefined;
  usesClassifier?: boolean | null | undefined;
  scorerUrl?: string | null | undefined;
  scorerToken?: string | null | undefined;
};

export type PolicyQueryVariables = Exact<{ [key: string]: never }>;

export type PolicyQuery = {
  policy: {
    queueFrom: number;
    holdAbove: number;
    removeAbove: number;
    premoderation: Premoderation;
    allowsGuests: boolean;
    bannedPhrases: Array<string>;
    watchedPhrases: Array<string>;
    blockedDomains: Array<string>;
    allowedDomains: Array<string>;
    maxLinks: number;
    reportsToHold: number;
    brigadeVotes: number;
    newAccountHours: number;
    newAccountWeight: number;
    questionUrl: string | null;
    scorerUrl: string | null;
    usesClassifier: boolean;
  };
};

export type UpdatePolicyMutationVariables = Exact<{
  input: UpdatePolicyInput;
}>;

export type UpdatePolicyMutation = {
  updatePolicy: {
    policy: {
      queueFrom: number;
      holdAbove: number;
      removeAbove: number;
      premoderation: Premoderation;
      allowsGuests: boolean;
      bannedPhrases: Array<string>;
      watchedPhrases: Array<string>;
      blockedDomains: Array<string>;
      allowedDomains: Array<string>;
      maxLinks: number;
      reportsToHold: number;
      brigadeVotes: number;
      newAccountHours: number;
      newAccountWeight: number;
      questionUrl: string | null;
      scorerUrl: string | null;
      usesClassifier: boolean;
    };
  };
};

// Generated from schema.graphql by Threadline's scripts/write-types. Do not edit.
import type { TypedDocument } from "../../store/types";

export const ACTIVITY: TypedDocument<ActivityQuery, ActivityQueryVariables>;

/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> =
  T | { [P in keyof T]?: P extends " $fragmentName" | "__typename" ? T[P] : never };
export type ActivityQueryVariables = Exact<{
  hours: number;
}>;

export type ActivityQuery = {
  activity: Array<{
    start: string;
    posted: number;
    held: number;
    approved: number;
    removed: number;
  }>;
};

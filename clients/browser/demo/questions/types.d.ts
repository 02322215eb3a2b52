import type { Ui } from "../../shared/model.js";
import type { Api } from "../../store/api.js";
import type { FeedQuery, StartQuery } from "./documents.js";

/** What every page's model is given. */
export interface Context {
  ui: Ui;
  api: Api;
  /** Leaves this page for another. */
  go(address: string): void;
}

export type Topic = StartQuery["topics"]["nodes"][number];
export type FeedItem = FeedQuery["feed"]["nodes"][number];
/** A row of a list of questions. Only the feed's rows have `reasons` and `answer`. */
export type Row = Pick<FeedItem, "question"> & Partial<FeedItem>;

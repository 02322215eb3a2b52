import { PAGE_INFO, withFragments } from "../fragments.js";

export const QUEUE = withFragments(`
query Queue($statuses: [ReviewStatus!], $newestFirst: Boolean!, $after: String) {
  reviewQueue(statuses: $statuses, newestFirst: $newestFirst, first: 25, after: $after) {
    ${PAGE_INFO} nodes { ...Review }
  }
}`);

export const REVIEW = withFragments(`query ReviewOf($id: ID!) {
  comment(id: $id) { review { ...Review } }
}`);

export const REPORTS = withFragments(`query MoreReports($id: ID!, $after: String) {
  comment(id: $id) { review { reports(after: $after) { ...Reports } } }
}`);

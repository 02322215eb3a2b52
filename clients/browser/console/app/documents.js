import { withFragments } from "../fragments.js";

export const VIEWER = withFragments(
  "query Viewer { viewer { role user { ...User } } site { slug } }",
);

export const COUNTS = `query Counts {
  reviewQueue(first: 1) { totalCount eventCursor }
  brigades(first: 100) { nodes { id } }
}`;

export const EVENTS = withFragments(`subscription Events($after: String) {
  moderationEvents(after: $after) {
    cursor
    ... on ReviewChanged { review { ...Review } }
    ... on BrigadeChanged { brigade { ...Brigade } }
  }
}`);

import { mutationOf } from "../../store/api.js";
import { withFragments } from "../fragments.js";

export const REVISIONS = withFragments(`query EarlierTexts($id: ID!, $after: String) {
  comment(id: $id) { revisions(after: $after) { ...Revisions } }
}`);

export const DECIDE = mutationOf("moderateComment", "comment { id }");
export const DECIDE_MANY = mutationOf("moderateComments", "comments { id }");

import { mutationOf } from "../../store/api.js";
import { PAGE_INFO, withFragments } from "../fragments.js";

export const ACCOUNT = withFragments(`query AccountOf($userId: ID!) {
  account(userId: $userId) { ...Account }
}`);

export const COMMENTS = withFragments(`query CommentsBy($userId: ID!, $after: String) {
  account(userId: $userId) { comments(after: $after) { ${PAGE_INFO} nodes { ...HistoryComment } } }
}`);

export const COMMENT = withFragments(`query CommentOf($id: ID!) {
  comment(id: $id) { ...HistoryComment }
}`);

export const ERASE = mutationOf("eraseUser", "finished");

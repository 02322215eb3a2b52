import { mutationOf } from "../../store/api.js";
import { PAGE_INFO, withFragments } from "../fragments.js";

export const BANNED = withFragments(`query Banned($after: String) {
  bannedAccounts(after: $after) { ${PAGE_INFO} nodes { ...Account } }
}`);

export const BAN = mutationOf("banUser", "user { id }");

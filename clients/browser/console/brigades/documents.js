import { mutationOf } from "../../store/api.js";
import { PAGE_INFO, withFragments } from "../fragments.js";

export const BRIGADES = withFragments(`query Brigades($status: BrigadeStatus!, $after: String) {
  brigades(status: $status, after: $after) { ${PAGE_INFO} nodes { ...Brigade } }
}`);

export const DECIDE = withFragments(mutationOf("decideBrigade", "brigade { ...Brigade }"));

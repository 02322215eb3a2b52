import type { Child, Props } from "../shared/types";
import type { CommentModel } from "./comment/model.js";

/** What a question adds to a comment's view. */
export interface CommentExtras {
  /** Takes the place of the Reply button. */
  reply?: Child;
  afterReply?: Child;
  afterEdit?: Child;
  /** Goes first in the form for editing. */
  titleField?: Child;
  /** The name of the string that asks before deleting. */
  deletePrompt?: string;
  afterRender?: Props["afterRender"];
}

/** What a question adds to a thread's view. */
export interface QuestionViews {
  header(): Child;
  extras(model: CommentModel): CommentExtras;
}

/** @import { Comment, Context } from "../types" */
/** @import { RevisionsFragment } from "./documents.js" */
import { PagedList, required } from "../../shared/paged-model.js";
import { REVISIONS } from "./documents.js";

/** A comment as a card shows it, with which of its parts are unfolded. */
export class CommentCard {
  isParentOpen = false;
  isHistoryOpen = false;
  /** @type {PagedList<RevisionsFragment["nodes"][number]> | undefined} Read when first unfolded. */
  revisions;
  #context;

  /** @param {Pick<Context, "ui" | "api">} context
   * @param {Comment} comment */
  constructor(context, comment) {
    this.#context = context;
    this.comment = comment;
  }

  /** @param {Comment} comment */
  update(comment) {
    if (comment.revision !== this.comment.revision) this.revisions = undefined;
    this.comment = comment;
    this.setHistoryOpen(this.isHistoryOpen);
  }

  /** @param {boolean} isOpen */
  setHistoryOpen = (isOpen) => {
    this.isHistoryOpen = isOpen;
    if (!isOpen || this.revisions) return;
    const { ui, api } = this.#context;
    const { id } = this.comment;
    this.revisions = new PagedList(ui, async (after) =>
      required((await api.request(REVISIONS, { id, after })).comment?.revisions),
    );
    this.revisions.loadMore();
  };
}

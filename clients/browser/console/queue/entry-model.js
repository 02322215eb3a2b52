/** @import { Context, Decision, Review } from "../types" */
import { PagedList, required } from "../../shared/paged-model.js";
import { CommentCard } from "../comment/model.js";
import { REPORTS } from "./documents.js";

/** A review's card in the queue. It is also the `focusKey` of the card's element. */
export class QueueEntry {
  /** @type {Review | undefined} The review with an edit that the moderator has not seen. */
  edited;
  isSelected = false;
  isBusy = false;
  /** Why the last decision failed. */
  problem = "";
  /** @type {Set<Decision>} A button stays once shown, or its opposite would slide under the pointer. */
  buttons = new Set();
  #context;

  /** @param {Pick<Context, "ui" | "api">} context
   * @param {Review} review */
  constructor(context, review) {
    this.#context = context;
    /** The review as it is on the screen. A decision sends this text's revision. */
    this.review = review;
    this.card = new CommentCard(context, review.comment);
    this.reports = this.#reportsOf(review);
    this.#show(review);
  }

  /** @param {Decision} decision */
  canDecide(decision) {
    const { status, comment } = this.review;
    return comment.body !== null && status !== (decision === "APPROVE" ? "APPROVED" : "REMOVED");
  }

  /** Takes a newer copy of the review. An edited text waits in `edited` until `showEdit`.
   * @param {Review} review */
  update(review) {
    const [shown, latest] = [this.review.comment, review.comment];
    if (latest.id === shown.id && latest.version < shown.version) return;
    const isEdit = latest.revision > shown.revision && latest.body !== null;
    this.edited = isEdit ? review : undefined;
    this.#show(isEdit ? { ...this.review, status: review.status } : review);
  }

  showEdit() {
    if (!this.edited) return;
    this.#show(this.edited);
    this.edited = undefined;
    // The moderator selected the comment for what it said before.
    this.isSelected = false;
  }

  /** @param {Review} review */
  #show(review) {
    if (JSON.stringify(review.reports) !== JSON.stringify(this.review.reports))
      this.reports = this.#reportsOf(review);
    this.review = review;
    this.card.update(review.comment);
    if (this.canDecide("APPROVE")) this.buttons.add("APPROVE");
    if (this.canDecide("REMOVE")) this.buttons.add("REMOVE");
  }

  /** @param {Review} review */
  #reportsOf({ reports, comment: { id } }) {
    const { ui, api } = this.#context;
    /** @param {string | null} after */
    const read = async (after) =>
      required((await api.request(REPORTS, { id, after })).comment?.review).reports;
    return new PagedList(ui, read).add(reports);
  }
}

/** @import { BySlugQuery, CountsSubscription } from "../documents.js" */
/** @import { Context } from "../types" */
import { follow } from "../../../store/live.js";
import { BY_SLUG, COUNTS } from "../documents.js";

/** One question's live counts. The widget shows the rest of the page. */
export class QuestionPage {
  /** @type {CountsSubscription["threadCounts"][number] | undefined} */
  counts;

  /** @param {Context} context
   * @param {string} slug */
  static async open(context, slug) {
    const { question } = await context.api.request(BY_SLUG, { slug });
    return new QuestionPage(context, slug, question);
  }

  /** @param {Context} context
   * @param {string} slug
   * @param {BySlugQuery["question"]} question */
  constructor({ ui, api }, slug, question) {
    this.slug = slug;
    this.question = question;
    if (!question) return;
    /** @param {QuestionPage["counts"]} counts */
    const setCounts = (counts) => {
      this.counts = counts;
      ui.changed();
    };
    follow(api, {
      query: COUNTS,
      variables: () => ({ keys: [question.thread.key] }),
      onData: ({ threadCounts }) => setCounts(threadCounts[0]),
      onConnection() {},
      onError: () => setCounts(undefined),
    });
  }
}

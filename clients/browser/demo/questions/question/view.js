/** @import { GetToken } from "../../../store/types" */
/** @import { QuestionPage } from "./model.js" */
import { h } from "../../../shared/view.js";
import { counted } from "../format.js";

/** @param {QuestionPage} page
 * @param {GetToken} getToken */
export const questionView = ({ slug, question, counts }, getToken) => [
  question &&
    h(
      "p",
      { class: "tip counts" },
      counts && `${counted(counts.views, "view")} · ${counted(counts.follows, "follower")}`,
    ),
  h("threadline-comments", {
    question: slug,
    afterRender: (widget) => Object.assign(widget, { getToken }),
  }),
];

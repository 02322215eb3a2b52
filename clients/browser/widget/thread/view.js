/** @import { QuestionViews } from "../types" */
/** @import { ThreadModel } from "./model.js" */
import { button, h } from "../../shared/view.js";
import { listView } from "../comment/view.js";
import { composerView } from "../composer/view.js";
import { inboxButton, inboxPanel } from "../inbox/view.js";
import { SORTS } from "./model.js";

/** @param {ThreadModel} model
 * @param {QuestionViews} [questionViews] */
export function threadView(model, questionViews) {
  const { store, translator, host } = model.context;
  const { t } = translator;
  const { inbox, restriction, announcement } = model;
  const { thread, viewer, connection, error, waiting, sort } = model.snapshot;
  const href = host.getAttribute("sign-in-url");
  const count = thread?.question ? thread.comments.totalCount : thread?.commentCount;
  const canPost = !!thread && !restriction && model.hasIdentity;
  const notice =
    translator.explain(error) ||
    restriction ||
    (thread && !viewer && (href || !canPost) && h(href ? "a" : "span", { href }, t("signIn")));
  return h(
    "section",
    { focusFallback: model },
    questionViews?.header(),
    h(
      "div",
      { class: "top" },
      h(
        "h2",
        { tabindex: -1, focusKey: model },
        thread ? t("heading", count) : t(model.hasQuestionCodeFailed ? "NETWORK" : "loading"),
      ),
      h("span", { class: `connection ${connection}` }, t(connection)),
      inbox && inboxButton(inbox),
      viewer?.user.isGuest && button(t("signOut"), model.signOutGuest),
      thread?.commentCount &&
        h(
          "select",
          {
            "aria-label": t("sort"),
            value: sort,
            onchange: (event) => store.reload(SORTS[event.currentTarget.selectedIndex]),
          },
          SORTS.map((value) => h("option", { value }, t(value))),
        ),
    ),
    inbox?.isOpen && inboxPanel(inbox),
    canPost && composerView(model.composer, t("write"), t("post")),
    notice && h("p", { class: "notice" }, notice),
    // This has no height, so that nothing moves when its button appears.
    h(
      "div",
      { class: "waiting" },
      waiting && button(t("waiting", waiting), model.revealWaiting, { class: "primary" }),
    ),
    listView(model.topLevel, questionViews),
    h(
      "div",
      { class: "spoken", role: "status" },
      h("span", { key: announcement }, announcement.text),
    ),
  );
}

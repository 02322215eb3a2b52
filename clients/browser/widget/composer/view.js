/** @import { Child } from "../../shared/types" */
/** @import { Composer } from "./model.js" */
import { bindValue, button, form, h, problemLine } from "../../shared/view.js";

/** The props of a text field whose label is its placeholder.
 * @param {string} label
 * @param {number} maxlength */
export const textField = (label, maxlength) => ({
  "aria-label": label,
  placeholder: label,
  maxlength,
  dir: "auto",
});

/** @param {Composer} model
 * @param {string} label
 * @param {string} action The text of the submit button.
 * @param {Child} [titleField] A question's. With a title, the body may be empty. */
export function composerView(model, label, action, titleField) {
  const { store, translator } = model.context;
  const { t } = translator;
  const { viewer, thread } = store.getSnapshot();
  const { close } = model.options;
  const isPreview = model.previewHtml !== undefined;
  return form(
    {
      class: "composer",
      // While a reply or an edit is being sent, the comment itself shows the progress.
      hidden: model.isSending && !!close,
      onkeydown({ key, ctrlKey, metaKey, isComposing, currentTarget }) {
        if (key === "Enter" && (ctrlKey || metaKey)) currentTarget.requestSubmit();
        if (key === "Escape" && !isComposing) close?.();
      },
    },
    model.submit,
    titleField,
    h("textarea", {
      ...textField(label, 10_000),
      value: model.body,
      oninput: (event) => model.type(event.currentTarget.value),
      required: !titleField,
      hidden: isPreview,
      focusKey: model,
    }),
    isPreview && h("div", { class: "body preview", html: model.previewHtml }),
    h(
      "div",
      { class: "row" },
      !viewer &&
        h("input", {
          ...textField(t("name"), 50),
          ...bindValue(model, "guestName"),
          required: true,
        }),
      h(
        "span",
        { class: "hint" },
        thread?.slowModeSeconds ? t("slowMode", thread.slowModeSeconds) : t("hint"),
      ),
      button(
        t("preview"),
        (event) => event.currentTarget.closest("form")?.reportValidity() && model.togglePreview(),
        { "aria-pressed": `${isPreview}` },
      ),
      close && button(t("cancel"), model.cancel),
      h("button", { class: "primary", "aria-disabled": model.task.isPending }, action),
    ),
    problemLine(translator.explain(model.task.error)),
  );
}

import { button, h } from "../../widget/dom.js";
import { messageOf } from "../words.js";

/** A modal form. It stays open, and says why, if its action fails.
 * @param {string} title
 * @param {Node[]} content
 * @param {{ label: string, run: () => Promise<unknown> }} [action] */
export function openDialog(title, content, action) {
  const problem = h("p", { className: "problem", role: "alert" });
  const submit = h("button", { className: "primary danger" }, action?.label ?? "");
  const close = () => dialog.close();

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (submit.ariaDisabled) return;
    submit.ariaDisabled = "true";
    await action?.run().then(close, (error) => (problem.textContent = messageOf(error)));
    submit.ariaDisabled = null;
  }

  const buttons = action ? [button("Cancel", close), submit] : [button("Close", close)];
  const dialog = h(
    "dialog",
    { ariaLabel: title, onclose: () => dialog.remove() },
    h(
      "form",
      { onsubmit },
      h("h2", {}, title),
      ...content,
      problem,
      h("div", { className: "actions" }, ...buttons),
    ),
  );
  document.body.append(dialog);
  // Going back must not leave a question about one user over the page of another.
  addEventListener("hashchange", close, { once: true });
  dialog.showModal();
}

/** @param {string} label
 * @param {HTMLElement} control */
export const labelled = (label, control) =>
  h("label", { className: "field" }, h("span", {}, label), control);

export const reasonInput = () => h("input", { maxLength: 1000, dir: "auto", autocomplete: "off" });

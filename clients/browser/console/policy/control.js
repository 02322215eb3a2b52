/** @import { PolicyField } from "../types" */
import { h } from "../../widget/dom.js";

/** @param {PolicyField} field */
function inputFor({ kind, choices = {}, range: [min, max] = [0, 1] }) {
  switch (kind) {
    case "list":
      return h("textarea", { rows: 4, spellcheck: false });
    case "choice":
      return h(
        "select",
        {},
        ...Object.entries(choices).map(([value, text]) => h("option", { value }, text)),
      );
    case "switch":
      return h("input", { type: "checkbox" });
    case "url":
      return h("input", { type: "url", placeholder: "https://" });
    case "secret":
      return h("input", { type: "password", autocomplete: "new-password" });
    default:
      return h("input", {
        type: "number",
        min,
        max,
        step: kind === "score" ? "any" : 1,
        placeholder: "Default",
      });
  }
}

/** One field of the form, with its label, hint and error.
 * @param {PolicyField} field */
export function policyControl(field) {
  const { name, kind } = field;
  const id = `policy-${name}`;
  const input = Object.assign(inputFor(field), { id, name });
  const checkbox = /** @type {HTMLInputElement} */ (input);
  const clear = h("input", { type: "checkbox" });
  const problem = h("p", { className: "problem", id: `${id}-problem` });
  const label = h("label", { htmlFor: id }, field.label);
  input.setAttribute("aria-describedby", `${id}-problem ${id}-hint`);
  const element = h(
    "div",
    { className: `field ${kind}-field` },
    ...(kind === "switch" ? [h("div", { className: "check" }, input, label)] : [label, input]),
    problem,
    h("p", { className: "muted small", id: `${id}-hint` }, field.hint),
    kind === "secret"
      ? h("label", { className: "check small" }, clear, "Delete the stored token")
      : "",
  );
  /** @type {unknown} */
  let saved;

  /** As the API takes it: null is the default, and undefined leaves the field alone. */
  function value() {
    const text = input.value.trim();
    if (kind === "switch") return checkbox.checked;
    if (kind === "list")
      return text
        .split("\n")
        .map((line) => line.trim())
        .filter(Boolean);
    if (kind === "secret") return text || (clear.checked ? null : undefined);
    if (!text) return null;
    return kind === "score" || kind === "count" ? Number(text) : text;
  }

  return {
    name,
    element,
    input,
    value,
    isChanged: () => input.validity.badInput || JSON.stringify(value()) !== JSON.stringify(saved),
    /** @param {unknown} stored */
    load(stored) {
      if (kind === "switch") checkbox.checked = !!stored;
      else input.value = Array.isArray(stored) ? stored.join("\n") : `${stored ?? ""}`;
      clear.checked = false;
      saved = value();
    },
    /** @param {string} message */
    setProblem(message) {
      problem.textContent = message;
      input.ariaInvalid = message ? "true" : null;
    },
  };
}

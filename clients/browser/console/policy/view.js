/** @import { Context, Page } from "../types" */
/** @import { FieldDraft } from "./model.js" */
import { button, checkbox, form, h } from "../../shared/view.js";
import { pageHead } from "../ui/view.js";
import { GROUPS } from "./fields.js";
import { PolicyForm } from "./model.js";

/** @param {Context} context
 * @returns {Promise<Page>} */
export async function openPolicy(context) {
  const policy = await PolicyForm.open(context);
  addEventListener("beforeunload", (event) => policy.changed.length && event.preventDefault(), {
    signal: context.signal,
  });
  return { view: () => policyView(policy) };
}

/** @param {PolicyForm} policy */
function policyView(policy) {
  const groups = Object.entries(GROUPS).map(([title, fields]) =>
    h(
      "fieldset",
      { class: "card" },
      h("legend", {}, title),
      h(
        "div",
        { class: "fields" },
        policy.drafts.map((draft) => fields.includes(draft.field) && fieldView(policy, draft)),
      ),
    ),
  );
  return h(
    "section",
    {},
    pageHead(
      "Policy",
      "Every post and edit gets a score from 0 to 1. An empty number returns to its default.",
    ),
    form(
      { class: "policy", novalidate: true },
      policy.save,
      groups,
      h(
        "div",
        { class: "save actions" },
        h("span", { role: "status" }, policy.status),
        button("Discard", policy.discard),
        h("button", { class: "primary", "aria-disabled": policy.task.isPending }, "Save"),
      ),
    ),
  );
}

/** One field, with its label, hint and error.
 * @param {PolicyForm} policy
 * @param {FieldDraft} draft */
function fieldView(policy, draft) {
  const { name, kind, label, hint } = draft.field;
  const id = `policy-${name}`;
  const props = {
    id,
    name,
    focusKey: draft,
    "aria-describedby": `${id}-problem ${id}-hint`,
    "aria-invalid": !!draft.problem,
  };
  /** @param {boolean} isChecked */
  const toggle = (isChecked) => policy.edit(draft, { isChecked });
  const caption = h("label", { for: id }, label);
  return h(
    "div",
    { class: `field ${kind}-field` },
    kind === "switch"
      ? h("div", { class: "check" }, checkbox(draft.isChecked, toggle, props), caption)
      : [caption, textControl(policy, draft, props)],
    h("p", { class: "problem", id: `${id}-problem` }, draft.problem),
    h("p", { class: "muted small", id: `${id}-hint` }, hint),
    kind === "secret" &&
      h(
        "label",
        { class: "check small" },
        checkbox(draft.isChecked, toggle),
        "Delete the stored token",
      ),
  );
}

/** @param {PolicyForm} policy
 * @param {FieldDraft} draft
 * @param {Record<string, unknown>} common */
function textControl(policy, draft, common) {
  const { kind, choices = {}, range: [min, max] = [0, 1] } = draft.field;
  const props = {
    ...common,
    value: draft.text,
    /** @param {{ currentTarget: Pick<HTMLInputElement, "value" | "validity" | "validationMessage"> }} event */
    oninput: ({ currentTarget: { value, validity, validationMessage } }) =>
      policy.edit(draft, { text: value, isUnreadable: validity.badInput, validationMessage }),
  };
  switch (kind) {
    case "list":
      return h("textarea", { ...props, rows: 4, spellcheck: "false" });
    case "choice":
      return h(
        "select",
        props,
        Object.entries(choices).map(([value, text]) => h("option", { value }, text)),
      );
    case "url":
      return h("input", { ...props, type: "url", placeholder: "https://" });
    case "secret":
      return h("input", { ...props, type: "password", autocomplete: "new-password" });
    default: {
      const step = kind === "score" ? "any" : 1;
      return h("input", { ...props, type: "number", min, max, step, placeholder: "Default" });
    }
  }
}

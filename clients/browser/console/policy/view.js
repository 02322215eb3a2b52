/** @import { Context } from "../types" */
import { ApiError } from "../../store/api.js";
import { button, h, setText } from "../../widget/dom.js";
import { pageHead } from "../ui/parts.js";
import { counted, messageOf } from "../words.js";
import { policyControl } from "./control.js";
import { FIELDS, GROUPS } from "./fields.js";

const READABLE = FIELDS.filter(({ kind }) => kind !== "secret");
const POLICY = `policy { ${READABLE.map(({ name }) => name).join(" ")} }`;

/** The server names fields as the API does.
 * @param {string} message */
const withLabels = (message) =>
  message.replace(
    /`(\w+)`/g,
    (_, name) => `“${FIELDS.find((field) => field.name === name)?.label ?? name}”`,
  );

/** @param {Context} context */
export async function policyView({ api, signal }) {
  let { policy } = await api.request(`{ ${POLICY} }`);
  const groups = Object.entries(GROUPS).map(([title, fields]) => ({
    title,
    controls: fields.map(policyControl),
  }));
  const controls = groups.flatMap((group) => group.controls);
  const changed = () => controls.filter((control) => control.isChanged());
  const status = h("span", { role: "status" });
  const submit = h("button", { className: "primary" }, "Save");

  function showChanges() {
    const { length } = changed();
    setText(status, length ? counted(length, "unsaved change") : "No changes");
  }

  function load() {
    for (const control of controls) {
      control.load(policy[control.name]);
      control.setProblem("");
    }
    showChanges();
  }

  /** @param {(typeof controls)[number]} control
   * @param {string} message */
  function refuse(control, message) {
    control.setProblem(message);
    control.input.focus();
    setText(status, "Not saved");
  }

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    const changes = changed();
    if (submit.ariaDisabled || !changes.length) return;
    for (const control of controls) control.setProblem("");
    const invalid = changes.filter(({ input }) => !input.validity.valid);
    for (const control of invalid.toReversed()) refuse(control, control.input.validationMessage);
    if (invalid.length) return;
    submit.ariaDisabled = "true";
    try {
      // Only what changed, so that another admin's changes stand.
      const input = Object.fromEntries(changes.map(({ name, value }) => [name, value()]));
      ({ policy } = await api.mutate("updatePolicy", input, POLICY));
      load();
      setText(status, "Saved");
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const control = controls.find(({ name }) => name === error.extensions.field);
      if (control) refuse(control, withLabels(error.message));
      else setText(status, `Not saved. ${messageOf(error)}`);
    } finally {
      submit.ariaDisabled = null;
    }
  }

  load();
  addEventListener("beforeunload", (event) => changed().length && event.preventDefault(), {
    signal,
  });
  return h(
    "section",
    {},
    pageHead(
      "Policy",
      "Every post and edit gets a score from 0 to 1. An empty number returns to its default.",
    ),
    h(
      "form",
      { className: "policy", noValidate: true, onsubmit, oninput: showChanges },
      ...groups.map((group) =>
        h(
          "fieldset",
          { className: "card" },
          h("legend", {}, group.title),
          h("div", { className: "fields" }, ...group.controls.map(({ element }) => element)),
        ),
      ),
      h("div", { className: "save actions" }, status, button("Discard", load), submit),
    ),
  );
}

/** @import { Context } from "../types" */
/** @import { PolicyQuery, UpdatePolicyInput } from "./documents.js" */
/** @import { PolicyField } from "./fields.js" */
import { Task } from "../../shared/model.js";
import { ApiError } from "../../store/api.js";
import { counted, messageOf } from "../format.js";
import { POLICY, UPDATE_POLICY } from "./documents.js";
import { FIELDS } from "./fields.js";

/** The server names fields as the API does, and the form by their labels.
 * @param {string} message */
const withLabels = (message) =>
  message.replace(
    /`(\w+)`/g,
    (_, name) => `“${FIELDS.find((field) => field.name === name)?.label ?? name}”`,
  );

/** What has been entered in one field. It is also the `focusKey` of the field's input. */
export class FieldDraft {
  text = "";
  /** A switch's state. For a secret, it asks for the stored one to be deleted. */
  isChecked = false;
  /** Whether a number's field holds something else, which the browser reports as empty. */
  isUnreadable = false;
  /** What the browser finds wrong with the text. */
  validationMessage = "";
  /** The error that is shown. */
  problem = "";
  /** @type {unknown} */
  #saved;

  /** @param {PolicyField} field */
  constructor(field) {
    this.field = field;
  }

  /** The value as the API takes it: null is the default, and undefined leaves the field alone. */
  get value() {
    const [{ kind }, text] = [this.field, this.text.trim()];
    if (kind === "switch") return this.isChecked;
    if (kind === "list")
      return text
        .split("\n")
        .map((line) => line.trim())
        .filter(Boolean);
    if (kind === "secret") return text || (this.isChecked ? null : undefined);
    if (!text) return null;
    return kind === "score" || kind === "count" ? Number(text) : text;
  }

  get isChanged() {
    return this.isUnreadable || JSON.stringify(this.value) !== JSON.stringify(this.#saved);
  }

  /** @param {unknown} stored */
  reset(stored) {
    this.text = Array.isArray(stored) ? stored.join("\n") : `${stored ?? ""}`;
    this.isChecked = stored === true;
    this.isUnreadable = false;
    this.validationMessage = this.problem = "";
    this.#saved = this.value;
  }
}

export class PolicyForm {
  drafts = FIELDS.map((field) => new FieldDraft(field));
  /** How the last save went. It shows until the next edit. */
  #outcome = "";
  #context;
  /** @type {Partial<Record<PolicyField["name"], unknown>>} */
  #stored;

  /** @param {Context} context */
  static async open(context) {
    return new PolicyForm(context, (await context.api.request(POLICY)).policy);
  }

  /** @param {Context} context
   * @param {PolicyQuery["policy"]} policy */
  constructor(context, policy) {
    this.#context = context;
    this.#stored = policy;
    this.task = new Task(context.ui);
    this.discard();
  }

  get changed() {
    return this.drafts.filter((draft) => draft.isChanged);
  }

  get status() {
    const { length } = this.changed;
    return this.#outcome || (length ? counted(length, "unsaved change") : "No changes");
  }

  /** @param {FieldDraft} draft
   * @param {Partial<Pick<FieldDraft, "text" | "isChecked" | "isUnreadable" | "validationMessage">>} entered */
  edit(draft, entered) {
    Object.assign(draft, entered);
    this.#outcome = "";
  }

  discard = () => {
    for (const draft of this.drafts) draft.reset(this.#stored[draft.field.name]);
    this.#outcome = "";
  };

  /** Sends only what has changed, so that another admin's changes stand. */
  save = () =>
    this.task.run(async () => {
      const { changed } = this;
      if (!changed.length) return;
      for (const draft of this.drafts) draft.problem = "";
      const invalid = changed.filter((draft) => draft.validationMessage);
      for (const draft of invalid.toReversed()) this.#refuse(draft, draft.validationMessage);
      if (invalid.length) return;
      /** @type {UpdatePolicyInput} */
      const input = Object.fromEntries(changed.map(({ field, value }) => [field.name, value]));
      try {
        this.#stored = (await this.#context.api.write(UPDATE_POLICY, input)).policy;
        this.discard();
        this.#outcome = "Saved";
      } catch (error) {
        this.#showFailure(error);
      }
    });

  /** @param {unknown} error */
  #showFailure(error) {
    if (error instanceof ApiError) {
      const draft = this.drafts.find(({ field }) => field.name === error.extensions.field);
      if (draft) return this.#refuse(draft, withLabels(error.message));
    }
    this.#outcome = `Not saved. ${messageOf(error)}`;
  }

  /** @param {FieldDraft} draft
   * @param {string} message */
  #refuse(draft, message) {
    draft.problem = message;
    this.#outcome = "Not saved";
    this.#context.ui.focus(draft, "auto");
  }
}

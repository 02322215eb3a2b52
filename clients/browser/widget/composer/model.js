/** @import { Context } from "../context" */
import { Task } from "../../shared/model.js";
import { newIdempotencyKey } from "../../store/api.js";
import { PREVIEW } from "../documents.js";

/** @typedef {{ body: string, key: string }} Draft */
/** @typedef {object} ComposerOptions
 * @property {string} target Names the draft: `top`, `reply ID` or `edit ID`.
 * @property {(body: string, idempotencyKey: string) => Promise<unknown>} send
 * @property {string} [original] The text that is being edited.
 * @property {() => void} [close] The top-level composer has none, and is always open. */

/** Each signed-in user of a browser has drafts of their own.
 * @param {Context} context
 * @param {string} target */
const draftName = ({ draftPrefix, store }, target) => {
  const user = store.getSnapshot().viewer?.user;
  return `${draftPrefix} ${user?.isGuest === false ? user.id : ""} ${target}`;
};

/** @param {Context} context
 * @param {string} target */
export const readDraft = (context, target) =>
  /** @type {Draft | null} */ (context.storage.read(draftName(context, target)));

/** A text that is being written. Its draft is stored with its idempotency key, so that a reload
 * cannot post it twice. */
export class Composer {
  body = "";
  guestName = "";
  /** @type {string | undefined} Set while the preview is shown. */
  previewHtml;
  isSending = false;
  #idempotencyKey = "";
  #loadedDraft = "";

  /** @param {Context} context
   * @param {ComposerOptions} options */
  constructor(context, options) {
    this.context = context;
    this.options = options;
    this.task = new Task(context.ui);
    this.loadDraft();
  }

  /** Takes up the present user's stored draft, unless it already has. */
  loadDraft() {
    const { target, original = "" } = this.options;
    const name = draftName(this.context, target);
    if (name === this.#loadedDraft) return;
    const draft = readDraft(this.context, target);
    this.#loadedDraft = name;
    this.body = draft?.body ?? original;
    this.#idempotencyKey = draft?.key ?? newIdempotencyKey();
  }

  /** @param {string} body */
  type(body) {
    this.body = body;
    if (body) this.#idempotencyKey = newIdempotencyKey();
    this.#store(body);
  }

  /** Closes the form and deletes its draft. */
  cancel = () => {
    this.#store("");
    this.options.close?.();
  };

  togglePreview = () =>
    this.#runSignedIn(async () => {
      const { api } = this.context.session;
      this.previewHtml =
        this.previewHtml === undefined
          ? (await api.request(PREVIEW, { body: this.body })).preview
          : undefined;
    });

  submit = () =>
    this.#runSignedIn(async () => {
      const [body, key] = [this.body, this.#idempotencyKey];
      Object.assign(this, { body: "", previewHtml: undefined, isSending: true });
      this.context.ui.changed();
      try {
        await this.options.send(body, key);
      } catch (error) {
        // The text comes back, before whatever was typed in the meantime.
        this.body = this.body ? `${body}\n\n${this.body}` : body;
        this.#store(this.body);
        this.context.ui.focus(this, "auto");
        throw error;
      } finally {
        this.isSending = false;
      }
      if (key === this.#idempotencyKey) this.#store("");
      this.options.close?.();
    });

  /** A reader who is not signed in becomes a guest first.
   * @param {() => Promise<void>} work */
  #runSignedIn(work) {
    const { store, session } = this.context;
    return this.task.run(async () => {
      if (!store.getSnapshot().viewer) {
        await session.becomeGuest(this.guestName);
        await store.reload();
      }
      await work();
    });
  }

  /** @param {string} body An empty one deletes the draft. */
  #store(body) {
    const name = draftName(this.context, this.options.target);
    this.context.storage.write(name, body && { body, key: this.#idempotencyKey });
  }
}

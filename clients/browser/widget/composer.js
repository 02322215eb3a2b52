/** @import { ComposerOptions, Context } from "./types" */
import { newIdempotencyKey as newKey } from "../store/api.js";
import { button, h, setHtml } from "./dom.js";
import { recall, remember } from "./storage.js";

const LONGEST = 10_000;

/** @param {Context} context
 * @param {string} target */
const draftName = ({ drafts, store }, target) => {
  const user = store.getSnapshot().viewer?.user;
  return `${drafts} ${user?.isGuest === false ? user.id : ""} ${target}`;
};

/** @type {(context: Context, target: string) => { body: string, key: string } | null} */
export const draftOf = (context, target) => recall(draftName(context, target));

/** A form for a new text. Its draft keeps its idempotency key, so a reload cannot post it twice.
 * @param {Context} context
 * @param {ComposerOptions} options */
export function composer(context, { target, label, action, text = "", send, close }) {
  const { store, session, t, wording } = context;
  /** @param {object | null} draft */
  const keep = (draft) => remember(draftName(context, target), draft);
  let [key, owner] = ["", ""];

  const area = h("textarea", { ariaLabel: label, placeholder: label, dir: "auto", required: true });
  area.maxLength = LONGEST;
  const name = h("input", {
    ariaLabel: t("name"),
    placeholder: t("name"),
    maxLength: 50,
    dir: "auto",
  });
  const shown = h("div", { className: "body preview", hidden: true });
  const problem = h("p", { className: "problem", role: "alert" });
  const toggle = button(t("preview"), () => attempt(preview));
  const hint = h("span", { className: "hint" });
  const cancel = close ? [button(t("cancel"), () => (keep(null), close()))] : [];
  const submit = h("button", { className: "primary" }, action);
  const row = h("div", { className: "row" }, name, hint, toggle, ...cancel, submit);
  const form = h("form", { className: "composer" }, area, shown, row, problem);

  function update() {
    const { viewer, thread } = store.getSnapshot();
    // Each signed-in user of a browser has drafts of their own.
    if (owner !== (owner = draftName(context, target))) {
      const draft = draftOf(context, target);
      [area.value, key] = [draft?.body ?? text, draft?.key ?? newKey()];
    }
    name.hidden = name.disabled = !!viewer;
    name.required = !viewer;
    hint.textContent = thread?.slowModeSeconds ? t("slowMode", thread.slowModeSeconds) : t("hint");
  }

  /** @param {boolean} isOn */
  function showPreview(isOn) {
    [area.hidden, shown.hidden, toggle.ariaPressed] = [isOn, !isOn, String(isOn)];
  }

  /** @param {() => Promise<unknown>} work */
  async function attempt(work) {
    problem.textContent = "";
    if (submit.ariaDisabled || !form.reportValidity()) return;
    submit.ariaDisabled = "true";
    try {
      if (!store.getSnapshot().viewer) {
        await session.becomeGuest(name.value);
        await store.reload();
      }
      await work();
    } catch (error) {
      problem.textContent = wording.explain(error);
    }
    submit.ariaDisabled = null;
  }

  async function preview() {
    if (shown.hidden) {
      const query = "query($body:String!){preview(body:$body)}";
      setHtml(shown, (await session.api.request(query, { body: area.value })).preview);
    }
    showPreview(!!shown.hidden);
  }

  async function post() {
    const [body, sentKey] = [area.value, key];
    [area.value, form.hidden] = ["", !!close];
    showPreview(false);
    try {
      await send(body, sentKey);
    } catch (error) {
      // Whatever was typed meanwhile stays too.
      area.value = area.value ? `${body}\n\n${area.value}` : body;
      keep({ body: area.value, key });
      form.hidden = false;
      area.focus();
      throw error;
    }
    if (key === sentKey) keep(null);
    close?.();
  }

  area.oninput = () => keep(area.value ? { body: area.value, key: (key = newKey()) } : null);
  form.onsubmit = (event) => (event.preventDefault(), attempt(post));
  form.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    if (event.key === "Escape" && !event.isComposing) close?.();
  };
  showPreview(false);
  update();
  return Object.assign(form, { update });
}

/** @param {Context} context
 * @param {string | null} parentId */
export const poster =
  ({ store, t, announce, focus }, parentId) =>
  async (/** @type {string} */ body, /** @type {string} */ idempotencyKey) => {
    const sent = store.post(body, { parentId, idempotencyKey });
    if (parentId || store.getSnapshot().sort === "OLD") focus(idempotencyKey);
    const { state } = await sent;
    if (state === "REMOVED") throw new Error(t("refused"));
    announce(t(state === "PENDING" ? state : "posted"));
  };

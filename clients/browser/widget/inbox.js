/** @import { Context, Notification } from "./types" */
import { follow } from "../store/live.js";
import { button, h } from "./dom.js";

const COUNT = "subscription{inboxChanged{unreadCount}}";
const LATEST = `{inbox{wantsEmail notifications{nodes{id kind isRead
comment{id body createdAt author{name} thread{id title url}}}}}}`;

/** Replies and mentions from the whole site: a button with a live count, and what it opens. */
export class Inbox {
  #context;
  panel = h("div", { className: "notice inbox", hidden: true });

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
    const count = h("span", { className: "unread", hidden: true });
    this.button = button(context.t("inbox"), () => this.#toggle());
    this.button.ariaExpanded = "false";
    this.button.append(" ", count);
    this.close = follow(context.session.api, {
      query: COUNT,
      variables: () => ({}),
      onData: ({ inboxChanged: { unreadCount } }) =>
        Object.assign(count, { textContent: unreadCount, hidden: !unreadCount }),
      onConnection() {},
      onError: () => (count.hidden = true),
    });
  }

  async #toggle() {
    const { session, t, wording } = this.#context;
    this.button.ariaExpanded = String(this.panel.hidden);
    if ((this.panel.hidden = !this.panel.hidden)) return;
    /** @param {unknown} error */
    const fail = (error) => this.panel.replaceChildren(wording.explain(error));
    /** @type {(name: string, input: object) => Promise<unknown>} */
    const send = (name, input) => session.api.mutate(name, input, "__typename").catch(fail);
    try {
      const { wantsEmail, notifications } = (await session.api.request(LATEST)).inbox;
      /** @type {Notification[]} */
      const nodes = notifications.nodes;
      const box = h("input", { type: "checkbox", checked: wantsEmail });
      box.onchange = () => send("updateInbox", { wantsEmail: box.checked });
      this.panel.replaceChildren(
        nodes.length ? h("ol", {}, ...nodes.map((node) => this.#item(node))) : t("emptyInbox"),
        wantsEmail === null ? "" : h("label", { className: "hint" }, box, t("wantsEmail")),
      );
      await send("markNotificationsRead", {});
    } catch (error) {
      fail(error);
    }
  }

  /** @param {Notification} notification */
  #item({ kind, isRead, comment: { id, body, createdAt, author, thread } }) {
    const { store, t, wording } = this.#context;
    const page = thread.id === store.getSnapshot().thread?.id ? location.href : thread.url;
    const what = [h("bdi", {}, author?.name ?? t("unknown")), ` ${t(kind)}`];
    return h(
      "li",
      { className: isRead ? "" : "new" },
      page
        ? h("a", { href: new URL(`#comment-${id}`, page).href }, ...what)
        : h("span", {}, ...what),
      h("bdi", { className: "hint" }, ` ${wording.ago(createdAt)} ${thread.title ?? ""}`),
      h("div", { dir: "auto" }, body ?? ""),
    );
  }
}

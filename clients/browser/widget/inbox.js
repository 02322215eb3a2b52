/** @import { Context, Notification } from "./types" */
import { follow } from "../store/live.js";
import { button, h } from "./dom.js";

const COUNT = "subscription{inboxChanged{unreadCount}}";
const LATEST = `query($after:String){inbox{wantsEmail notifications(after:$after){
pageInfo{hasNextPage endCursor} nodes{id kind isRead
comment{id body createdAt author{name} thread{id key title url}}}}}}`;

/** Replies, mentions and requests from the whole site: a button with a live count, and what it opens. */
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

  #toggle() {
    this.button.ariaExpanded = String(this.panel.hidden);
    this.panel.hidden = !this.panel.hidden;
    if (!this.panel.hidden) this.#read(h("ol"), null);
  }

  /** Adds a page to the list, and marks what it shows as read.
   * @param {HTMLElement} list
   * @param {string | null} after */
  async #read(list, after) {
    const { session, t, wording } = this.#context;
    /** @param {unknown} error */
    const fail = (error) => this.panel.replaceChildren(wording.explain(error));
    /** @type {(name: string, input: object) => Promise<unknown>} */
    const send = (name, input) => session.api.mutate(name, input, "__typename").catch(fail);
    try {
      const { wantsEmail, notifications } = (await session.api.request(LATEST, { after })).inbox;
      /** @type {{ nodes: Notification[], pageInfo: { hasNextPage: boolean, endCursor: string } }} */
      const { nodes, pageInfo } = notifications;
      const box = h("input", { type: "checkbox", checked: wantsEmail });
      box.onchange = () => send("updateInbox", { wantsEmail: box.checked });
      const older = button(
        t("older"),
        () => ((older.disabled = true), this.#read(list, pageInfo.endCursor)),
      );
      list.append(...nodes.map((node) => this.#item(node)));
      this.panel.replaceChildren(
        list.firstChild ? list : t("emptyInbox"),
        pageInfo.hasNextPage ? older : "",
        wantsEmail === null ? "" : h("label", { className: "hint" }, box, t("wantsEmail")),
      );
      await send("markNotificationsRead", { ids: nodes.map(({ id }) => id) });
    } catch (error) {
      fail(error);
    }
  }

  /** @param {Notification} notification */
  #item({ kind, isRead, comment: { id, body, createdAt, author, thread } }) {
    const { store, t, wording } = this.#context;
    // Anybody can make up a key, so only one on this host becomes a link.
    const onThisHost =
      `${thread.key}/`.startsWith(`${location.host}/`) && `${location.protocol}//${thread.key}`;
    const page =
      thread.id === store.getSnapshot().thread?.id ? location.href : thread.url || onThisHost;
    const what = [h("bdi", {}, author?.name ?? t("unknown")), ` ${t(kind)}`];
    return h(
      "li",
      { className: isRead ? "" : "new" },
      page
        ? h("a", { href: `${page.split("#")[0]}#comment-${id}` }, ...what)
        : h("span", {}, ...what),
      h("bdi", { className: "hint" }, ` ${wording.ago(createdAt)} ${thread.title ?? thread.key}`),
      h("div", { dir: "auto" }, body ?? ""),
    );
  }
}

/** @import { Context } from "../context" */
/** @import { InboxQuery } from "../documents.js" */
/** @import { Inbox } from "./model.js" */
import { button, checkbox, h } from "../../shared/view.js";

/** @param {Inbox} inbox */
export const inboxButton = ({ context, unreadCount, isOpen, toggle }) =>
  button(
    [
      context.translator.t("inbox"),
      " ",
      unreadCount && h("span", { class: "unread" }, `${unreadCount}`),
    ],
    toggle,
    { "aria-expanded": `${isOpen}` },
  );

/** @param {Inbox} inbox */
export function inboxPanel({ context, content, task, load, setWantsEmail }) {
  const { t } = context.translator;
  const { nodes = [], pageInfo } = content?.notifications ?? {};
  return h(
    "div",
    { class: "notice inbox" },
    context.translator.explain(task.error) ||
      (content && [
        nodes.length
          ? h(
              "ol",
              {},
              nodes.map((node) => notificationView(context, node)),
            )
          : t("emptyInbox"),
        pageInfo?.hasNextPage &&
          button(t("older"), () => load(pageInfo.endCursor), { "aria-busy": task.isPending }),
        content.wantsEmail !== null &&
          h(
            "label",
            { class: "hint" },
            checkbox(content.wantsEmail, setWantsEmail),
            t("wantsEmail"),
          ),
      ]),
  );
}

/** @param {Context} context
 * @param {InboxQuery["inbox"]["notifications"]["nodes"][number]} notification */
function notificationView({ store, translator }, { kind, isRead, comment }) {
  const { id, body, createdAt, author, thread } = comment;
  const { t } = translator;
  // Anybody can make up a thread's key, so only a key on this host becomes a link.
  const onThisHost =
    `${thread.key}/`.startsWith(`${location.host}/`) && `${location.protocol}//${thread.key}`;
  const page =
    thread.id === store.getSnapshot().thread?.id ? location.href : thread.url || onThisHost;
  return h(
    "li",
    { class: !isRead && "new" },
    h(
      page ? "a" : "span",
      { href: page && `${page.split("#")[0]}#comment-${id}` },
      h("bdi", {}, author?.name ?? t("unknown")),
      ` ${t(kind)}`,
    ),
    h("bdi", { class: "hint" }, ` ${translator.ago(createdAt)} ${thread.title ?? thread.key}`),
    h("div", { dir: "auto" }, body),
  );
}

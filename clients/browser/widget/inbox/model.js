/** @import { Context } from "../context" */
/** @import { InboxQuery } from "../documents.js" */
import { Task } from "../../shared/model.js";
import { follow } from "../../store/live.js";
import { INBOX, MARK_READ, UNREAD_COUNT, UPDATE_INBOX } from "../documents.js";

/** The reader's replies, mentions and answer requests from the whole site. */
export class Inbox {
  isOpen = false;
  unreadCount = 0;
  /** @type {InboxQuery["inbox"] | undefined} Its `nodes` are those of all the pages read. */
  content;

  /** @param {Context} context */
  constructor(context) {
    this.context = context;
    this.task = new Task(context.ui);
    /** @param {number} count */
    const setCount = (count) => ((this.unreadCount = count), context.ui.changed());
    this.stop = follow(context.session.api, {
      query: UNREAD_COUNT,
      variables: () => ({}),
      onData: ({ inboxChanged }) => setCount(inboxChanged.unreadCount),
      onConnection() {},
      onError: () => setCount(0),
    });
  }

  toggle = () => (this.isOpen = !this.isOpen) && this.load(null);

  /** Reads a page, and marks it as read. Null starts the list again.
   * @param {string | null} after */
  load = (after) =>
    this.task.run(async () => {
      const { ui, session } = this.context;
      const { inbox } = await session.api.request(INBOX, { after });
      const ids = inbox.notifications.nodes.map(({ id }) => id);
      if (after) inbox.notifications.nodes.unshift(...(this.content?.notifications.nodes ?? []));
      this.content = inbox;
      ui.changed();
      await session.api.write(MARK_READ, { ids });
    });

  /** @param {boolean} wantsEmail */
  setWantsEmail = (wantsEmail) => {
    if (this.content) this.content.wantsEmail = wantsEmail;
    return this.task.runConcurrently(() =>
      this.context.session.api.write(UPDATE_INBOX, { wantsEmail }),
    );
  };
}

/** @import { Account, Context, User } from "../types" */
import { Task } from "../../shared/model.js";
import { mapPage, PagedList } from "../../shared/paged-model.js";
import { Dialog } from "../ui/model.js";
import { BAN, BANNED } from "./documents.js";

/** The choice of length that leaves a timed ban's end as it is. */
export const SAME_END = "same";

/** @param {Context} context
 * @param {User} user */
export async function liftBan({ api, notices }, user) {
  await api.write(BAN, { userId: user.id, kind: "NONE" });
  notices.show("The ban is lifted.");
}

/** A row of the list of bans. It stays when its ban is lifted. */
export class BanRow {
  isLifted = false;
  #context;

  /** @param {Context} context
   * @param {User} user
   * @param {NonNullable<Account["ban"]>} ban */
  constructor(context, user, ban) {
    this.#context = context;
    this.user = user;
    this.ban = ban;
    this.task = new Task(context.ui);
  }

  lift = () =>
    this.#context.notices.runTask(this.task, async () => {
      await liftBan(this.#context, this.user);
      this.isLifted = true;
      this.#context.ui.focus(this, "auto");
    });
}

/** @param {Context} context */
export function readBans(context) {
  const list = new PagedList(context.ui, async (after) => {
    const { bannedAccounts } = await context.api.request(BANNED, { after });
    return mapPage(bannedAccounts, ({ user, ban }) => ban && new BanRow(context, user, ban));
  });
  list.loadMore();
  return list;
}

/** The form that bans a user, or changes their ban. */
export class BanDialog extends Dialog {
  #context;
  #onDone;

  /** @param {Context} context
   * @param {Account} account
   * @param {() => unknown} onDone */
  constructor(context, account, onDone) {
    super(context.ui);
    this.#context = context;
    this.#onDone = onDone;
    this.account = account;
    this.kind = account.ban?.kind ?? "BAN";
    /** In hours, with 0 for good. Changing only the reason must not make a timed ban permanent. */
    this.length = account.ban?.until ? SAME_END : "0";
    this.reason = account.ban?.reason ?? "";
  }

  get until() {
    if (this.length === SAME_END) return this.account.ban?.until;
    const hours = Number(this.length);
    return hours ? new Date(Date.now() + hours * 3_600_000).toISOString() : null;
  }

  async act() {
    const { account, kind, until } = this;
    const reason = this.reason.trim() || null;
    await this.#context.api.write(BAN, { userId: account.user.id, kind, until, reason });
    this.#context.notices.show("The ban is in force.");
    this.#onDone();
  }
}

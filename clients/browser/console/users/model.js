/** @import { Account, Context, Decision, User } from "../types" */
/** @import { HistoryCommentFragment } from "./documents.js" */
import { Task } from "../../shared/model.js";
import { mapPage, PagedList, required } from "../../shared/paged-model.js";
import { readAuditLog } from "../audit/model.js";
import { BanDialog, liftBan } from "../bans/model.js";
import { EDITED, isEditConflict, sendDecisions, summarise } from "../comment/decisions-model.js";
import { CommentCard } from "../comment/model.js";
import { Dialog } from "../ui/model.js";
import { ACCOUNT, COMMENT, COMMENTS, ERASE } from "./documents.js";

/** A user's page: their record, comments and audit entries. */
export class AccountModel {
  /** @type {BanDialog | EraseDialog | undefined} */
  dialog;

  /** Resolves to null if there is no such user.
   * @param {Context} context
   * @param {string} userId */
  static async open(context, userId) {
    const { account } = await context.api.request(ACCOUNT, { userId });
    return account && new AccountModel(context, userId, account);
  }

  /** @param {Context} context
   * @param {string} userId
   * @param {Account} account */
  constructor(context, userId, account) {
    this.context = context;
    this.userId = userId;
    this.account = account;
    this.liftTask = new Task(context.ui);
    this.exportTask = new Task(context.ui);
    this.auditLog = readAuditLog(context, userId);
    this.comments = this.#readComments();
  }

  /** Reads the record and the audit entries again, after something has changed them. */
  refresh = async () => {
    const { context, userId } = this;
    this.account = (await context.api.request(ACCOUNT, { userId })).account ?? this.account;
    this.auditLog = readAuditLog(context, userId);
  };

  liftBan = () =>
    this.context.notices.runTask(this.liftTask, () =>
      liftBan(this.context, this.account.user).then(this.refresh),
    );

  askToBan = () => {
    const onDone = () => this.refresh().catch(this.context.notices.showError);
    this.dialog = new BanDialog(this.context, this.account, onDone);
  };

  askToErase = () => {
    const onDone = () =>
      this.refresh().then(
        () => (this.comments = this.#readComments()),
        this.context.notices.showError,
      );
    this.dialog = new EraseDialog(this.context, this.account.user, onDone);
  };

  /** @returns {PagedList<HistoryItem>} */
  #readComments() {
    const { context, userId } = this;
    const list = new PagedList(context.ui, async (after) => {
      const { account } = await context.api.request(COMMENTS, { userId, after });
      return mapPage(
        required(account).comments,
        (each) => new HistoryItem(context, each, this.refresh),
      );
    });
    list.loadMore();
    return list;
  }
}

/** One comment of a user's history. */
export class HistoryItem {
  isDeleted = false;
  /** Why the last decision failed, if an edit was the cause. */
  problem = "";
  #context;
  #onDecided;

  /** @param {Context} context
   * @param {HistoryCommentFragment} comment
   * @param {() => Promise<unknown>} onDecided */
  constructor(context, comment, onDecided) {
    this.#context = context;
    this.#onDecided = onDecided;
    this.review = comment.review;
    this.card = new CommentCard(context, comment);
    this.task = new Task(context.ui);
  }

  /** @param {Decision} decision */
  decide(decision) {
    const { ui, api, notices } = this.#context;
    return notices.runTask(this.task, async () => {
      const errors = await sendDecisions(api, [this.card.comment], decision);
      notices.show(summarise(errors, decision));
      const { comment } = await api.request(COMMENT, { id: this.card.comment.id });
      if (comment) this.card.update(comment);
      this.isDeleted = !comment;
      this.review = comment?.review ?? null;
      this.problem = isEditConflict(errors[0]) ? EDITED : "";
      ui.focus(this);
      await this.#onDecided();
    });
  }
}

export class EraseDialog extends Dialog {
  /** The admin types a fixed word, because the user's name may be in a script that they cannot type. */
  confirmation = "";
  #context;
  #onDone;

  /** @param {Context} context
   * @param {User} user
   * @param {() => unknown} onDone */
  constructor(context, user, onDone) {
    super(context.ui);
    this.#context = context;
    this.#onDone = onDone;
    this.user = user;
  }

  async act() {
    const { api, notices } = this.#context;
    if (this.confirmation.trim().toLowerCase() !== "erase") throw new Error("Type the word first.");
    const { finished } = await api.write(ERASE, { userId: this.user.id });
    notices.show(
      finished ? "The user is erased." : "The server is erasing the rest in the background.",
    );
    this.#onDone();
  }
}

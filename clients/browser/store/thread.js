/** @import * as T from "./types" */
import { Api, backOff, isPassing } from "./api.js";
import { BRANCH, COMMENT, EVENTS, IN_CONTEXT, PAGE, THREAD } from "./documents.js";
import { follow } from "./live.js";
import { Outline } from "./outline.js";
import { Votes } from "./votes.js";

const KNOWN_EVENTS = ["CommentAdded", "CommentChanged", "CountsChanged", "ThreadChanged"];
const UNSENT = /** @type {const} */ ({
  state: "PUBLISHED",
  listed: true,
  version: 0,
  pinned: false,
  accepted: false,
  locked: false,
  bodyHtml: null,
  editedAt: null,
  upvotes: 0,
  downvotes: 0,
  score: 0,
  replyCount: 0,
  viewerVote: "NONE",
  viewerIsAuthor: true,
  viewerEditableUntil: null,
});

export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** One thread, kept up to date for as long as anybody subscribes to it. */
export class ThreadStore {
  #api;
  #key;
  #holdsNew;
  #outline = new Outline();
  #votes = new Votes();
  /** @type {Pick<T.Snapshot, "thread" | "viewer" | "sort" | "connection" | "error">} */
  #facts;
  /** @type {T.Snapshot | undefined} */
  #snapshot;
  /** @type {Set<() => void>} */
  #listeners = new Set();
  /** @type {Set<string>} */
  #waiting = new Set();
  /** @type {Map<string | null, T.Comment>} By idempotency key. */
  #sending = new Map();
  /** @type {Promise<unknown>} Votes go out one at a time, so that the last one stands. */
  #voting = Promise.resolve();
  #cursor = "";
  #stop = () => {};

  /** @param {Api} api
   * @param {T.StoreOptions} options */
  constructor(api, { key, sort = "BEST", holdsNew = false }) {
    this.#api = api;
    this.#key = key;
    this.#holdsNew = holdsNew;
    this.#facts = { thread: null, viewer: null, sort, connection: "connecting", error: null };
  }

  /** Returns a function that unsubscribes. With `getSnapshot`, it fits `useSyncExternalStore`.
   * @param {() => void} listener */
  subscribe = (listener) => {
    if (this.#listeners.add(listener).size === 1) this.#load(true);
    return () => {
      if (this.#listeners.delete(listener) && !this.#listeners.size) this.#stop();
    };
  };

  /** The same object until something changes.
   * @returns {T.Snapshot} */
  getSnapshot = () => {
    if (this.#snapshot) return this.#snapshot;
    const { thread, sort } = this.#facts;
    const waiting = this.#stillWaiting();
    const comments = this.#outline.build({
      total: thread?.comments.totalCount ?? 0,
      isLocked: !!thread?.locked,
      waiting,
      sending: [...this.#sending.values()],
      newFirst: sort !== "OLD",
      dress: this.#votes.over,
    });
    const asked = this.#outline.copies.get(thread?.question?.comment.id ?? "");
    const question = asked ? this.#votes.over(asked) : null;
    return (this.#snapshot = { ...this.#facts, question, comments, waiting: waiting.length });
  };

  /** Reads the first page again.
   * @param {T.Sort} sort */
  reload(sort = this.#facts.sort) {
    this.#change({ sort });
    return this.#load(false);
  }

  /** @param {string | null} parentId */
  async loadMore(parentId = null) {
    const outline = this.#outline;
    // Votes can move a comment behind the cursor, so what is missing at the end is sought again.
    let after = outline.cursors.get(parentId);
    let hasSeenAll = !after;
    while (true) {
      const variables = { key: this.#key, id: parentId, sort: this.#facts.sort, after };
      const { root } = await this.#api.request(parentId ? BRANCH : PAGE, variables, {
        cached: true,
      });
      if (!root || outline !== this.#outline) return;
      if (outline.append(parentId, root.tree)) break;
      if ((after = outline.cursors.get(parentId))) continue;
      if (hasSeenAll) {
        outline.exhausted.set(parentId, root.replyCount ?? root.comments.totalCount);
        break;
      }
      hasSeenAll = true;
    }
    this.#change();
  }

  /** For a permalink: loads a comment with its ancestors and replies. Resolves to its present id,
   * which differs after a merge, or to null if it is not in this thread's lists.
   * @param {string} id
   * @returns {Promise<string | null>} */
  async locate(id) {
    if (this.#outline.has(id)) return id;
    const { root } = await this.#api.request(
      BRANCH,
      { id, sort: this.#facts.sort },
      { cached: true },
    );
    if (!root?.listed || root.thread.id !== this.#facts.thread?.id) return null;
    const { tree, thread, ...comment } = root;
    this.#accept(comment);
    this.#outline.place(root.id, true);
    this.#outline.append(root.id, tree);
    this.#change();
    return root.id;
  }

  /** Shows the comments that are waiting, and returns their ids. */
  reveal() {
    const ids = this.#stillWaiting();
    ids.forEach((id) => this.#place(id));
    this.#waiting.clear();
    this.#change();
    return ids;
  }

  /** Shows the comment at once, and takes it back if the server refuses it.
   * Pass the same key to try the same text again.
   * @param {string} body
   * @param {{ parentId?: string | null, idempotencyKey?: string }} options */
  async post(body, { parentId = null, idempotencyKey = newKey() } = {}) {
    this.#sending.set(idempotencyKey, {
      ...UNSENT,
      id: idempotencyKey,
      parentId,
      idempotencyKey,
      sending: body,
      author: this.#facts.viewer?.user ?? null,
      createdAt: new Date().toISOString(),
    });
    this.#change();
    try {
      return await this.#write("postComment", {
        threadKey: this.#key,
        parentId,
        body,
        idempotencyKey,
      });
    } finally {
      if (this.#sending.delete(idempotencyKey)) this.#change();
    }
  }

  /** Shows the vote at once, and takes it back if the server refuses it.
   * @param {string} commentId
   * @param {T.Vote} vote */
  async vote(commentId, vote) {
    const comment = this.#outline.copies.get(commentId);
    const settle = comment && this.#votes.guess(comment, vote);
    this.#change();
    const fields = "comment{version upvotes downvotes score viewerVote}";
    const sent = this.#voting.then(() =>
      this.#api.mutate("voteComment", { commentId, vote }, fields),
    );
    this.#voting = sent.catch(() => {});
    try {
      this.#votes.confirm(commentId, (await sent).comment);
    } finally {
      settle?.();
      this.#change();
    }
  }

  /** The Markdown as typed, for editing.
   * @param {string} id
   * @returns {Promise<string | null>} */
  source = async (id) =>
    (await this.#api.request("query($id:ID!){comment(id:$id){body}}", { id })).comment?.body ??
    null;

  /** @type {(commentId: string, body: string) => Promise<T.Comment>} */
  edit = (commentId, body) => this.#write("editComment", { commentId, body });

  /** @type {(commentId: string) => Promise<T.Comment>} */
  delete = (commentId) => this.#write("deleteComment", { commentId });

  /** @type {(commentId: string, reason: T.ReportReason, note?: string) => Promise<T.Comment>} */
  report = (commentId, reason, note) => this.#write("reportComment", { commentId, reason, note });

  /** @type {(commentId: string, decision: "APPROVE" | "REMOVE") => Promise<T.Comment>} */
  moderate = (commentId, decision) => this.#write("moderateComment", { commentId, decision });

  /** @type {(answerId: string, accepted?: boolean) => Promise<T.Comment>} */
  acceptAnswer = (answerId, accepted = true) =>
    this.#write("acceptAnswer", { answerId, accepted }, (fields) => `comment:answer{${fields}}`);

  /** @type {(name: T.Curation, input?: object) => Promise<T.Comment>} */
  curate = (name, input) =>
    this.#write(
      name,
      { questionId: this.#facts.thread?.question?.id, ...input },
      (fields) => `question{comment{${fields}}}`,
    );

  /** @param {string} name
   * @param {object} input
   * @param {(fields: string) => string} select Where the payload has its comment.
   * @returns {Promise<T.Comment>} */
  async #write(name, input, select = (fields) => `comment{${fields}}`) {
    const cursor = this.#cursor;
    const fields = select(`${IN_CONTEXT} thread{${THREAD}}`);
    const payload = await this.#api.mutate(name, input, fields, COMMENT);
    const { thread, ...comment } = (payload.question ?? payload).comment;
    this.#accept(comment);
    // A thread has no version, and an event that came meanwhile may be the later.
    this.#change(cursor === this.#cursor ? { thread } : {});
    return comment;
  }

  /** @param {boolean} cached */
  async #load(cached, failures = 0) {
    let isCurrent = true;
    this.#stop();
    this.#stop = () => (isCurrent = false);
    try {
      const variables = { key: this.#key, sort: this.#facts.sort };
      const { viewer, root } = await this.#api.request(PAGE, variables, { cached });
      if (!isCurrent) return;
      const { tree, eventCursor, ...thread } = root;
      [this.#outline, this.#cursor] = [new Outline(), eventCursor];
      this.#outline.append(null, tree);
      if (thread.question) this.#outline.accept(thread.question.comment);
      for (const comment of tree.comments) this.#sending.delete(comment.idempotencyKey);
      this.#waiting.clear();
      this.#votes.dropCounted();
      if (this.#listeners.size) this.#follow();
      this.#change({ thread, viewer, error: null });
    } catch (error) {
      if (isCurrent) this.#fail(/** @type {Error} */ (error), isPassing(error), failures);
    }
  }

  /** @param {Error} error
   * @param {boolean} retries
   * @param {number} failures */
  #fail(error, retries, failures) {
    if (retries && this.#listeners.size) {
      const timer = setTimeout(() => this.#load(false, failures + 1), backOff(failures));
      this.#stop = () => clearTimeout(timer);
    }
    this.#change({ error, connection: "offline" });
  }

  #follow() {
    this.#stop = follow(this.#api, {
      query: EVENTS,
      variables: () => ({ key: this.#key, after: this.#cursor }),
      onData: ({ threadEvents }) => this.#apply(threadEvents),
      onConnection: (connection) => this.#change({ connection }),
      onError: (error) => this.#fail(error, true, 3),
    });
  }

  /** @param {T.ThreadEvent} event */
  #apply({ __typename, cursor, thread, comment, comments = [] }) {
    if (!KNOWN_EVENTS.includes(__typename)) return void this.#load(false);
    this.#cursor = cursor;
    for (const counted of comments) {
      this.#outline.accept(counted);
      this.#votes.noteCounted(counted);
    }
    if (comment) this.#accept(comment);
    if (comment && __typename === "CommentAdded" && comment.id !== thread.question?.comment.id) {
      if (this.#holdsNew && !comment.viewerIsAuthor) this.#waiting.add(comment.id);
      else this.#place(comment.id);
    }
    this.#change({ thread });
  }

  /** @param {T.WithAncestors} copy */
  #accept({ ancestors, ...comment }) {
    for (const each of [...ancestors, comment]) this.#outline.accept(each);
    if (this.#sending.delete(comment.idempotencyKey) || comment.accepted) this.#place(comment.id);
  }

  /** @param {string} id */
  #place = (id) => this.#outline.place(id, this.#facts.sort !== "OLD");

  #stillWaiting() {
    const outline = this.#outline;
    return [...this.#waiting].filter((id) => !outline.has(id) && outline.copies.get(id)?.bodyHtml);
  }

  /** @param {Partial<T.Snapshot>} facts */
  #change(facts = {}) {
    [this.#facts, this.#snapshot] = [{ ...this.#facts, ...facts }, undefined];
    for (const listener of [...this.#listeners]) listener();
  }
}

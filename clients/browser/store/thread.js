/** @import * as T from "./types" */
import { Api, backOff, isTransient, newIdempotencyKey } from "./api.js";
import * as documents from "./documents.js";
import { follow } from "./live.js";
import { LoadedTree } from "./tree.js";
import { OptimisticVotes } from "./votes.js";

const KNOWN_EVENTS = ["CommentAdded", "CommentChanged", "CountsChanged", "ThreadChanged"];
const QUESTION_MUTATIONS = {
  editQuestion: documents.EDIT_QUESTION,
  closeQuestion: documents.CLOSE_QUESTION,
  setQuestionTopics: documents.SET_TOPICS,
};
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

/** One thread, kept up to date for as long as anybody subscribes to it. */
export class ThreadStore {
  #api;
  #key;
  /** Whether others' new comments wait for the reader to ask for them. */
  #holdsNew;
  #tree = new LoadedTree();
  #votes = new OptimisticVotes();
  /** @type {Pick<T.Snapshot, "thread" | "viewer" | "sort" | "connection" | "error">} */
  #state;
  /** @type {T.Snapshot | undefined} */
  #snapshot;
  /** @type {Set<() => void>} */
  #listeners = new Set();
  /** @type {Set<string>} The ids of the new comments that are waiting to be shown. */
  #waiting = new Set();
  /** @type {Map<string | null, T.Comment>} Posts that await a response, by idempotency key. */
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
    this.#state = { thread: null, viewer: null, sort, connection: "connecting", error: null };
  }

  /** Returns a function that unsubscribes. With `getSnapshot`, it fits `useSyncExternalStore`.
   * @param {() => void} listener */
  subscribe = (listener) => {
    if (this.#listeners.add(listener).size === 1) this.#load(true);
    return () => {
      if (this.#listeners.delete(listener) && !this.#listeners.size) this.#stop();
    };
  };

  /** Returns the same object until something changes.
   * @returns {T.Snapshot} */
  getSnapshot = () => {
    if (this.#snapshot) return this.#snapshot;
    const { thread, sort } = this.#state;
    const waiting = this.#stillWaiting();
    const comments = this.#tree.build({
      total: thread?.comments.totalCount ?? 0,
      isLocked: !!thread?.locked,
      waiting,
      sending: [...this.#sending.values()],
      newFirst: sort !== "OLD",
      withVotes: this.#votes.apply,
    });
    const asked = this.#tree.copies.get(thread?.question?.comment.id ?? "");
    const question = asked ? this.#votes.apply(asked) : null;
    return (this.#snapshot = { ...this.#state, question, comments, waiting: waiting.length });
  };

  /** Reads the first page again.
   * @param {T.Sort} sort */
  reload(sort = this.#state.sort) {
    this.#change({ sort });
    return this.#load(false);
  }

  /** @param {string | null} parentId */
  async loadMore(parentId = null) {
    const tree = this.#tree;
    // Votes can move a comment behind the cursor, so a list that ends short is read again.
    let after = tree.cursors.get(parentId);
    let isFromStart = !after;
    while (true) {
      const root = await this.#readBelow(parentId, after);
      if (!root || tree !== this.#tree) return;
      if (tree.append(parentId, root.tree)) break;
      if ((after = tree.cursors.get(parentId))) continue;
      if (isFromStart) {
        tree.exhausted.set(
          parentId,
          "comments" in root ? root.comments.totalCount : root.replyCount,
        );
        break;
      }
      isFromStart = true;
    }
    this.#change();
  }

  /** Loads a linked comment with its ancestors and replies. Resolves to its present id,
   * which differs after a merge, or to null if it is not in this thread's lists.
   * @param {string} id
   * @returns {Promise<string | null>} */
  async locate(id) {
    if (this.#tree.has(id)) return id;
    const { root } = await this.#api.request(
      documents.BRANCH,
      { id, sort: this.#state.sort },
      { cached: true },
    );
    if (!root?.listed || root.thread.id !== this.#state.thread?.id) return null;
    const { tree, thread, ...comment } = root;
    this.#receive(comment);
    this.#tree.place(root.id, true);
    this.#tree.append(root.id, tree);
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
  async post(body, { parentId = null, idempotencyKey = newIdempotencyKey() } = {}) {
    this.#sending.set(idempotencyKey, {
      ...UNSENT,
      id: idempotencyKey,
      parentId,
      idempotencyKey,
      sending: body,
      author: this.#state.viewer?.user ?? null,
      createdAt: new Date().toISOString(),
    });
    this.#change();
    try {
      return await this.#write(documents.POST, {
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
    const comment = this.#tree.copies.get(commentId);
    const settle = comment && this.#votes.expect(comment, vote);
    this.#change();
    const sent = this.#voting.then(() => this.#api.write(documents.VOTE, { commentId, vote }));
    this.#voting = sent.catch(() => {});
    try {
      this.#votes.confirm(commentId, (await sent).comment);
    } finally {
      settle?.();
      this.#change();
    }
  }

  /** Resolves to a comment's Markdown, for editing.
   * @param {string} id
   * @returns {Promise<string | null>} */
  source = async (id) => (await this.#api.request(documents.SOURCE, { id })).comment?.body ?? null;

  /** @type {(commentId: string, body: string) => Promise<T.Comment>} */
  edit = (commentId, body) => this.#write(documents.EDIT, { commentId, body });

  /** @type {(commentId: string) => Promise<T.Comment>} */
  delete = (commentId) => this.#write(documents.DELETE, { commentId });

  /** @type {(commentId: string, reason: T.ReportReason, note?: string) => Promise<T.Comment>} */
  report = (commentId, reason, note) => this.#write(documents.REPORT, { commentId, reason, note });

  /** @type {(commentId: string, decision: T.ModerationDecision) => Promise<T.Comment>} */
  moderate = (commentId, decision) => this.#write(documents.MODERATE, { commentId, decision });

  /** @type {(answerId: string, accepted?: boolean) => Promise<T.Comment>} */
  acceptAnswer = (answerId, accepted = true) =>
    this.#write(documents.ACCEPT_ANSWER, { answerId, accepted });

  /** @type {<Name extends keyof T.Curations>(name: Name, input?: T.Curations[Name]) => Promise<T.Comment>} */
  curate = (name, input) =>
    this.#write(/** @type {string} */ (QUESTION_MUTATIONS[name]), {
      questionId: this.#state.thread?.question?.id,
      ...input,
    });

  /** Runs a mutation that returns a comment, and shows the result.
   * @template Input
   * @param {T.TypedDocument<Record<string, T.WritePayload>, { input: Input }>} mutation
   * @param {NoInfer<Input>} input
   * @returns {Promise<T.Comment>} */
  async #write(mutation, input) {
    const cursor = this.#cursor;
    const payload = await this.#api.write(mutation, input);
    const { thread, ...comment } = ("question" in payload ? payload.question : payload).comment;
    this.#receive(comment);
    // A thread has no version, so the copy from an event that came meanwhile may be the newer.
    this.#change(cursor === this.#cursor ? { thread } : {});
    return comment;
  }

  /** Reads a page of a comment's replies, or of the top level.
   * @param {string | null} id
   * @param {string | null} [after] */
  async #readBelow(id, after) {
    const [{ sort }, options] = [this.#state, { cached: true }];
    const data = await (id
      ? this.#api.request(documents.BRANCH, { id, sort, after }, options)
      : this.#api.request(documents.PAGE, { key: this.#key, sort, after }, options));
    return data.root;
  }

  /** @param {boolean} cached */
  async #load(cached, failures = 0) {
    let isCurrent = true;
    this.#stop();
    this.#stop = () => (isCurrent = false);
    try {
      const variables = { key: this.#key, sort: this.#state.sort };
      const { viewer, root } = await this.#api.request(documents.PAGE, variables, { cached });
      if (!isCurrent) return;
      const { tree, eventCursor, ...thread } = root;
      [this.#tree, this.#cursor] = [new LoadedTree(), eventCursor];
      this.#tree.append(null, tree);
      if (thread.question) this.#tree.upsert(thread.question.comment);
      for (const comment of tree.comments) this.#sending.delete(comment.idempotencyKey);
      this.#waiting.clear();
      this.#votes.dropCounted();
      if (this.#listeners.size) this.#follow();
      this.#change({ thread, viewer, error: null });
    } catch (error) {
      if (isCurrent) this.#fail(/** @type {Error} */ (error), isTransient(error), failures);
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
      query: documents.EVENTS,
      variables: () => ({ key: this.#key, after: this.#cursor }),
      onData: ({ threadEvents }) => this.#apply(threadEvents),
      onConnection: (connection) => this.#change({ connection }),
      onError: (error) => this.#fail(error, true, 3),
    });
  }

  /** @param {T.ThreadEvent} event */
  #apply(event) {
    const { __typename, cursor, thread } = event;
    if (!KNOWN_EVENTS.includes(__typename)) return void this.#load(false);
    this.#cursor = cursor;
    if ("comments" in event) for (const counted of event.comments) this.#votes.noteCounted(counted);
    const comment = "comment" in event && event.comment;
    if (comment) this.#receive(comment);
    if (comment && __typename === "CommentAdded" && comment.id !== thread.question?.comment.id) {
      if (this.#holdsNew && !comment.viewerIsAuthor) this.#waiting.add(comment.id);
      else this.#place(comment.id);
    }
    this.#change({ thread });
  }

  /** @param {T.WithAncestors} copy */
  #receive({ ancestors, ...comment }) {
    for (const each of [...ancestors, comment]) this.#tree.upsert(each);
    if (this.#sending.delete(comment.idempotencyKey) || comment.accepted) this.#place(comment.id);
  }

  /** @param {string} id */
  #place = (id) => this.#tree.place(id, this.#state.sort !== "OLD");

  #stillWaiting() {
    const tree = this.#tree;
    return [...this.#waiting].filter((id) => !tree.has(id) && tree.copies.get(id)?.bodyHtml);
  }

  /** @param {Partial<T.Snapshot>} changes */
  #change(changes = {}) {
    [this.#state, this.#snapshot] = [{ ...this.#state, ...changes }, undefined];
    for (const listener of [...this.#listeners]) listener();
  }
}

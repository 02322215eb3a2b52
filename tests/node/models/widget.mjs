import assert from "node:assert/strict";
import { test } from "node:test";
import { Ui } from "../../../clients/browser/shared/model.js";
import { Translator } from "../../../clients/browser/shared/translator.js";
import { ThreadStore } from "../../../clients/browser/store.js";
import { QuestionModel } from "../../../clients/browser/widget/question/model.js";
import { STRINGS } from "../../../clients/browser/widget/strings.js";
import { ThreadModel } from "../../../clients/browser/widget/thread/model.js";
import { deferred, FakeApi, refusal, settle } from "./fakes.mjs";

const THREAD = { id: "t", key: "key", locked: false, comments: { totalCount: 1 }, question: null };
const member = (id) => ({ user: { id, name: id, isGuest: false }, role: "MEMBER", ban: null });
const comment = (id, fields) => ({
  id,
  parentId: null,
  state: "PUBLISHED",
  listed: true,
  version: 1,
  accepted: false,
  bodyHtml: `<p>${id}</p>`,
  replyCount: 0,
  viewerIsAuthor: false,
  viewerEditableUntil: null,
  idempotencyKey: null,
  ...fields,
});
const posted = ({ idempotencyKey, parentId }, fields) => ({
  postComment: {
    comment: comment("new", { idempotencyKey, parentId, ancestors: [], thread: THREAD, ...fields }),
  },
});

/** A loaded widget. A test may change `server`, and then reload the store. */
async function open(t, { stored = new Map(), hash = "", ...given } = {}) {
  const server = {
    viewer: member("ann"),
    thread: THREAD,
    comments: [comment("a", { replyCount: 1 }), comment("b", { parentId: "a" })],
    ...given,
  };
  const api = new FakeApi({
    Page: () => ({
      viewer: server.viewer,
      root: { ...server.thread, eventCursor: "0", tree: { comments: server.comments, more: [] } },
    }),
    PostComment: ({ input }) => posted(input),
    Follows: () => ({ node: { viewerFollows: false } }),
  });
  const store = new ThreadStore(api, { key: "key", holdsNew: true });
  const ui = new Ui();
  const thread = new ThreadModel(
    {
      ui,
      store,
      session: { api, allowsGuests: false, readGuestPolicy: async () => {} },
      translator: new Translator(STRINGS, "en"),
      storage: {
        read: (name) => stored.get(name) ?? null,
        write: (name, value) => (value ? stored.set(name, value) : stored.delete(name)),
      },
      host: { getAttribute: (name) => (name.startsWith("no-") ? "" : null) },
      location: { hash },
      draftPrefix: "draft",
    },
    async () => (thread.question = new QuestionModel(thread)),
  );
  t.after(store.subscribe(thread.update));
  await settle();
  return { server, api, store, ui, thread, stored, model: (id) => thread.comments.get(id) };
}

test("a draft is stored with its idempotency key, and a later visit posts it under that key", async (t) => {
  const first = await open(t);
  first.thread.composer.type("half a thought");
  const { key } = first.stored.get("draft ann top");

  const { thread, api, stored } = await open(t, { stored: first.stored });
  assert.equal(thread.composer.body, "half a thought");
  await thread.composer.submit();
  assert.equal(api.inputs("PostComment")[0].idempotencyKey, key);
  assert.deepEqual([thread.composer.body, stored.size], ["", 0]);
});

test("each user has drafts of their own", async (t) => {
  const { thread, server, store } = await open(t);
  thread.composer.type("Ann's");
  for (const [name, body] of Object.entries({ bob: "", ann: "Ann's" })) {
    server.viewer = member(name);
    await store.reload();
    assert.equal(thread.composer.body, body);
  }
});

test("a refused text comes back before what was typed meanwhile, with the focus", async (t) => {
  const { thread, api, ui, stored } = await open(t);
  const [{ composer }, reply] = [thread, deferred()];
  api.replies.PostComment = () => reply.promise;
  composer.type("first");
  const sending = composer.submit();
  assert.deepEqual([composer.body, composer.task.isPending], ["", true]);
  composer.type("second");
  await composer.submit();
  reply.reject(refusal("FORBIDDEN"));
  await sending;
  assert.equal(api.inputs("PostComment").length, 1);
  assert.equal(composer.body, "first\n\nsecond");
  assert.equal(stored.get("draft ann top").body, composer.body);
  assert.equal(composer.task.error.code, "FORBIDDEN");
  assert.equal(ui.focusRequest.key, composer);
});

test("a reply keeps its model when the server confirms it, and its form closes", async (t) => {
  const { model, ui } = await open(t);
  model("b").openReply();
  const { composer } = model("b").form;
  composer.type("a reply");
  const sending = composer.submit();
  const [unsent] = model("b").replies.items;
  assert.equal(unsent.comment.sending, "a reply");
  assert.equal(ui.focusRequest.key, unsent);
  await sending;
  assert.equal(model("new"), unsent);
  assert.equal(model("b").form, undefined);
});

test("open forms and collapsed branches outlast a page that lacks their comments", async (t) => {
  const { thread, model, server, store } = await open(t);
  const { comments } = server;
  model("a").isCollapsed = true;
  model("b").open({ kind: "report", reason: "ABUSE", note: "half a note" });
  for (server.comments of [[], comments]) await store.reload();
  const [top, reply] = thread.topLevel.descendants();
  assert.deepEqual([top.isCollapsed, reply.form.note], [true, "half a note"]);
});

test("a stored reply opens its form without taking the focus, and Cancel deletes it", async (t) => {
  const stored = new Map([["draft ann reply b", { body: "half a reply", key: "k" }]]);
  const { model, ui } = await open(t, { stored });
  assert.equal(model("b").form.composer.body, "half a reply");
  assert.equal(ui.focusRequest, undefined);
  model("b").form.composer.cancel();
  assert.deepEqual([model("b").form, stored.size], [undefined, 0]);
});

test("a permalink expands the branch, and highlights and focuses its comment", async (t) => {
  const { thread, model, ui } = await open(t, { hash: "#comment-b" });
  model("a").isCollapsed = true;
  await thread.followPermalink();
  assert.equal(model("a").isCollapsed, false);
  assert.deepEqual(thread.highlighted, [model("b")]);
  assert.deepEqual(ui.focusRequest, { key: model("b"), scroll: "center" });
});

test("a new comment is announced, and waits until it is revealed", async (t) => {
  const { thread, model } = await open(t);
  const added = comment("c", { ancestors: [] });
  WebSocket.all.at(-1).emit({
    threadEvents: { __typename: "CommentAdded", cursor: "1", thread: THREAD, comment: added },
  });
  assert.deepEqual([thread.announcement.text, model("c")], ["1 new comment", undefined]);
  thread.revealWaiting();
  assert.deepEqual(thread.highlighted, [model("c")]);
});

test("what a reader may do follows their role, their ban and the lock", async (t) => {
  const allowed = async (given) => {
    const { can } = (await open(t, given)).model("a");
    return Object.keys(can).filter((name) => can[name]);
  };
  const locked = { ...THREAD, locked: true };
  assert.deepEqual(await allowed({}), ["reply", "vote", "report"]);
  assert.deepEqual(await allowed({ thread: locked }), ["vote", "report"]);
  assert.deepEqual(await allowed({ viewer: { ...member("ann"), ban: {} } }), []);
  const viewer = { ...member("ann"), role: "MODERATOR" };
  assert.deepEqual(await allowed({ viewer, thread: locked }), ["reply", "vote", "remove"]);
});

test("a merge shows the other question, and remembers the one that the reader came for", async (t) => {
  const asking = (id, state) => ({ ...THREAD, question: { id, state, comment: comment(id) } });
  const { thread, server, store } = await open(t, { thread: asking("q1", "OPEN") });
  assert.deepEqual([thread.question.duplicate, thread.restriction], [undefined, ""]);
  server.thread = asking("q2", "CLOSED");
  await store.reload();
  assert.equal(thread.question.post.questionId, "q2");
  assert.equal(thread.question.duplicate.bodyHtml, "<p>q1</p>");
  assert.match(thread.restriction, /closed/);
});

test("an app can still run a mutation by its name", async () => {
  const api = new FakeApi({ RecordShare: () => ({ recordShare: { counted: true } }) });
  assert.deepEqual(await api.mutate("recordShare", { key: "k" }, "counted"), { counted: true });
  assert.deepEqual(api.inputs("RecordShare"), [{ key: "k" }]);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { Shell } from "../../../clients/browser/console/app/model.js";
import { BanDialog } from "../../../clients/browser/console/bans/model.js";
import { PolicyForm } from "../../../clients/browser/console/policy/model.js";
import { Queue } from "../../../clients/browser/console/queue/model.js";
import { Notices } from "../../../clients/browser/console/ui/model.js";
import { Ui } from "../../../clients/browser/shared/model.js";
import { deferred, FakeApi, page, refusal } from "./fakes.mjs";

function newContext(replies) {
  const ui = new Ui();
  return {
    ui,
    api: new FakeApi(replies),
    viewer: { role: "MODERATOR" },
    events: { on() {}, recount() {} },
    notices: new Notices(ui),
    remembered: {},
    signal: new AbortController().signal,
  };
}

const review = (id, { status = "HELD", ...comment } = {}) => ({
  id,
  status,
  reports: page([]),
  comment: { id, state: "PENDING", version: 1, revision: 1, body: id, ...comment },
});
const ids = (entries) => entries.map((entry) => entry.review.id);

async function openQueue() {
  const context = newContext({
    Queue: () => ({ reviewQueue: page([review("a"), review("b"), review("c")]) }),
    ModerateComment: () => ({ moderateComment: {} }),
  });
  const queue = new Queue(context, { statuses: ["HELD"], newestFirst: false });
  await queue.list.readMore();
  return { queue, ...context };
}

test("a decision takes the reason, and the next entry becomes current", async () => {
  const { queue, api, ui, notices } = await openQueue();
  await queue.move(1);
  queue.reason = " Off topic ";
  await queue.decideCurrent("REMOVE", true);
  assert.deepEqual(api.inputs("ModerateComment"), [
    { commentId: "b", revision: 1, decision: "REMOVE", reason: "Off topic" },
  ]);
  assert.deepEqual(
    [ids(queue.entries), queue.current.review.id, queue.reason],
    [["a", "c"], "c", ""],
  );
  assert.equal(ui.focusRequest.key, queue.current);
  assert.equal(notices.current.action.label, "Approve instead");
});

test("a failed decision keeps its entry and gives the reason back", async () => {
  const { queue, api } = await openQueue();
  api.replies.ModerateComment = () => Promise.reject(refusal("FORBIDDEN"));
  queue.reason = "Spam";
  await queue.decideCurrent("REMOVE", true);
  assert.deepEqual([ids(queue.entries), queue.reason], [["a", "b", "c"], "Spam"]);
  assert.equal(queue.current.problem, "Not decided. Refused: FORBIDDEN");
});

test("a slow decision does not take the focus from a reason that is being typed", async () => {
  const { queue, api, ui } = await openQueue();
  const reply = deferred();
  api.replies.ModerateComment = () => reply.promise;
  const deciding = queue.decideCurrent("APPROVE", true);
  await queue.decideCurrent("REMOVE", true);
  queue.isTypingReason = true;
  reply.resolve({ moderateComment: {} });
  await deciding;
  assert.deepEqual([api.inputs("ModerateComment").length, ui.focusRequest], [1, undefined]);
});

test("a key decides nothing that is out of sight or that a colleague has settled", async () => {
  const { queue, api, notices } = await openQueue();
  await queue.decideCurrent("APPROVE", false);
  assert.equal(queue.shouldScroll, true);
  await queue.list.receive(review("a", { status: "REMOVED", version: 2 }));
  await queue.decideCurrent("APPROVE", true);
  assert.match(notices.current.text, /settled elsewhere/);
  assert.deepEqual(api.inputs("ModerateComment"), []);
});

test("the selection outlasts events, except for what is settled or shown anew", async () => {
  const { queue } = await openQueue();
  const edited = queue.entries[1];
  queue.selectAll(true);
  await queue.list.receive(review("a", { status: "APPROVED", version: 2 }));
  await queue.list.receive(review("b", { version: 2, revision: 2, body: "swapped" }));
  await queue.list.receive(review("d"));
  assert.deepEqual([ids(queue.entries), ids(queue.selected)], [[..."abcd"], [..."bc"]]);
  assert.equal(edited.card.comment.body, "b");
  queue.showEdit(edited);
  assert.deepEqual([edited.card.comment.body, ids(queue.selected)], ["swapped", ["c"]]);
});

test("the policy form sends only what changed, and puts a refusal on its field", async () => {
  const policy = { holdAbove: 0.7, maxLinks: 3, bannedPhrases: ["spam"], allowsGuests: false };
  const context = newContext({
    UpdatePolicy: () => Promise.reject(refusal("BAD_INPUT", { field: "holdAbove" })),
  });
  const form = new PolicyForm(context, policy);
  const draft = (name) => form.drafts.find(({ field }) => field.name === name);
  form.edit(draft("holdAbove"), { text: "0.1" });
  form.edit(draft("maxLinks"), { text: "" });
  form.edit(draft("bannedPhrases"), { text: " spam \n\n" });
  assert.equal(form.status, "2 unsaved changes");
  await form.save();
  assert.deepEqual(context.api.inputs("UpdatePolicy"), [{ holdAbove: 0.1, maxLinks: null }]);
  assert.deepEqual([form.status, draft("holdAbove").text], ["Not saved", "0.1"]);
  assert.equal(context.ui.focusRequest.key, draft("holdAbove"));
  form.discard();
  assert.deepEqual([form.status, draft("holdAbove").problem], ["No changes", ""]);
});

test("the ban dialog keeps a timed ban's end, and stays open if it fails", async () => {
  const context = newContext({ BanUser: () => Promise.reject(refusal("FORBIDDEN")) });
  const ban = { kind: "SHADOW", until: "2040-01-01T00:00:00Z", reason: null };
  const dialog = new BanDialog(context, { user: { id: "u" }, ban }, () => {});
  dialog.reason = "Again";
  await dialog.submit();
  assert.deepEqual([dialog.isOpen, dialog.task.error.code], [true, "FORBIDDEN"]);
  context.api.replies.BanUser = () => ({ banUser: {} });
  await dialog.submit();
  assert.equal(dialog.isOpen, false);
  assert.deepEqual(context.api.inputs("BanUser")[1], { ...ban, userId: "u", reason: "Again" });
});

test("a page that loads late does not replace a later one, and roles limit pages", async () => {
  const [slow, quick] = [deferred(), {}];
  const shell = new Shell(newContext({}), {
    slow: { open: () => slow.promise },
    quick: { open: () => quick },
    policy: { isForAdmins: true, open: assert.fail },
  });
  const opening = shell.open("#/unknown");
  assert.equal(shell.routeName, "slow");
  await shell.open("#/quick");
  slow.resolve({});
  await opening;
  assert.equal(shell.loaded.page, quick);
  await shell.open("#/policy");
  assert.deepEqual(shell.loaded, {});
});

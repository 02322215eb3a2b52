import assert from "node:assert/strict";
import { test } from "node:test";
import { AskForm } from "../../../clients/browser/demo/questions/ask/model.js";
import { BrowsePage } from "../../../clients/browser/demo/questions/browse/model.js";
import { Ui } from "../../../clients/browser/shared/model.js";
import { PagedList } from "../../../clients/browser/shared/paged-model.js";
import { FakeApi, page, refusal } from "./fakes.mjs";

test("a question that is sent again keeps its idempotency key until it is edited", async () => {
  const api = new FakeApi({ AskQuestion: () => Promise.reject(refusal("RATE_LIMITED")) });
  const form = new AskForm({ ui: new Ui(), api }, [{ slug: "rye" }, { slug: "ovens" }]);
  form.setBody("Details");
  await form.submit();
  await form.submit();
  form.setTopic("ovens", true);
  await form.submit();
  const [first, second, third] = api.inputs("AskQuestion");
  assert.deepEqual(second, first);
  assert.notEqual(third.idempotencyKey, first.idempotencyKey);
  assert.deepEqual([third.topics, form.body], [["ovens"], "Details"]);
});

test("the newest questions stand in for an empty feed until a topic is followed", async () => {
  const [topic, feed] = [{ id: "rye", viewerFollows: false }, []];
  const api = new FakeApi({
    Feed: () => ({ feed: page(feed) }),
    Newest: () => ({ questions: page([{ slug: "newest" }]) }),
    Requests: () => ({ interests: { answerRequests: page([{ question: null }]) } }),
    Follow: () => ({ follow: feed.push({ question: { slug: "followed" } }) }),
  });
  const browse = new BrowsePage({ ui: new Ui(), api }, new URLSearchParams(), [topic], true);
  await browse.load();
  assert.deepEqual([browse.listing.title, browse.requests.items], ["Newest questions", []]);
  await browse.toggleFollowing(topic);
  assert.deepEqual([browse.listing.title, topic.viewerFollows], ["Your feed", true]);
});

test("a paged list reads each page once, and goes on from its cursor after a failure", async () => {
  const [replies, cursors] = [[page(["a"], "1"), null, page(["b"])], []];
  const list = new PagedList(new Ui(), async (after) => {
    cursors.push(after);
    return replies.shift() ?? Promise.reject(refusal("UNAVAILABLE"));
  });
  await Promise.all([list.loadMore(), list.loadMore()]);
  await list.loadMore();
  assert.equal(list.task.error.code, "UNAVAILABLE");
  await list.loadMore();
  assert.deepEqual(cursors, [null, "1", "1"]);
  assert.deepEqual([list.items, list.firstAdded, list.hasMore], [["a", "b"], "b", false]);
});

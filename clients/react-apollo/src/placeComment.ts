import type { ApolloCache } from "@apollo/client";
import {
  HELD_COMMENTS,
  HELD_REPLIES,
  type Held,
  type Placed,
  type Shown,
  type Summary,
} from "./documents";

/** Puts a new comment first in its list, with any ancestors that are not on the page yet.
 * Doing it twice changes nothing, so one's own post can come both as a payload and as an event. */
export function placeComment(cache: ApolloCache, thread: Summary, comment: Placed) {
  const path = [...comment.ancestors, comment];
  cache.batch({
    update() {
      // The new comment gets a list too, or Apollo would find the page incomplete and refetch it.
      [thread, ...path].forEach((parent, depth) => prepend(cache, parent, path[depth]));
    },
  });
}

function prepend(cache: ApolloCache, parent: Summary | Shown, child?: Shown) {
  const fragment = parent.__typename === "Thread" ? HELD_COMMENTS : HELD_REPLIES;
  const id = cache.identify(parent);
  const held = cache.readFragment({ id, fragment })?.list;
  const nodes = child && !held?.nodes.some((node) => node.id === child.id) ? [child] : [];
  const hasUnread = "replyCount" in parent && parent.replyCount > nodes.length;
  const pageInfo: Held["list"]["pageInfo"] = held?.pageInfo ?? {
    __typename: "PageInfo",
    hasNextPage: hasUnread,
    endCursor: null,
  };
  // The type policy joins `nodes` to the list, ahead of what it holds.
  const data: Held = {
    __typename: parent.__typename,
    list: { __typename: "CommentConnection", pageInfo, nodes },
  };
  cache.writeFragment({ id, fragment, data });
}

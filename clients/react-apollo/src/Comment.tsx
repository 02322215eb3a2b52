import { useApolloClient, useFragment } from "@apollo/client/react";
import { useState } from "react";
import { Composer } from "./Composer";
import { HELD_REPLIES, MORE_REPLIES, SHOWN } from "./documents";
import { MoreButton } from "./MoreButton";
import { Votes } from "./Votes";

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const STATES = { PENDING: "Waiting for a moderator", DELETED: "Deleted", REMOVED: "Removed" };

export function Comment({ id }: { id: string }) {
  const { data: comment, complete } = useFragment({
    fragment: SHOWN,
    from: { __typename: "Comment", id },
  });
  const [isReplying, setReplying] = useState(false);
  if (!complete || !comment.listed) return null;

  return (
    <article>
      <header>
        {comment.author && <bdi>{comment.author.name}</bdi>}
        {comment.state !== "PUBLISHED" && <em>{STATES[comment.state]}</em>}
        <time dateTime={comment.createdAt}>{DATE.format(new Date(comment.createdAt))}</time>
      </header>
      {/* The server sanitises `bodyHtml`. No other field may go into the page as HTML. */}
      {comment.bodyHtml && (
        <div className="body" dangerouslySetInnerHTML={{ __html: comment.bodyHtml }} />
      )}
      <footer>
        {comment.state === "PUBLISHED" && <Votes comment={comment} />}
        {comment.viewerCanReply && (
          <button aria-expanded={isReplying} onClick={() => setReplying(!isReplying)}>
            Reply
          </button>
        )}
      </footer>
      {isReplying && <Composer parentId={id} onPosted={() => setReplying(false)} />}
      {comment.replyCount > 0 && <Replies id={id} />}
    </article>
  );
}

function Replies({ id }: { id: string }) {
  const client = useApolloClient();
  const held = useFragment({ fragment: HELD_REPLIES, from: { __typename: "Comment", id } });
  // Below the third level there is no list until it is asked for.
  const list = held.complete ? held.data.list : undefined;
  const variables = { id, after: list?.pageInfo.endCursor };

  return (
    <div className="replies">
      {list?.nodes.map((reply) => (
        <Comment key={reply.id} id={reply.id} />
      ))}
      {(list?.pageInfo.hasNextPage ?? true) && (
        <MoreButton
          load={() => client.query({ query: MORE_REPLIES, variables, fetchPolicy: "network-only" })}
        >
          More replies
        </MoreButton>
      )}
    </div>
  );
}

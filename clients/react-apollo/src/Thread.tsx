import { useQuery } from "@apollo/client/react";
import { Comment } from "./Comment";
import { Composer } from "./Composer";
import { THREAD } from "./documents";
import { LiveUpdates } from "./LiveUpdates";
import { MoreButton } from "./MoreButton";
import { endpoint, threadKey, token } from "./settings";

export function Thread() {
  const { data, error, fetchMore } = useQuery(THREAD, { variables: { key: threadKey } });
  if (!data && error)
    return (
      <p role="alert">
        Could not read from {endpoint}: {error.message}
      </p>
    );
  if (!data) return <p>Loading…</p>;

  const { title, commentCount, eventCursor, viewerCanComment, comments } = data.thread;
  const { hasNextPage, endCursor } = comments.pageInfo;
  return (
    <>
      <h1>{title ?? threadKey}</h1>
      <p className="summary">
        <span>{commentCount === 1 ? "1 comment" : `${commentCount} comments`}</span>
        <LiveUpdates after={eventCursor} />
      </p>
      {viewerCanComment && <Composer />}
      {!token && (
        <p>
          To post and vote, add <code>#token=…</code> to the address.
        </p>
      )}
      {comments.nodes.map(({ id }) => (
        <Comment key={id} id={id} />
      ))}
      {hasNextPage && (
        <MoreButton load={() => fetchMore({ variables: { after: endCursor } })}>
          More comments
        </MoreButton>
      )}
    </>
  );
}

import { useMutation } from "@apollo/client/react";
import { VOTE, type Shown, type Vote } from "./documents";

export function Votes({ comment }: { comment: Shown }) {
  const [send, { error }] = useMutation(VOTE);

  function button(vote: Vote, label: string, arrow: string) {
    const isCast = comment.viewerVote === vote;
    const variables = { commentId: comment.id, vote: isCast ? "NONE" : vote } as const;
    return (
      <button
        aria-label={label}
        aria-pressed={isCast}
        disabled={!comment.viewerCanVote}
        // A failure shows through `error`.
        onClick={() => send({ variables }).catch(() => {})}
      >
        {arrow}
      </button>
    );
  }

  return (
    <>
      {button("UP", "Upvote", "▲")}
      <span className="score">{comment.score}</span>
      {button("DOWN", "Downvote", "▼")}
      {error && <span role="alert">{error.message}</span>}
    </>
  );
}

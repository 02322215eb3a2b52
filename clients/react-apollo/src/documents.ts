// Every operation. Their types are in generated.ts, which GraphQL Code Generator writes.
import { gql, type TypedDocumentNode } from "@apollo/client";
import type * as T from "./generated";

export type { Vote } from "./generated";
export type Shown = T.ShownFragment;
export type Placed = T.PlacedFragment;
export type Summary = T.SummaryFragment;
/** A thread or a comment, with the list of it that the cache holds. */
export type Held = Omit<T.HeldCommentsFragment, "__typename"> & {
  __typename: (T.HeldCommentsFragment | T.HeldRepliesFragment)["__typename"];
};
export type ThreadEvent = T.EventsSubscription["threadEvents"];

export const SHOWN: TypedDocumentNode<Shown> = gql`
  fragment Shown on Comment {
    id
    version
    listed
    state
    author {
      id
      name
    }
    bodyHtml
    createdAt
    score
    replyCount
    viewerVote
    viewerCanVote
    viewerCanReply
  }
`;

const PLACED = gql`
  fragment Placed on Comment {
    ...Shown
    ancestors {
      ...Shown
    }
  }
  ${SHOWN}
`;

const SUMMARY = gql`
  fragment Summary on Thread {
    id
    title
    commentCount
    viewerCanComment
  }
`;

// A fragment cannot spread itself, so each level is written out. Deeper ones load on a click.
const THREE_LEVELS = gql`
  fragment ThreeLevels on CommentConnection {
    pageInfo {
      hasNextPage
      endCursor
    }
    nodes {
      ...Shown
      replies(first: 3) {
        pageInfo {
          hasNextPage
          endCursor
        }
        nodes {
          ...Shown
          replies(first: 3) {
            pageInfo {
              hasNextPage
              endCursor
            }
            nodes {
              ...Shown
            }
          }
        }
      }
    }
  }
  ${SHOWN}
`;

export const THREAD: TypedDocumentNode<T.ThreadQuery, T.ThreadQueryVariables> = gql`
  query Thread($key: String!, $after: String) {
    thread(key: $key) {
      ...Summary
      eventCursor
      comments(first: 10, after: $after) {
        ...ThreeLevels
      }
    }
  }
  ${SUMMARY}
  ${THREE_LEVELS}
`;

export const MORE_REPLIES: TypedDocumentNode<T.MoreRepliesQuery, T.MoreRepliesQueryVariables> = gql`
  query MoreReplies($id: ID!, $after: String) {
    comment(id: $id) {
      id
      replies(first: 10, after: $after) {
        ...ThreeLevels
      }
    }
  }
  ${THREE_LEVELS}
`;

// These two only read and write the cache. Both call their list `list`, to be used alike.
export const HELD_COMMENTS: TypedDocumentNode<Held> = gql`
  fragment HeldComments on Thread {
    list: comments {
      pageInfo {
        hasNextPage
        endCursor
      }
      nodes {
        id
      }
    }
  }
`;

export const HELD_REPLIES: TypedDocumentNode<Held> = gql`
  fragment HeldReplies on Comment {
    list: replies {
      pageInfo {
        hasNextPage
        endCursor
      }
      nodes {
        id
      }
    }
  }
`;

export const EVENTS: TypedDocumentNode<T.EventsSubscription, T.EventsSubscriptionVariables> = gql`
  subscription Events($key: String!, $after: String) {
    threadEvents(key: $key, after: $after) {
      cursor
      thread {
        ...Summary
      }
      ... on CommentAdded {
        comment {
          ...Placed
        }
      }
      ... on CommentChanged {
        comment {
          ...Placed
        }
      }
      ... on CountsChanged {
        comments {
          ...Shown
        }
      }
    }
  }
  ${SUMMARY}
  ${PLACED}
`;

export const POST: TypedDocumentNode<T.PostMutation, T.PostMutationVariables> = gql`
  mutation Post($input: PostCommentInput!) {
    postComment(input: $input) {
      comment {
        ...Placed
        thread {
          ...Summary
        }
      }
    }
  }
  ${SUMMARY}
  ${PLACED}
`;

export const VOTE: TypedDocumentNode<T.VoteMutation, T.VoteMutationVariables> = gql`
  mutation Vote($commentId: ID!, $vote: Vote!) {
    voteComment(input: { commentId: $commentId, vote: $vote }) {
      comment {
        ...Shown
      }
    }
  }
  ${SHOWN}
`;

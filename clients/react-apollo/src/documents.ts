// Every operation, with its types. In a larger app, generate those from schema.graphql.
import { gql, type TypedDocumentNode } from "@apollo/client";

export type Vote = "UP" | "DOWN" | "NONE";
export type Identified = { __typename: "Comment" | "Thread"; id: string };

export type Shown = Identified & {
  version: number;
  listed: boolean;
  state: "PUBLISHED" | "PENDING" | "DELETED" | "REMOVED";
  author: { name: string } | null;
  bodyHtml: string | null;
  createdAt: string;
  score: number;
  replyCount: number;
  viewerVote: Vote | null;
  viewerCanVote: boolean;
  viewerCanReply: boolean;
};
export type Placed = Shown & { ancestors: Shown[] };
export type List = {
  nodes: Identified[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
};
type Summary = Identified & {
  title: string | null;
  commentCount: number;
  viewerCanComment: boolean;
};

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

export const THREAD: TypedDocumentNode<
  { thread: Summary & { eventCursor: string; comments: List } },
  { key: string; after?: string | null }
> = gql`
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

export const MORE_REPLIES: TypedDocumentNode<unknown, { id: string; after?: string | null }> = gql`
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
export const HELD_COMMENTS: TypedDocumentNode<{ list: List }> = gql`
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

export const HELD_REPLIES: TypedDocumentNode<{ list: List }> = gql`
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

export type ThreadEvent = { cursor: string; thread: Summary } & (
  | { __typename: "CommentAdded"; comment: Placed }
  | { __typename: "CommentChanged" | "CountsChanged" | "ThreadChanged" | "Resync" }
);

export const EVENTS: TypedDocumentNode<
  { threadEvents: ThreadEvent },
  { key: string; after: string }
> = gql`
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

export const POST: TypedDocumentNode<
  { postComment: { comment: Placed & { thread: Summary } } },
  { input: { threadKey: string; parentId?: string; body: string; idempotencyKey: string } }
> = gql`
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

export const VOTE: TypedDocumentNode<unknown, { commentId: string; vote: Vote }> = gql`
  mutation Vote($commentId: ID!, $vote: Vote!) {
    voteComment(input: { commentId: $commentId, vote: $vote }) {
      comment {
        ...Shown
      }
    }
  }
  ${SHOWN}
`;

export type Sort = "BEST" | "HOT" | "TOP" | "NEW" | "OLD" | "CONTROVERSIAL";
export type Vote = "UP" | "DOWN" | "NONE";
export type ReportReason = "SPAM" | "ABUSE" | "OFF_TOPIC" | "ILLEGAL" | "OTHER";
export type Connection = "connecting" | "live" | "offline";

/** Gives the reader's JWT, or null. With `refresh`, the server has refused the last one. */
export type GetToken = (options: { refresh: boolean }) => Promise<string | null> | string | null;

export interface User {
  id: string;
  /** Plain text. */
  name: string;
  avatarUrl: string | null;
  isGuest: boolean;
}

export interface Viewer {
  user: User;
  role: "MEMBER" | "MODERATOR" | "ADMIN";
  ban: { until: string | null; reason: string | null } | null;
}

export interface Thread {
  id: string;
  key: string;
  title: string | null;
  commentCount: number;
  locked: boolean;
  slowModeSeconds: number;
  /** `totalCount` is the number of top-level comments. */
  comments: { totalCount: number };
  /** Null for an article's thread. */
  question: Question | null;
}

export interface Question {
  id: string;
  slug: string;
  state: "OPEN" | "CLOSED" | "MERGED";
  viewerCanCurate: boolean;
  topics: { slug: string; name: string }[];
  /** The snapshot has the whole of it, as `question`. */
  comment: { id: string };
}

export type Curation = "editQuestion" | "closeQuestion" | "setQuestionTopics";

export interface Counts {
  upvotes: number;
  downvotes: number;
  score: number;
  viewerVote: Vote | null;
}

export interface Comment extends Counts {
  id: string;
  parentId: string | null;
  state: "PUBLISHED" | "PENDING" | "DELETED" | "REMOVED";
  listed: boolean;
  version: number;
  pinned: boolean;
  /** The accepted answer is `pinned` too. */
  accepted: boolean;
  locked: boolean;
  author: User | null;
  /** Sanitised by the server. Null on a placeholder, and while `sending`. */
  bodyHtml: string | null;
  createdAt: string;
  editedAt: string | null;
  replyCount: number;
  viewerIsAuthor: boolean;
  viewerEditableUntil: string | null;
  idempotencyKey: string | null;
  /** The Markdown of a post that the server has yet to confirm. Plain text. */
  sending?: string;
}

export interface WithAncestors extends Comment {
  ancestors: Comment[];
}

export interface Tree {
  comments: Comment[];
  more: { parentId: string | null; cursor: string | null }[];
}

export interface ThreadEvent {
  __typename: string;
  cursor: string;
  thread: Thread;
  comment?: WithAncestors;
  comments?: Comment[];
}

export interface Siblings {
  nodes: CommentNode[];
  /** How many more there are, for `loadMore`. */
  more: number;
}

export interface CommentNode {
  /** The same object for as long as the comment does not change. */
  comment: Comment;
  /** Whether it is in a locked branch or thread. */
  isLocked: boolean;
  replies: Siblings;
}

/** What a store lays over its comments to show them. */
export interface View {
  /** Of top-level comments. */
  total: number;
  isLocked: boolean;
  /** Ids that are announced elsewhere, and so are not among the "more". */
  waiting: string[];
  sending: Comment[];
  newFirst: boolean;
  dress: (comment: Comment) => Comment;
}

export interface Snapshot {
  /** Null until the first page has come. */
  thread: Thread | null;
  viewer: Viewer | null;
  sort: Sort;
  connection: Connection;
  /** Why the page could not be read. The store tries again if that can help. */
  error: Error | null;
  /** A question's own text, which is in no list. Its `bodyHtml` begins with the title, as an h2. */
  question: Comment | null;
  comments: Siblings;
  /** New comments that are waiting for `reveal`. */
  waiting: number;
}

export interface StoreOptions {
  key: string;
  sort?: Sort;
  /** Keep other people's new comments out of the tree until `reveal`. */
  holdsNew?: boolean;
}

export interface Subscription {
  query: string;
  /** Called for each connection, so that it can give the last cursor. */
  variables: () => object;
  onData: (data: any) => void;
  onConnection: (connection: Connection) => void;
  /** The server has refused the subscription itself. It ends. */
  onError: (error: Error) => void;
}

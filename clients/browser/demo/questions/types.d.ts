export interface Topic {
  id: string;
  slug: string;
  name: string;
  description: string | null;
  viewerFollows: boolean;
}

export interface Question {
  id: string;
  slug: string;
  title: string | null;
  state: "OPEN" | "CLOSED" | "MERGED";
  score: number;
  answerCount: number;
  createdAt: string;
  author: { name: string } | null;
  acceptedAnswer: { id: string } | null;
  topics: Pick<Topic, "slug" | "name">[];
  thread: { counts: { views: number; follows: number } };
}

export interface FeedItem {
  question: Question;
  answer: { id: string; body: string | null; author: { name: string } | null } | null;
  reasons: ("TOPIC" | "THREAD" | "USER")[];
}

export interface AnswerRequest {
  question: Pick<Question, "id" | "slug" | "title"> | null;
  requester: { name: string } | null;
}

export interface Page<Item> {
  nodes: Item[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

import type { Ui } from "../shared/model.js";
import type { Child } from "../shared/types";
import type { Api } from "../store/api.js";
import type { ViewerQuery } from "./app/documents.js";
import type { ModerationEvents } from "./app/events-model.js";
import type { Notices } from "./ui/model.js";

export type {
  BrigadeFragment as Brigade,
  CommentFragment as Comment,
  ReviewFragment as Review,
  SignalFragment as Signal,
  ThreadFragment as Thread,
  UserFragment as User,
} from "./app/documents.js";
export type { ModerationDecision as Decision } from "./comment/documents.js";
export type { AccountFragment as Account } from "./users/documents.js";

/** What every page's model is given. */
export interface Context {
  ui: Ui;
  api: Api;
  viewer: NonNullable<ViewerQuery["viewer"]>;
  events: ModerationEvents;
  notices: Notices;
  /** What outlasts a page: the review that was current when the queue was left. */
  remembered: { reviewId?: string };
  /** Aborted when the moderator leaves the page. */
  signal: AbortSignal;
}

/** A page that has loaded: its view, bound to its model. */
export interface Page {
  view(): Child;
  /** Keyboard shortcuts by letter. A capital is the letter with Shift. */
  keys?: Record<string, () => unknown>;
  /** Called once the page's title has been asked to take the focus. */
  onShown?(): void;
}

export interface Route {
  title: string;
  /** The path of an SVG icon. A route without one is not in the navigation. */
  icon?: string;
  isForAdmins?: boolean;
  /** `argument` is what follows the route's name in the address. */
  open(context: Context, argument: string): Promise<Page> | Page;
}

/** What a sign-in link carries. */
export interface Session {
  token: string;
  site: string | null;
}

import type { Ui } from "../shared/model.js";
import type { Translator } from "../shared/translator.js";
import type { ThreadStore } from "../store/thread.js";
import type { Session } from "./session.js";

/** JSON values that outlast the page. */
export interface Storage {
  read(name: string): unknown;
  /** A falsy value deletes the entry. */
  write(name: string, value: unknown): void;
}

/** What all the models of one widget share. */
export interface Context {
  ui: Ui;
  store: ThreadStore;
  session: Session;
  translator: Translator;
  storage: Storage;
  host: Host;
  location: { hash: string };
  /** The start of the storage names of this thread's drafts. */
  draftPrefix: string;
}

/** What the models need of the widget's element. */
export interface Host {
  getAttribute(name: string): string | null;
  getToken?: import("../store/types").GetToken;
}

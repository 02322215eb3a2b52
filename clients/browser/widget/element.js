/** @import { Strings } from "../shared/types" */
/** @import { GetToken } from "../store/types" */
/** @import { Storage } from "./context" */
/** @import { RequestedQuestion } from "./question/model.js" */
/** @import { QuestionViews } from "./types" */
import { Ui } from "../shared/model.js";
import { mount, problemLine } from "../shared/view.js";
import { Translator } from "../shared/translator.js";
import { ThreadStore } from "../store/thread.js";
import { Session } from "./session.js";
import { STRINGS } from "./strings.js";
import { sheet } from "./style.js";
import { SORTS, ThreadModel } from "./thread/model.js";
import { threadView } from "./thread/view.js";

// Keeps relative times, such as "2 min ago", up to date.
const CLOCK_MS = 30_000;

// A page with ordinary comments never loads the code for questions.
const importQuestions = () => import("./question/view.js");

// A browser may refuse storage. Drafts and guests then last as long as the page.
const fallback = new Map();

/** @type {Storage} */
const storage = {
  read(name) {
    try {
      return JSON.parse(localStorage.getItem(`threadline ${name}`) ?? "null");
    } catch {
      return fallback.get(name) ?? null;
    }
  },
  write(name, value) {
    try {
      if (value) localStorage.setItem(`threadline ${name}`, JSON.stringify(value));
      else localStorage.removeItem(`threadline ${name}`);
    } catch {
      fallback.set(name, value);
    }
  },
};

/** `<threadline-comments>`. It reads its attributes, and connects a thread's model to its view. */
export class ThreadlineComments extends HTMLElement {
  static observedAttributes = ["thread", "question", "site", "endpoint", "token", "strings"];

  // A page may have set these before the element was defined.
  /** @type {GetToken | undefined} */
  getToken = Reflect.get(this, "getToken");
  /** @type {Strings | undefined} */
  strings = Reflect.get(this, "strings");
  #root = Object.assign(this.attachShadow({ mode: "open" }), { adoptedStyleSheets: [sheet] });
  #running = new AbortController();

  connectedCallback() {
    this.reload();
  }

  attributeChangedCallback() {
    this.reload();
  }

  disconnectedCallback() {
    this.#running.abort();
  }

  /** Starts again, as after a sign-in. Changes that are made together cause one start. */
  reload() {
    this.#running.abort();
    const { signal } = (this.#running = new AbortController());
    setTimeout(() => this.isConnected && !signal.aborted && this.#start(signal));
  }

  /** @param {AbortSignal} signal */
  async #start(signal) {
    const translator = new Translator(
      { ...STRINGS, ...JSON.parse(this.getAttribute("strings") ?? "{}"), ...this.strings },
      this.closest("[lang]")?.getAttribute("lang") || undefined,
    );
    const [ui, session] = [new Ui(), new Session(this, storage)];
    const slug = this.getAttribute("question");
    const root = this.#root;
    /** @type {RequestedQuestion | undefined} */
    let requested;
    if (slug) {
      requested = await importQuestions().then(
        ({ lookUpQuestion }) =>
          lookUpQuestion(slug, root, { api: session.api, translator, signal }),
        () => void mount(root, ui, () => problemLine(translator.t("NETWORK")), { signal }),
      );
      if (!requested || signal.aborted) return;
    }
    const canonical = /** @type {HTMLLinkElement | null} */ (
      document.querySelector("link[rel=canonical]")
    );
    const key =
      requested?.thread.key ||
      this.getAttribute("thread") ||
      canonical?.href ||
      location.href.replace(/#(?![/!]).*/, "");
    const sort = SORTS.find((sort) => sort === this.getAttribute("sort")?.toUpperCase());
    const store = new ThreadStore(session.api, { key, sort, holdsNew: true });
    const draftPrefix = `draft ${session.api.endpoint} ${key}`;
    /** @type {QuestionViews | undefined} */
    let questionViews;
    const context = { ui, store, session, translator, storage, draftPrefix, host: this, location };
    const thread = new ThreadModel(context, async () => {
      const { attachQuestion } = await importQuestions();
      if (!signal.aborted) questionViews ??= attachQuestion(thread, root, requested);
    });
    mount(root, ui, () => threadView(thread, questionViews), { signal });

    const unsubscribe = store.subscribe(thread.update);
    const clock = setInterval(thread.update, CLOCK_MS);
    addEventListener("hashchange", thread.followPermalink, { signal });
    signal.onabort = () => (unsubscribe(), clearInterval(clock), thread.inbox?.stop());
  }
}

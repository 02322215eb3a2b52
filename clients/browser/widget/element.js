/** @import { GetToken, Sort } from "../store/types" */
/** @import { Context, Named } from "./types" */
/** @import { Strings } from "./strings.js" */
/** @import { QuestionView } from "./question/view.js" */
import { ThreadStore } from "../store/thread.js";
import { CommentView, ListView } from "./comment.js";
import { composer, poster } from "./composer.js";
import { button, h, setText } from "./dom.js";
import { Inbox } from "./inbox.js";
import { Session } from "./session.js";
import { Wording } from "./strings.js";
import { sheet } from "./style.js";

/** @type {Sort[]} */
const SORTS = ["BEST", "HOT", "TOP", "NEW", "OLD", "CONTROVERSIAL"];
const CLOCK_MS = 30_000;

// Pages with ordinary comments never load it.
const questions = () => import("./question/view.js");

export class ThreadlineComments extends HTMLElement {
  static observedAttributes = ["thread", "question", "site", "endpoint", "token", "strings"];

  // A page may have set these before the element was defined.
  /** @type {GetToken | undefined} */
  getToken = Reflect.get(this, "getToken");
  /** @type {Strings | undefined} */
  strings = Reflect.get(this, "strings");
  #root = Object.assign(this.attachShadow({ mode: "open" }), { adoptedStyleSheets: [sheet] });
  #life = new AbortController();

  connectedCallback() {
    this.reload();
  }

  attributeChangedCallback() {
    this.reload();
  }

  disconnectedCallback() {
    this.#life.abort();
  }

  /** Starts again, as after a sign-in. Changes that are made together cause one start. */
  reload() {
    this.#life.abort();
    const { signal } = (this.#life = new AbortController());
    setTimeout(() => this.isConnected && !signal.aborted && this.#start(signal));
  }

  /** @param {AbortSignal} signal */
  async #start(signal) {
    const canonical = /** @type {HTMLLinkElement | null} */ (
      document.querySelector("link[rel=canonical]")
    );
    const sort = SORTS.find((sort) => sort === this.getAttribute("sort")?.toUpperCase());
    const strings = { ...JSON.parse(this.getAttribute("strings") ?? "{}"), ...this.strings };
    const wording = new Wording(strings, this.closest("[lang]")?.getAttribute("lang") || undefined);
    const session = new Session(this);
    const slug = this.getAttribute("question");
    /** @type {Named | undefined} */
    let named;
    if (slug) {
      const notice = h("p", { className: "notice", role: "status" });
      this.#root.replaceChildren(notice);
      named = await questions().then(
        ({ findQuestion }) => findQuestion(slug, { session, wording, notice, signal }),
        () => void notice.append(wording.t("NETWORK")),
      );
      if (!named || signal.aborted) return;
    }
    const key =
      named?.thread.key ||
      this.getAttribute("thread") ||
      canonical?.href ||
      location.href.replace(/#(?![/!]).*/, "");
    const store = new ThreadStore(session.api, { key, sort, holdsNew: true });
    const view = new ThreadView(
      { store, session, wording, drafts: `draft ${session.api.endpoint} ${key}` },
      this,
      named,
    );
    this.#root.replaceChildren(view.element);

    const unsubscribe = store.subscribe(view.update);
    const clock = setInterval(view.update, CLOCK_MS);
    addEventListener("hashchange", view.followLink, { signal });
    signal.onabort = () => (unsubscribe(), clearInterval(clock), view.inbox?.close());
    view.update();
  }
}

class ThreadView {
  #context;
  #list;
  #composer;
  #heading = h("h2", { tabIndex: -1 });
  #connection = h("span");
  #sort;
  #notice = h("p", { className: "notice" });
  #waiting = button("", () => this.#reveal(), "primary");
  #spoken = h("div", { className: "spoken", role: "status" });
  #signIn;
  #signOut;
  #hasLoaded = false;
  #wantsInbox;
  #named;
  /** @type {QuestionView | undefined} */
  #question;
  /** @type {Inbox | undefined} */
  inbox;

  /** @param {Pick<Context, "store" | "session" | "wording" | "drafts">} parts
   * @param {HTMLElement} host
   * @param {Named} [named] */
  constructor(parts, host, named) {
    const { store, session } = parts;
    const { t } = parts.wording;
    const announce = (/** @type {string} */ text) => this.#spoken.replaceChildren(text);
    /** @type {Context["recordView"]} */
    const recordView = (answerIds) => {
      const input = { key: store.getSnapshot().thread?.key, answerIds };
      if (!host.hasAttribute("no-views"))
        session.api.mutate("recordView", input, "counted").catch(() => {});
    };
    /** @type {Context} */
    this.#context = { ...parts, t, announce, recordView, focus: this.#focus, View: CommentView };
    this.#named = named;
    this.#list = new ListView(this.#context, null);
    this.#composer = this.#newComposer();
    this.#sort = h(
      "select",
      { ariaLabel: t("sort") },
      ...SORTS.map((sort) => new Option(t(sort), sort)),
    );
    this.#sort.onchange = () => store.reload(SORTS[this.#sort.selectedIndex]);
    this.#wantsInbox = !host.hasAttribute("no-inbox");
    const href = host.getAttribute("sign-in-url");
    this.#signIn = href ? h("a", { href }) : h("span");
    this.#signOut = button(t("signOut"), () =>
      session.becomeGuest(null).then(() => store.reload()),
    );
    this.element = h(
      "section",
      {},
      h("div", { className: "top" }, this.#heading, this.#connection, this.#signOut, this.#sort),
      this.#composer,
      this.#notice,
      // It takes no room, so that nothing moves when it appears.
      h("div", { className: "waiting" }, this.#waiting),
      this.#list.element,
      this.#spoken,
    );
  }

  update = () => {
    const { store, session, t, wording, announce } = this.#context;
    const snapshot = store.getSnapshot();
    const { thread, viewer, connection, error, waiting } = snapshot;
    if (thread?.question && !this.#question) return void this.#becomeQuestion();
    this.#question?.update(snapshot);
    const count = thread?.question ? thread.comments.totalCount : thread?.commentCount;
    setText(this.#heading, thread ? t("heading", count) : t("loading"));
    setText(this.#connection, t(connection));
    this.#connection.className = `connection ${connection}`;
    this.#sort.value = snapshot.sort;
    this.#sort.hidden = !thread?.commentCount;
    this.#signOut.hidden = !viewer?.user.isGuest;
    this.#showInbox(!!viewer && this.#wantsInbox);

    const isLocked = thread?.locked && (viewer?.role ?? "MEMBER") === "MEMBER";
    const obstacle = isLocked
      ? t("threadLocked")
      : viewer?.ban
        ? `${t("banned")} ${viewer.ban.reason ?? ""}`
        : this.#question?.obstacle;
    this.#composer.hidden = !thread || !!obstacle || !(viewer || session.allowsGuests);
    this.#composer.update();
    const notice = (error && wording.explain(error)) || obstacle;
    setText(this.#signIn, t("signIn"));
    if (notice) setText(this.#notice, notice);
    else if (this.#signIn.parentNode !== this.#notice) this.#notice.replaceChildren(this.#signIn);
    this.#notice.hidden =
      !notice && !(thread && !viewer && (this.#composer.hidden || "href" in this.#signIn));

    if (waiting && this.#waiting.hidden) announce(t("waiting", waiting));
    this.#waiting.hidden = !waiting;
    setText(this.#waiting, t("waiting", waiting));
    this.#list.update(snapshot.comments, snapshot);
    if (thread && !this.#hasLoaded) this.#afterLoading();
  };

  followLink = async () => {
    const [, linked] = location.hash.match(/^#comment-([\w-]+)$/) ?? [];
    const id = linked && (await this.#context.store.locate(linked).catch(() => null));
    if (id) this.#show([id]);
  };

  #newComposer() {
    const { t } = this.#context;
    const options = { target: "top", label: t("write"), action: t("post"), close: null };
    return composer(this.#context, { ...options, send: poster(this.#context, null) });
  }

  async #becomeQuestion() {
    const loaded = await questions().catch(() => null);
    if (!loaded) return setText(this.#heading, this.#context.t("NETWORK"));
    if (this.#question || !this.element.isConnected) return;
    this.#question = new loaded.QuestionView(this.#context, this.element, this.#named);
    this.#composer.replaceWith((this.#composer = this.#newComposer()));
    this.update();
  }

  #afterLoading() {
    const { store, session, recordView } = this.#context;
    this.#hasLoaded = true;
    // A question's view is sent with those of its answers.
    if (!this.#question) recordView();
    this.followLink();
    if (store.getSnapshot().viewer?.user.isGuest !== false)
      session.askAboutGuests().then(this.update, () => {});
  }

  /** @param {boolean} isShown */
  #showInbox(isShown) {
    if (isShown === !!this.inbox) return;
    this.inbox?.close();
    for (const part of [this.inbox?.button, this.inbox?.panel]) part?.remove();
    this.inbox = isShown ? new Inbox(this.#context) : undefined;
    this.#signOut.before(this.inbox?.button ?? "");
    this.#composer.before(this.inbox?.panel ?? "");
  }

  #reveal() {
    this.#show(this.#context.store.reveal());
  }

  /** @param {string[]} ids */
  #show(ids) {
    const articles = new Map(ids.map((id) => [this.#list.find(id)?.article, id]));
    const [first] = [...this.element.querySelectorAll("article")].filter((article) => {
      article.parentElement?.classList.toggle("marked", articles.has(article));
      return articles.has(article);
    });
    this.#focus(articles.get(first) ?? "", { preventScroll: true });
    first?.scrollIntoView({ block: "center" });
  }

  /** @type {Context["focus"]} */
  #focus = (id, options) => {
    const view = this.#list.find(id);
    for (let above = view?.parent; above; above = above.parent) above.expand(true);
    (view?.article ?? this.#heading).focus(options);
  };
}

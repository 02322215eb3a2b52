/** @import { Ui } from "../../shared/model.js" */
/** @import { Api } from "../../store/api.js" */
/** @import { ConnectionState } from "../../store/types" */
/** @import { Brigade, Review } from "../types" */
/** @import { EventsSubscription } from "./documents.js" */
import { sleep } from "../../store/api.js";
import { follow } from "../../store/live.js";
import { COUNTS, EVENTS } from "./documents.js";

/** What each kind of event carries. After `resync`, events may have been missed.
 * @typedef {{ review: Review, brigade: Brigade, resync: undefined }} Payloads */

const RECOUNT_MS = 400;
const RETRY_MS = 5_000;

/** The console's one subscription, and the counts on its badges. */
export class ModerationEvents {
  /** @type {ConnectionState} */
  connection = "connecting";
  waiting = 0;
  openBrigades = 0;
  #listeners = new EventTarget();
  #ui;
  #api;
  #signal;
  #cursor = "";
  #isCounting = false;
  #isCountStale = false;

  /** Takes the cursor before any page reads, so that no page misses a change.
   * @param {Ui} ui
   * @param {Api} api
   * @param {AbortSignal} signal */
  static async open(ui, api, signal) {
    const events = new ModerationEvents(ui, api, signal);
    events.#cursor = await events.#count();
    events.#follow();
    return events;
  }

  /** @param {Ui} ui
   * @param {Api} api
   * @param {AbortSignal} signal */
  constructor(ui, api, signal) {
    this.#ui = ui;
    this.#api = api;
    this.#signal = signal;
  }

  /** @template {keyof Payloads} Kind
   * @param {Kind} kind
   * @param {(payload: Payloads[Kind]) => unknown} listener
   * @param {AbortSignal} signal */
  on(kind, listener, signal) {
    /** @param {Event} event */
    const call = (event) => listener(/** @type {CustomEvent<Payloads[Kind]>} */ (event).detail);
    this.#listeners.addEventListener(kind, call, { signal });
  }

  /** Reads the counts again. A burst of calls costs one request at a time. */
  async recount() {
    this.#isCountStale = true;
    if (this.#isCounting) return;
    this.#isCounting = true;
    while (this.#isCountStale && !this.#signal.aborted) {
      this.#isCountStale = false;
      let pause = RECOUNT_MS;
      await this.#count().catch(() => {
        this.#isCountStale = true;
        pause = RETRY_MS;
      });
      await sleep(pause);
    }
    this.#isCounting = false;
  }

  async #count() {
    const { reviewQueue, brigades } = await this.#api.request(COUNTS);
    this.waiting = reviewQueue.totalCount;
    this.openBrigades = brigades.nodes.length;
    this.#ui.changed();
    return reviewQueue.eventCursor;
  }

  #follow() {
    if (this.#signal.aborted) return;
    const stop = follow(this.#api, {
      query: EVENTS,
      variables: () => ({ after: this.#cursor }),
      onData: ({ moderationEvents }) => this.#receive(moderationEvents),
      onConnection: (connection) => this.#setConnection(connection),
      onError: () => {
        this.#signal.removeEventListener("abort", stop);
        this.#restartLater();
      },
    });
    this.#signal.addEventListener("abort", stop);
  }

  /** Subscribes again with a new cursor, because the old one may be what the server refused. */
  #restartLater() {
    this.#setConnection("offline");
    setTimeout(async () => {
      if (this.#signal.aborted) return;
      try {
        this.#cursor = await this.#count();
      } catch {
        return this.#restartLater();
      }
      this.#follow();
      this.#emit("resync", undefined);
    }, RETRY_MS);
  }

  /** @param {EventsSubscription["moderationEvents"]} event */
  #receive(event) {
    this.#cursor = event.cursor;
    if ("review" in event) this.#emit("review", event.review);
    else if ("brigade" in event) this.#emit("brigade", event.brigade);
    else this.#emit("resync", undefined);
    this.recount();
  }

  /** @param {ConnectionState} connection */
  #setConnection(connection) {
    this.connection = connection;
    this.#ui.changed();
  }

  /** @template {keyof Payloads} Kind
   * @param {Kind} kind
   * @param {Payloads[Kind]} detail */
  #emit(kind, detail) {
    this.#listeners.dispatchEvent(new CustomEvent(kind, { detail }));
  }
}

/** @import { Api } from "../store/api.js" */
/** @import { ModerationEvent } from "./types" */
import { sleep } from "../store/api.js";
import { follow } from "../store/live.js";
import { COUNTS, EVENTS } from "./queries.js";

const RECOUNT_MS = 400;
const RETRY_MS = 5_000;

/** The console's one subscription, and the counts on its badges.
 * It dispatches `review`, `brigade` and `resync`, and `status` when its own fields change. */
export class Feed extends EventTarget {
  connection = "connecting";
  waiting = 0;
  openBrigades = 0;
  #api;
  #signal;
  #cursor = "";
  #isCounting = false;
  #isCountStale = false;

  /** Takes its cursor before any view reads, so no view misses a change.
   * @param {Api} api
   * @param {AbortSignal} signal */
  static async open(api, signal) {
    const feed = new Feed(api, signal);
    feed.#cursor = await feed.#count();
    feed.#follow();
    return feed;
  }

  /** @param {Api} api
   * @param {AbortSignal} signal */
  constructor(api, signal) {
    super();
    this.#api = api;
    this.#signal = signal;
  }

  /** @param {"review" | "brigade" | "resync" | "status"} type
   * @param {(detail: any) => unknown} listener
   * @param {AbortSignal} signal */
  on(type, listener, signal) {
    this.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail), {
      signal,
    });
  }

  /** A burst of events costs one request at a time. */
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
    this.#tell("status");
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

  /** The cursor may be what the server refused, so this begins afresh. */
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
      this.#tell("resync");
    }, RETRY_MS);
  }

  /** @param {ModerationEvent} event */
  #receive({ cursor, review, brigade }) {
    this.#cursor = cursor;
    this.#tell(review ? "review" : brigade ? "brigade" : "resync", review ?? brigade);
    this.recount();
  }

  /** @param {string} connection */
  #setConnection(connection) {
    this.connection = connection;
    this.#tell("status");
  }

  /** @param {string} type
   * @param {unknown} [detail] */
  #tell(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

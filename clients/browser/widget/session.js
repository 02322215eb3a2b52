/** @import { ThreadlineComments } from "./element.js" */
import { Api, endpointOf } from "../store/api.js";
import { recall, remember } from "./storage.js";

/** Who the reader is: whoever the page says, or else a guest. */
export class Session {
  allowsGuests = false;
  #element;
  #guestToken;
  /** @type {string | null} */
  #last = null;

  /** @param {ThreadlineComments} element */
  constructor(element) {
    const endpoint = element.getAttribute("endpoint") ?? endpointOf(element.getAttribute("site"));
    this.#element = element;
    this.#guestToken = `guest ${endpoint}`;
    this.api = new Api({ endpoint, getToken: (options) => this.#token(options) });
  }

  async askAboutGuests() {
    this.allowsGuests = (await this.api.request("{site{allowsGuests}}")).site.allowsGuests;
  }

  /** @param {string | null} name Null signs the guest out. */
  async becomeGuest(name) {
    const payload = name && (await this.api.mutate("signInAsGuest", { name }, "token"));
    remember(this.#guestToken, payload?.token);
    this.api.forgetToken();
  }

  /** @param {{ refresh: boolean }} options */
  async #token(options) {
    const url = this.#element.getAttribute("token-url");
    const response = url && (await fetch(url, { credentials: "include", cache: "no-store" }));
    // The reader was signed in, and may still be. The request is tried again.
    if (response && response.status >= 500 && this.#last) throw new Error(response.statusText);
    const guest = recall(this.#guestToken);
    const token =
      (response && response.ok && (await response.text()).trim()) ||
      (await this.#element.getToken?.(options)) ||
      this.#element.getAttribute("token") ||
      guest;
    // With no better token than the one that was refused, the reader can still read.
    const isRefused = options.refresh && token === this.#last;
    if (isRefused && token === guest) remember(this.#guestToken, null);
    this.#last = token;
    return isRefused ? null : token;
  }
}

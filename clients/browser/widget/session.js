/** @import { Host, Storage } from "./context" */
import { Api, endpointOf } from "../store/api.js";
import { SIGN_IN_AS_GUEST, SITE } from "./documents.js";

/** Finds the reader's token: the one that the host page gives, or else a guest's. */
export class Session {
  allowsGuests = false;
  #host;
  #storage;
  #guestEntry;
  /** @type {string | null} */
  #lastToken = null;

  /** @param {Host} host
   * @param {Storage} storage */
  constructor(host, storage) {
    const endpoint = host.getAttribute("endpoint") ?? endpointOf(host.getAttribute("site"));
    this.#host = host;
    this.#storage = storage;
    this.#guestEntry = `guest ${endpoint}`;
    this.api = new Api({ endpoint, getToken: (options) => this.#token(options) });
  }

  async readGuestPolicy() {
    this.allowsGuests = (await this.api.request(SITE)).site.allowsGuests;
  }

  /** @param {string | null} name Null signs the guest out. */
  async becomeGuest(name) {
    const payload = name && (await this.api.write(SIGN_IN_AS_GUEST, { name }));
    this.#storage.write(this.#guestEntry, payload && payload.token);
    this.api.forgetToken();
  }

  /** @param {{ refresh: boolean }} options */
  async #token(options) {
    const url = this.#host.getAttribute("token-url");
    const response = url && (await fetch(url, { credentials: "include", cache: "no-store" }));
    // An error on the host's side must not sign a reader out. Throwing makes the request retry.
    if (response && response.status >= 500 && this.#lastToken) throw new Error(response.statusText);
    const guest = /** @type {string | null} */ (this.#storage.read(this.#guestEntry));
    const token =
      (response && response.ok && (await response.text()).trim()) ||
      (await this.#host.getToken?.(options)) ||
      this.#host.getAttribute("token") ||
      guest;
    // If the only token is the one that was just refused, the reader goes on anonymously.
    const isRefused = options.refresh && token === this.#lastToken;
    if (isRefused && token === guest) this.#storage.write(this.#guestEntry, null);
    this.#lastToken = token;
    return isRefused ? null : token;
  }
}

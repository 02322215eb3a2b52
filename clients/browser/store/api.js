/** @import { GetToken } from "./types" */

export class ApiError extends Error {
  /** @param {{ message: string, extensions?: Record<string, any> }} error */
  constructor({ message, extensions = {} }) {
    super(message);
    /** @type {string} A code of the API, or NETWORK. */
    this.code = extensions.code ?? "NETWORK";
    this.extensions = extensions;
  }
}

const TIMEOUT_MS = 15_000;

/** @param {unknown} error */
export const isPassing = (error) =>
  error instanceof ApiError && ["NETWORK", "UNAVAILABLE"].includes(error.code);

/** Jittered, so that the readers of a server that restarts do not return at once.
 * @param {number} failures */
export const backOff = (failures) => Math.min(500 * 2 ** failures, 15_000) * (0.5 + Math.random());

/** @param {number} ms */
export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

/** A site's API on the server that this file came from.
 * @param {string | null} [site] */
export const endpointOf = (site) =>
  new URL(`../../${site ? `sites/${encodeURIComponent(site)}/` : ""}graphql`, import.meta.url).href;

export class Api {
  #getToken;
  /** @type {Promise<string | null> | undefined} */
  #token;

  /** @param {{ endpoint?: string, getToken?: GetToken }} options */
  constructor({ endpoint = endpointOf(), getToken = () => null } = {}) {
    this.endpoint = endpoint;
    this.#getToken = getToken;
  }

  /** Callers who had the same token refused share one refresh.
   * @param {string | null} [refused] */
  async token(refused) {
    const known = this.#token;
    if (!known || (refused && (await known) === refused && known === this.#token)) {
      this.#token = (async () => this.#getToken({ refresh: !!refused }))().catch((error) => {
        this.#token = undefined;
        throw new ApiError(error);
      });
    }
    return this.#token ?? null;
  }

  /** After a sign-in or a sign-out. */
  forgetToken() {
    this.#token = undefined;
  }

  /** Resolves to `data`. With `cached`, an anonymous read is a GET, which a CDN may answer.
   * With `partial`, errors beside data are ignored.
   * @param {string} query
   * @param {object} variables
   * @param {{ cached?: boolean, partial?: boolean }} options */
  async request(query, variables = {}, { cached = false, partial = false } = {}) {
    const token = await this.token();
    let answer = await this.#send(query, variables, token, cached);
    if (token && answer.errors?.[0].extensions?.code === "UNAUTHENTICATED") {
      answer = await this.#send(query, variables, await this.token(token), cached);
    }
    if (answer.data && (partial || !answer.errors)) return answer.data;
    throw new ApiError(answer.errors?.[0] ?? { message: "The answer is not GraphQL." });
  }

  /** Runs a mutation, and resolves to its payload. All are safe to retry, given a post's key.
   * @param {string} name
   * @param {object} input
   * @param {string} fields */
  async mutate(name, input, fields, fragments = "") {
    const type = `${name[0].toUpperCase()}${name.slice(1)}Input!`;
    const query = `mutation($input:${type}){${name}(input:$input){${fields}}}${fragments}`;
    for (let failures = 0; ; failures++) {
      try {
        return (await this.request(query, { input }))[name];
      } catch (error) {
        if (failures > 2 || !isPassing(error)) throw error;
        await sleep(backOff(failures));
      }
    }
  }

  /** @param {string} query
   * @param {object} variables
   * @param {string | null} token
   * @param {boolean} cached */
  async #send(query, variables, token, cached) {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const search = new URLSearchParams({ query, variables: JSON.stringify(variables) });
    const headers = { "content-type": "application/json" };
    try {
      const response = await (cached && !token
        ? fetch(`${this.endpoint}?${search}`, { signal })
        : fetch(this.endpoint, {
            method: "POST",
            headers: token ? { ...headers, authorization: `Bearer ${token}` } : headers,
            body: JSON.stringify({ query, variables }),
            signal,
          }));
      return await response.json();
    } catch {
      throw new ApiError({ message: "The server cannot be reached." });
    }
  }
}

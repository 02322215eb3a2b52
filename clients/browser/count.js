import { Api, endpointOf } from "./store/api.js";

const KEYS_IN_A_FIELD = 100;

/** @type {Map<string, ThreadlineCount[]>} Those that appear together, by endpoint. */
const batches = new Map();

class ThreadlineCount extends HTMLElement {
  static observedAttributes = ["thread"];

  connectedCallback() {
    const endpoint = this.getAttribute("endpoint") ?? endpointOf(this.getAttribute("site"));
    if (!batches.has(endpoint)) setTimeout(load, 0, endpoint);
    batches
      .set(endpoint, batches.get(endpoint) ?? [])
      .get(endpoint)
      ?.push(this);
  }

  attributeChangedCallback() {
    if (this.isConnected) this.connectedCallback();
  }

  get key() {
    return this.getAttribute("thread") ?? this.closest("a")?.href ?? location.href;
  }

  /** @param {number} count */
  show(count) {
    const lang = this.closest("[lang]")?.getAttribute("lang") || undefined;
    const form = count ? new Intl.PluralRules(lang).select(count) : "zero";
    const fallback = count === 1 ? "{n} comment" : "{n} comments";
    const text = this.getAttribute(form) ?? this.getAttribute("other") ?? fallback;
    this.textContent = text.replace("{n}", count.toLocaleString(lang));
  }
}

/** @param {string} endpoint */
async function load(endpoint) {
  const elements = batches.get(endpoint) ?? [];
  batches.delete(endpoint);
  const keys = [...new Set(elements.map((element) => element.key))];
  /** @type {Record<string, string[]>} */
  const chunks = {};
  keys.forEach((key, index) =>
    (chunks[`k${Math.floor(index / KEYS_IN_A_FIELD)}`] ??= []).push(key),
  );
  const declared = Object.keys(chunks).map((name) => `$${name}:[String!]!`);
  const fields = Object.keys(chunks).map((name) => `${name}:threads(keys:$${name}){commentCount}`);
  const query = `query(${declared}){${fields}}`;
  const found = Object.values(
    await new Api({ endpoint }).request(query, chunks, { partial: true }),
  ).flat();
  const counts = new Map(keys.map((key, index) => [key, found[index]?.commentCount]));
  for (const element of elements) {
    const count = counts.get(element.key);
    if (count !== undefined) element.show(count);
  }
}

customElements.define("threadline-count", ThreadlineCount);

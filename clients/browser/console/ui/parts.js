/** @import { Thread, User } from "../types" */
import { button, h } from "../../widget/dom.js";
import { ago, dateAndTime, messageOf } from "../words.js";

/** @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** Ignores the second half of a double click, which lands on whatever has taken the place of
 * the first one's button.
 * @param {string} text
 * @param {() => unknown} act */
export const onceButton = (text, act, className = "") =>
  h(
    "button",
    {
      type: "button",
      className,
      onclick: (/** @type {MouseEvent} */ { detail }) => detail > 1 || act(),
    },
    text,
  );

/** @param {string} path */
export const icon = (path) =>
  svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: path }),
  );

export const brand = () =>
  h(
    "div",
    { className: "brand" },
    icon("M6 5h12M6 5v9a4 4 0 004 4h8M11 11.5h7"),
    h("span", {}, "Threadline"),
  );

/** In `bdi`, so that a right-to-left name cannot reorder the sentence around it.
 * @param {User | null} user */
export const userLink = (user) =>
  user
    ? h(
        "a",
        { href: `#/users/${encodeURIComponent(user.id)}`, className: "name" },
        h("bdi", {}, user.name),
      )
    : h("span", { className: "name muted" }, "Unknown author");

/** @param {Thread} thread */
export function threadLink({ key, title, url }) {
  const name = h("bdi", {}, title ?? key);
  return url && /^https?:\/\//i.test(url)
    ? h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, name)
    : name;
}

/** @param {string} instant */
export const time = (instant) =>
  h("time", { dateTime: instant, title: dateAndTime(instant) }, ago(instant));

setInterval(() => {
  for (const each of document.querySelectorAll("time")) each.textContent = ago(each.dateTime);
}, 60_000);

/** @param {string} text
 * @param {string} tone */
export const tag = (text, tone = "") => h("span", { className: `tag ${tone}` }, text);

/** @param {string} title
 * @param {string} explanation
 * @param {Node[]} controls */
export const pageHead = (title, explanation, ...controls) =>
  h(
    "div",
    { className: "page-head" },
    h("div", {}, h("h1", {}, title), h("p", { className: "muted" }, explanation)),
    ...controls,
  );

/** Links to the variants of a view.
 * @param {string} route
 * @param {Record<string, { label: string }>} variants
 * @param {string} current */
export const tabs = (route, variants, current) =>
  h(
    "nav",
    { className: "tabs", ariaLabel: "Filter" },
    ...Object.entries(variants).map(([name, { label }]) =>
      h("a", { href: `#/${route}/${name}`, ariaCurrent: name === current ? "page" : null }, label),
    ),
  );

/** The variant that an address asks for, or else the first.
 * @param {object} variants
 * @param {string} asked */
export const variantOf = (variants, asked) =>
  Object.hasOwn(variants, asked) ? asked : Object.keys(variants)[0];

/** @param {string} title
 * @param {string} explanation */
export const empty = (title, explanation = "") =>
  h("div", { className: "empty" }, h("strong", {}, title), h("p", {}, explanation));

/** @param {unknown} error
 * @param {() => unknown} retry */
export const failure = (error, retry) =>
  h(
    "div",
    { className: "callout bad", role: "alert" },
    h("span", {}, messageOf(error)),
    button("Try again", retry),
  );

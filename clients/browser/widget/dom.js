/** Children are nodes or text, never HTML. A name with a hyphen is an attribute.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) element.setAttribute(name, String(value));
    else Object.assign(element, { [name]: value });
  }
  element.append(...children);
  return element;
}

/** @param {string} text
 * @param {() => unknown} onclick */
export const button = (text, onclick, className = "") =>
  h("button", { type: "button", className, onclick }, text);

/** Leaves a selection in place if nothing has changed.
 * @param {Element} element
 * @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const trusted = /** @type {any} */ (globalThis).trustedTypes?.createPolicy("threadline", {
  createHTML: String,
});

/** Only for HTML that the server has sanitised.
 * @param {Element} element
 * @param {string} html */
export function setHtml(element, html) {
  element.innerHTML = trusted?.createHTML(html) ?? html;
  for (const link of element.querySelectorAll("a"))
    link.textContent?.trim() || link.append(link.href);
}

/** The name's first letter, on a colour of its own, under any picture.
 * @param {{ id: string, name: string, avatarUrl: string | null } | null} user */
export function avatar(user) {
  const element = h("span", { className: "avatar", ariaHidden: "true" });
  if (!user) return element;
  const hue = [...user.id].reduce((sum, letter) => ((sum + letter.charCodeAt(0)) * 137) % 359, 0);
  element.style.background = `oklch(0.5 0.11 ${hue})`;
  element.append([...user.name.trim()][0].toUpperCase());
  if (user.avatarUrl) {
    const image = h("img", { alt: "", loading: "lazy", referrerPolicy: "no-referrer" });
    element.append(Object.assign(image, { src: user.avatarUrl, onerror: () => image.remove() }));
  }
  return element;
}

// A browser may refuse storage. Drafts and guests then last as long as the page.
const fallback = new Map();

/** @param {string} name */
export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(`threadline ${name}`) ?? "null");
  } catch {
    return fallback.get(name) ?? null;
  }
}

/** @param {string} name
 * @param {unknown} value Null forgets it. */
export function remember(name, value) {
  try {
    if (value) localStorage.setItem(`threadline ${name}`, JSON.stringify(value));
    else localStorage.removeItem(`threadline ${name}`);
  } catch {
    fallback.set(name, value);
  }
}

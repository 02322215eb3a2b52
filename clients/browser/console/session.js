/** @import { Session } from "./types" */

const KEY = "threadline-console";

/** Takes a sign-in link's token out of the address, where history and bookmarks would keep it.
 * @returns {Session | null} */
export function takeFromLink() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const token = fragment.get("token");
  if (!token) return null;
  history.replaceState(null, "", location.pathname + location.search);
  const session = { token, site: fragment.get("site") };
  withStorage((storage) => storage.setItem(KEY, JSON.stringify(session)));
  return session;
}

/** @returns {Session | null} */
export const storedSession = () =>
  withStorage((storage) => JSON.parse(storage.getItem(KEY) ?? "null"));

export const forgetSession = () => withStorage((storage) => storage.removeItem(KEY));

/** Uses `sessionStorage`. Where a browser forbids that, the session lasts until a reload.
 * @template Result
 * @param {(storage: Storage) => Result} use */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

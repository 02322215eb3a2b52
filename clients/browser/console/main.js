/** @import { Session } from "./session.js" */
import { Api, ApiError, endpointOf } from "../store/api.js";
import { VIEWER } from "./queries.js";
import { Feed } from "./feed.js";
import { showGate } from "./gate.js";
import { forgetSession, storedSession, takeFromLink } from "./session.js";
import { showShell } from "./shell.js";

let running = new AbortController();

/** @param {Session | null} session */
async function start(session) {
  running.abort();
  const own = (running = new AbortController());
  if (!session) return showGate("missing");

  /** @param {Parameters<typeof showGate>[0]} cause */
  function end(cause) {
    if (own.signal.aborted) return;
    own.abort();
    if (cause !== "unreachable") forgetSession();
    showGate(cause, session?.site);
  }

  const api = new Api({
    endpoint: endpointOf(session.site),
    getToken({ refresh }) {
      if (!refresh) return session.token;
      // The server has refused the token, and only a new link brings another.
      end("expired");
      throw new ApiError({ message: "Sign in again.", extensions: { code: "UNAUTHENTICATED" } });
    },
  });
  try {
    const { viewer, site } = await api.request(VIEWER);
    if (viewer.role === "MEMBER") return end("noRole");
    const feed = await Feed.open(api, own.signal);
    if (own.signal.aborted) return;
    showShell({ api, viewer, feed, signal: own.signal }, site.slug, () => end("signedOut"));
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    end(error.code === "NOT_FOUND" ? "noSite" : "unreachable");
  }
}

// A link that is pasted into an open console changes only the fragment, and loads nothing.
addEventListener("hashchange", () => {
  const session = takeFromLink();
  if (session) start(session);
});
start(takeFromLink() ?? storedSession());

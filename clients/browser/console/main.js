import { Ui } from "../shared/model.js";
import { mount } from "../shared/view.js";
import { listenForKeys } from "./app/keys.js";
import { App } from "./app/model.js";
import { appView } from "./app/view.js";
import { ROUTES } from "./routes.js";
import { forgetSession, storedSession, takeFromLink } from "./session.js";

// Keeps relative times, such as "2 min ago", up to date.
const CLOCK_MS = 60_000;

/** Scrolls so that an element with `data-scroll-anchor` stays put when those above it grow.
 * @param {() => void} patch */
function keepAnchorInPlace(patch) {
  const anchor = document.querySelector("[data-scroll-anchor]");
  const top = anchor?.getBoundingClientRect().top ?? 0;
  patch();
  const shift = anchor?.isConnected ? anchor.getBoundingClientRect().top - top : 0;
  if (shift) scrollBy(0, shift);
}

const ui = new Ui();
const app = new App(ui, { routes: ROUTES, location, forgetSession });
mount(document.body, ui, () => appView(app), { aroundPatch: keepAnchorInPlace });
listenForKeys(app);
setInterval(ui.changed, CLOCK_MS);

// A sign-in link that is pasted into an open console changes only the fragment, and loads nothing.
addEventListener("hashchange", () => {
  const session = takeFromLink();
  if (session) app.start(session);
  else app.navigate();
});
app.start(takeFromLink() ?? storedSession());

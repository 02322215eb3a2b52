/** @import { Context, View } from "./types" */
import { avatar, button, h, setText } from "../widget/dom.js";
import { activityView } from "./activity.js";
import { auditView } from "./audit.js";
import { brigadesView } from "./brigades.js";
import { policyView } from "./policy/view.js";
import { queueView } from "./queue/view.js";
import { showHelp, onKeys } from "./ui/keys.js";
import { clearNotice, noticeArea } from "./ui/notices.js";
import { brand, empty, failure, icon } from "./ui/parts.js";
import { accountView } from "./users/account.js";
import { bannedView } from "./users/banned.js";

/** @type {Record<string, { title: string, view: View, icon?: string, isForAdmins?: boolean }>} */
const ROUTES = {
  queue: { title: "Queue", view: queueView, icon: "M3 13l3-8h12l3 8v6H3zM3 13h5l1 3h6l1-3h5" },
  brigades: { title: "Brigades", view: brigadesView, icon: "M12 4l9 16H3zM12 10v4M12 17v.1" },
  bans: { title: "Bans", view: bannedView, icon: "M6 6a8.5 8.5 0 1012 12A8.5 8.5 0 106 6l12 12" },
  audit: { title: "Audit log", view: auditView, icon: "M5 3h14v18H5zM9 8h6M9 12h6M9 16h3" },
  activity: { title: "Activity", view: activityView, icon: "M5 20v-7M12 20V4M19 20V9" },
  policy: {
    title: "Policy",
    view: policyView,
    icon: "M4 7h16M4 17h16M9 4v6M15 14v6",
    isForAdmins: true,
  },
  users: { title: "User", view: accountView },
};

/** The navigation, and the view that the address names.
 * @param {Context} context
 * @param {string} site
 * @param {() => void} signOut */
export function showShell(context, site, signOut) {
  const { viewer, feed, signal } = context;
  const isOpen = (/** @type {string} */ name) =>
    !ROUTES[name].isForAdmins || viewer.role === "ADMIN";
  const badges = {
    queue: h("span", { className: "badge" }),
    brigades: h("span", { className: "badge alarm" }),
  };
  const links = Object.entries(ROUTES).flatMap(([name, route]) =>
    route.icon && isOpen(name)
      ? h(
          "a",
          { href: `#/${name}`, "data-route": name },
          icon(route.icon),
          h("span", {}, route.title),
          " ",
          name === "queue" || name === "brigades" ? badges[name] : "",
        )
      : [],
  );
  const connection = h("span", { role: "status" });
  const alarm = h("span", { role: "status", className: "spoken" });
  const main = h("main", { tabIndex: -1 });
  document.body.replaceChildren(
    h(
      "header",
      { className: "sidebar" },
      button("Skip to the content", () => main.focus(), "skip"),
      h(
        "div",
        { className: "masthead" },
        brand(),
        h("div", { className: "site" }, h("span", {}, site), connection),
      ),
      h("nav", { ariaLabel: "Console" }, ...links),
      h(
        "div",
        { className: "viewer" },
        h(
          "div",
          { className: "who" },
          avatar(viewer.user),
          h("bdi", { className: "name" }, viewer.user.name),
        ),
        button("Keys", showHelp, "quiet keys"),
        button("Sign out", signOut, "quiet"),
      ),
      alarm,
    ),
    main,
    noticeArea,
  );

  let title = "";
  function showStatus() {
    const { waiting, openBrigades } = feed;
    setText(badges.queue, waiting > 999 ? "999+" : `${waiting || ""}`);
    setText(badges.brigades, openBrigades > 99 ? "99+" : `${openBrigades || ""}`);
    setText(alarm, openBrigades ? `Open brigade alerts: ${openBrigades}` : "");
    setText(connection, { live: "Live", offline: "Reconnecting" }[feed.connection] ?? "Connecting");
    connection.className = `connection ${feed.connection}`;
    const prefix = waiting ? `(${waiting}) ` : "";
    if (!signal.aborted) document.title = `${prefix}${title} · Threadline`;
  }

  let visit = new AbortController();
  async function navigate() {
    const [, asked, argument = ""] = location.hash.split("/");
    const name = Object.hasOwn(ROUTES, asked) ? asked : "queue";
    visit.abort();
    visit = new AbortController();
    const own = AbortSignal.any([signal, visit.signal]);
    for (const link of links) link.ariaCurrent = link.dataset.route === name ? "page" : null;
    title = ROUTES[name].title;
    showStatus();
    clearNotice();
    main.replaceChildren(h("p", { className: "loading" }, "Loading…"));
    let content;
    try {
      content = isOpen(name)
        ? await ROUTES[name].view({ ...context, signal: own }, argument)
        : h("section", {}, h("h1", {}, title), empty("For admins only", "Your role is moderator."));
    } catch (error) {
      content = h("section", {}, h("h1", {}, title), failure(error, navigate));
    }
    if (own.aborted) return;
    main.replaceChildren(content);
    scrollTo(0, 0);
    // Tells a screen reader that the page has changed.
    const heading = main.querySelector("h1");
    if (heading) Object.assign(heading, { tabIndex: -1 }).focus({ preventScroll: true });
    /** @type {HTMLElement | null} */ (main.querySelector(".resumed"))?.focus();
  }

  feed.on("status", showStatus, signal);
  onKeys({ "?": showHelp }, signal);
  addEventListener("hashchange", navigate, { signal });
  navigate();
}

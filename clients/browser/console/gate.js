import { button, h } from "../widget/dom.js";
import { brand } from "./ui/parts.js";

const CAUSES = {
  missing: ["Sign in to moderate", "The console opens with a sign-in link."],
  expired: ["This link no longer works", "It has expired, or it is not for this site."],
  noRole: ["This account cannot moderate", "Its token has no moderator or admin role."],
  noSite: ["There is no such site", "The link names a site that this server does not have."],
  signedOut: ["You are signed out", "This tab has forgotten your token."],
  unreachable: ["The server cannot be reached", "It may be restarting."],
};

/** The page for whoever is not signed in.
 * @param {keyof typeof CAUSES} cause
 * @param {string | null} [site] */
export function showGate(cause, site) {
  const [title, explanation] = CAUSES[cause];
  // The name comes from a link, and must not smuggle anything into a command that is copied.
  const option = site && cause !== "noSite" && /^\w[\w-]*$/.test(site) ? ` --site ${site}` : "";
  const heading = h("h1", { tabIndex: -1 }, title);
  const remedy =
    cause === "unreachable"
      ? [button("Try again", () => location.reload(), "primary")]
      : [
          h("p", {}, "Ask your admin for a link, or print one on the server:"),
          h("pre", {}, `threadline admin${option}`),
        ];
  document.title = `${title} · Threadline`;
  document.body.replaceChildren(
    h("main", { className: "gate card" }, brand(), heading, h("p", {}, explanation), ...remedy),
  );
  heading.focus();
}

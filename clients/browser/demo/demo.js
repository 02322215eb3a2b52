/** @import { ThreadlineComments } from "../widget/element.js" */

const widget = /** @type {ThreadlineComments} */ (document.querySelector("threadline-comments"));
const choice = /** @type {HTMLSelectElement} */ (document.getElementById("user"));

/** A real site asks its own backend here.
 * @param {string} user */
async function tokenOf(user) {
  const response = user && (await fetch(`demo/${user}/token`));
  return response && response.ok ? response.text() : null;
}

// For each window, so that two can be two readers.
choice.value = sessionStorage.getItem("user") ?? choice.value;
widget.getToken = () => tokenOf(choice.value);
choice.onchange = () => {
  sessionStorage.setItem("user", choice.value);
  widget.reload();
};

const token = await tokenOf("demo-admin");
if (token) {
  document.getElementById("console")?.setAttribute("href", `admin#token=${token}`);
  document.getElementById("explorer")?.setAttribute("href", `graphql#thread=demo&token=${token}`);
}

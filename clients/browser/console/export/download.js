/** @import { Api } from "../../store/api.js" */
import { readExport } from "./model.js";

/** Saves all that is stored about a user as a JSON file.
 * @param {Api} api
 * @param {string} userId */
export async function downloadExport(api, userId) {
  const json = JSON.stringify(await readExport(api, userId), null, 2);
  const href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
  const download = `threadline-user-${userId}.json`;
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

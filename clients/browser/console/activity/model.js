/** @import { Context } from "../types" */
/** @import { ActivityQuery } from "./documents.js" */
import { ACTIVITY } from "./documents.js";

/** @typedef {ActivityQuery["activity"][number]} ActivityHour */
/** @typedef {{ hours: ActivityHour[], isTableOpen: boolean }} Activity */

/** @param {Context} context
 * @param {number} hours
 * @returns {Promise<Activity>} */
export const readActivity = async ({ api }, hours) => ({
  hours: (await api.request(ACTIVITY, { hours })).activity,
  isTableOpen: false,
});

/** The top of a chart's axis: a round number, with a whole number at its middle.
 * @param {number} peak */
export function axisTop(peak) {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(peak || 1)) - 1);
  return (
    unit * ([2, 4, 6, 8, 10, 12, 16, 20, 30, 40, 60, 80].find((step) => step * unit >= peak) ?? 100)
  );
}

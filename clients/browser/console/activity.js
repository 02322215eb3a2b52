/** @import { ActivityHour, Context } from "./types" */
import { h } from "../widget/dom.js";
import { ACTIVITY } from "./queries.js";
import { pageHead, svg, tabs, variantOf } from "./ui/parts.js";

/** @type {Record<string, { label: string, hours: number }>} */
const SPANS = {
  day: { label: "24 hours", hours: 24 },
  days: { label: "3 days", hours: 72 },
  week: { label: "7 days", hours: 168 },
};
const SERIES = /** @type {const} */ ([
  ["posted", "Posted"],
  ["held", "Held"],
  ["approved", "Approved"],
  ["removed", "Removed"],
]);

/** @param {ActivityHour} hour */
const hourName = ({ start }) =>
  new Date(start).toLocaleString(undefined, {
    weekday: "short",
    hour: "numeric",
    minute: "2-digit",
  });

/** @param {Context} context
 * @param {string} argument */
export async function activityView({ api }, argument) {
  const span = variantOf(SPANS, argument);
  const { activity } = await api.request(ACTIVITY, { hours: SPANS[span].hours });
  return h(
    "section",
    {},
    pageHead(
      "Activity",
      "Comments in each hour, in your time zone.",
      tabs("activity", SPANS, span),
    ),
    h("div", { className: "charts" }, ...SERIES.map((series) => chart(activity, series))),
    h(
      "details",
      { className: "card figures" },
      h("summary", {}, "Show as a table"),
      table(activity),
    ),
  );
}

/** The top of an axis: round, and with a whole number at its middle.
 * @param {number} peak */
function axisTop(peak) {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(peak || 1)) - 1);
  return (
    unit * ([2, 4, 6, 8, 10, 12, 16, 20, 30, 40, 60, 80].find((step) => step * unit >= peak) ?? 100)
  );
}

/** Each series has its own scale, because posts would flatten the rest.
 * @param {ActivityHour[]} hours
 * @param {(typeof SERIES)[number]} series */
function chart(hours, [name, label]) {
  const total = hours.reduce((sum, hour) => sum + hour[name], 0);
  const peak = hours.reduce((most, hour) => (hour[name] > most[name] ? hour : most));
  const top = axisTop(peak[name]);
  const gist = total ? `Most in an hour: ${peak[name]}, ${hourName(peak)}` : "None in this time";
  // The drawing stretches to any width, so its labels are HTML beside it.
  const drawing = svg(
    "svg",
    {
      viewBox: `0 0 ${hours.length} ${top}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": `${label} in each hour. ${gist}`,
    },
    ...[0, top / 2, top].map((y) => svg("line", { x1: 0, x2: hours.length, y1: y, y2: y })),
    ...hours.map((hour, at) =>
      svg(
        "rect",
        { x: at + 0.12, width: 0.76, y: top - hour[name], height: hour[name] },
        svg("title", {}, `${hourName(hour)}: ${hour[name]}`),
      ),
    ),
  );
  /** @param {string} className
   * @param {string[]} labels */
  const axis = (className, labels) =>
    h("div", { className, ariaHidden: "true" }, ...labels.map((text) => h("span", {}, text)));
  return h(
    "figure",
    { className: `card chart ${name}` },
    h(
      "figcaption",
      {},
      h("h2", {}, label),
      h("strong", {}, total.toLocaleString()),
      h("span", { className: "muted small" }, gist),
    ),
    axis(
      "y-axis",
      [top, top / 2, 0].map((count) => count.toLocaleString()),
    ),
    drawing,
    axis("x-axis", [hourName(hours[0]), hourName(hours[hours.length >> 1]), "Now"]),
  );
}

/** @param {ActivityHour[]} hours */
const table = (hours) =>
  h(
    "table",
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        h("th", { scope: "col" }, "Hour"),
        ...SERIES.map(([, label]) => h("th", { scope: "col" }, label)),
      ),
    ),
    h(
      "tbody",
      {},
      ...hours
        .toReversed()
        .map((hour) =>
          h(
            "tr",
            {},
            h("th", { scope: "row" }, hourName(hour)),
            ...SERIES.map(([name]) => h("td", {}, `${hour[name]}`)),
          ),
        ),
    ),
  );

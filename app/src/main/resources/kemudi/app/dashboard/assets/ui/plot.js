import { el, svg } from "./dom.js";
import { duration } from "./format.js";
import { muted } from "./layout.js";

const WIDTH = 600;
const HEIGHT = 160;
const SHORTEST_SPAN = 60_000;

/**
 * A value over time, from zero up, with the latest at the right edge.
 * @param {string} title
 * @param {{time: number, value: number}[]} points at least one
 * @param {(value: number) => string} format
 * @param {number} limit 0 for none
 */
export function plot(title, points, format, limit) {
  const latest = points[points.length - 1];
  const span = Math.max(SHORTEST_SPAN, latest.time - points[0].time);
  const top = Math.max(0.001, ...points.map(({ value }) => value)) * 1.25;
  const x = (/** @type {number} */ time) => WIDTH * (1 - (latest.time - time) / span);
  const line = points
    .map(({ time, value }) => `${x(time)},${HEIGHT * (1 - value / top)}`)
    .join(" ");
  const picture = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": `${title} over the last ${duration(span / 1000)}`,
    },
    svg("path", {
      class: "grid",
      d: `M0 0H${WIDTH}M0 ${HEIGHT / 2}H${WIDTH}M0 ${HEIGHT}H${WIDTH}`,
    }),
    svg("polygon", { points: `${x(points[0].time)},${HEIGHT} ${line} ${WIDTH},${HEIGHT}` }),
    svg("polyline", { points: line }),
    svg("path", { class: "latest", d: `M${WIDTH} ${HEIGHT * (1 - latest.value / top)}h0` }),
  );
  return el(
    "figure",
    { class: "card plot" },
    el(
      "figcaption",
      {},
      el("h2", {}, title),
      el("strong", {}, format(latest.value)),
      limit > 0 && muted(` of ${format(limit)}`),
    ),
    el("div", { class: "scale" }, muted(format(top)), muted(format(top / 2)), muted("0")),
    picture,
    el("div", { class: "times" }, muted(`${duration(span / 1000)} ago`), muted("now")),
  );
}

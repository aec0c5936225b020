import { svg } from "./dom.js";

const CIRCLE = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18";

/** Strokes on a square of 24. */
const STROKES = {
  helm: "M12 5a7 7 0 1 0 0 14 7 7 0 0 0 0-14M12 10a2 2 0 1 0 0 4 2 2 0 0 0 0-4M12 1.5V10m0 4v8.5M2.9 6.75 10.3 11m3.4 2 7.4 4.25M2.9 17.25 10.3 13m3.4-2 7.4-4.25",
  overview: "M4 4h7v9H4zM15 4h5v5h-5zM15 13h5v7h-5zM4 17h7v3H4z",
  doctor: "M3 12h4l3-7 4 14 3-7h4",
  pod: "m12 3 8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  layers: "m12 4 9 4.5-9 4.5-9-4.5zM3 12.5l9 4.5 9-4.5M3 16.5 12 21l9-4.5",
  service: "M9 3h6v5H9zM3 16h6v5H3zM15 16h6v5h-6zM12 8v4M6 16v-4h12v4",
  site: `${CIRCLE}M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18`,
  file: "M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 17h6",
  lock: "M5 11h14v10H5zM8 11V7a4 4 0 0 1 8 0v4",
  node: "M3 4h18v7H3zM3 13h18v7H3zM7 7.5h.01M7 16.5h.01",
  clock: `${CIRCLE}M12 7v5l3 2`,
  list: "M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1",
  registry: "M3 4h18v5H3zM5 9v11h14V9M10 13h4",
  build: "m8 7-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
  settings: "M4 7h9m4 0h3M4 17h3m4 0h9M13 5h4v4h-4zM7 15h4v4H7z",
  plus: "M12 5v14M5 12h14",
  menu: "M4 7h16M4 12h16M4 17h16",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14m5 12 5 5",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  theme: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5",
  leave: "M10 4H5v16h5M15 8l4 4-4 4M19 12H9",
  outside: "M8 16 17 7M9 7h8v8",
  warning: "M12 4 2.5 20h19zM12 10v4M12 17h.01",
  sound: "m6 12.5 4 4 8-9",
  broken: "m7 7 10 10M17 7 7 17",
  underway: "M6 12h.01M12 12h.01M18 12h.01",
  skipped: "M7 12h10",
  unknown: "M9 9a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1.2-1.5 2.4M12 18h.01",
};

/** @typedef {keyof typeof STROKES} IconName */

/** @param {IconName} name */
export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: STROKES[name] }));
}

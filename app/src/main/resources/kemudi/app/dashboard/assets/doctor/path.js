// The drawing of an app's path: its stops in columns, and wires between them.

import { objectAt } from "../shell/address.js";
import { el, fill, redraw, svg } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { link, muted, outsideLink } from "../ui/layout.js";
import { badge } from "../ui/status.js";
import { markedStops } from "./hops.js";

/** @typedef {import("./hops.js").Stop} Stop */

const STAGES = /** @type {const} */ ([
  { stage: "sites", title: "Route", picture: "site", none: "No Route or Ingress" },
  { stage: "services", title: "Service", picture: "service", none: "No Service" },
  { stage: "pods", title: "Pods", picture: "pod", none: "No pods" },
  { stage: "nodes", title: "Nodes", picture: "node", none: "No node" },
]);

/**
 * @param {Stop} stop
 * @param {string} namespace
 */
function stopCard({ id, stage, mark, details, urls, fault }, namespace) {
  const [kind, name] = id.split("/");
  return el(
    "li",
    { class: `stop ${mark}`, "data-stop": id },
    badge(mark),
    link(objectAt(kind, stage === "nodes" ? "" : namespace, name), name),
    details.map((detail) => muted(detail)),
    urls.map(outsideLink),
    fault && el("strong", {}, fault.code.replaceAll("-", " ")),
  );
}

/**
 * A request stops at a broken hop. A pod stays on its node whatever ails it.
 * @param {Stop} from
 * @param {Stop} to
 * @returns {Mark}
 */
function wireMark(from, to) {
  if (to.stage === "nodes") return to.mark === "broken" ? "broken" : "skipped";
  if (from.mark === "broken" || (to.stage === "pods" && to.mark === "broken")) return "broken";
  const carries = from.mark === "sound" && (to.mark === "sound" || to.mark === "broken");
  return carries ? "sound" : "underway";
}

/**
 * From the side of one box to the side of the next.
 * @param {DOMRect} a
 * @param {DOMRect} b
 * @param {DOMRect} frame
 */
function curve(a, b, frame) {
  const [x1, y1] = [a.right - frame.left, a.top + a.height / 2 - frame.top];
  const [x2, y2] = [b.left - frame.left, b.top + b.height / 2 - frame.top];
  const middle = (x1 + x2) / 2;
  return `M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}`;
}

export class PathDrawing {
  /** @type {Stop[]} */
  #stops = [];
  #columns = el("div", { class: "stages" });
  #wires = svg("svg", { class: "wires", "aria-hidden": "true" });
  element = el("div", { class: "card path" }, this.#wires, this.#columns);

  constructor() {
    new ResizeObserver(() => this.#drawWires()).observe(this.#columns);
  }

  /**
   * @param {AppPath} app
   * @param {Diagnosis | undefined} diagnosis
   */
  show(app, diagnosis) {
    this.#stops = markedStops(app, diagnosis);
    const columns = STAGES.map(({ stage, title, picture, none }) => {
      const stops = this.#stops.filter((stop) => stop.stage === stage);
      const more = stage === "pods" ? app.pods.length - stops.length : 0;
      const absent = app.hidden?.includes(stage) ? "You may not see them" : none;
      const broken = stops.some(({ mark }) => mark === "broken");
      return el(
        "section",
        { class: broken ? "stage at-fault" : "stage" },
        el("h3", {}, icon(picture), stops[0]?.id.startsWith("ingress/") ? "Ingress" : title),
        el(
          "ul",
          {},
          stops.map((stop) => stopCard(stop, app.namespace)),
          (stops.length === 0 || more > 0) &&
            el("li", { class: "absent" }, more > 0 ? `and ${more} more` : absent),
        ),
      );
    });
    redraw(this.#columns, columns);
    this.#drawWires();
  }

  #drawWires() {
    const frame = this.#wires.getBoundingClientRect();
    const cards = [...this.#columns.querySelectorAll("[data-stop]")];
    const boxes = new Map(
      cards.map((card) => [card.getAttribute("data-stop"), card.getBoundingClientRect()]),
    );
    const wires = this.#stops.flatMap((from) =>
      this.#stops.map((to) => {
        const [a, b] = [boxes.get(from.id), boxes.get(to.id)];
        const joined = a && b && from.next.includes(to.id);
        return joined && svg("path", { class: wireMark(from, to), d: curve(a, b, frame) });
      }),
    );
    fill(this.#wires, wires);
  }
}

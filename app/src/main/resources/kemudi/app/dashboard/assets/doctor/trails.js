import { el } from "../ui/dom.js";
import { muted } from "../ui/layout.js";
import { badge } from "../ui/status.js";
import { prose } from "./findings.js";

/** @param {Trail} trail */
const isBroken = ({ steps }) => steps.some(({ mark }) => mark === "broken");

/**
 * Each path that doctor walked, with a mark at each hop. The broken ones come first, and open.
 * @param {Trail[]} all
 */
export function trails(all) {
  const rows = [...all.filter(isBroken), ...all.filter((trail) => !isBroken(trail))].map((trail) =>
    el(
      "details",
      { class: "trail", open: isBroken(trail) },
      el(
        "summary",
        {},
        el("span", {}, trail.title),
        el(
          "span",
          { class: "marks" },
          trail.steps.map(({ mark }) => badge(mark)),
        ),
      ),
      el(
        "ol",
        {},
        trail.steps.map(({ label, mark, text }) =>
          el("li", {}, badge(mark), el("span", {}, label), muted(prose(text ?? ""))),
        ),
      ),
    ),
  );
  return el("div", { class: "card flush" }, rows);
}

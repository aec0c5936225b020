// A state in words, with a colour that is never the only sign of it.

import { el } from "./dom.js";
import { icon } from "./icons.js";

/** @type {[Mark, RegExp][]} The first that matches counts. */
const WORDS = [
  ["broken", /Err|Fail|BackOff|NotReady|Invalid|OOM|Evicted|Lost|Warning|Exceeded|Unknown/],
  ["underway", /Pending|Creating|Init|Terminating|New|Disabled|Gated/],
  ["sound", /^(Running|Ready|Active|Bound|Available|Complete|Succeeded)/],
];

/**
 * @param {Mark} mark
 * @param {Child} text
 */
export function status(mark, text) {
  return el("span", { class: `status ${mark}` }, text);
}

/**
 * A phase or a reason as Kubernetes spells it, such as `CrashLoopBackOff`.
 * @param {string} text
 */
export function phase(text) {
  return status(WORDS.find(([, words]) => words.test(text))?.[0] ?? "skipped", text);
}

/**
 * One of doctor's marks.
 * @param {Mark} mark
 */
export function badge(mark) {
  return el("span", { class: `badge ${mark}`, role: "img", "aria-label": mark }, icon(mark));
}

/**
 * @param {number} ready
 * @param {number} wanted
 * @param {boolean} faulty
 */
export function readiness(ready, wanted, faulty) {
  if (wanted === 0) return status("skipped", "Scaled to zero");
  const mark = ready >= wanted ? "sound" : "underway";
  return status(faulty ? "broken" : mark, `${ready} of ${wanted} ready`);
}

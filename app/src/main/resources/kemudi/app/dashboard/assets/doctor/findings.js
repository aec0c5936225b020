// Doctor's findings: each root cause with its fix, and under it what it breaks.

import { objectAt } from "../shell/address.js";
import { el } from "../ui/dom.js";
import { link, muted } from "../ui/layout.js";
import { command } from "../ui/states.js";
import { badge } from "../ui/status.js";

/** A fix is a command alone, or else a sentence. */
const COMMAND = /^(sudo|kubectl|kemudi|oc|crane|helm) /;

/**
 * Doctor puts what is to be typed between backticks.
 * @param {string} text
 */
export function prose(text) {
  return text.split("`").map((part, i) => (i % 2 ? el("code", {}, part) : part));
}

/** @param {Finding} finding */
function suspect({ object, namespace }) {
  const [kind, name] = object.split("/");
  const isObject = name && !["machine", "kubeconfig", "url"].includes(kind);
  return [
    isObject ? link(objectAt(kind, namespace, name), object) : object,
    namespace && muted(` in ${namespace}`),
  ];
}

/**
 * @param {Finding[]} findings effects follow their cause
 * @param {(finding: Finding) => Child} [more]
 */
export function findingCards(findings, more) {
  /** @type {Finding[][]} */
  const groups = [];
  for (const finding of findings) {
    if (finding.follows && groups.length > 0) groups[groups.length - 1].push(finding);
    else groups.push([finding]);
  }
  return groups.map(([root, ...effects]) =>
    el(
      "article",
      { class: "card finding" },
      badge("broken"),
      el(
        "header",
        { class: "row" },
        el("h3", {}, suspect(root)),
        el("code", { class: "chip" }, root.code),
        more?.(root),
      ),
      el("p", {}, prose(root.cause)),
      COMMAND.test(root.fix)
        ? command(root.fix)
        : el("p", {}, el("strong", {}, "Fix: "), prose(root.fix)),
      effects.map((effect) =>
        el(
          "p",
          { class: "muted" },
          "↳ ",
          effect.object !== root.object && [suspect(effect), ": "],
          prose(effect.cause),
        ),
      ),
    ),
  );
}

/**
 * @param {Diagnosis} diagnosis
 * @param {string} wellness what to say if there is no fault
 * @param {(finding: Finding) => Child} [more]
 */
export function verdict({ findings, unchecked }, wellness, more) {
  const well = unchecked.length === 0;
  return [
    findingCards(findings, more),
    findings.length === 0 &&
      el(
        "div",
        { class: "card row" },
        badge(well ? "sound" : "unknown"),
        well ? wellness : "Doctor found no fault in what it could check.",
      ),
    !well &&
      el(
        "details",
        {},
        el("summary", {}, `Not checked (${unchecked.length})`),
        el(
          "ul",
          {},
          unchecked.map((why) => el("li", {}, prose(why))),
        ),
      ),
  ];
}

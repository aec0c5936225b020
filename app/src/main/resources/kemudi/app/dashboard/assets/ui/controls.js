// Buttons and fields.

import { messageOf } from "../api/http.js";
import { query, setQuery } from "../shell/address.js";
import { el } from "./dom.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";

/**
 * A button that runs once at a time. With an `obstacle`, the reason why it may not be used, it is
 * disabled but can still be reached, so that a keyboard or a finger finds the reason too.
 * @param {Child} label
 * @param {() => unknown} run
 * @param {{look?: "primary" | "danger" | "quiet", obstacle?: string}} [options]
 */
export function button(label, run, { look, obstacle } = {}) {
  const control = el("button", { type: "button", class: look, click }, label);
  if (obstacle) {
    control.ariaDisabled = "true";
    control.title = obstacle;
  }
  async function click() {
    if (obstacle) return toast(obstacle);
    if (control.ariaBusy) return;
    control.ariaBusy = "true";
    try {
      await run();
    } catch (error) {
      toast(messageOf(error));
    } finally {
      control.ariaBusy = null;
    }
  }
  return control;
}

/**
 * @param {string} label
 * @param {HTMLElement} input
 */
export function field(label, input) {
  return el("label", { class: "field" }, el("span", {}, label), input);
}

/** @param {Attributes} attributes */
export function textInput(attributes) {
  const verbatim = { spellcheck: "false", autocapitalize: "off", autocomplete: "off" };
  return el("input", { type: "text", ...verbatim, ...attributes });
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => void} changed
 */
export function checkbox(label, checked, changed) {
  const box = el("input", { type: "checkbox", checked, change: () => changed(box.checked) });
  return el("label", { class: "check" }, box, label);
}

/**
 * @param {string} label
 * @param {string[]} values
 * @param {string} chosen
 * @param {(value: string) => void} changed
 */
export function choice(label, values, chosen, changed) {
  const options = values.map((value) => el("option", { selected: value === chosen }, value));
  const select = el("select", { change: () => changed(select.value) }, options);
  return el("label", { class: "check" }, label, select);
}

/**
 * The page's search, which is kept in the address.
 * @param {string} label
 * @param {() => void} changed
 */
export function searchBox(label, changed) {
  const box = textInput({
    type: "search",
    "aria-label": label,
    "aria-keyshortcuts": "/",
    placeholder: label,
    value: query("q"),
    input: () => {
      setQuery({ q: box.value });
      changed();
    },
  });
  const key = el("kbd", { "aria-hidden": "true" }, "/");
  return el("div", { class: "search" }, icon("search"), box, key);
}

/** A test of whether a text has every word of the page's search. */
export function searched() {
  const words = query("q").toLowerCase().split(/\s+/).filter(Boolean);
  return (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
}

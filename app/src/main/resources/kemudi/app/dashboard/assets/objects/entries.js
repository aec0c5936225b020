// The keys and values of a ConfigMap or a Secret.

import { button } from "../ui/controls.js";
import { el, fill } from "../ui/dom.js";
import { bytes } from "../ui/format.js";
import { card, muted, section } from "../ui/layout.js";
import { copyButton } from "../ui/states.js";

/**
 * The text that base64 stands for, if it is text.
 * @param {string} encoded
 */
function decoded(encoded) {
  try {
    const raw = Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0));
    return new TextDecoder("utf-8", { fatal: true }).decode(raw);
  } catch {
    return undefined;
  }
}

/**
 * @param {string} key
 * @param {Child} value
 * @param {Child} [controls]
 */
function entry(key, value, controls) {
  const parts = [el("strong", {}, key), value, el("div", { class: "row end" }, controls)];
  return el("div", { class: "entry" }, parts);
}

/**
 * The value is not in the document until it is asked for.
 * @param {[string, string]} pair
 */
function secretEntry([key, encoded]) {
  const text = decoded(encoded);
  const value = el("pre");
  let shown = false;
  const toggle = button("", () => show(!shown));
  /** @param {boolean} wanted */
  function show(wanted) {
    shown = wanted;
    const revealed = text ?? [muted("Not text. In base64: "), encoded];
    fill(value, shown ? revealed : muted("••••••••••••"));
    toggle.textContent = shown ? "Hide" : "Show";
    toggle.ariaLabel = `${toggle.textContent} ${key}`;
  }
  show(false);
  return entry(key, value, [toggle, copyButton(text ?? encoded)]);
}

/** @param {KubeObject} object */
export function entries({ kind, data = {}, binaryData = {} }) {
  const rows = [
    ...Object.entries(data).map((pair) =>
      kind === "Secret"
        ? secretEntry(pair)
        : entry(pair[0], el("pre", {}, pair[1]), copyButton(pair[1])),
    ),
    ...Object.entries(binaryData).map(([key, value]) =>
      entry(key, muted(`${bytes(atob(value).length)}, not text`)),
    ),
  ];
  const none = card(muted("It has no keys."));
  return section("Data", rows.length > 0 ? el("div", { class: "card flush" }, rows) : none);
}

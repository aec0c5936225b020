// Unsaved text outlives a visit to another page and a new sign-in. It may hold secrets, so it is
// kept in memory only, and the browser asks before the tab is closed.

import { el } from "../ui/dom.js";

/** @type {Map<string, {text: string, base?: KubeObject}>} */
export const drafts = new Map();

window.addEventListener("beforeunload", (event) => {
  if (drafts.size > 0) event.preventDefault();
});

/**
 * A place to write YAML, where a new line keeps its indentation.
 * @param {Attributes} attributes
 * @param {() => void} changed
 */
export function yamlArea(attributes, changed) {
  const area = el("textarea", {
    class: "code",
    "aria-label": "YAML",
    spellcheck: "false",
    autocapitalize: "off",
    wrap: "off",
    input: changed,
    ...attributes,
  });
  area.addEventListener("beforeinput", (event) => {
    if (event.inputType !== "insertLineBreak") return;
    const line = area.value.slice(0, area.selectionStart).split("\n").pop() ?? "";
    const indentation = /^ */.exec(line)?.[0];
    // Unlike its successors, execCommand keeps the field's undo history.
    if (indentation && document.execCommand("insertText", false, `\n${indentation}`)) {
      event.preventDefault();
    }
  });
  return area;
}

import { el } from "./dom.js";

/**
 * Says for a few seconds what has just happened.
 * @param {string} text
 */
export function toast(text) {
  const note = el("div", { class: "toast" }, text);
  document.getElementById("toasts")?.replaceChildren(note);
  setTimeout(() => note.remove(), 4000 + 40 * text.length);
}

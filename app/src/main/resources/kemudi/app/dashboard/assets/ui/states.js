// What stands in for content that is not there: still loading, empty, or failed.

import { ApiError, messageOf } from "../api/http.js";
import { el } from "./dom.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";

/** @param {string} [text] */
export function loading(text = "Loading…") {
  return el("p", { class: "loading", role: "status" }, text);
}

/** @param {string} text */
export function copyButton(text) {
  const click = () =>
    navigator.clipboard.writeText(text).then(
      () => toast("Copied."),
      () => toast("The browser would not copy it. Select the text instead."),
    );
  const attributes = { type: "button", class: "quiet", "aria-label": "Copy", title: "Copy", click };
  return el("button", attributes, icon("copy"));
}

/**
 * A command to paste into a shell.
 * @param {string} text
 */
export function command(text) {
  return el("div", { class: "command" }, el("code", {}, text), copyButton(text));
}

/**
 * @param {import("./icons.js").IconName} picture
 * @param {string} title
 * @param {Child} text
 * @param {Child} [next]
 */
export function empty(picture, title, text, next) {
  return el(
    "div",
    { class: "card empty" },
    icon(picture),
    el("h3", {}, title),
    el("p", { class: "muted" }, text),
    next,
  );
}

/**
 * @param {Mark} mark
 * @param {Child[]} children
 */
export function notice(mark, ...children) {
  const role = mark === "broken" ? "alert" : "status";
  return el("div", { class: `notice ${mark}`, role }, children);
}

/**
 * An error beside the form that caused it.
 * @param {unknown} error
 */
export function refusal(error) {
  return notice("broken", messageOf(error));
}

/**
 * An error in place of a page or a part of one.
 * @param {unknown} error
 */
export function failure(error) {
  const code = error instanceof ApiError ? error.code : undefined;
  const message = messageOf(error);
  if (code === 403) {
    const advice = message.includes("cluster scope")
      ? "If your rights are in one namespace, choose it above."
      : "An administrator can grant it. This lists what you may do:";
    const next = [el("p", { class: "muted" }, advice), command("kubectl auth can-i --list")];
    return empty("lock", "You may not see this", message, next);
  }
  if (code === 404) return empty("search", "Not found", message);
  if (code === 0) return empty("warning", "No answer", message, command("sudo kemudi doctor"));
  return empty("warning", "That did not work", message);
}

import { el } from "./dom.js";
import { age } from "./format.js";

/**
 * How long ago something was, kept current without drawing its surroundings again.
 * @param {string | undefined} time
 */
export function since(time) {
  if (!time) return undefined;
  return el("time", { datetime: time, title: new Date(time).toLocaleString() }, age(time));
}

setInterval(() => {
  for (const time of document.querySelectorAll("time")) {
    if (time.textContent !== age(time.dateTime)) time.textContent = age(time.dateTime);
  }
}, 1000);

import { json } from "../api/http.js";
import { pathTo } from "../api/kinds.js";
import { followObject } from "../api/live.js";
import { el, fill } from "../ui/dom.js";
import { refusal } from "../ui/states.js";

/**
 * Reads an object and keeps it current for the parts of a page.
 * @param {Subject} subject
 * @param {AbortSignal} signal
 * @returns {Promise<Followed>}
 */
export async function follow(subject, signal) {
  /** @type {(() => void)[]} */
  const observers = [];
  /** @type {Followed} */
  const followed = {
    subject,
    signal,
    object: await json(pathTo(subject), { signal }),
    trouble: el("div"),
    observe(draw) {
      observers.push(draw);
      draw();
    },
  };
  const failed = (/** @type {unknown} */ error) =>
    followed.trouble.hasChildNodes() || fill(followed.trouble, refusal(error));
  followObject(subject, { signal, failed }, (object) => {
    fill(followed.trouble);
    if (object.metadata.resourceVersion === followed.object.metadata.resourceVersion) return;
    followed.object = object;
    for (const draw of observers) draw();
  });
  return followed;
}

import { address, query } from "../shell/address.js";
import { el, fill } from "./dom.js";
import { failure, loading } from "./states.js";

/**
 * Tabs that are links, with the chosen one in the address. The first is the default.
 * @param {Record<string, (() => Child | Promise<Child>) | false>} offered
 * @param {AbortSignal} signal
 */
export function tabs(offered, signal) {
  const names = Object.keys(offered).filter((name) => offered[name]);
  const chosen = names.find((name) => name.toLowerCase() === query("tab")) ?? names[0];
  const links = names.map((name, i) => {
    const tab = i > 0 ? name.toLowerCase() : "";
    const href = address(location.pathname, { tab, namespace: query("namespace") });
    return el("a", { href, id: `tab-${name}`, "aria-current": name === chosen && "page" }, name);
  });
  const panel = el("div", { class: "stack" }, loading());
  const draw = offered[chosen];
  Promise.resolve(draw || undefined)
    .then((content) => content?.())
    .then(
      (content) => fill(panel, content),
      (error) => signal.aborted || fill(panel, failure(error)),
    );
  return [el("nav", { class: "tabs", "aria-label": "Views" }, links), panel];
}

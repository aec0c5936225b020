// Shows the page that the address names. A page's code is fetched when it is first needed.

import { hasCode } from "../api/http.js";
import { pause } from "../api/repeat.js";
import { el, fill } from "../ui/dom.js";
import { heading, link } from "../ui/layout.js";
import { empty, failure, loading } from "../ui/states.js";
import { go, pageAt, query, ROOT, segments } from "./address.js";

/** @type {[RegExp, () => Promise<{page: (visit: Visit) => Child | Promise<Child>}>][]} */
const PAGES = [
  [/^$/, () => import("../pages/overview.js")],
  [/^doctor$/, () => import("../pages/doctor.js")],
  [/^apps(\/[^/]+){3}$/, () => import("../pages/app.js")],
  [/^browse$/, () => import("../pages/kinds.js")],
  [/^browse\/[^/]+$/, () => import("../pages/list.js")],
  [/^browse(\/[^/]+){3}$/, () => import("../pages/object.js")],
  [/^apply$/, () => import("../pages/apply.js")],
  [/^registry$/, () => import("../pages/registry.js")],
  [/^registry\/.+$/, () => import("../pages/repository.js")],
  [/^builds$/, () => import("../pages/builds.js")],
  [/^settings$/, () => import("../pages/settings.js")],
];

/** @param {AbortSignal} signal */
async function content(signal) {
  const parts = segments();
  const load = PAGES.find(([pattern]) => pattern.test(parts.join("/")))?.[1];
  if (!load) {
    const home = link(pageAt([]), "Go to the overview");
    return [heading("No such page"), empty("search", "Nothing is here", location.pathname, home)];
  }
  const namespace = query("namespace");
  // Pages put it into commands to be copied, and a link may come from anyone.
  if (!/^[a-z0-9-]*$/.test(namespace)) {
    const home = link(ROOT, "Go to the overview");
    return [
      heading("No such namespace"),
      empty(
        "search",
        "The link is faulty",
        "What it gives as a namespace cannot be the name of one.",
        home,
      ),
    ];
  }
  const { page } = await load();
  return page({ parts: parts.slice(1), namespace, signal });
}

/** @param {MouseEvent} event */
function followLink(event) {
  const anchor = event.target instanceof Element ? event.target.closest("a") : null;
  const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!anchor?.getAttribute("href")?.startsWith(ROOT) || elsewhere) return;
  event.preventDefault();
  go(anchor.href, { replace: anchor.href === location.href });
}

/**
 * @param {HTMLElement} main
 * @param {AbortSignal} signedIn ends the routing
 */
export function route(main, signedIn) {
  let visit = new AbortController();
  let shownPath = location.pathname;

  async function show() {
    visit.abort();
    visit = new AbortController();
    const signal = AbortSignal.any([visit.signal, signedIn]);
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    const moved = shownPath !== location.pathname;
    shownPath = location.pathname;
    if (moved || !main.hasChildNodes()) fill(main, loading());
    const page = await content(signal).catch((error) => {
      if (hasCode(error, 0, 503)) retry(signal);
      document.title = "kemudi";
      return failure(error);
    });
    if (signal.aborted) return;
    const focused = main.contains(document.activeElement) ? document.activeElement : undefined;
    fill(main, el("div", { class: "page" }, page));
    if (moved) window.scrollTo(0, 0);
    if (moved || focused) {
      (document.getElementById(focused?.id || main.id) ?? main).focus({ preventScroll: true });
    }
  }

  /** @param {AbortSignal} signal */
  async function retry(signal) {
    await pause(2000, signal);
    if (!signal.aborted) show();
  }

  window.addEventListener("popstate", show, { signal: signedIn });
  document.addEventListener("click", followLink, { signal: signedIn });
  show();
}

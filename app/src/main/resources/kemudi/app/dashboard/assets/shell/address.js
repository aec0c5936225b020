// The address holds all that a page shows, so that any view can be shared as a link.

import { withQuery } from "../api/http.js";

export const ROOT = "/dashboard/";

/**
 * Browsers ration changes to the address, so what is typed reaches it a moment later.
 * @type {{url: URL, timer: number} | undefined}
 */
let pending;

/** @param {string} name */
export function query(name) {
  return (pending?.url ?? new URL(location.href)).searchParams.get(name) ?? "";
}

/**
 * Changes the address without leaving the page.
 * @param {Record<string, string>} values
 */
export function setQuery(values) {
  pending ??= { url: new URL(location.href), timer: window.setTimeout(settle, 300) };
  for (const [name, value] of Object.entries(values)) {
    if (value) pending.url.searchParams.set(name, value);
    else pending.url.searchParams.delete(name);
  }
}

function settle() {
  if (pending) history.replaceState(null, "", pending.url);
  dropPending();
}

function dropPending() {
  clearTimeout(pending?.timer);
  pending = undefined;
}
window.addEventListener("popstate", dropPending);

/**
 * @param {string} href
 * @param {{replace?: boolean}} [how]
 */
export function go(href, { replace } = {}) {
  settle();
  if (replace) history.replaceState(null, "", href);
  else history.pushState(null, "", href);
  window.dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * Draws this page again, with these changes to its query.
 * @param {Record<string, string>} [values]
 */
export function revisit(values = {}) {
  setQuery(values);
  go(String(pending?.url), { replace: true });
}

/** The parts of the path after the root. */
export function segments() {
  return location.pathname.slice(ROOT.length).split("/").filter(Boolean).map(decoded);
}

/** @param {string} part */
function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part; // a link that was cut short, which then names nothing
  }
}

export const address = withQuery;

/**
 * A page, in the namespace that is chosen now.
 * @param {string[]} parts
 * @param {Query} [values]
 */
export function pageAt(parts, values = {}) {
  const path = ROOT + parts.map(encodeURIComponent).join("/");
  return address(path, { namespace: query("namespace"), ...values });
}

/**
 * @param {string} kind as kubectl takes it
 * @param {string | undefined} namespace
 * @param {string} name
 * @param {Query} [values]
 */
export function objectAt(kind, namespace, name, values) {
  return pageAt(["browse", kind.toLowerCase(), namespace || "-", name], values);
}

/**
 * @param {string} kind
 * @param {string} namespace
 * @param {string} name
 */
export function appAt(kind, namespace, name) {
  return pageAt(["apps", namespace, kind.toLowerCase(), name]);
}

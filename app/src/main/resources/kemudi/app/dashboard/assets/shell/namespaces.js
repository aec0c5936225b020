// The control that chooses the namespace.

import { hasCode, json } from "../api/http.js";
import { followList } from "../api/live.js";
import { textInput } from "../ui/controls.js";
import { el, fill, redraw } from "../ui/dom.js";
import { go, pageAt, query, revisit, segments } from "./address.js";

/**
 * One object is in one namespace, so from its page the choice leads to a list.
 * @param {string} namespace
 */
function choose(namespace) {
  const parts = segments();
  if (parts[0] === "apps") go(pageAt([], { namespace }));
  else if (parts[0] === "browse" && parts[2]) go(pageAt(parts.slice(0, 2), { namespace }));
  else revisit({ namespace });
}

/**
 * Anyone may list projects, and sees the namespaces that they have a role in.
 * @param {AbortSignal} signal
 */
async function ownNamespaces(signal) {
  /** @type {Listing} */
  const { items = [] } = await json("/k8s/apis/project.openshift.io/v1/projects", { signal }).catch(
    () => ({}),
  );
  return items.map(({ metadata }) => metadata.name);
}

/**
 * A list, or a field for those to whom no namespace is listed.
 * @param {AbortSignal} signal
 */
export function namespacePicker(signal) {
  const select = el("select", { change: () => choose(select.value) });
  const typed = textInput({
    placeholder: "Type its name",
    change: () => choose(typed.value.trim()),
  });
  const label = el("span", { class: "muted" }, "Namespace");
  const picker = el("label", { class: "check namespace" }, label, select);
  /** @type {string[]} */
  let names = [];

  function draw() {
    const chosen = query("namespace");
    const options = [...new Set(["", ...names, chosen])].sort();
    redraw(
      select,
      options.map((value) => el("option", { value }, value || "All namespaces")),
    );
    select.value = typed.value = chosen;
  }

  const listing = new AbortController();
  /** @param {unknown} error */
  async function failed(error) {
    if (!hasCode(error, 403)) return;
    listing.abort();
    names = await ownNamespaces(signal);
    if (signal.aborted) return;
    if (names.length === 0) fill(picker, label, typed);
    else if (!query("namespace")) revisit({ namespace: names[0] });
    draw();
  }

  const follower = { signal: AbortSignal.any([signal, listing.signal]), failed };
  followList("/k8s/api/v1/namespaces", {}, follower, (namespaces) => {
    names = namespaces.map(({ metadata }) => metadata.name);
    draw();
  });
  window.addEventListener("popstate", draw, { signal });
  draw();
  return picker;
}

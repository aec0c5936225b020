// What surrounds every page: the navigation, the top bar and the keys that work everywhere.

import { connection } from "../api/http.js";
import { signOut } from "../api/session.js";
import { button } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { status } from "../ui/status.js";
import { go, pageAt, segments } from "./address.js";
import { namespacePicker } from "./namespaces.js";
import { switchTheme } from "./theme.js";

/** @typedef {import("../ui/icons.js").IconName} IconName */

/** @type {Record<string, [label: string, path: string, picture: IconName][]>} */
const PLACES = {
  "": [
    ["Overview", "", "overview"],
    ["Doctor", "doctor", "doctor"],
  ],
  Resources: [
    ["Pods", "browse/pods", "pod"],
    ["Deployments", "browse/deployments.apps", "layers"],
    ["Services", "browse/services", "service"],
    ["ConfigMaps", "browse/configmaps", "file"],
    ["Secrets", "browse/secrets", "lock"],
    ["Events", "browse/events", "clock"],
    ["All kinds", "browse", "list"],
  ],
  Cluster: [
    ["Nodes", "browse/nodes", "node"],
    ["Registry", "registry", "registry"],
    ["Builds", "builds", "build"],
    ["Settings", "settings", "settings"],
  ],
};

function currentPlace() {
  const [first = "", second = ""] = segments();
  if (first === "apps") return "";
  if (first !== "browse") return first;
  if (/^build(config)?s\.build\./.test(second)) return "builds";
  const paths = Object.values(PLACES).flatMap((places) => places.map(([, path]) => path));
  return paths.find((path) => path === `browse/${second}`) ?? first;
}

function places() {
  const current = currentPlace();
  return Object.entries(PLACES).map(([title, group]) => [
    title && el("p", {}, title),
    group.map(([label, path, picture]) => {
      const attributes = {
        href: pageAt(path.split("/")),
        "aria-current": path === current && "page",
      };
      return el("a", attributes, icon(picture), label);
    }),
  ]);
}

/**
 * @param {IconName} picture
 * @param {string} label
 * @param {() => unknown} run
 */
function iconButton(picture, label, run) {
  const control = button(icon(picture), run, { look: "quiet" });
  control.title = control.ariaLabel = label;
  return control;
}

/**
 * `/` goes to the page's search, or where it has none, to that of all kinds.
 * @param {KeyboardEvent} event
 */
function searchOnSlash(event) {
  const typing = event.target instanceof Element && event.target.closest("input, textarea, dialog");
  if (event.key !== "/" || typing || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const box = document.querySelector("main input[type=search]");
  if (box instanceof HTMLElement) box.focus();
  else go(pageAt(["browse"]));
}

/** @param {AbortSignal} signal */
function connectionState(signal) {
  const state = el("div", { class: "connection", role: "status" });
  // The server may have renewed its certificate, which a browser asks about only on loading a page.
  const reload = button("Reload", () => location.reload(), { look: "quiet" });
  const lost = () =>
    reload.isConnected || state.append(status("underway", "Reconnecting…"), reload);
  connection.addEventListener("unreachable", lost, { signal });
  connection.addEventListener("reachable", () => redraw(state), { signal });
  return state;
}

/** @param {Session} session */
function account({ user, version }) {
  // A new document forgets drafts and all else that this user has seen.
  const leave = () => signOut().then(() => location.reload());
  return el(
    "footer",
    {},
    el(
      "div",
      { title: user },
      el("strong", {}, user.replace(/^system:serviceaccount:/, "")),
      el("small", { class: "muted" }, `kemudi ${version}`),
    ),
    iconButton("theme", "Switch between light and dark", switchTheme),
    iconButton("leave", "Sign out", leave),
  );
}

export function brand() {
  return el("div", { class: "brand" }, icon("helm"), "kemudi");
}

/**
 * @param {Session} session
 * @param {HTMLElement} main
 * @param {AbortSignal} signal
 */
export function frame(session, main, signal) {
  const navigation = el("nav", { "aria-label": "Main" });
  const sidebar = el(
    "aside",
    { id: "sidebar", popover: true },
    brand(),
    navigation,
    account(session),
  );
  const menu = el(
    "button",
    { class: "quiet menu", popovertarget: "sidebar", "aria-label": "Menu" },
    icon("menu"),
  );
  const apply = el("a", { class: "button" }, icon("plus"), el("span", {}, "Apply YAML"));
  const skip = button("Skip to the content", () => main.focus());
  skip.className = "skip";

  function draw() {
    redraw(navigation, places());
    apply.setAttribute("href", pageAt(["apply"]));
    if (sidebar.matches(":popover-open")) sidebar.hidePopover();
  }
  window.addEventListener("popstate", draw, { signal });
  document.addEventListener("keydown", searchOnSlash, { signal });
  draw();

  const bar = [menu, namespacePicker(signal), connectionState(signal), apply];
  return [
    skip,
    sidebar,
    el("div", { class: "content" }, el("header", { class: "bar" }, bar), main),
  ];
}

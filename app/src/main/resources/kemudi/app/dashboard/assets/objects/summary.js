// The first tab of any object: what it is, whose it is, and what has happened to it.

import { kindOf } from "../api/kinds.js";
import { containers } from "../pods/containers.js";
import { objectAt } from "../shell/address.js";
import { since } from "../ui/clock.js";
import { el, redraw } from "../ui/dom.js";
import { card, chips, facts, muted, section, table } from "../ui/layout.js";
import { entries } from "./entries.js";
import { events } from "./events.js";
import { particulars } from "./particulars.js";
import { LAST_APPLIED } from "./secrecy.js";
import { pairs } from "./values.js";

/** @param {KubeObject} object */
function owners({ metadata }) {
  return (metadata.ownerReferences ?? []).map(({ apiVersion, kind, name }) => {
    const anchor = el("a", {}, name);
    kindOf({ apiVersion, kind }).then(
      ({ id, namespaced }) =>
        anchor.setAttribute("href", objectAt(id, namespaced ? metadata.namespace : "", name)),
      () => anchor.setAttribute("title", "The cluster no longer has this kind."),
    );
    return el("div", {}, muted(`${kind} `), anchor);
  });
}

/** @param {KubeObject} object */
function general(object) {
  const { metadata } = object;
  const annotations = Object.entries(metadata.annotations ?? {})
    .filter(([name]) => name !== LAST_APPLIED)
    .map(([name, value]) => el("div", { class: "annotation" }, muted(`${name}: `), value));
  const waitsFor = metadata.finalizers?.join(", ");
  return facts([
    ...particulars(object),
    ["Owner", owners(object)],
    ["Age", since(metadata.creationTimestamp)],
    [
      "Being deleted",
      metadata.deletionTimestamp && (waitsFor ? `It waits for ${waitsFor}` : "Yes"),
    ],
    ["Labels", chips(pairs(metadata.labels))],
    ["Annotations", annotations],
  ]);
}

/** @param {KubeObject} object */
function conditions({ status }) {
  if (!Array.isArray(status?.conditions) || status.conditions.length === 0) return undefined;
  const rows = status.conditions.map((each) => [
    each.type,
    each.status,
    each.message || each.reason,
    since(each.lastTransitionTime),
  ]);
  return section("Conditions", table(["Type", "Status", "Why", "For"], rows));
}

/** @param {Followed} followed */
export function summary(followed) {
  const { kind } = followed.subject;
  const [about, data, state] = [card(), el("div"), el("div")];
  followed.observe(() => {
    const { object } = followed;
    redraw(about, general(object));
    redraw(data, kind.id === "pods" && containers(object));
    if (["secrets", "configmaps"].includes(kind.id)) data.append(entries(object));
    redraw(state, conditions(object));
  });
  return [about, data, kind.name !== "Event" && section("Events", events(followed)), state];
}

// The lists that belong to an object.

import { kindNamed } from "../api/kinds.js";
import { empty } from "../ui/states.js";
import { BUILDS } from "./build-actions.js";
import { liveTable } from "./live-table.js";
import { pairs } from "./values.js";

const BY_LABELS = ["services", "replicationcontrollers", "deploymentconfigs.apps.openshift.io"];
const BY_SELECTOR = [
  "deployments.apps",
  "replicasets.apps",
  "statefulsets.apps",
  "daemonsets.apps",
  "jobs.batch",
];

/** @param {LabelSelector} selector */
function selectorText({ matchLabels, matchExpressions = [] }) {
  const terms = matchExpressions.map(({ key, operator, values }) => {
    if (values?.length) return `${key} ${operator.toLowerCase()} (${values.join(",")})`;
    return operator === "Exists" ? key : `!${key}`;
  });
  return [...pairs(matchLabels), ...terms].join(",");
}

/**
 * @param {Followed} followed
 * @returns {Query | undefined}
 */
function podSelector({ subject: { kind, name }, object: { spec } }) {
  if (kind.id === "nodes") return { fieldSelector: `spec.nodeName=${name}` };
  if (!spec?.selector) return undefined;
  if (BY_LABELS.includes(kind.id)) return { labelSelector: pairs(spec.selector).join(",") };
  return BY_SELECTOR.includes(kind.id) ? { labelSelector: selectorText(spec.selector) } : undefined;
}

/**
 * How to draw its pods, if it is of a kind that has any.
 * @param {Followed} followed
 */
export function relatedPods(followed) {
  const selector = podSelector(followed);
  if (!selector) return false;
  const { subject, signal } = followed;
  const none = empty("pod", "No pods", `None matches ${Object.values(selector)}.`);
  return async () =>
    liveTable(await kindNamed("pods"), {
      namespace: subject.namespace ?? "",
      signal,
      none,
      selector,
    });
}

/** @param {Followed} config */
export async function relatedBuilds({ subject: { namespace = "", name }, signal }) {
  const selector = { labelSelector: `buildconfig=${name.slice(0, 63)}` };
  const none = empty("build", "No builds yet", "Start a build to see it here.");
  return liveTable(await kindNamed(BUILDS), { namespace, signal, none, selector, order: "Age" });
}

// All objects of one kind.

import { kindNamed } from "../api/kinds.js";
import { liveTable } from "../objects/live-table.js";
import { pageAt } from "../shell/address.js";
import { el } from "../ui/dom.js";
import { plural } from "../ui/format.js";
import { heading, link } from "../ui/layout.js";
import { command, empty } from "../ui/states.js";

/**
 * A command that makes the first of a kind.
 * @type {Record<string, string>}
 */
const FIRST_STEPS = {
  pods: "sudo kemudi deploy ./folder",
  "deployments.apps": "sudo kemudi deploy ./folder",
  services: "kubectl expose deployment NAME --type=NodePort --port=80",
  configmaps: "kubectl create configmap NAME --from-literal=KEY=VALUE",
  secrets: "kubectl create secret generic NAME --from-literal=KEY=VALUE",
  "ingresses.networking.k8s.io": "kubectl create ingress NAME --rule='HOST/*=SERVICE:80'",
  "routes.route.openshift.io": "oc expose service NAME",
  "jobs.batch": "kubectl create job NAME --image=IMAGE",
  "cronjobs.batch": "kubectl create cronjob NAME --image=IMAGE --schedule='0 3 * * *'",
};

/**
 * @param {Kind} kind
 * @param {string} namespace
 */
function nothing(kind, namespace) {
  const title = `No ${plural(kind.name)}${namespace ? ` in ${namespace}` : ""}`;
  if (kind.name === "Event") return empty("clock", title, "What happens next will show here.");
  const first = FIRST_STEPS[kind.id];
  const next = first
    ? command(namespace ? `${first} -n ${namespace}` : first)
    : el("a", { class: "button", href: pageAt(["apply"]) }, "Apply YAML");
  return empty("list", title, "They will show here as soon as there are any.", next);
}

/** @param {Visit} visit */
export async function page({ parts, namespace: chosen, signal }) {
  const kind = await kindNamed(parts[0]);
  const namespace = kind.namespaced ? chosen : "";
  const order = kind.name === "Event" ? "Last Seen" : "";
  const above = [link(pageAt(["browse"]), "All kinds"), kind.group];
  return [
    heading(plural(kind.name), { above }),
    liveTable(kind, { namespace, signal, none: nothing(kind, namespace), order }),
  ];
}

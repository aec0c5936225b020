// The few fields of a kind that people look for first. The rest is in its YAML.

import { objectAt } from "../shell/address.js";
import { el } from "../ui/dom.js";
import { bytes, quantity, shortDigest } from "../ui/format.js";
import { chips, link } from "../ui/layout.js";
import { isRecord, pairs } from "./values.js";

/** @typedef {[string, Child][]} Facts */

/**
 * @param {string} kind
 * @param {string | undefined} namespace
 * @param {string | undefined} name
 */
const linkTo = (kind, namespace, name) => name && link(objectAt(kind, namespace, name), name);

/**
 * @param {KubeObject} object
 * @returns {Facts}
 */
function workload({ spec, status }) {
  const wanted = spec?.replicas ?? status?.desiredNumberScheduled;
  const ready = status?.readyReplicas ?? status?.numberReady ?? 0;
  const images = spec?.template?.spec?.containers?.map(({ image }) => shortDigest(image));
  return [
    ["Replicas", wanted !== undefined && `${ready} of ${wanted} ready`],
    ["Images", chips(images ?? [])],
  ];
}

/**
 * For a kind that is not known here, its plain fields.
 * @param {KubeObject} object
 * @returns {Facts}
 */
function plainFields({ spec }) {
  return Object.entries(isRecord(spec) ? spec : {})
    .filter(([, value]) => typeof value !== "object")
    .map(([name, value]) => [name, String(value)]);
}

/**
 * By group and kind.
 * @type {Record<string, (object: KubeObject) => Facts>}
 */
const KINDS = {
  "apps/Deployment": workload,
  "apps/StatefulSet": workload,
  "apps/DaemonSet": workload,
  "apps/ReplicaSet": workload,
  Secret: ({ type }) => [["Type", type]],
  Pod: ({ spec, status }) => [
    ["Node", linkTo("nodes", "", spec?.nodeName)],
    ["Address", status?.podIP],
    ["Service account", spec?.serviceAccountName],
    ["Message", status?.message],
  ],
  Service: ({ spec }) => [
    ["Type", spec?.type],
    ["Cluster address", spec?.clusterIP],
    [
      "Ports",
      spec?.ports?.map(({ port, protocol, targetPort, nodePort }) =>
        el(
          "div",
          {},
          `${port}/${protocol} to ${targetPort}`,
          nodePort && `, node port ${nodePort}`,
        ),
      ),
    ],
    ["Selector", chips(pairs(spec?.selector))],
  ],
  Node: ({ spec, status }) => [
    ["Address", status?.addresses?.find(({ type }) => type === "InternalIP")?.address],
    ["Cores", status?.capacity?.cpu],
    ["Memory", status?.capacity?.memory && bytes(quantity(status.capacity.memory))],
    ["System", status?.nodeInfo?.osImage],
    ["Runtime", status?.nodeInfo?.containerRuntimeVersion],
    ["Pod range", spec?.podCIDR],
    ["Takes new pods", spec?.unschedulable && "No, it is cordoned"],
  ],
  Event: ({ involvedObject: about, reason, message, count }) => [
    ["About", about && [`${about.kind} `, linkTo(about.kind, about.namespace, about.name)]],
    ["Reason", reason],
    ["Message", message],
    ["Times", count],
  ],
  "route.openshift.io/Route": ({ metadata, spec }) => [
    ["Host", spec?.host],
    ["Service", linkTo("services", metadata.namespace, spec?.to?.name)],
    ["TLS", spec?.tls?.termination],
  ],
  "build.openshift.io/Build": build,
  "build.openshift.io/BuildConfig": build,
};

/**
 * @param {KubeObject} object
 * @returns {Facts}
 */
function build({ spec, status }) {
  return [
    ["Source", spec?.source?.git?.uri.replace(/\/\/[^/]*@/, "//") ?? spec?.source?.type],
    ["Strategy", spec?.strategy?.type],
    ["Output", spec?.output?.to?.name],
    ["Message", status?.message],
  ];
}

/** @param {KubeObject} object */
export function particulars(object) {
  const key = object.apiVersion.replace(/[^/]*$/, "") + object.kind;
  return (Object.hasOwn(KINDS, key) ? KINDS[key] : plainFields)(object);
}

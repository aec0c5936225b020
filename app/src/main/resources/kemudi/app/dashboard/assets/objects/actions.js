// What can be done to an object. Each action is a button, disabled with the reason if RBAC forbids
// it.

import { obstacleTo } from "../api/access.js";
import { json, send } from "../api/http.js";
import { pathTo } from "../api/kinds.js";
import { go, objectAt, pageAt } from "../shell/address.js";
import { button, field, textInput } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { el } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { buildActions } from "./build-actions.js";

const ROLLING = ["deployments.apps", "statefulsets.apps", "daemonsets.apps"];

/**
 * Deleting these takes much else with it, so the name must be typed.
 * @type {Record<string, string>}
 */
const SWEEPING = {
  namespaces: "Everything in it is deleted too.",
  "customresourcedefinitions.apiextensions.k8s.io": "Every object of this kind is deleted too.",
  nodes: "Its pods are deleted too.",
};

/**
 * @param {string} path
 * @param {unknown} body
 */
function patch(path, body) {
  return send(path, { method: "PATCH", type: "application/merge-patch+json", body });
}

/** @param {Subject} subject */
async function scale(subject) {
  const path = pathTo(subject, "scale");
  /** @type {KubeObject} */
  const { spec } = await json(path);
  const value = spec?.replicas ?? 0;
  const replicas = el("input", { type: "number", min: 0, required: true, value });
  ask({
    title: `Scale ${subject.name}`,
    body: field("Replicas", replicas),
    verb: "Scale",
    async act() {
      await patch(path, { spec: { replicas: replicas.valueAsNumber } });
      toast(`Scaled ${subject.name} to ${replicas.valueAsNumber}.`);
    },
  });
  replicas.select();
}

/** @param {Subject} subject */
function restart(subject) {
  ask({
    title: `Restart ${subject.name}?`,
    body: el("p", {}, "Its pods are replaced by new ones, as in any rollout."),
    verb: "Restart",
    async act() {
      const annotations = { "kubectl.kubernetes.io/restartedAt": new Date().toISOString() };
      await patch(pathTo(subject), { spec: { template: { metadata: { annotations } } } });
      toast(`Restarting ${subject.name}.`);
    },
  });
}

/** @param {Subject} subject */
function undo({ kind, namespace = "", name }) {
  const path = ["undo", namespace, kind.name.toLowerCase(), name].map(encodeURIComponent).join("/");
  ask({
    title: `Undo the last rollout of ${name}?`,
    body: el("p", {}, "Its pods go back to the revision before this one. Their number stays."),
    verb: "Undo",
    async act() {
      await send(`/${path}`, { method: "POST" });
      toast(`Rolling ${name} back.`);
    },
  });
}

/** @param {Followed} followed */
function remove({ subject, object }) {
  const { kind, namespace, name } = subject;
  const sweep = SWEEPING[kind.id];
  const typed = textInput({ required: true });
  const owner = object.metadata.ownerReferences?.find(({ controller }) => controller);
  const sequel = owner ? `Its ${owner.kind} may make a new one.` : "This cannot be undone.";
  const what = `The ${kind.name}${namespace ? ` in ${namespace}` : ""} will be deleted.`;
  ask({
    title: `Delete ${name}?`,
    body: [el("p", {}, `${what} ${sweep ?? sequel}`), sweep && field("Type its name", typed)],
    verb: "Delete",
    danger: true,
    async act() {
      if (sweep && typed.value.trim() !== name) throw new Error(`Type ${name} to delete it.`);
      const body = { propagationPolicy: "Background", preconditions: { uid: object.metadata.uid } };
      await send(pathTo(subject), { method: "DELETE", body });
      toast(`Deleted ${name}.`);
      go(pageAt(["browse", kind.id]));
    },
  });
}

/** @param {Followed} followed */
export function actions(followed) {
  const { subject } = followed;
  const { kind, namespace, name } = subject;
  /**
   * @param {string} label
   * @param {Promise<string>} obstacle
   * @param {() => unknown} run
   * @param {"danger"} [look]
   */
  const action = async (label, obstacle, run, look) =>
    button(label, run, { obstacle: await obstacle, look });
  const patching = ROLLING.includes(kind.id) && obstacleTo("patch", subject);
  const edit = () => go(objectAt(kind.id, namespace, name, { tab: "edit" }));
  return Promise.all([
    buildActions(followed),
    kind.subresources.includes("scale") &&
      action("Scale", obstacleTo("patch", subject, "scale"), () => scale(subject)),
    patching && action("Restart", patching, () => restart(subject)),
    patching && action("Undo", patching, () => undo(subject)),
    kind.verbs.includes("update") && action("Edit", obstacleTo("update", subject), edit),
    kind.verbs.includes("delete") &&
      action("Delete", obstacleTo("delete", subject), () => remove(followed), "danger"),
  ]);
}

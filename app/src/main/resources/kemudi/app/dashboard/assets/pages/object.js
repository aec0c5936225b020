// One object of any kind.

import { kindNamed, pathTo } from "../api/kinds.js";
import { actions } from "../objects/actions.js";
import { BUILD_CONFIGS, BUILDS, hasEnded } from "../objects/build-actions.js";
import { follow } from "../objects/followed.js";
import { relatedBuilds, relatedPods } from "../objects/related.js";
import { summary } from "../objects/summary.js";
import { yamlView } from "../objects/yaml-view.js";
import { podState } from "../pods/containers.js";
import { logView } from "../pods/log-view.js";
import { podLogs } from "../pods/logs.js";
import { usage } from "../pods/usage.js";
import { appAt, pageAt, query } from "../shell/address.js";
import { el, redraw } from "../ui/dom.js";
import { plural } from "../ui/format.js";
import { heading, link } from "../ui/layout.js";
import { phase } from "../ui/status.js";
import { tabs } from "../ui/tabs.js";

const APPS = [
  "deployments.apps",
  "statefulsets.apps",
  "daemonsets.apps",
  "deploymentconfigs.apps.openshift.io",
];
const EXAMINED = [
  "pods",
  "services",
  "nodes",
  "jobs.batch",
  "ingresses.networking.k8s.io",
  "routes.route.openshift.io",
  BUILDS,
];

/**
 * The way to doctor's view of it, where there is one.
 * @param {Subject} subject
 */
function diagnosisLink({ kind, namespace = "", name }) {
  const target = `${kind.name.toLowerCase()}/${name}`;
  if (APPS.includes(kind.id)) {
    return el("a", { class: "button", href: appAt(kind.name, namespace, name) }, "Show its path");
  }
  const href = pageAt(["doctor"], { target, namespace });
  return EXAMINED.includes(kind.id) && el("a", { class: "button", href }, "Run doctor");
}

/** @param {Followed} followed */
function state(followed) {
  const view = el("span");
  followed.observe(() => {
    const { object, subject } = followed;
    const word = subject.kind.id === "pods" ? podState(object) : object.status?.phase;
    redraw(view, typeof word === "string" && phase(word));
  });
  return view;
}

/** @param {Followed} followed */
function views(followed) {
  const { subject, signal } = followed;
  const { id } = subject.kind;
  const ended = () => hasEnded(followed.object);
  const terminal = async () => (await import("../pods/terminal.js")).podTerminal(followed);
  return tabs(
    {
      Log: id === BUILDS && (() => logView({ path: pathTo(subject, "log"), signal, ended })),
      Summary: () => summary(followed),
      Pods: relatedPods(followed),
      Builds: id === BUILD_CONFIGS && (() => relatedBuilds(followed)),
      Logs: id === "pods" && (() => podLogs(followed)),
      Terminal: id === "pods" && terminal,
      Usage: ["pods", "nodes"].includes(id) && (() => usage(followed)),
      YAML: () => yamlView(followed),
    },
    signal,
  );
}

/** @param {Visit} visit */
export async function page({ parts: [kindName, scope, name], signal }) {
  const kind = await kindNamed(kindName);
  const namespace = kind.namespaced ? scope : undefined;
  const subject = { kind, namespace, name };
  const followed = await follow(subject, signal);
  const above = [
    link(pageAt(["browse", kind.id]), plural(kind.name)),
    namespace && link(pageAt(["browse", kind.id], { namespace }), namespace),
  ];
  if (query("tab") === "edit") {
    const { editor } = await import("../objects/editor.js");
    const form = await editor(subject, followed.object);
    return [heading(`Edit ${name}`, { above }), followed.trouble, form];
  }
  const buttons = [diagnosisLink(subject), await actions(followed)];
  return [
    heading(name, { above, beside: state(followed), actions: buttons }),
    followed.trouble,
    views(followed),
  ];
}

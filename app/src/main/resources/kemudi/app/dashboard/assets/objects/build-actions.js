import { obstacleTo } from "../api/access.js";
import { json, send } from "../api/http.js";
import { pathTo } from "../api/kinds.js";
import { go, objectAt } from "../shell/address.js";
import { button } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";

export const BUILDS = "builds.build.openshift.io";
export const BUILD_CONFIGS = "buildconfigs.build.openshift.io";

const UPLOADED = "Its source was uploaded. Run kemudi deploy, or oc start-build --from-dir, again.";

/** @param {KubeObject} build */
export function hasEnded(build) {
  return !["New", "Pending", "Running"].includes(build.status?.phase ?? "New");
}

/**
 * Starts a BuildConfig's next build, or a Build again, and shows its log.
 * @param {Subject} subject
 * @param {KubeObject} object
 */
export async function startButton(subject, { spec }) {
  const again = subject.kind.id === BUILDS;
  const subresource = again ? "clone" : "instantiate";
  const uploaded = spec?.source?.binary !== undefined || spec?.source?.type === "Binary";
  const obstacle = uploaded ? UPLOADED : await obstacleTo("create", subject, subresource);
  async function start() {
    const metadata = { name: subject.name };
    const body = { apiVersion: "build.openshift.io/v1", kind: "BuildRequest", metadata };
    /** @type {KubeObject} */
    const build = await json(pathTo(subject, subresource), { body });
    go(objectAt(BUILDS, subject.namespace, build.metadata.name));
  }
  return button(again ? "Start again" : "Start a build", start, { obstacle });
}

/**
 * @param {Followed} followed
 * @returns {Promise<Child>}
 */
export async function buildActions(followed) {
  const { subject, object } = followed;
  if (subject.kind.id === BUILD_CONFIGS) return startButton(subject, object);
  if (subject.kind.id !== BUILDS) return undefined;
  const body = { status: { cancelled: true } };
  const cancel = button(
    "Cancel the build",
    () => send(pathTo(subject), { method: "PATCH", type: "application/merge-patch+json", body }),
    { obstacle: await obstacleTo("patch", subject) },
  );
  const whileRunning = el("span");
  followed.observe(() => redraw(whileRunning, !hasEnded(followed.object) && cancel));
  return [whileRunning, await startButton(subject, object)];
}

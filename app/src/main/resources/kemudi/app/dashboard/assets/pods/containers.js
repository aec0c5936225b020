import { query, revisit } from "../shell/address.js";
import { choice } from "../ui/controls.js";
import { el } from "../ui/dom.js";
import { shortDigest } from "../ui/format.js";
import { lines, muted, section, table } from "../ui/layout.js";
import { phase } from "../ui/status.js";

/** @param {KubeObject} pod */
function all({ spec }) {
  return [spec?.containers, spec?.initContainers, spec?.ephemeralContainers].flatMap(
    (list) => list ?? [],
  );
}

/**
 * @param {KubeObject} pod
 * @param {string} container
 */
export function statusOf({ status }, container) {
  return [
    status?.containerStatuses,
    status?.initContainerStatuses,
    status?.ephemeralContainerStatuses,
  ]
    .flatMap((list) => list ?? [])
    .find(({ name }) => name === container);
}

/**
 * One word, much as `kubectl get` has it.
 * @param {KubeObject} pod
 */
export function podState({ metadata, status }) {
  if (metadata.deletionTimestamp) return "Terminating";
  const reasons = status?.containerStatuses?.map(
    ({ state }) => (state?.waiting ?? state?.terminated)?.reason,
  );
  return status?.reason ?? reasons?.find(Boolean) ?? status?.phase ?? "Pending";
}

/**
 * The container that the address names, and a control to choose another.
 * @param {KubeObject} pod
 */
export function chosenContainer(pod) {
  const names = all(pod).map(({ name }) => name);
  const preferred = pod.metadata.annotations?.["kubectl.kubernetes.io/default-container"] ?? "";
  const container =
    [query("container"), preferred].find((name) => names.includes(name)) ?? names[0];
  const chooser =
    names.length > 1 &&
    choice("Container", names, container, (name) => revisit({ container: name }));
  return { container, chooser };
}

/** @param {KubeObject} pod */
export function containers(pod) {
  const rows = all(pod).map(({ name, image }) => {
    const { state, ready, restartCount } = statusOf(pod, name) ?? {};
    const stopped = state?.waiting ?? state?.terminated;
    const word = state?.running ? (ready ? "Running" : "NotReady") : (stopped?.reason ?? "Pending");
    const why = stopped?.message && muted(stopped.message);
    return [name, lines(phase(word), why), restartCount, el("code", {}, shortDigest(image))];
  });
  return section("Containers", table(["Name", "State", "Restarts", "Image"], rows));
}

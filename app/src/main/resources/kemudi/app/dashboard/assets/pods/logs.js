import { pathTo } from "../api/kinds.js";
import { query, revisit } from "../shell/address.js";
import { checkbox } from "../ui/controls.js";
import { chosenContainer, statusOf } from "./containers.js";
import { logView } from "./log-view.js";

/** @param {Followed} pod */
export function podLogs(pod) {
  const { container, chooser } = chosenContainer(pod.object);
  const previous = query("previous") === "true";
  const earlier =
    (previous || Boolean(statusOf(pod.object, container)?.restartCount)) &&
    checkbox("Previous run", previous, (on) => revisit({ previous: on ? "true" : "" }));
  return logView({
    path: pathTo(pod.subject, "log"),
    query: { container, previous },
    signal: pod.signal,
    ended: () => previous || ["Succeeded", "Failed"].includes(pod.object.status?.phase ?? ""),
    controls: [chooser, earlier],
  });
}

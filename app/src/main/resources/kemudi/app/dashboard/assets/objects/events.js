import { followList, selectable } from "../api/live.js";
import { since } from "../ui/clock.js";
import { el, redraw } from "../ui/dom.js";
import { card, muted, table } from "../ui/layout.js";
import { loading, refusal } from "../ui/states.js";
import { status } from "../ui/status.js";

const MOST_SHOWN = 50;

/** @param {KubeObject} event */
const timeOf = (event) =>
  event.lastTimestamp ?? event.eventTime ?? event.metadata.creationTimestamp;

/**
 * An object's Events, the latest first.
 * @param {Followed} followed
 */
export function events({ subject, signal }) {
  const { kind, namespace, name } = subject;
  const view = el("div", {}, loading());
  const path = `/k8s/api/v1${namespace ? `/namespaces/${encodeURIComponent(namespace)}` : ""}/events`;
  const fieldSelector = `involvedObject.kind=${kind.name},involvedObject.name=${selectable(name)}`;
  const failed = (/** @type {unknown} */ error) => redraw(view, refusal(error));
  followList(path, { fieldSelector }, { signal, failed }, (all) => {
    const rows = all
      .sort((a, b) => Date.parse(timeOf(b) ?? "") - Date.parse(timeOf(a) ?? ""))
      .slice(0, MOST_SHOWN)
      .map((event) => [
        status(event.type === "Warning" ? "broken" : "skipped", event.reason),
        [event.message, (event.count ?? 1) > 1 && muted(` ×${event.count}`)],
        since(timeOf(event)),
      ]);
    const none = card(muted("Nothing has been reported lately."));
    redraw(view, rows.length > 0 ? table(["Reason", "Message", "Age"], rows) : none);
  });
  return view;
}

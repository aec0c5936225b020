// What can be built, and the history of builds.

import { kindNamed, pathOf } from "../api/kinds.js";
import { followList } from "../api/live.js";
import { BUILD_CONFIGS, BUILDS, startButton } from "../objects/build-actions.js";
import { liveTable } from "../objects/live-table.js";
import { objectAt } from "../shell/address.js";
import { el, redraw } from "../ui/dom.js";
import { heading, link, section, table } from "../ui/layout.js";
import { command, empty, failure } from "../ui/states.js";

/**
 * @param {Kind} kind
 * @param {KubeObject} config
 */
async function row(kind, config) {
  const { namespace, name } = config.metadata;
  const latest = config.status?.lastVersion ? `${name}-${config.status.lastVersion}` : "";
  return [
    link(objectAt(kind.id, namespace, name), name),
    namespace,
    el("code", {}, config.spec?.output?.to?.name),
    latest && link(objectAt(BUILDS, namespace, latest), latest),
    await startButton({ kind, namespace, name }, config),
  ];
}

/** @param {Visit} visit */
export async function page({ namespace, signal }) {
  const kind = await kindNamed(BUILD_CONFIGS);
  const configs = el("div");
  const failed = (/** @type {unknown} */ error) => redraw(configs, failure(error));
  let turns = 0;
  followList(pathOf(kind, namespace), {}, { signal, failed }, async (all) => {
    const turn = ++turns;
    const rows = await Promise.all(all.map((config) => row(kind, config)));
    const columns = ["Name", "Namespace", "Output", "Latest", ""];
    if (turn === turns)
      redraw(configs, rows.length > 0 && section("BuildConfigs", table(columns, rows)));
  });
  const none = empty(
    "build",
    "No builds yet",
    "This builds a folder or a git URL, runs it and prints its address:",
    command(`sudo kemudi deploy ./folder${namespace && ` -n ${namespace}`}`),
  );
  const history = liveTable(await kindNamed(BUILDS), { namespace, signal, none, order: "Age" });
  return [heading("Builds"), configs, section("History", history)];
}

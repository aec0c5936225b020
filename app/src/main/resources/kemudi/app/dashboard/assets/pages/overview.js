// The first page: what is broken now, the apps and the nodes.

import { hasCode, json } from "../api/http.js";
import { repeat } from "../api/repeat.js";
import { keepExamining } from "../doctor/examination.js";
import { verdict } from "../doctor/findings.js";
import { appAt, objectAt, pageAt } from "../shell/address.js";
import { button } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { bytes, count, shortDigest } from "../ui/format.js";
import { card, heading, lines, link, muted, outsideLink, section, table } from "../ui/layout.js";
import { command, empty, loading, refusal } from "../ui/states.js";
import { readiness, status } from "../ui/status.js";

const EVERY_MILLISECONDS = 5000;
/** Past these, the page leads to the full list. */
const MOST = { faults: 3, apps: 100, nodes: 24 };

/**
 * @param {string} name
 * @param {Load} load
 * @param {(amount: number) => string} format
 */
function meter(name, { used, capacity }, format) {
  const share = used === undefined || !capacity ? undefined : Math.min(1, used / capacity);
  const bar = el("div", { class: (share ?? 0) > 0.9 ? "broken" : undefined });
  bar.style.width = `${Math.round((share ?? 0) * 100)}%`;
  const text =
    share === undefined ? "not measured" : `${Math.round(share * 100)}% of ${format(capacity)}`;
  return el("div", { class: "meter" }, el("span", {}, name), muted(text), el("div", {}, bar));
}

/** @param {Overview["nodes"][number]} node */
function nodeCard({ name, ready, address, pods, cpu, memory }) {
  return card(
    el(
      "div",
      { class: "row spread" },
      el("h3", {}, link(objectAt("nodes", "", name), name)),
      ready ? status("sound", "Ready") : status("broken", "Not ready"),
    ),
    muted(address, pods !== undefined && ` · ${count(pods, "pod")}`),
    meter("CPU", cpu, (amount) => count(amount, "core")),
    meter("Memory", memory, bytes),
  );
}

/**
 * Pods are named after what owns them: a Deployment's with two parts more, others' with one.
 * @param {App} app
 * @param {Finding} finding
 */
function concerns(app, { object, namespace }) {
  const [kind, name = ""] = object.split("/");
  if (namespace !== app.namespace) return false;
  if (kind === "service") return app.services.includes(name);
  const parts = kind !== "pod" ? 0 : app.kind.startsWith("Deployment") ? 2 : 1;
  return (
    name
      .split("-")
      .slice(0, -parts || undefined)
      .join("-") === app.name
  );
}

/**
 * @param {Overview} overview
 * @param {Finding[]} findings
 * @param {string} namespace
 */
function appTable({ apps, hidden }, findings, namespace) {
  if (apps.length === 0 && hidden.includes("deployments")) {
    const text = "If your rights are in one namespace, choose it above.";
    return empty("lock", `You may not see apps in ${namespace || "all namespaces"}`, text);
  }
  if (apps.length === 0) {
    const text = "This builds a folder, a git URL or an image, runs it and prints its address:";
    const deploy = command(`sudo kemudi deploy ./folder${namespace && ` -n ${namespace}`}`);
    return empty("pod", `No apps ${namespace ? `in ${namespace}` : "yet"}`, text, deploy);
  }
  const rows = apps.slice(0, MOST.apps).map((app) => {
    const faulty = findings.some((finding) => concerns(app, finding));
    return [
      [
        el("strong", {}, link(appAt(app.kind, app.namespace, app.name), app.name)),
        muted(` in ${app.namespace}`),
      ],
      faulty && app.ready >= app.wanted
        ? status("broken", "Has a fault")
        : readiness(app.ready, app.wanted, faulty),
      app.urls.length > 0 && lines(app.urls.slice(0, 2).map(outsideLink)),
      lines(app.images.map((image) => muted(shortDigest(image).replace(/^localhost:5000\//, "")))),
    ];
  });
  return [
    table(["App", "State", "Address", "Image"], rows),
    more(apps.length - MOST.apps, "app", ["browse", "deployments.apps"]),
  ];
}

/**
 * @param {number} left
 * @param {string} noun
 * @param {string[]} place
 */
function more(left, noun, place) {
  return left > 0 && link(pageAt(place), `${count(left, `more ${noun}`)} →`);
}

/**
 * @param {Diagnosis} diagnosis
 * @param {App[]} apps
 * @param {string} namespace
 */
function health(diagnosis, apps, namespace) {
  const roots = diagnosis.findings.filter(({ follows }) => !follows);
  /** @param {Finding} finding */
  function pathLink(finding) {
    const app = apps.find((each) => concerns(each, finding));
    return (
      app &&
      el("a", { class: "last", href: appAt(app.kind, app.namespace, app.name) }, "Show the path →")
    );
  }
  const shown = { ...diagnosis, findings: roots.slice(0, MOST.faults) };
  return [
    verdict(shown, `Doctor finds no fault in ${namespace || "the cluster"}.`, pathLink),
    more(roots.length - MOST.faults, "fault", ["doctor"]),
  ];
}

/** @param {Visit} visit */
export async function page({ namespace, signal }) {
  /** @type {() => Promise<Overview>} */
  const read = () => json("/overview", { query: { namespace }, signal });
  let overview = await read();
  /** @type {Diagnosis | undefined} */
  let diagnosis;
  let thorough = false;
  const faults = el("div", { class: "stack" }, card(loading("Doctor is looking…")));
  const [apps, nodes] = [el("div", { class: "stack" }), el("div")];

  function draw() {
    const still = !thorough && loading("Doctor is still trying each path…");
    if (diagnosis) redraw(faults, health(diagnosis, overview.apps, namespace), still);
    redraw(apps, appTable(overview, diagnosis?.findings ?? [], namespace));
    const cards = el("div", { class: "nodes" }, overview.nodes.slice(0, MOST.nodes).map(nodeCard));
    const rest = more(overview.nodes.length - MOST.nodes, "node", ["browse", "nodes"]);
    redraw(nodes, overview.nodes.length > 0 && section("Nodes", cards, rest));
  }

  /**
   * @param {Diagnosis} latest
   * @param {boolean} [probed]
   */
  function diagnosed(latest, probed = true) {
    [diagnosis, thorough] = [latest, probed];
    draw();
  }

  /**
   * The frame reports a cluster that is away.
   * @param {unknown} error
   */
  const failed = (error) => hasCode(error, 0) || redraw(faults, refusal(error));
  const examine = keepExamining(
    {
      question: () => [["namespace", namespace]],
      state: () => overview.apps,
      // Without probes it is quick, but it cannot say that all is well.
      glanced: (first) => !diagnosis && first.findings.length > 0 && diagnosed(first, false),
      answered: diagnosed,
      failed,
    },
    signal,
  );
  draw();
  async function refresh() {
    overview = await read();
    draw();
  }
  repeat(EVERY_MILLISECONDS, signal, refresh, failed);
  const actions = button("Run doctor", examine);
  return [
    heading("Overview", { actions }),
    section("Health", faults),
    section("Apps", apps),
    nodes,
  ];
}

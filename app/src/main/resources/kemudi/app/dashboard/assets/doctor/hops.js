// Lays doctor's findings on an app's path: which stops there are, which are broken, and what joins
// them.

/** More pods than this are counted, not drawn. The ones with faults come first. */
const MOST_PODS = 6;

/** @type {Record<string, Stage>} */
const STAGE_OF_HOP = {
  dns: "sites",
  ingress: "sites",
  service: "services",
  endpoints: "services",
  policy: "services",
  rules: "services",
  path: "nodes",
  node: "nodes",
};

/** @typedef {"sites" | "services" | "pods" | "nodes"} Stage */
/**
 * @typedef {object} Stop
 * @property {string} id as doctor names it, such as `service/shop`
 * @property {Stage} stage
 * @property {string[]} details
 * @property {string[]} urls
 * @property {string[]} next the ids of the stops that it leads to
 * @property {Mark} mark
 * @property {Finding} [fault]
 */

/**
 * @param {AppPath} app
 * @param {Finding[]} faults
 * @returns {Stop[]}
 */
function stopsOf(app, faults) {
  /** @param {AppPath["pods"][number]} pod */
  const urgency = ({ name, ready }) =>
    faults.some(({ object }) => object === `pod/${name}`) ? 2 : Number(!ready);
  const pods = app.pods.toSorted((a, b) => urgency(b) - urgency(a)).slice(0, MOST_PODS);
  /**
   * @param {Stage} stage
   * @param {string} id
   * @param {Partial<Stop>} rest
   * @returns {Stop}
   */
  const stop = (stage, id, rest) => ({
    stage,
    id,
    details: [],
    urls: [],
    next: [],
    mark: "sound",
    ...rest,
  });
  const sites = Map.groupBy(app.sites, ({ kind, name }) => `${kind.toLowerCase()}/${name}`);
  return [
    ...[...sites].map(([id, rules]) =>
      stop("sites", id, {
        urls: [...new Set(rules.map(({ url }) => url).filter(Boolean))],
        next: rules.map(({ service }) => `service/${service}`),
      }),
    ),
    ...app.services.map(({ name, ports, urls }) =>
      stop("services", `service/${name}`, {
        details: ports,
        urls,
        next: pods.map((pod) => `pod/${pod.name}`),
      }),
    ),
    ...pods.map(({ name, ready, status, node }) =>
      stop("pods", `pod/${name}`, {
        details: [ready || status !== "Running" ? status : "Not ready"],
        next: [`node/${node}`],
        mark: ready ? "sound" : "underway",
      }),
    ),
    ...app.nodes
      .filter(
        ({ name }) =>
          pods.some(({ node }) => node === name) ||
          faults.some(({ object }) => object === `node/${name}`),
      )
      .map(({ name, ready, address }) =>
        stop("nodes", `node/${name}`, {
          details: [ready ? address : "Not ready"],
          mark: ready ? "sound" : "broken",
        }),
      ),
  ];
}

/**
 * The stops that a fault is about: the one it names, or else those of its hop.
 * @param {Finding} fault
 * @param {Stop[]} stops
 */
function blamed(fault, stops) {
  const ofHop = stops.filter(({ stage }) => stage === (STAGE_OF_HOP[fault.hop] ?? "pods"));
  const named = stops.filter(({ id }) => id === fault.object);
  const unready = ofHop.filter(({ mark }) => mark !== "sound");
  // Doctor names one pod for a fault that its siblings share.
  if (named[0]?.stage === "pods") {
    return [...named, ...unready.filter(({ details }) => details[0] === named[0].details[0])];
  }
  return [named, unready].find((some) => some.length > 0) ?? ofHop;
}

/**
 * @param {AppPath} app
 * @param {Diagnosis | undefined} diagnosis nothing while doctor is at work
 */
export function markedStops(app, diagnosis) {
  const findings = diagnosis?.findings ?? [];
  const faults = findings.filter(({ follows }) => !follows);
  const stops = stopsOf(app, faults);
  for (const stop of stops) {
    // Only doctor can say that a request gets through these.
    if (stop.stage !== "sites" && stop.stage !== "services") continue;
    if (!diagnosis) stop.mark = "underway";
    else if (findings.some(({ object }) => object === stop.id)) stop.mark = "skipped";
    else stop.mark = walked(stop, diagnosis.trails);
  }
  for (const fault of faults) {
    for (const stop of blamed(fault, stops))
      Object.assign(stop, { mark: "broken", fault: stop.fault ?? fault });
  }
  return stops;
}

/**
 * @param {Stop} stop
 * @param {Trail[]} trails
 * @returns {Mark}
 */
function walked(stop, trails) {
  const label = stop.id.split("/")[0];
  const marks = trails
    .flatMap(({ steps }) => steps.filter((step) => step.label === label))
    .map(({ mark }) => mark);
  if (marks.includes("unknown") || marks.length === 0) return "unknown";
  return marks.includes("sound") ? "sound" : "skipped";
}

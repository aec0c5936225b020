// The kinds that the cluster serves, from discovery, and where their objects are.

import { ApiError, hasCode, json } from "./http.js";

const DISCOVERY = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList";
/** Discovery lists these only to kubectl and oc, but each answers when it is asked by name. */
const UNLISTED = ["apps", "build", "image", "route", "template"].map(
  (name) => `${name}.openshift.io`,
);

/** @type {Kind[]} */
let known = [];

/** Every kind, each in the version that the server prefers. */
export async function discover() {
  const lists = await Promise.all([
    listed("/k8s/api"),
    listed("/k8s/apis"),
    ...UNLISTED.map((group) => kindsIn(group, "v1")),
  ]);
  known = [...Map.groupBy(lists.flat(), ({ id }) => id).values()].map(([preferred]) => preferred);
  return known;
}

/**
 * @param {string} group
 * @param {string} version
 * @param {string} resource
 */
function place(group, version, resource) {
  return { id: group ? `${resource}.${group}` : resource, group, version, resource };
}

/**
 * @param {string} path
 * @returns {Promise<Kind[]>}
 */
async function listed(path) {
  /** @type {{items: DiscoveredGroup[]}} */
  const { items } = await json(path, { accept: DISCOVERY });
  return items.flatMap(({ metadata, versions = [] }) =>
    versions.flatMap(({ version, resources = [] }) =>
      resources.map((each) => ({
        ...place(metadata?.name ?? "", version, each.resource),
        name: each.responseKind?.kind ?? each.resource,
        namespaced: each.scope === "Namespaced",
        verbs: each.verbs ?? [],
        shortNames: each.shortNames ?? [],
        subresources: (each.subresources ?? []).map(({ subresource }) => subresource),
      })),
    ),
  );
}

/**
 * @param {string} group
 * @param {string} version
 * @returns {Promise<Kind[]>}
 */
async function kindsIn(group, version) {
  /** @type {{resources: DiscoveredResource[]}} */
  const { resources } = await json(join([...rootOf(group), version])).catch((error) =>
    hasCode(error, 404) ? { resources: [] } : Promise.reject(error),
  );
  const paths = resources.map(({ name }) => name.split("/"));
  return resources
    .filter(({ name }) => !name.includes("/"))
    .map(({ name, kind, namespaced, verbs, shortNames = [] }) => ({
      ...place(group, version, name),
      name: kind,
      namespaced,
      verbs,
      shortNames,
      subresources: paths.flatMap(([parent, ...rest]) => (parent === name ? rest : [])),
    }));
}

/** @param {string} name as kubectl takes it: `deployments.apps`, `deployment` or `deploy` */
export async function kindNamed(name) {
  /** @param {Kind} kind */
  const test = (kind) =>
    [kind.id, kind.resource, kind.name.toLowerCase(), ...kind.shortNames].includes(
      name.toLowerCase(),
    );
  const kind = known.find(test) ?? (await discover()).find(test);
  if (!kind) throw new ApiError(404, `The cluster has no kind ${name}.`);
  return kind;
}

/** @param {{apiVersion: string, kind: string}} object */
export async function kindOf({ apiVersion, kind: name }) {
  const [version, group = ""] = apiVersion.split("/").reverse();
  /** @param {Kind} kind */
  const test = (kind) => kind.group === group && kind.version === version && kind.name === name;
  const kind = known.find(test) ?? (await kindsIn(group, version)).find(test);
  if (!kind) throw new ApiError(404, `The cluster has no kind ${name} in ${apiVersion}.`);
  return kind;
}

/** @param {string} group */
function rootOf(group) {
  return group ? ["apis", group] : ["api"];
}

/** @param {string[]} parts */
function join(parts) {
  // Encoding leaves dots alone, and the browser would follow them to another path.
  const dots = parts.find((part) => /^\.\.?$/.test(part));
  if (dots) throw new ApiError(400, `Nothing in a cluster can be named "${dots}".`);
  return `/k8s/${parts.map((part) => encodeURIComponent(part).replaceAll("%3A", ":")).join("/")}`;
}

/**
 * @param {Kind} kind
 * @param {string} [namespace]
 * @param {string[]} rest a name, and a subresource
 */
export function pathOf(kind, namespace, ...rest) {
  const scope = kind.namespaced && namespace ? ["namespaces", namespace] : [];
  return join([...rootOf(kind.group), kind.version, ...scope, kind.resource, ...rest]);
}

/**
 * @param {Subject} subject
 * @param {string[]} subresource
 */
export function pathTo({ kind, namespace, name }, ...subresource) {
  return pathOf(kind, namespace, name, ...subresource);
}

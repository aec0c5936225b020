// Keeps secret values off the screen until they are asked for.

import { isRecord } from "./values.js";

export const HIDDEN = "(hidden)";
export const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/**
 * The paths of the values to hide.
 * @param {KubeObject} object
 * @returns {string[][]}
 */
function secretPaths(object) {
  const own = [];
  if (object.kind === "Secret") {
    for (const map of /** @type {const} */ (["data", "stringData"])) {
      own.push(...Object.keys(object[map] ?? {}).map((key) => [map, key]));
    }
  } else if (object.kind === "Route" && hasHadKey(object)) own.push(["spec", "tls", "key"]);
  else return [];
  // kubectl keeps a copy of the whole object in this annotation.
  return [...own, ["metadata", "annotations", LAST_APPLIED]].filter((path) => at(object, path));
}

/**
 * A key that an edit takes out is still in kubectl's copy.
 * @param {KubeObject} route
 */
function hasHadKey({ metadata, spec }) {
  const applied = String(metadata?.annotations?.[LAST_APPLIED]);
  return Boolean(spec?.tls?.key) || applied === HIDDEN || applied.includes('"key":');
}

/**
 * @param {unknown} value
 * @param {string[]} path
 */
function at(value, path) {
  return path.reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), value);
}

/**
 * @param {KubeObject} object
 * @param {(path: string[]) => unknown} replacement
 */
function replaced(object, replacement) {
  const copy = structuredClone(object);
  for (const path of secretPaths(object)) {
    const parent = at(copy, path.slice(0, -1));
    if (isRecord(parent)) parent[path[path.length - 1]] = replacement(path);
  }
  return copy;
}

/** @param {KubeObject} object */
export function hasSecrets(object) {
  return secretPaths(object).length > 0;
}

/**
 * @param {KubeObject} object
 * @param {KubeObject} [earlier] values that differ from its own say so
 */
export function concealed(object, earlier = object) {
  return replaced(object, (path) =>
    at(object, path) === at(earlier, path) ? HIDDEN : "(hidden, new value)",
  );
}

/**
 * Hides all but the values that an edit has set.
 * @param {KubeObject} edited
 * @param {KubeObject} original
 */
export function concealedIfKept(edited, original) {
  return replaced(edited, (path) =>
    at(edited, path) === at(original, path) ? HIDDEN : at(edited, path),
  );
}

/**
 * Puts back the values that an edit left hidden.
 * @param {KubeObject} edited
 * @param {KubeObject} original
 */
export function restored(edited, original) {
  return replaced(edited, (path) => {
    if (at(edited, path) !== HIDDEN) return at(edited, path);
    if (at(original, path) !== undefined) return at(original, path);
    throw new Error(`${path.join(".")} is new, so it needs a value in place of ${HIDDEN}.`);
  });
}

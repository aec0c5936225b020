// The server reads and writes YAML, so that it means here what it means to kubectl.

import { json, send } from "./http.js";

/** @param {unknown} object */
export async function toYaml(object) {
  return (await send("/yaml", { body: object })).text();
}

/**
 * @param {string} text
 * @returns {Promise<KubeObject[]>}
 */
export function fromYaml(text) {
  return json("/objects", { body: text, type: "application/yaml" });
}

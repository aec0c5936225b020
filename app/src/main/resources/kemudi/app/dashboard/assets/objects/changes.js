// An object as a person edits it, and what an edit changes.

import { toYaml } from "../api/yaml.js";
import { checkbox } from "../ui/controls.js";
import { diff } from "../ui/diff.js";
import { el, fill } from "../ui/dom.js";
import { refusal } from "../ui/states.js";
import { concealed, hasSecrets } from "./secrecy.js";

/**
 * Without what the server alone writes.
 * @param {KubeObject} object
 * @param {Kind} kind
 * @returns {KubeObject}
 */
export function editable(object, kind) {
  const { managedFields, resourceVersion, generation, uid, creationTimestamp, ...metadata } =
    object.metadata;
  const { status, ...rest } = object;
  return { ...(kind.subresources.includes("status") ? rest : object), metadata };
}

/**
 * @param {KubeObject | undefined} before nothing, for a new object
 * @param {KubeObject} after
 */
export async function changes(before, after) {
  const view = el("div");
  /** @param {boolean} revealed */
  async function draw(revealed) {
    const sides = revealed
      ? [before, after]
      : [before && concealed(before), concealed(after, before)];
    const [old, fresh] = await Promise.all(sides.map((side) => (side ? toYaml(side) : "")));
    fill(view, diff(old, fresh));
  }
  await draw(false);
  const reveal = checkbox("Show secret values", false, (revealed) =>
    draw(revealed).catch((error) => fill(view, refusal(error))),
  );
  return [view, hasSecrets(after) && reveal];
}

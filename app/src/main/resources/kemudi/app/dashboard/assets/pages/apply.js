// Pasted YAML, applied as `kubectl apply --server-side` would, after a look at what it changes.

import { hasCode, json, messageOf } from "../api/http.js";
import { kindOf, pathOf } from "../api/kinds.js";
import { fromYaml } from "../api/yaml.js";
import { changes, editable } from "../objects/changes.js";
import { drafts, yamlArea } from "../objects/drafts.js";
import { same } from "../objects/values.js";
import { objectAt } from "../shell/address.js";
import { button } from "../ui/controls.js";
import { el, fill } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { heading, link, muted, toolbar } from "../ui/layout.js";
import { notice, refusal } from "../ui/states.js";
import { status } from "../ui/status.js";

const DRAFT = "apply";
const EXAMPLE =
  "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: greeting\ndata:\n  text: hello";

/**
 * @param {KubeObject} object
 * @param {string} fallback the namespace, if it names none
 * @param {boolean} dryRun
 */
async function apply(object, fallback, dryRun) {
  if (!object.apiVersion || !object.kind) throw new Error("It needs an apiVersion and a kind.");
  const { name, generateName, namespace = fallback } = object.metadata ?? {};
  if (!name && !generateName) throw new Error("It needs a metadata.name.");
  const kind = await kindOf(object);
  const query = { dryRun: dryRun && "All", fieldManager: "dashboard", fieldValidation: "Strict" };
  if (!name) {
    /** @type {KubeObject} */
    const made = await json(pathOf(kind, namespace), { query, body: object });
    return { kind, before: undefined, after: made };
  }
  const path = pathOf(kind, namespace, name);
  /** @type {KubeObject | undefined} */
  const before = await json(path).catch((error) =>
    hasCode(error, 404) ? undefined : Promise.reject(error),
  );
  /** @type {KubeObject} */
  const after = await json(path, {
    method: "PATCH",
    type: "application/apply-patch+yaml",
    // The review has shown which values this takes over from others.
    query: { ...query, force: true },
    body: object,
  });
  return { kind, before, after };
}

/**
 * @param {KubeObject} object
 * @param {Child} name
 * @param {Child} outcome
 * @param {Child} [detail]
 */
function result(object, name, outcome, detail) {
  const title = el("div", { class: "row" }, muted(object.kind), el("strong", {}, name), outcome);
  return el("div", { class: "card stack result" }, title, detail);
}

/**
 * Whether it waits for a namespace or a kind that comes before it in the same text.
 * @param {KubeObject} object
 * @param {KubeObject[]} earlier
 * @param {string} fallback
 */
function waitsFor(object, earlier, fallback) {
  return earlier.find(({ kind, metadata, spec }) =>
    kind === "Namespace"
      ? metadata?.name === (object.metadata?.namespace ?? fallback)
      : kind === "CustomResourceDefinition" && spec?.names?.kind === object.kind,
  );
}

/**
 * A kind is served a moment after its definition is stored, so this tries for ten seconds.
 * @param {KubeObject} object
 * @param {string} fallback
 */
async function applyOnceServed(object, fallback) {
  for (let tries = 1; ; tries++) {
    try {
      return await apply(object, fallback, false);
    } catch (error) {
      if (tries === 50 || !hasCode(error, 404)) throw error;
      await new Promise((resolve) => setTimeout(resolve, 200));
    }
  }
}

/**
 * @param {KubeObject[]} objects
 * @param {string} namespace
 * @param {boolean} dryRun
 */
async function applyAll(objects, namespace, dryRun) {
  const results = [];
  let failures = 0;
  for (const [i, object] of objects.entries()) {
    const name = object.metadata?.name ?? object.metadata?.generateName;
    const awaited = waitsFor(object, objects.slice(0, i), namespace);
    try {
      const { kind, before, after } = await (awaited && !dryRun
        ? applyOnceServed(object, namespace)
        : apply(object, namespace, dryRun));
      const [old, fresh] = [before && editable(before, kind), editable(after, kind)];
      const verb = before ? "changed" : "created";
      if (same(old, fresh)) results.push(result(object, name, status("skipped", "unchanged")));
      else if (dryRun) {
        results.push(
          result(object, name, status("underway", `will be ${verb}`), await changes(old, fresh)),
        );
      } else {
        const href = objectAt(kind.id, after.metadata.namespace, after.metadata.name);
        results.push(result(object, link(href, after.metadata.name), status("sound", verb)));
      }
    } catch (error) {
      const needed = dryRun && hasCode(error, 404) && awaited;
      if (!needed) failures++;
      const outcome = needed
        ? status("underway", `will be checked once its ${needed.kind} is there`)
        : status("broken", "refused");
      results.push(result(object, name, outcome, !needed && el("p", {}, messageOf(error))));
    }
  }
  return { results, failures };
}

/** @param {Visit} visit */
export function page({ namespace: chosen }) {
  const namespace = chosen || "default";
  const view = el("div", { class: "stack", tabindex: -1 });
  const area = yamlArea({ placeholder: EXAMPLE }, () =>
    area.value.trim() ? drafts.set(DRAFT, { text: area.value }) : drafts.delete(DRAFT),
  );
  area.value = drafts.get(DRAFT)?.text ?? "";
  const back = button("Back to the text", showText);

  /** @param {Child[]} children */
  function show(...children) {
    fill(view, children);
    view.focus();
  }

  /** @param {Child} [message] */
  function showText(message) {
    const next = () => review().catch((error) => showText(refusal(error)));
    show(message, area, toolbar(button("Review", next, { look: "primary" })));
  }

  async function review() {
    const objects = await fromYaml(area.value);
    if (objects.length === 0) throw new Error("There is no object in the text. Paste a manifest.");
    const { results, failures } = await applyAll(objects, namespace, true);
    const obstacle = failures > 0 ? `The cluster would refuse ${count(failures, "object")}.` : "";
    const confirm = button("Apply", () => commit(objects), { look: "primary", obstacle });
    show(
      obstacle && notice("broken", `${obstacle} Nothing was applied.`),
      results,
      toolbar(confirm, back),
    );
  }

  /** @param {KubeObject[]} objects */
  async function commit(objects) {
    const { results, failures } = await applyAll(objects, namespace, false);
    if (failures === 0) drafts.delete(DRAFT);
    const done = `Applied ${failures > 0 ? `${objects.length - failures} of ` : ""}${count(objects.length, "object")}.`;
    show(notice(failures > 0 ? "broken" : "sound", done), results, toolbar(back));
  }

  showText();
  const below = `Paste one manifest or several. Those that name no namespace go to ${namespace}.`;
  return [heading("Apply YAML", { below }), view];
}

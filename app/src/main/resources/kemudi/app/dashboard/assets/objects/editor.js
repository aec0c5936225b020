// Editing one object: write, review the difference, save. The write names the version that the edit
// began from, so another's change is never overwritten unseen.

import { hasCode, json } from "../api/http.js";
import { pathTo } from "../api/kinds.js";
import { fromYaml, toYaml } from "../api/yaml.js";
import { revisit } from "../shell/address.js";
import { button } from "../ui/controls.js";
import { el, fill } from "../ui/dom.js";
import { muted, toolbar } from "../ui/layout.js";
import { notice, refusal } from "../ui/states.js";
import { toast } from "../ui/toast.js";
import { changes, editable } from "./changes.js";
import { drafts, yamlArea } from "./drafts.js";
import { merge } from "./merge.js";
import { concealed, concealedIfKept, HIDDEN, hasSecrets, restored } from "./secrecy.js";
import { same } from "./values.js";

const ATTEMPTS = 5;

/** Someone else has changed what a person could edit. */
class Conflict extends Error {
  /** @param {KubeObject} theirs */
  constructor(theirs) {
    super("The object has changed.");
    this.theirs = theirs;
  }
}

/**
 * Writes `edited` over `base`. A newer version that differs only in its status is no conflict.
 * @param {Subject} subject
 * @param {KubeObject} base
 * @param {KubeObject} edited
 * @param {boolean} dryRun
 * @returns {Promise<KubeObject>}
 */
async function write(subject, base, edited, dryRun) {
  const path = pathTo(subject);
  const query = { dryRun: dryRun && "All", fieldValidation: "Strict", fieldManager: "dashboard" };
  for (let attempt = 1, latest = base; ; attempt++) {
    const { resourceVersion, uid } = latest.metadata;
    const body = { ...edited, metadata: { ...edited.metadata, resourceVersion, uid } };
    try {
      return await json(path, { method: "PUT", query, body });
    } catch (error) {
      if (!hasCode(error, 409) || attempt === ATTEMPTS) throw error;
      latest = await json(path);
      if (!same(editable(latest, subject.kind), editable(base, subject.kind))) {
        throw new Conflict(latest);
      }
    }
  }
}

/**
 * @param {Subject} subject
 * @param {KubeObject} current
 */
export async function editor(subject, current) {
  const key = pathTo(subject);
  const bare = (/** @type {KubeObject} */ object) => editable(object, subject.kind);
  let base = drafts.get(key)?.base ?? current;
  const keep = () => drafts.set(key, { text: area.value, base });
  const area = yamlArea({}, keep);
  area.value = drafts.get(key)?.text ?? (await toYaml(concealed(bare(base))));
  const view = el("div", { class: "stack", tabindex: -1 });
  const primary = /** @type {const} */ ({ look: "primary" });

  function close() {
    drafts.delete(key);
    revisit({ tab: "yaml" });
  }

  /** @param {Child} [message] */
  function showText(message) {
    const hint = hasSecrets(base) && muted(`A value that you leave as ${HIDDEN} stays as it is.`);
    const next = button("Review changes", review, primary);
    fill(view, message, area, toolbar(next, button("Cancel", close), hint));
    view.focus();
  }

  /**
   * @param {unknown} error
   * @param {KubeObject} [edited]
   */
  async function showFailure(error, edited) {
    if (error instanceof Conflict && edited) await showConflict(edited, error.theirs);
    else showText(refusal(error));
  }

  async function review() {
    try {
      const objects = await fromYaml(area.value);
      if (objects.length !== 1) throw new Error("Give one object here. Apply YAML takes several.");
      await showReview(restored(objects[0], base));
    } catch (error) {
      await showFailure(error);
    }
  }

  /** @param {KubeObject} edited */
  async function showReview(edited) {
    try {
      const result = bare(await write(subject, base, edited, true));
      if (same(result, bare(base))) return showText(notice("skipped", "Nothing has changed."));
      const saveButton = button("Save", () => save(edited), primary);
      const back = button("Back to the text", showText);
      fill(view, await changes(bare(base), result), toolbar(saveButton, back));
      view.focus();
    } catch (error) {
      await showFailure(error, edited);
    }
  }

  /** @param {KubeObject} edited */
  async function save(edited) {
    try {
      await write(subject, base, edited, false);
      toast(`Saved ${subject.name}.`);
      close();
    } catch (error) {
      await showFailure(error, edited);
    }
  }

  /**
   * @param {KubeObject} edited
   * @param {KubeObject} theirs
   */
  async function showConflict(edited, theirs) {
    const { merged, clashes } = merge(bare(base), bare(edited), bare(theirs));
    async function combine() {
      area.value = await toYaml(concealedIfKept(merged, theirs));
      base = theirs;
      keep();
      await showReview(merged);
    }
    const overlap = clashes.length
      ? `You both changed ${clashes.join(", ")}. If you combine them, yours counts there.`
      : "They do not touch what you changed, so the two can be combined.";
    const title = el("strong", {}, `Someone else changed ${subject.name} while you were editing.`);
    fill(
      view,
      notice("underway", title, ` Nothing was saved. Their changes are below. ${overlap}`),
      await changes(bare(base), bare(theirs)),
      toolbar(button("Combine and review", combine, primary), button("Discard mine", close)),
    );
    view.focus();
  }

  showText();
  return view;
}

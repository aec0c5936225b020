// The cluster's settings, as `kemudi config` has them.

import { json } from "../api/http.js";
import { prose } from "../doctor/findings.js";
import { button, textInput } from "../ui/controls.js";
import { el, fill } from "../ui/dom.js";
import { heading, muted } from "../ui/layout.js";
import { notice, refusal } from "../ui/states.js";

/** @param {Setting} setting */
function settingForm(setting) {
  const { name, description, writable } = setting;
  const id = `setting-${name}`;
  const input = textInput({
    id,
    value: setting.value,
    readonly: !writable,
    placeholder: setting.default || "Not set",
  });
  const outcome = el("div");
  const obstacle = writable ? "" : "You may not change the cluster's settings.";

  async function save() {
    try {
      /** @type {Setting & {outside?: {service: string, nodePort: number}[]}} */
      const saved = await json(`/settings/${name}`, {
        method: "PUT",
        body: { value: input.value.trim() },
      });
      input.value = saved.value;
      const outside = saved.outside
        ?.map(({ service, nodePort }) => `${service} (${nodePort})`)
        .join(", ");
      fill(
        outcome,
        notice(
          "sound",
          "Saved.",
          outside && ` These keep their ports, outside the range: ${outside}.`,
        ),
      );
    } catch (error) {
      fill(outcome, refusal(error));
    }
  }

  const saveButton = button("Save", save, { obstacle });
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    saveButton.click();
  }

  return el(
    "form",
    { class: "setting", submit, input: () => fill(outcome) },
    el("div", {}, el("label", { for: id }, name), el("p", { class: "muted" }, prose(description))),
    el(
      "div",
      { class: "lines" },
      el("div", { class: "row" }, input, saveButton),
      setting.default && muted(`Default: ${setting.default}`),
      outcome,
    ),
  );
}

/** @param {Visit} visit */
export async function page({ signal }) {
  /** @type {Setting[]} */
  const settings = await json("/settings", { signal });
  const below = prose("They hold for the whole cluster. `kemudi config` reads and sets the same.");
  return [
    heading("Settings", { below }),
    el("div", { class: "card flush" }, settings.map(settingForm)),
  ];
}

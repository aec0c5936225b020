// Doctor, on the whole cluster or on one target.

import { json } from "../api/http.js";
import { verdict } from "../doctor/findings.js";
import { trails } from "../doctor/trails.js";
import { query, revisit } from "../shell/address.js";
import { field, textInput } from "../ui/controls.js";
import { el, fill } from "../ui/dom.js";
import { heading, section } from "../ui/layout.js";
import { failure, loading } from "../ui/states.js";

/** @param {Visit} visit */
export function page({ namespace, signal }) {
  const asked = { target: query("target"), from: query("from"), namespace };
  const target = textInput({
    id: "target",
    value: asked.target,
    placeholder: "service/shop, a URL, or nothing for all",
  });
  const from = textInput({ id: "from", value: asked.from, placeholder: "pod/client (optional)" });
  const view = el("div", { class: "page" }, loading("Doctor is at work…"));

  /** @type {Promise<Diagnosis>} */
  const answer = json("/doctor", { query: asked, signal });
  answer.then(
    (diagnosis) =>
      fill(
        view,
        el(
          "div",
          { class: "stack" },
          verdict(
            diagnosis,
            `Doctor found no fault${!asked.target && namespace ? ` in ${namespace}` : ""}.`,
          ),
        ),
        diagnosis.trails.length > 0 && section("Hop by hop", trails(diagnosis.trails)),
      ),
    (error) => fill(view, failure(error)),
  );

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    revisit({ target: target.value.trim(), from: from.value.trim() });
  }

  const run = el("button", { id: "run", class: "primary" }, "Run doctor");
  const below = "It follows a request or a pod hop by hop, and changes nothing.";
  return [
    heading("Doctor", { below }),
    el("form", { class: "inline", submit }, field("Target", target), field("From", from), run),
    view,
  ];
}

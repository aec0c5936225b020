import { el, fill } from "./dom.js";
import { refusal } from "./states.js";

/**
 * Asks before acting. The dialog stays open, with the reason, if the action fails.
 * @param {object} question
 * @param {string} question.title
 * @param {Child} question.body
 * @param {string} question.verb
 * @param {boolean} [question.danger]
 * @param {() => Promise<unknown>} question.act
 */
export function ask({ title, body, verb, danger, act }) {
  const outcome = el("div");
  const confirm = el("button", { class: danger ? "primary danger" : "primary" }, verb);
  const cancel = el(
    "button",
    { type: "button", autofocus: danger, click: () => dialog.close() },
    "Cancel",
  );
  const dialog = el(
    "dialog",
    { "aria-labelledby": "question", close: () => dialog.remove() },
    el(
      "form",
      { class: "stack", submit },
      el("h2", { id: "question" }, title),
      body,
      outcome,
      el("div", { class: "row end" }, cancel, confirm),
    ),
  );

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    if (confirm.ariaBusy) return;
    confirm.ariaBusy = "true";
    try {
      await act();
      dialog.close();
    } catch (error) {
      fill(outcome, refusal(error));
    } finally {
      confirm.ariaBusy = null;
    }
  }

  document.body.append(dialog);
  dialog.showModal();
}

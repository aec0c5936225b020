import { signIn } from "../api/session.js";
import { field, textInput } from "../ui/controls.js";
import { el, fill } from "../ui/dom.js";
import { command, refusal } from "../ui/states.js";
import { brand } from "./frame.js";

/**
 * @param {unknown} problem why the user is here, if not by choice
 * @param {(session: Session) => void} entered
 */
export function signInPage(problem, entered) {
  document.title = "Sign in · kemudi";
  const outcome = el("div", {}, problem ? refusal(problem) : undefined);
  const token = textInput({ type: "password", name: "token", required: true });

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    signIn({ token: token.value.trim().replace(/^Bearer\s+/, "") }).then(entered, (error) =>
      fill(outcome, refusal(error)),
    );
  }

  return el(
    "main",
    { class: "sign-in" },
    brand(),
    el(
      "form",
      { class: "card stack", submit },
      el("h1", {}, "Sign in"),
      outcome,
      el("p", { class: "muted" }, "Run this on a server, and open its link."),
      command("sudo kemudi dashboard"),
      el("p", { class: "or" }, "or"),
      field("Token", token),
      el("button", { class: "primary" }, "Sign in"),
      el(
        "small",
        { class: "muted" },
        "Any token that the API accepts, such as one from ",
        el("code", {}, "kubectl create token NAME"),
        ".",
      ),
    ),
  );
}

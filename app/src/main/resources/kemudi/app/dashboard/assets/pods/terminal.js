import { obstacleTo } from "../api/access.js";
import { button } from "../ui/controls.js";
import { el, fill } from "../ui/dom.js";
import { muted, toolbar } from "../ui/layout.js";
import { command, empty } from "../ui/states.js";
import { status } from "../ui/status.js";
import { chosenContainer, statusOf } from "./containers.js";
import { openShell } from "./exec.js";
import { openTerminal } from "./xterm.js";

/**
 * A link to this tab runs nothing: the shell starts when the user asks.
 * @param {Followed} pod
 */
export async function podTerminal(pod) {
  const { subject, signal } = pod;
  const { container, chooser } = chosenContainer(pod.object);
  const obstacle = await obstacleTo("create", subject, "exec");
  if (obstacle) return empty("lock", "No terminal for you here", obstacle);
  if (!statusOf(pod.object, container)?.state?.running) {
    const copy = `kubectl -n ${subject.namespace} debug ${subject.name} -it --copy-to=debug --container=${container} -- sh`;
    const text = "A shell needs a running container. This starts a copy of the pod with one:";
    return [chooser, empty("build", `${container} is not running`, text, command(copy))];
  }

  const state = el("div", { class: "row", role: "status" });
  const view = el("div");
  const start = (/** @type {string} */ label) => button(label, connect, { look: "primary" });
  let session = new AbortController();

  async function connect() {
    session.abort();
    session = new AbortController();
    const ended = AbortSignal.any([signal, session.signal]);
    const screen = el("div");
    fill(view, el("div", { class: "screen" }, screen));
    fill(state, status("underway", "Connecting…"));
    const terminal = await openTerminal(screen, ended);
    const shell = openShell(subject, container, {
      opened() {
        fill(state, status("sound", "Connected"), muted("Shift+Tab leaves the terminal."));
        shell.resize(terminal.cols, terminal.rows);
        terminal.focus();
      },
      output: (data) => terminal.write(data),
      closed: (why) => fill(state, start("Connect again"), status("skipped", why)),
    });
    terminal.attachCustomKeyEventHandler(({ key, shiftKey }) => !(key === "Tab" && shiftKey));
    terminal.onData(shell.type);
    terminal.onResize(({ cols, rows }) => shell.resize(cols, rows));
    ended.addEventListener("abort", shell.close);
  }

  const text =
    "It runs bash, or else sh, as the container's user, and ends when you leave this tab.";
  fill(view, empty("build", `A shell in ${container}`, text, start("Connect")));
  return [toolbar(chooser, state), view];
}

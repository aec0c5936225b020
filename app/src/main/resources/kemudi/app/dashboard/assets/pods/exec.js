// A command in a container, over Kubernetes' WebSocket protocol: the first byte of each message
// names its channel.

import { BASE, SECRET_KEY } from "../api/http.js";
import { pathTo } from "../api/kinds.js";

const CHANNEL = { input: 0, output: 1, errors: 2, outcome: 3, size: 4 };
const SHELL = "export TERM=xterm-256color; command -v bash >/dev/null && exec bash; exec sh";
const LARGEST_MESSAGE = 16_384;

/**
 * @param {Subject} pod
 * @param {string} container
 * @param {object} listener
 * @param {() => void} listener.opened
 * @param {(data: Uint8Array) => void} listener.output
 * @param {(why: string) => void} listener.closed
 */
export function openShell(pod, container, { opened, output, closed }) {
  const query = new URLSearchParams({ container, stdin: "true", stdout: "true", tty: "true" });
  for (const word of ["sh", "-c", SHELL]) query.append("command", word);
  const socket = new WebSocket(`wss://${location.host}${BASE}${pathTo(pod, "exec")}?${query}`, [
    "v5.channel.k8s.io",
    `secret.kemudi.${localStorage.getItem(SECRET_KEY)}`,
  ]);
  socket.binaryType = "arraybuffer";
  let why = "The connection was lost.";
  socket.onopen = opened;
  socket.onclose = () => closed(why);
  socket.onmessage = ({ data }) => {
    const message = new Uint8Array(data);
    const payload = message.subarray(1);
    if (message[0] !== CHANNEL.outcome) output(payload);
    else if (payload.length > 0) {
      why = JSON.parse(new TextDecoder().decode(payload)).message || "The shell has ended.";
    }
  };

  /**
   * @param {number} channel
   * @param {string} text
   */
  function send(channel, text) {
    if (socket.readyState !== WebSocket.OPEN) return;
    const data = new TextEncoder().encode(text);
    for (let at = 0; at < data.length; at += LARGEST_MESSAGE) {
      socket.send(Uint8Array.of(channel, ...data.subarray(at, at + LARGEST_MESSAGE)));
    }
  }

  return {
    type: (/** @type {string} */ text) => send(CHANNEL.input, text),
    resize: (/** @type {number} */ columns, /** @type {number} */ rows) =>
      send(CHANNEL.size, JSON.stringify({ Width: columns, Height: rows })),
    close: () => socket.close(),
  };
}

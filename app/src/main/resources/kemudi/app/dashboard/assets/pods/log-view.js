// A log that is followed. Its lines are only ever text.

import { hasCode, linesOf, messageOf, send } from "../api/http.js";
import { pause } from "../api/repeat.js";
import { checkbox, searchBox, searched } from "../ui/controls.js";
import { el, fill, oncePerFrame } from "../ui/dom.js";
import { toolbar } from "../ui/layout.js";
import { status } from "../ui/status.js";

const MOST_LINES = 5000;
const LONGEST_LINE = 16_384;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colours begin with ESC.
const COLOURS = /\u001b\[[0-9;?]*[A-Za-z]/g;

/** @typedef {{time: string, text: string}} Line */

/**
 * @param {string} line
 * @returns {Line}
 */
function parse(line) {
  const [stamp = "", second, fraction = ""] =
    /^([\d-]{10}T[\d:]{8})(?:\.(\d+))?Z /.exec(line) ?? [];
  const text = line.slice(stamp.length).replace(COLOURS, "");
  return {
    // Of one length, so that times compare as text.
    time: second ? `${second}.${fraction.padEnd(9, "0")}Z` : "",
    text: text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text,
  };
}

/**
 * @param {object} source
 * @param {string} source.path
 * @param {Query} [source.query]
 * @param {AbortSignal} source.signal
 * @param {() => boolean} source.ended until it has, a stream that stops is taken up again
 * @param {Child} [source.controls]
 */
export function logView({ path, query, signal, ended, controls }) {
  const log = el("div", {
    class: "code log wrapped",
    role: "log",
    "aria-live": "off",
    "aria-label": "Log",
    tabindex: 0,
  });
  const state = el("span", { class: "last", role: "status" });
  /** @type {Line[]} */
  let waiting = [];

  /** @param {Iterable<HTMLElement>} rows */
  function filter(rows) {
    const matches = searched();
    for (const row of rows) row.hidden = !matches(row.textContent);
  }

  const draw = oncePerFrame(() => {
    const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    const rows = waiting.map(({ time, text }) =>
      el("div", { "data-time": time && new Date(time).toLocaleTimeString("en-GB") }, text),
    );
    waiting = [];
    filter(rows);
    log.append(...rows);
    for (let extra = log.childElementCount - MOST_LINES; extra > 0; extra--)
      log.firstChild?.remove();
    if (atEnd) log.scrollTop = log.scrollHeight;
  });

  async function follow() {
    for (let latest = ""; !signal.aborted; await pause(2000, signal)) {
      const seen = latest;
      const last = ended();
      try {
        // `sinceTime` counts in seconds, so some lines come again.
        const sinceTime = seen.replace(/\.\d+/, "");
        const asked = {
          ...query,
          follow: true,
          timestamps: true,
          tailLines: MOST_LINES,
          sinceTime,
        };
        const response = await send(path, { query: asked, signal });
        if (!seen) fill(state, status("sound", "Following"));
        for await (const batch of linesOf(response)) {
          const fresh = batch.map(parse).filter(({ time }) => !seen || time > seen);
          if (fresh.length === 0) continue;
          latest = fresh.findLast(({ time }) => time)?.time ?? latest;
          waiting = [...waiting, ...fresh].slice(-MOST_LINES);
          fill(state, status("sound", "Following"));
          draw();
        }
        fill(state, status("skipped", last || ended() ? "The log has ended" : "Waiting for more"));
        if (last) return;
      } catch (error) {
        const final = hasCode(error, 403) || (last && hasCode(error, 400, 404));
        fill(state, status(final ? "broken" : "underway", messageOf(error)));
        if (final) return;
      }
    }
  }

  follow();
  const bar = toolbar(
    searchBox("Filter lines", () => filter(log.querySelectorAll("div"))),
    controls,
    checkbox("Times", false, (on) => log.classList.toggle("timed", on)),
    checkbox("Wrap", true, (on) => log.classList.toggle("wrapped", on)),
    state,
  );
  return [bar, log];
}

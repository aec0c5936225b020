// Keeps a page's diagnosis current. Probes are real requests, which cost the nodes time and fill the
// audit log, so unasked they are sent again only when the objects tell of a change.

import { json } from "../api/http.js";
import { repeat } from "../api/repeat.js";

const EVERY_MILLISECONDS = 30_000;

/**
 * @typedef {object} Patient
 * @property {() => [string, string][]} question the query
 * @property {() => unknown} [state] what else calls for new probes when it changes
 * @property {(diagnosis: Diagnosis) => void} [glanced] hears the first look, made without probes
 * @property {(diagnosis: Diagnosis) => void} answered hears the latest run with probes
 * @property {(error: unknown) => void} failed
 */

/**
 * Runs doctor now, after a change, and when the function that it returns is called.
 * @param {Patient} patient
 * @param {AbortSignal} signal
 */
export function keepExamining({ question, state, glanced, answered, failed }, signal) {
  let turns = 0;
  /** @type {string | undefined} What the last look found. After a failure it matches nothing. */
  let seen;

  /**
   * @param {[string, string][]} more
   * @returns {Promise<Diagnosis>}
   */
  function ask(...more) {
    const query = new URLSearchParams([...question(), ...more].filter(([, value]) => value));
    return json(`/doctor?${query}`, { signal });
  }

  /** @param {unknown} error */
  function fail(error) {
    seen = "";
    failed(error);
  }

  async function examine() {
    const turn = ++turns;
    try {
      const diagnosis = await ask();
      if (turn === turns) answered(diagnosis);
    } catch (error) {
      if (turn === turns && !signal.aborted) fail(error);
    }
  }

  async function glance() {
    const [before, patient] = [seen, state?.()];
    const look = await ask(["quick", "true"]);
    // A cause's words are left out, as they hold counts and ages.
    const faults = look.findings.map(({ code, namespace, object }) => [code, namespace, object]);
    const now = JSON.stringify([faults, patient]);
    if (before === undefined) {
      seen ??= now;
      glanced?.(look);
    } else if (before !== now) {
      seen = now;
      await examine();
    }
  }

  examine();
  repeat(EVERY_MILLISECONDS, signal, glance, fail);
  return examine;
}

import { json } from "../api/http.js";
import { repeat } from "../api/repeat.js";

/** Doctor sends real requests along each path, so it is not run more often than this unasked. */
const EVERY_MILLISECONDS = 30_000;

/**
 * Runs doctor now and then, and at once when the function that it returns is called. Only the
 * latest run is heard.
 * @param {() => [string, string][]} question the query
 * @param {AbortSignal} signal
 * @param {(diagnosis: Diagnosis) => void} answered
 * @param {(error: unknown) => void} failed
 */
export function keepExamining(question, signal, answered, failed) {
  let turns = 0;
  async function examine() {
    const turn = ++turns;
    const query = new URLSearchParams(question().filter(([, value]) => value));
    try {
      /** @type {Diagnosis} */
      const diagnosis = await json(`/doctor?${query}`, { signal });
      if (turn === turns) answered(diagnosis);
    } catch (error) {
      if (turn === turns && !signal.aborted) failed(error);
    }
  }
  repeat(EVERY_MILLISECONDS, signal, examine, failed);
  return examine;
}

/**
 * Waits, but not past the signal.
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 */
export function pause(milliseconds, signal) {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
      resolve(undefined);
    };
    const timer = setTimeout(end, signal.aborted ? 0 : milliseconds);
    signal.addEventListener("abort", end);
  });
}

/**
 * Runs `work` now, and again after each pause, until the signal. It rests while the tab is hidden.
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 * @param {() => Promise<unknown>} work
 * @param {(error: unknown) => void} failed
 */
export async function repeat(milliseconds, signal, work, failed) {
  while (!signal.aborted) {
    await work().catch((error) => signal.aborted || failed(error));
    await pause(milliseconds, signal);
    while (document.hidden && !signal.aborted) await pause(500, signal);
  }
}

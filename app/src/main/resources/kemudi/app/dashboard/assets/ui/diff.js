// The difference between two texts, line by line.

import { el } from "./dom.js";

const CONTEXT = 3;
/** Past this many comparisons, the part that differs is shown as removed and added whole. */
const MOST_COMPARISONS = 4_000_000;

/** @typedef {{tag: "del" | "ins" | "div", text: string}} Line */

/**
 * @param {Line["tag"]} tag
 * @param {string[]} texts
 * @returns {Line[]}
 */
const tagged = (tag, texts) => texts.map((text) => ({ tag, text }));

/**
 * @param {string[]} old
 * @param {string[]} fresh
 */
function compare(old, fresh) {
  const shorter = Math.min(old.length, fresh.length);
  let start = 0;
  while (start < shorter && old[start] === fresh[start]) start++;
  let end = 0;
  while (start + end < shorter && old.at(-1 - end) === fresh.at(-1 - end)) end++;
  return [
    ...tagged("div", old.slice(0, start)),
    ...align(old.slice(start, old.length - end), fresh.slice(start, fresh.length - end)),
    ...tagged("div", old.slice(old.length - end)),
  ];
}

/**
 * By the longest common subsequence.
 * @param {string[]} old
 * @param {string[]} fresh
 */
function align(old, fresh) {
  /** @type {Line[]} */
  const lines = [];
  let [i, j] = [0, 0];
  if (old.length * fresh.length <= MOST_COMPARISONS) {
    const common = Array.from({ length: old.length + 1 }, () => new Uint16Array(fresh.length + 1));
    for (let a = old.length - 1; a >= 0; a--) {
      for (let b = fresh.length - 1; b >= 0; b--) {
        const without = Math.max(common[a + 1][b], common[a][b + 1]);
        common[a][b] = old[a] === fresh[b] ? common[a + 1][b + 1] + 1 : without;
      }
    }
    while (i < old.length && j < fresh.length) {
      if (old[i] === fresh[j]) {
        lines.push({ tag: "div", text: old[i++] });
        j++;
      } else if (common[i + 1][j] >= common[i][j + 1]) lines.push({ tag: "del", text: old[i++] });
      else lines.push({ tag: "ins", text: fresh[j++] });
    }
  }
  return [...lines, ...tagged("del", old.slice(i)), ...tagged("ins", fresh.slice(j))];
}

/**
 * @param {string} before
 * @param {string} after
 */
export function diff(before, after) {
  const split = (/** @type {string} */ text) => (text ? text.trimEnd().split("\n") : []);
  const lines = compare(split(before), split(after));
  const nearChange = lines.map((_, i) =>
    lines.slice(Math.max(0, i - CONTEXT), i + CONTEXT + 1).some(({ tag }) => tag !== "div"),
  );
  const shown = lines.map(({ tag, text }, i) => {
    if (nearChange[i]) return el(tag, {}, text);
    return (i === 0 || nearChange[i - 1]) && el("div", { class: "gap" }, "⋯");
  });
  return el("div", { class: "code diff", tabindex: 0, "aria-label": "Changes" }, shown);
}

// The server's Table of a kind: live, searched and sorted in the page.

import { pathOf } from "../api/kinds.js";
import { followTable } from "../api/live.js";
import { query, setQuery } from "../shell/address.js";
import { searchBox, searched } from "../ui/controls.js";
import { arrange, el, oncePerFrame } from "../ui/dom.js";
import { count, plural } from "../ui/format.js";
import { muted, toolbar } from "../ui/layout.js";
import { LongTable } from "../ui/long-table.js";
import { empty, failure, loading } from "../ui/states.js";
import { columnsOf, comparison, longestText } from "./columns.js";
import { pairs } from "./values.js";

/**
 * @typedef {object} Scope
 * @property {string} namespace "" for all
 * @property {AbortSignal} signal
 * @property {HTMLElement} none shown while there are no objects
 * @property {Query} [selector]
 * @property {string} [order] the column to sort by until the user chooses one
 */

/**
 * Rows that are still there keep their order, which leaves little for the next sort to do.
 * @param {TableRow[]} sorted
 * @param {TableRow[]} current
 */
function inKeptOrder(sorted, current) {
  const fresh = new Set(current);
  return [...sorted.filter((row) => fresh.delete(row)), ...fresh];
}

/**
 * @param {Kind} kind
 * @param {Scope} scope
 */
export function liveTable(kind, { namespace, signal, none, selector = {}, order = "" }) {
  /** @type {import("./columns.js").Column[]} */
  let columns = [];
  /** @type {TableRow[]} */
  let rows = [];
  /** @type {string[]} */
  let longest = [];
  let arranged = false;
  let whole = false;
  /** @type {WeakMap<TableRow, string>} */
  const words = new WeakMap();
  const chosenOrder = () => query("sort") || order;
  const tally = muted();
  const view = el("div", {}, loading());
  const unmatched = empty(
    "search",
    "Nothing matches",
    "The search looks at every column and label.",
  );
  const draw = oncePerFrame(drawNow);
  const table = new LongTable(
    (/** @type {TableRow} */ row) => columns.map(({ text, show = text }) => show(row)),
    (name) => {
      setQuery({ sort: chosenOrder() === name ? `-${name}` : name });
      arranged = false;
      draw();
    },
  );

  /** @param {TableRow} row */
  function wordsOf(row) {
    const known = words.get(row);
    if (known) return known;
    const all = [row.metadata.namespace, ...row.cells, ...pairs(row.metadata.labels)].join(" ");
    words.set(row, all);
    return all;
  }

  function drawNow() {
    if (columns.length === 0) return;
    if (!arranged) {
      rows.sort(comparison(columns, chosenOrder()));
      longest = columns.map((each) => longestText(each, rows));
      arranged = true;
    }
    const matches = searched();
    const shown = rows.filter((row) => matches(wordsOf(row)));
    const part = shown.length < rows.length ? `${shown.length.toLocaleString("en")} of ` : "";
    tally.textContent = `${part}${count(rows.length, kind.name)}${whole ? "" : " so far"}`;
    arrange(view, [shown.length > 0 ? table.element : rows.length > 0 ? unmatched : none]);
    /** @type {Record<string, "ascending" | "descending">} */
    const orders = { [chosenOrder()]: "ascending", [chosenOrder().slice(1)]: "descending" };
    table.show(
      columns.map(({ name }, i) => ({
        name,
        longest: longest[i],
        order: orders[name],
      })),
      shown,
    );
  }

  const failed = (/** @type {unknown} */ error) => arrange(view, [failure(error)]);
  followTable(pathOf(kind, namespace), selector, { signal, failed }, (definitions, all, ended) => {
    columns = columnsOf(kind, definitions, kind.namespaced && !namespace);
    [rows, whole, arranged] = [inKeptOrder(rows, all), ended, false];
    draw();
  });
  return [toolbar(searchBox(`Search ${plural(kind.name)}`, draw), tally), view];
}

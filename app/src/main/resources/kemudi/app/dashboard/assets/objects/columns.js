// The columns of a kind's list: which are shown, how, and how they sort.

import { objectAt } from "../shell/address.js";
import { since } from "../ui/clock.js";
import { seconds } from "../ui/format.js";
import { link } from "../ui/layout.js";
import { phase } from "../ui/status.js";

/** Of the columns that `kubectl get -o wide` adds, those that are worth their room. */
const WIDE_COLUMNS = ["Node", "Internal-IP"];

const collator = new Intl.Collator("en", { numeric: true });

/**
 * @typedef {object} Column
 * @property {string} name
 * @property {(row: TableRow) => string} text
 * @property {(row: TableRow) => Child} [show]
 * @property {(row: TableRow) => string} [time] the moment whose age it shows
 */

/**
 * @param {Kind} kind
 * @param {TableColumn[]} definitions
 * @param {boolean} everywhere
 * @returns {Column[]}
 */
export function columnsOf(kind, definitions, everywhere) {
  const columns = definitions.flatMap(({ name, priority }, i) => {
    if (priority && !WIDE_COLUMNS.includes(name)) return [];
    return [column(kind, name, (row) => String(row.cells[i] ?? "").replace(/^<none>$/, ""))];
  });
  if (everywhere) {
    columns.splice(1, 0, { name: "Namespace", text: (row) => row.metadata.namespace ?? "" });
  }
  // A phone has room for two columns, and this is the one that people look for.
  const state = columns.findIndex(({ name }) => name === "Status");
  if (state > 1) columns.splice(1, 0, ...columns.splice(state, 1));
  return columns;
}

/**
 * @param {Kind} kind
 * @param {string} name
 * @param {Column["text"]} text
 * @returns {Column}
 */
function column(kind, name, text) {
  if (name === "Name" || (kind.name === "Event" && name === "Reason")) {
    /** @param {TableRow} row */
    const show = (row) =>
      link(objectAt(kind.id, row.metadata.namespace, row.metadata.name), text(row));
    return { name, text, show };
  }
  if (name === "Age" || name === "Created At") {
    return ageColumn("Age", (row) => row.metadata.creationTimestamp ?? "");
  }
  if (kind.name === "Event" && name === "Last Seen") {
    return ageColumn(name, (row) =>
      new Date(row.received - 1000 * seconds(text(row))).toISOString(),
    );
  }
  const isState = ["Status", "Phase"].includes(name) || (kind.name === "Event" && name === "Type");
  return isState ? { name, text, show: (row) => text(row) && phase(text(row)) } : { name, text };
}

/**
 * The server's cell would stand still until the object changes.
 * @param {string} name
 * @param {(row: TableRow) => string} time
 * @returns {Column}
 */
function ageColumn(name, time) {
  return { name, time, text: () => "", show: (row) => since(time(row)) };
}

/**
 * With room for the dot before a state.
 * @param {Column} column
 * @param {TableRow[]} rows
 */
export function longestText({ name, text, time }, rows) {
  if (time) return "000m";
  const longest = rows.map(text).reduce((a, b) => (b.length > a.length ? b : a), "");
  if (name === "Object") return longest.slice(0, 20);
  return ["Status", "Phase", "Type"].includes(name) ? `—${longest}` : longest;
}

/**
 * @param {Column[]} columns
 * @param {string} order a column's name, after `-` for the reverse
 */
export function comparison(columns, order) {
  const by = columns.find(({ name }) => name === order.replace(/^-/, ""));
  const sign = order.startsWith("-") ? -1 : 1;
  const place = (/** @type {TableRow} */ { metadata }) => `${metadata.namespace} ${metadata.name}`;
  /** @type {(a: TableRow, b: TableRow) => number} */
  const compare = (a, b) =>
    by?.time
      ? collator.compare(by.time(b), by.time(a))
      : collator.compare(by?.text(a) ?? "", by?.text(b) ?? "");
  return (/** @type {TableRow} */ a, /** @type {TableRow} */ b) =>
    sign * compare(a, b) || collator.compare(place(a), place(b));
}

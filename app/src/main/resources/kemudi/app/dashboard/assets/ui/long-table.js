// A table of any length that holds only the rows in view.

import { arrange, el, fill, oncePerFrame } from "./dom.js";

/** In pixels, as in tables.css. */
const ROW_HEIGHT = 42;
/** Rows beyond the edges, so that Tab always has a next one to go to. */
const SPARE_ROWS = 10;
const WIDEST = 480;

const ruler = el("canvas").getContext("2d");

/**
 * Rows come and go, so a column's width cannot be left to those in view.
 * @param {string} text
 */
function widthOf(text) {
  if (!ruler) return WIDEST;
  const { fontSize, fontFamily } = getComputedStyle(document.body);
  ruler.font = `500 ${fontSize} ${fontFamily}`;
  // In a table every digit is as wide as a zero.
  return Math.ceil(ruler.measureText(text.replace(/\d/g, "0")).width * 1.04);
}

/** @typedef {{name: string, longest: string, order?: "ascending" | "descending"}} Column */

/** @template {object} Row */
export class LongTable {
  /** @type {Row[]} */
  #rows = [];
  /** @type {Map<Row, HTMLTableRowElement>} */
  #drawn = new Map();
  #columns = "";
  #head = el("tr", { "aria-rowindex": 1 });
  #body = el("tbody");
  #above = el("tr", { "aria-hidden": "true" });
  #below = el("tr", { "aria-hidden": "true" });
  #table = el("table", { class: "long" }, el("thead", {}, this.#head), this.#body);
  #cells;
  #sort;
  element = el("div", { class: "card flush scroller" }, this.#table);

  /**
   * @param {(row: Row) => Child[]} cells
   * @param {(column: string) => void} sort
   */
  constructor(cells, sort) {
    this.#cells = cells;
    this.#sort = sort;
    const draw = oncePerFrame(() => this.#draw());
    this.element.addEventListener("scroll", draw);
    new ResizeObserver(draw).observe(this.element);
  }

  /**
   * A row that has changed must be a new object.
   * @param {Column[]} columns
   * @param {Row[]} rows
   */
  show(columns, rows) {
    if (JSON.stringify(columns) !== this.#columns) this.#drawHead(columns);
    this.#rows = rows;
    this.#table.ariaRowCount = String(rows.length + 1);
    this.#draw();
  }

  /** @param {Column[]} columns */
  #drawHead(columns) {
    this.#columns = JSON.stringify(columns);
    const hadFocus = this.#head.contains(document.activeElement);
    const cells = columns.map(({ name, longest, order }) => {
      const sorter = el("button", { type: "button", click: () => this.#sort(name) }, name);
      const cell = el("th", { scope: "col", "aria-sort": order }, sorter);
      const width = Math.max(widthOf(longest), widthOf(name));
      cell.style.setProperty("--text-width", `${Math.min(WIDEST, width)}px`);
      return cell;
    });
    fill(this.#head, cells);
    if (hadFocus) cells[columns.findIndex(({ order }) => order)]?.querySelector("button")?.focus();
  }

  #draw() {
    const inView = Math.ceil(window.innerHeight / ROW_HEIGHT);
    const top = Math.min(this.element.scrollTop / ROW_HEIGHT, this.#rows.length - inView);
    const first = Math.max(0, Math.floor(top) - SPARE_ROWS);
    const rows = this.#rows.slice(first, first + inView + 2 * SPARE_ROWS);
    this.#drawn = new Map(rows.map((row) => [row, this.#drawn.get(row) ?? this.#line(row)]));
    const lines = [...this.#drawn.values()];
    lines.forEach((line, i) => {
      line.ariaRowIndex = String(first + i + 2);
    });
    this.#above.style.height = `${first * ROW_HEIGHT}px`;
    this.#below.style.height = `${(this.#rows.length - first - rows.length) * ROW_HEIGHT}px`;
    const focused = document.activeElement;
    arrange(this.#body, [this.#above, ...lines, this.#below]);
    if (focused instanceof HTMLAnchorElement && !focused.isConnected) {
      const again = [...this.#body.querySelectorAll("a")].find(({ href }) => href === focused.href);
      again?.focus({ preventScroll: true });
    }
  }

  /** @param {Row} row */
  #line(row) {
    const cells = this.#cells(row).map((content) => el("td", {}, content));
    for (const cell of cells) if (cell.textContent.length > 24) cell.title = cell.textContent;
    return el("tr", {}, cells);
  }
}

// The parts that every page is laid out with.

import { el } from "./dom.js";
import { icon } from "./icons.js";

/**
 * @param {string} href
 * @param {Child[]} children
 */
export function link(href, ...children) {
  return el("a", { href }, children);
}

/**
 * A link to an app. Its address comes from users, so only the web's schemes are followed.
 * @param {string} url
 */
export function outsideLink(url) {
  if (!/^https?:\/\/[^*]+$/.test(url)) return el("span", {}, url);
  const attributes = { class: "outside", href: url, target: "_blank", rel: "noopener noreferrer" };
  return el("a", attributes, el("span", {}, url.replace(/^http:\/\/|\/$/g, "")), icon("outside"));
}

/** @param {Child[]} children */
export function muted(...children) {
  return el("span", { class: "muted" }, children);
}

/**
 * Also names the browser's tab.
 * @param {string} title
 * @param {{above?: Child[], beside?: Child, below?: Child, actions?: Child}} [parts]
 */
export function heading(title, { above = [], beside, below, actions } = {}) {
  document.title = `${title} · kemudi`;
  const crumbs = above.filter(Boolean).map((crumb) => el("li", {}, crumb));
  return el(
    "header",
    { class: "heading" },
    el(
      "div",
      {},
      crumbs.length > 0 && el("ol", { class: "crumbs", "aria-label": "Breadcrumb" }, crumbs),
      el("div", { class: "row" }, el("h1", {}, title), beside),
      below && el("p", { class: "muted" }, below),
    ),
    actions && el("div", { class: "row" }, actions),
  );
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function section(title, ...children) {
  return el("section", { class: "section" }, el("h2", {}, title), children);
}

/** @param {Child[]} children */
export function card(...children) {
  return el("div", { class: "card" }, children);
}

/** @param {Child[]} children */
export function toolbar(...children) {
  return el("div", { class: "toolbar" }, children);
}

/** @param {Child[]} children */
export function lines(...children) {
  return el("div", { class: "lines" }, children);
}

/**
 * Names and values. Those with no value are left out.
 * @param {[string, Child][]} pairs
 */
export function facts(pairs) {
  const given = pairs.filter(([, value]) =>
    Array.isArray(value) ? value.length > 0 : value || value === 0,
  );
  const rows = given.map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]);
  return el("dl", { class: "facts" }, rows);
}

/** @param {string[]} texts */
export function chips(texts) {
  return texts.map((text) => el("code", { class: "chip" }, text));
}

/**
 * A short table. On a phone each row becomes a block.
 * @param {string[]} columns
 * @param {Child[][]} rows
 */
export function table(columns, rows) {
  const head = columns.map((name) => el("th", { scope: "col" }, name));
  /** @param {Child[]} cells */
  const row = (cells) => cells.map((cell, i) => el("td", { "data-column": columns[i] }, cell));
  const body = rows.map((cells) => el("tr", {}, row(cells)));
  return el(
    "div",
    { class: "card flush" },
    el("table", { class: "short" }, el("thead", {}, el("tr", {}, head)), el("tbody", {}, body)),
  );
}

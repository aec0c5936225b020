// xterm.js under a policy that allows no inline style. It writes <style> elements and style
// attributes, so while a terminal is open, new elements do the same through the CSS object model,
// which the policy does allow. Its `documentOverride` option would be tidier, but reaches only
// some.

import { el } from "../ui/dom.js";

const VENDOR = new URL("../vendor/xterm/", import.meta.url);

/**
 * Stands in for a <style>.
 * @param {AbortSignal} signal
 */
function styleElement(signal) {
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets.push(sheet);
  signal.addEventListener("abort", () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
  });
  return Object.defineProperty(el("template"), "textContent", {
    set: (css) => sheet.replaceSync(css),
  });
}

/**
 * @this {HTMLElement}
 * @param {string} name
 * @param {string} value
 */
function setAttribute(name, value) {
  if (name === "style") this.style.cssText = value;
  else Element.prototype.setAttribute.call(this, name, value);
}

/** @param {AbortSignal} signal */
function divertInlineStyle(signal) {
  const create = Document.prototype.createElement.bind(document);
  /** @param {string} tag */
  const createElement = (tag) =>
    tag === "style" ? styleElement(signal) : Object.assign(create(tag), { setAttribute });
  Object.assign(document, { createElement });
  signal.addEventListener("abort", () => Reflect.deleteProperty(document, "createElement"));
}

/** @type {Promise<unknown> | undefined} */
let styled;

/**
 * A terminal that fills `parent` until the signal.
 * @param {HTMLElement} parent
 * @param {AbortSignal} signal
 */
export async function openTerminal(parent, signal) {
  styled ??= new Promise((load) => {
    const href = `${VENDOR}xterm.css`;
    document.head.append(el("link", { rel: "stylesheet", href, load, error: load }));
  });
  /** @type {[typeof import("@xterm/xterm"), typeof import("@xterm/addon-fit"), unknown]} */
  const [{ Terminal }, { FitAddon }] = await Promise.all([
    import(`${VENDOR}xterm.js`),
    import(`${VENDOR}addon-fit.js`),
    styled,
  ]);
  signal.throwIfAborted();
  divertInlineStyle(signal);
  const { fontFamily, color, backgroundColor } = getComputedStyle(parent);
  const terminal = new Terminal({
    theme: { foreground: color, background: backgroundColor },
    fontFamily,
    fontSize: 13,
    lineHeight: 1.2,
    scrollback: 5000,
  });
  const fitter = new FitAddon();
  terminal.loadAddon(fitter);
  terminal.open(parent);
  const sizes = new ResizeObserver(() => fitter.fit());
  sizes.observe(parent);
  signal.addEventListener("abort", () => {
    sizes.disconnect();
    terminal.dispose();
  });
  return terminal;
}

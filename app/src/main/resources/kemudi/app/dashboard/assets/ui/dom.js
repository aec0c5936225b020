// Builds the page from nodes. A string is always text, never markup.

/**
 * An element. An attribute that is a function listens to the event of its name.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  element.append(...nodes(children));
  return element;
}

/**
 * @param {Child} child
 * @returns {Node[]}
 */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child instanceof Node) return [child];
  return child || child === 0 ? [document.createTextNode(String(child))] : [];
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...nodes(children));
}

/**
 * Like `fill`, for what is drawn again and again: if nothing looks different, the old nodes stay,
 * with their listeners and any selection. Otherwise the focus goes to the same place in the new.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function redraw(parent, ...children) {
  const fresh = nodes(children);
  keepUnfolded(parent, fresh);
  const old = parent.childNodes;
  if (fresh.length === old.length && fresh.every((node, i) => node.isEqualNode(old[i]))) return;
  const controls = () => [...parent.querySelectorAll("a, button, summary")];
  const place = document.activeElement ? controls().indexOf(document.activeElement) : -1;
  parent.replaceChildren(...fresh);
  const control = controls()[place];
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
}

/**
 * What the user has opened stays open.
 * @param {Element} parent
 * @param {Node[]} fresh
 */
function keepUnfolded(parent, fresh) {
  const summaries = (/** @type {Element} */ root) => [...root.querySelectorAll("summary")];
  const open = summaries(parent).filter((summary) => summary.parentElement?.hasAttribute("open"));
  for (const summary of fresh.filter((node) => node instanceof Element).flatMap(summaries)) {
    if (open.some(({ textContent }) => textContent === summary.textContent)) {
      summary.parentElement?.setAttribute("open", "");
    }
  }
}

/**
 * Makes these the children without touching those already in order, so that they keep the focus.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  children.forEach((child, i) => {
    if (parent.children[i] !== child) parent.insertBefore(child, parent.children[i] ?? null);
  });
}

/**
 * Has `draw` run once before the next frame, however often it is asked for.
 * @param {() => void} draw
 */
export function oncePerFrame(draw) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      draw();
    });
  };
}

// Building elements. Text only ever becomes text nodes, so markup in a log stays text.

/**
 * @template {Element} E
 * @param {E} element
 * @param {Params} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  return fill(element, children);
}

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child === null || child === undefined || child === false) return [];
  return [child instanceof Node ? child : String(child)];
}

/**
 * Replaces an element's content.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Params} [attributes]
 * @param {Child[]} children
 */
export const h = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Params} [attributes]
 * @param {Child[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * @param {Child} content
 * @param {() => void} act
 */
export function button(content, act) {
  const element = h("button", { type: "button" }, content);
  element.addEventListener("click", act);
  return element;
}

/**
 * @param {Child[]} headings
 * @param {Child[][]} rows
 * @param {number[]} [numeric] the columns that are aligned right
 */
export function table(headings, rows, numeric = []) {
  /** @param {number} column */
  const align = (column) => ({ class: numeric.includes(column) ? "number" : null });
  return h(
    "table",
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        headings.map((heading, i) => h("th", align(i), heading)),
      ),
    ),
    h(
      "tbody",
      {},
      rows.map((row) =>
        h(
          "tr",
          {},
          row.map((cell, i) => h("td", align(i), cell)),
        ),
      ),
    ),
  );
}

/** @param {{name: string, colour: string}} kind */
export function swatch({ name, colour }) {
  const square = svg(
    "svg",
    { viewBox: "0 0 1 1", "aria-hidden": "true" },
    svg("rect", { width: 1, height: 1, fill: colour }),
  );
  return h("span", { class: "swatch" }, square, name);
}

/** @param {unknown} error */
export const problem = (error) =>
  h(
    "p",
    { class: "problem", role: "alert" },
    error instanceof Error ? error.message : String(error),
  );

/** @param {number | null} share */
export const percent = (share) => (share === null ? "–" : `${(100 * share).toFixed(1)}%`);

/** @param {number | null} cost */
export const dollars = (cost) => (cost === null ? "–" : `$${cost.toFixed(3)}`);

/**
 * @param {number} number
 * @param {string} noun
 */
export const count = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

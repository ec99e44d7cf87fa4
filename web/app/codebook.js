// The labels' keys and definitions.

import { h, swatch, table } from "./dom.js";

/**
 * A key for each category: the first character of its symbol or name that is still free.
 * @param {Taxonomy} taxonomy
 */
export function labelKeys({ categories }) {
  /** @type {string[]} */
  const keys = [];
  for (const { symbol, name } of categories) {
    const wishes = `${symbol}${name}1234567890abcdefghijklmnopqrstuvwxyz`.toLowerCase();
    keys.push([...wishes].find((key) => /[a-z0-9]/.test(key) && !keys.includes(key)) ?? "");
  }
  return keys;
}

/**
 * Shows what stands in backticks as code.
 * @param {string} text
 */
const prose = (text) =>
  text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));

/** @param {Taxonomy} taxonomy */
export function codebook(taxonomy) {
  const keys = labelKeys(taxonomy);
  const rows = taxonomy.categories.map((category, index) => [
    h("kbd", {}, keys[index]),
    swatch(category),
    prose(category.definition),
  ]);
  return h(
    "dialog",
    { "aria-label": "Codebook" },
    h("h2", {}, taxonomy.question),
    table(["Key", "Label", "Meaning"], rows),
    h(
      "ul",
      {},
      taxonomy.rules.map((rule) => h("li", {}, prose(rule))),
    ),
    h("p", { class: "note" }, "Esc closes this."),
  );
}

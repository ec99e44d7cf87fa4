// The agent's patch beside the gold patch.

import { h } from "./dom.js";

/** Past this many lines a patch is shown without colours, which would take an element a line. */
const COLOURED_LINES = 3000;

/** @param {string} line */
function kind(line) {
  if (/^(diff |index |--- |\+\+\+ |@@)/.test(line)) return "heading";
  return { "+": "added", "-": "removed" }[line[0]] ?? null;
}

/**
 * @param {string} title
 * @param {string | null} patch
 * @param {string} absent
 */
function side(title, patch, absent) {
  const lines = patch?.trimEnd().split("\n") ?? [];
  const content =
    lines.length > COLOURED_LINES
      ? patch
      : lines.map((line) => h("span", { class: kind(line) }, `${line}\n`));
  const body = patch?.trim()
    ? h("pre", { class: "diff", tabindex: 0 }, content)
    : h("p", { class: "note" }, patch === null ? absent : "Empty.");
  return h("section", {}, h("h2", {}, title), body);
}

/** @param {BlindRun} run */
export function patches({ patch, rebuilt, gold }) {
  if (patch === null && gold === null) return null;
  return h(
    "div",
    { class: "columns patches" },
    side(
      rebuilt ? "The agent's changes, told from its edits" : "The agent's patch",
      patch,
      "Not recorded.",
    ),
    side("The gold patch", gold, "Give --tasks to see it."),
  );
}

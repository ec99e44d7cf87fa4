// A run's turns. Each page of them is fetched as it nears the screen.

import { get } from "./api.js";
import { button, fill, h, problem, swatch } from "./dom.js";

/** Text with more lines than this starts folded. */
const LINES = 10;

/**
 * @param {Label | null} label
 * @param {Taxonomy} taxonomy
 */
export function labelled(label, taxonomy) {
  if (!label) return null;
  const confidence = label.confidence === null ? "" : `, ${label.confidence.toFixed(2)}`;
  return [
    h("b", {}, swatch(taxonomy.categories[label.category])),
    h("span", { class: "note" }, `${label.reason} (${label.by}${confidence})`),
  ];
}

/**
 * @param {Excerpt} excerpt
 * @param {string} kind
 * @param {() => Promise<Excerpt>} [whole] fetches what was cut
 */
export function folded({ text, cut }, kind, whole) {
  const lines = text.trim().split("\n");
  if (!lines[0]) return null;
  const start = lines.slice(0, LINES).join("\n");
  const body = h("pre", {}, start);
  let isOpen = false;
  const toggle = button("Show all", async () => {
    isOpen = !isOpen;
    fill(toggle, isOpen ? "Fold" : "Show all");
    fill(
      body,
      isOpen ? await (cut && whole ? whole().then((all) => all.text, problem) : text) : start,
    );
  });
  return h("div", { class: `text ${kind}` }, body, (cut || lines.length > LINES) && toggle);
}

/**
 * @param {BlindRun} run
 * @param {Turn} turn
 * @param {Taxonomy} taxonomy
 */
function turnElement(run, turn, taxonomy) {
  /**
   * @param {Excerpt | null} excerpt
   * @param {string} field
   * @param {number} [index]
   */
  const text = (excerpt, field, index) =>
    excerpt &&
    folded(excerpt, field, () => get("text", { id: run.id, turn: turn.number, field, index }));
  const actions = turn.actions.map((action, index) =>
    h(
      "div",
      { class: "action", "data-action": action.number },
      h(
        "header",
        {},
        h("code", {}, action.tool),
        taxonomy.unit === "action" && h("span", { class: "note" }, `action ${action.number}`),
        action.failed && h("span", { class: "outcome unresolved" }, "failed"),
        labelled(action.label, taxonomy),
      ),
      text(action.call, "call", index),
      text(action.result, "result", index),
    ),
  );
  const element = h(
    "article",
    { class: "turn", "data-turn": turn.number },
    h("header", {}, h("h3", {}, `Turn ${turn.number}`), labelled(turn.label, taxonomy)),
    text(turn.reasoning, "reasoning"),
    text(turn.thought, "thought"),
    actions,
    text(turn.feedback, "feedback"),
  );
  const label = turn.label ?? turn.actions[0]?.label;
  if (label) element.style.borderLeftColor = taxonomy.categories[label.category].colour;
  return element;
}

/**
 * @param {BlindRun} run
 * @param {Taxonomy} taxonomy
 */
export function transcript(run, taxonomy) {
  const pages = Array.from({ length: Math.ceil(run.turns / run.page) }, () =>
    h("div", { class: "page waiting" }),
  );
  /** @type {Promise<unknown>[]} */
  const loads = [];

  /** @param {number} index */
  function load(index) {
    loads[index] ??= get("turns", { id: run.id, turn: index * run.page + 1 })
      .then((turns) => turns.map((turn) => turnElement(run, turn, taxonomy)), problem)
      .then((content) => fill(pages[index], content).classList.remove("waiting"));
    return loads[index];
  }

  const watcher = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        if (isIntersecting) load(pages.findIndex((page) => page === target));
      }
    },
    { rootMargin: "1500px" },
  );
  for (const page of pages) watcher.observe(page);
  const element = h("div", { class: "transcript" }, pages);

  /**
   * Fetches a turn, and the page after it for whoever reads on.
   * @param {number} turn
   */
  async function reach(turn) {
    const index = Math.floor((turn - 1) / run.page);
    if (!pages[index]) return;
    await load(index);
    if (pages[index + 1]) load(index + 1);
  }

  /**
   * Marks a turn, or one of its actions, and brings it onto the screen.
   * @param {number} turn
   * @param {number | null} [action]
   */
  function mark(turn, action) {
    element.querySelector(".current")?.classList.remove("current");
    const inTurn = element.querySelector(`[data-turn="${turn}"]`);
    const target = inTurn?.querySelector(`[data-action="${action}"]`) ?? inTurn;
    target?.classList.add("current");
    inTurn?.scrollIntoView();
    target?.scrollIntoView({ block: "nearest" });
  }

  return { element, reach, mark };
}

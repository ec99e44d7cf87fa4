// The list of runs, with its filters.

import { get, link } from "./api.js";
import { button, count, dollars, fill, h, problem, swatch, table } from "./dom.js";
import { groupOf, outcome, ribbon } from "./facts.js";

const OUTCOMES = [
  ["resolved", "Resolved"],
  ["unresolved", "Unresolved"],
  ["unknown", "No verdict"],
];
const STALLS = [
  ["any", "Has a stall"],
  ["none", "Has none"],
  ["localization", "Never got past localizing"],
];

/**
 * @param {Study} study
 * @param {Params} params
 * @returns {Promise<View>}
 */
export async function runs(study, params) {
  const results = h("div");
  const search = h("input", {
    type: "search",
    placeholder: "Task, path, or words in the log ( / )",
    "aria-label": "Search",
    value: params.text,
  });
  search.addEventListener("input", () => change({ text: search.value }));
  search.addEventListener("keydown", ({ key }) => key === "Enter" && step(1));

  /** @param {Params} changes */
  async function change(changes) {
    const asked = (params = { ...params, offset: null, ...changes });
    if (results.isConnected) history.replaceState(null, "", link("runs", params));
    const content = await get("runs", asked).then(listing, problem);
    if (asked !== params) return;
    // A control that was just used is drawn again, and keeps the focus.
    const focused = [...results.querySelectorAll("button")].findIndex(
      (control) => control === document.activeElement,
    );
    fill(results, content).querySelectorAll("button")[focused]?.focus();
  }

  /**
   * @param {string} name
   * @param {string} title
   * @param {string[][]} options
   */
  function choice(name, title, options) {
    const all = [["", title], ...options];
    const select = h(
      "select",
      { "aria-label": title },
      all.map(([value, text]) => h("option", { value }, text)),
    );
    select.value = String(params[name] ?? "");
    select.addEventListener("change", () => change({ [name]: select.value }));
    return select;
  }

  /**
   * @param {string} key
   * @param {string} title
   */
  function heading(key, title) {
    const mark = { [key]: " ↑", [`-${key}`]: " ↓" }[params.sort ?? ""] ?? "";
    return button(title + mark, () => change({ sort: params.sort === key ? `-${key}` : key }));
  }

  /** @param {RunFacts} run */
  function row(run) {
    const at = params.step && { [groupOf(study, run.config).taxonomy.unit]: params.step };
    return [
      h(
        "a",
        { class: "row", href: link("run", { id: run.id, ...at }) },
        run.task,
        run.attempt > 1 && h("small", {}, ` #${run.attempt}`),
      ),
      run.config,
      outcome(run),
      run.stage !== null && study.stages.categories[run.stage].name,
      run.stalled && "stalled",
      dollars(run.cost),
      run.length,
      ribbon(study, run),
    ];
  }

  /** @param {RunList} list */
  function listing({ total, page, unsearched, runs: found }) {
    const offset = Number(params.offset ?? 0);
    const asked = params;
    if (unsearched > 0)
      setTimeout(() => asked === params && results.isConnected && change({ offset }), 700);
    const { bands, unit } = groupOf(study, String(params.config ?? found[0]?.config)).taxonomy;
    const headings = [
      ["task", "Task"],
      ["config", "Configuration"],
      ["outcome", "Outcome"],
      ["stage", "Failure stage"],
      ["stall", "Stall"],
      ["cost", "Cost"],
      ["length", "Length"],
    ];
    return [
      h(
        "p",
        { class: "legend" },
        h("b", { role: "status" }, count(total, "run")),
        params.step &&
          button(`${bands[Number(params.band)]?.name} at ${unit} ${params.step} ✕`, () =>
            change({ step: null, band: null }),
          ),
        params.task && button(`${params.task} ✕`, () => change({ task: null })),
        unsearched > 0 &&
          h("span", {}, `So far: the text of ${count(unsearched, "run")} is still being read.`),
        bands.slice(0, -1).map(swatch),
      ),
      total > 0 &&
        table(
          [...headings.map(([key, title]) => heading(key, title)), "Phases"],
          found.map(row),
          [5, 6],
        ),
      total > page &&
        h(
          "p",
          { class: "legend" },
          button("Previous", () => change({ offset: Math.max(0, offset - page) })),
          `${offset + 1}–${offset + found.length}`,
          button("Next", () => change({ offset: offset + page < total ? offset + page : offset })),
        ),
    ];
  }

  /** @param {number} by */
  function step(by) {
    const rows = /** @type {HTMLElement[]} */ ([...results.querySelectorAll("a.row")]);
    rows[Math.max(0, rows.findIndex((found) => found === document.activeElement) + by)]?.focus();
  }

  await change({ offset: params.offset });
  const configs = study.groups.flatMap((group) => group.configs.map(({ name }) => [name, name]));
  const filters = h(
    "div",
    { class: "filters" },
    search,
    choice("config", "Any configuration", configs),
    choice("outcome", "Any outcome", OUTCOMES),
    choice(
      "stage",
      "Any failure stage",
      study.stages.categories.map(({ symbol, name }) => [symbol, name]),
    ),
    choice("stall", "Stalled or not", STALLS),
  );
  /** @type {Record<string, () => void>} */
  const keys = { "/": () => search.focus(), j: () => step(1), k: () => step(-1) };
  return { title: "Runs", content: [filters, results], keys };
}

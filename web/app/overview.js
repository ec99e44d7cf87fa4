// The first view: the survival grid, and a table whose cells lead to their runs.

import { link } from "./api.js";
import { count, dollars, h, percent, swatch, table } from "./dom.js";
import { panel } from "./survival.js";

/**
 * @param {Study} study
 * @returns {View}
 */
export function overview(study) {
  const failed = `${count(study.failures, "file")} or units failed. The terminal names each.`;
  const content = [
    study.failures > 0 && h("p", { class: "problem" }, failed),
    study.groups.map((group) => [
      h("h1", {}, group.title || study.title || "Survival and phases"),
      grid(group),
      configTable(group, study.stages),
    ]),
  ];
  return { title: study.title ?? "Overview", content };
}

/** @param {Group} group */
function grid(group) {
  const { unit, bands } = group.taxonomy;
  const byName = new Map(group.configs.map((config) => [config.name, config]));
  const cells = group.grid.flat().map((name) => byName.get(name ?? ""));
  const panels = h(
    "div",
    { class: "panels" },
    cells.map((config) => (config ? panel(config, group) : h("div"))),
  );
  const columns = group.grid[0].length;
  if (columns > 1) panels.style.gridTemplateColumns = `repeat(${columns}, minmax(14rem, 26rem))`;
  const used = bands.filter((_, band) =>
    group.configs.some(({ counts }) => counts.some((step) => step[band] > 0)),
  );
  const labellers = [...new Set(group.configs.flatMap((config) => config.labellers))].join(", ");
  return [
    h(
      "p",
      { class: "note" },
      `The share of runs still going at each ${unit}, by what they do there. Click a band for its runs, or use the arrow keys and Enter.`,
      labellers && ` Labelled by: ${labellers}.`,
      group.beyond > 0 && ` Past the axis: ${count(group.beyond, "run")}.`,
    ),
    h("p", { class: "legend" }, used.map(swatch)),
    panels,
  ];
}

/**
 * @param {Group} group
 * @param {Taxonomy} stages
 */
function configTable(group, stages) {
  const shown = group.configs.some((config) => config.stages.some(Boolean))
    ? stages.categories
    : [];
  const headings = [
    "Configuration",
    "Success",
    "Mean cost",
    "Logs",
    "Resolved",
    "Unresolved",
    "Stalled",
    ...shown.map((stage) => stage.name),
  ];
  const rows = group.configs.map((config) => {
    /**
     * @param {number} runs
     * @param {Params} filter
     */
    const cell = (runs, filter) =>
      runs > 0 ? h("a", { href: link("runs", { config: config.name, ...filter }) }, runs) : 0;
    return [
      config.name,
      percent(config.success),
      dollars(config.cost),
      cell(config.runs, {}),
      cell(config.resolved, { outcome: "resolved" }),
      cell(config.unresolved, { outcome: "unresolved" }),
      cell(config.stalled, { stall: "any" }),
      ...shown.map((stage, index) => cell(config.stages[index], { stage: stage.symbol })),
    ];
  });
  return table(
    headings,
    rows,
    headings.map((_, index) => index + 1),
  );
}

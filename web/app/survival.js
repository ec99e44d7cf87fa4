// One panel of the survival grid, with a cursor that leads to the runs behind a band.

import { link } from "./api.js";
import { count, dollars, fill, h, percent, svg } from "./dom.js";

/**
 * @param {Config} config
 * @param {Group} group
 */
export function panel(config, { steps, taxonomy }) {
  /** For each step, where each band starts, and last where the stack ends. */
  const edges = config.counts.map((counts) =>
    counts.reduce((sums, runs) => [...sums, sums[sums.length - 1] + runs], [0]),
  );
  /** @param {number} band */
  const bar = (band) => (/** @type {number[]} */ at, /** @type {number} */ step) =>
    `M${step} ${config.runs - at[band]}h1V${config.runs - at[band + 1]}h-1z`;
  const cursor = svg("path", { class: "cursor" });
  const plot = svg(
    "svg",
    {
      viewBox: `0 0 ${steps} ${config.runs || 1}`,
      preserveAspectRatio: "none",
      tabindex: 0,
      role: "application",
      "aria-label": `Survival of ${config.name}`,
    },
    taxonomy.bands.map(({ colour }, band) =>
      svg("path", { fill: colour, d: edges.map(bar(band)).join("") }),
    ),
    config.median !== null &&
      svg("path", { class: "median", d: `M${config.median} 0V${config.runs}` }),
    cursor,
  );
  const axis = [
    h("span", {}, 1),
    h("span", {}, `${taxonomy.unit}s; median ${config.median ?? "–"}`),
    h("span", {}, steps),
  ];
  const caption = h("div", { class: "axis", "aria-live": "polite" }, axis);
  let [step, band] = [-1, -1];

  /**
   * @param {number} toStep
   * @param {number} toBand
   */
  function point(toStep, toBand) {
    const runs = config.counts[toStep]?.[toBand];
    [step, band] = runs ? [toStep, toBand] : [-1, -1];
    cursor.setAttribute("d", runs ? bar(band)(edges[step], step) : "");
    fill(
      caption,
      runs
        ? `${taxonomy.unit} ${step + 1} · ${taxonomy.bands[band].name} · ${count(runs, "run")}`
        : axis,
    );
  }

  /**
   * Moves by steps and by bands, passing over the bands that have no run there.
   * @param {number} across
   * @param {number} up
   */
  function move(across, up) {
    const toStep = Math.max(0, Math.min(step + across, Math.min(steps, edges.length) - 1));
    const present = (config.counts[toStep] ?? []).flatMap((runs, index) => (runs ? [index] : []));
    point(
      toStep,
      present[present.indexOf(band) + up] ?? (present.includes(band) ? band : present[0]),
    );
  }

  /** @param {MouseEvent} event */
  function follow({ clientX, clientY }) {
    const box = plot.getBoundingClientRect();
    const toStep = Math.floor(((clientX - box.left) / box.width) * steps);
    const height = ((box.bottom - clientY) / box.height) * config.runs;
    point(toStep, (edges[toStep] ?? []).findIndex((edge) => edge > height) - 1);
  }

  function open() {
    if (step >= 0) location.hash = link("runs", { config: config.name, step: step + 1, band });
  }

  /** @type {Record<string, () => void>} */
  const keys = {
    ArrowRight: () => move(1, 0),
    ArrowLeft: () => move(-1, 0),
    ArrowUp: () => move(0, 1),
    ArrowDown: () => move(0, -1),
    Enter: open,
  };
  plot.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(keys, event.key)) return;
    event.preventDefault();
    keys[event.key]();
  });
  plot.addEventListener("mousemove", follow);
  plot.addEventListener("click", (event) => {
    follow(event);
    open();
  });
  for (const leaving of ["mouseleave", "blur"]) plot.addEventListener(leaving, () => point(-1, -1));

  return h(
    "figure",
    { class: "panel" },
    h(
      "figcaption",
      {},
      h("a", { href: link("runs", { config: config.name }), title: config.name }, config.name),
      h("span", {}, percent(config.success), config.cost !== null && ` · ${dollars(config.cost)}`),
    ),
    plot,
    caption,
  );
}

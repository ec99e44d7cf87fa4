// The small pictures of a run that several views share.

import { count, h, svg } from "./dom.js";

/**
 * The group that holds a configuration.
 * @param {Study} study
 * @param {string} name
 */
export const groupOf = (study, name) =>
  study.groups.find((group) => group.configs.some((config) => config.name === name)) ??
  study.groups[0];

/**
 * A run's phases in order. Runs of one group share a scale, unless `stretched`.
 * @param {Study} study
 * @param {RunFacts} run
 */
export function ribbon(study, run, stretched = false) {
  const { steps, taxonomy } = groupOf(study, run.config);
  let at = 0;
  const paths = taxonomy.bands.map(() => "");
  for (const [band, length] of run.ribbon) {
    paths[band] += `M${at} 0h${length}v1h-${length}z`;
    at += length;
  }
  const width = Math.max(run.length, stretched ? 1 : steps);
  return svg(
    "svg",
    {
      class: "ribbon",
      viewBox: `0 0 ${width} 1`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": count(run.length, taxonomy.unit),
    },
    paths.map((d, band) => d && svg("path", { d, fill: taxonomy.bands[band].colour })),
  );
}

/** @param {{outcome: string}} run */
export const outcome = ({ outcome: kind }) =>
  h("span", { class: `outcome ${kind}` }, kind === "unknown" ? "no verdict" : kind);

// The paired comparisons, and the tasks that flipped in one of them.

import { get, link } from "./api.js";
import { count, h, percent, table } from "./dom.js";
import { outcome, ribbon } from "./facts.js";

/** @returns {Promise<View>} */
export async function comparisons() {
  const rows = (await get("comparisons")).map(
    ({ config, baseline, pairs, wins, losses, q, significant }) => [
      config,
      baseline,
      pairs,
      wins,
      losses,
      h(significant ? "b" : "span", {}, q < 0.001 ? q.toExponential(1) : q.toFixed(3)),
      wins + losses > 0 &&
        h(
          "a",
          { href: link("flips", { config, baseline }) },
          `${count(wins + losses, "task")} flipped`,
        ),
    ],
  );
  const content = [
    h("h1", {}, "Comparisons"),
    h(
      "p",
      { class: "note" },
      "Runs are paired by task, and a q below 0.05 is bold. Start trajlab view with --baseline to choose what is compared.",
    ),
    rows.length > 0 &&
      table(["Configuration", "Baseline", "Tasks", "Wins", "Losses", "q", ""], rows, [2, 3, 4, 5]),
  ];
  return { title: "Comparisons", content };
}

/**
 * @param {Study} study
 * @param {Record<string, string>} params
 * @returns {Promise<View>}
 */
export async function flips(study, { config, baseline }) {
  const flipped = await get("flips", { config, baseline });
  /** @param {Flip} flip */
  const row = ({ task, shares, runs: [a, b] }) => [
    h("a", { href: a && b ? link("pair", { a: a.id, b: b.id }) : link("runs", { task }) }, task),
    ...[a, b].flatMap((run, side) => [
      [0, 1].includes(shares[side])
        ? outcome({ outcome: shares[side] ? "resolved" : "unresolved" })
        : `${percent(shares[side])} resolved`,
      run ? ribbon(study, run) : "no log",
    ]),
  ];
  const sections = [true, false].map((won) => {
    const rows = flipped.filter((flip) => flip.won === won).map(row);
    return [
      h("h2", {}, `${won ? config : baseline} does better on ${count(rows.length, "task")}`),
      rows.length > 0 && table(["Task", config, "", baseline, ""], rows),
    ];
  });
  return {
    title: "Flipped tasks",
    content: [h("h1", {}, `${config} against ${baseline}`), sections],
  };
}

// One run, and two runs of a task side by side.

import { get, link } from "./api.js";
import { count, dollars, h } from "./dom.js";
import { groupOf, outcome, ribbon } from "./facts.js";
import { patches } from "./patches.js";
import { folded, labelled, transcript } from "./transcript.js";

/**
 * @param {Study} study
 * @param {Run} found
 */
function summary(study, { facts, source, stage, parent, subagents }) {
  const { unit } = groupOf(study, facts.config).taxonomy;
  return [
    h(
      "p",
      { class: "legend" },
      outcome(facts),
      h("span", {}, `stop reason: ${facts.stop}`),
      h("span", {}, count(facts.length, unit)),
      facts.cost !== null && h("span", {}, dollars(facts.cost)),
      parent && h("a", { href: link("run", { id: parent }) }, "Parent run"),
      subagents.map((id, index) => h("a", { href: link("run", { id }) }, `Subagent ${index + 1}`)),
    ),
    ribbon(study, facts, true),
    h("p", { class: "note path" }, source),
    stage && h("p", { class: "legend" }, "Failure stage:", labelled(stage, study.stages)),
  ];
}

/**
 * Keys that walk through the turns of each transcript together.
 * @param {ReturnType<typeof transcript>[]} transcripts
 * @param {number} turns
 * @param {(turn: number) => string} address
 */
function walker(transcripts, turns, address) {
  let current = 0;
  /**
   * @param {number} turn
   * @param {number} [action]
   */
  async function go(turn, action) {
    current = Math.max(1, Math.min(turn, turns));
    history.replaceState(null, "", address(current));
    await Promise.all(transcripts.map((shown) => shown.reach(current)));
    for (const shown of transcripts) shown.mark(current, action);
  }
  return { go, keys: { j: () => go(current + 1), k: () => go(current - 1), G: () => go(turns) } };
}

/**
 * @param {Study} study
 * @param {Record<string, string>} params
 * @returns {Promise<View>}
 */
export async function run(study, { id, turn, action }) {
  const found = await get("run", { id, action });
  const { config } = found.facts;
  const turns = transcript(found, groupOf(study, config).taxonomy);
  const { go, keys } = walker([turns], found.turns, (at) => link("run", { id, turn: at }));
  const first = found.turnOfAction ?? Number(turn ?? 0);
  await turns.reach(first || 1);
  const compared = patches(found);
  const content = [
    h(
      "h1",
      {},
      found.task,
      " ",
      h("a", { class: "aside", href: link("runs", { config }) }, config),
      h("a", { class: "aside", href: link("runs", { task: found.task }) }, "All runs of this task"),
    ),
    summary(study, found),
    h("h2", {}, "Task"),
    folded({ text: found.prompt, cut: false }, "thought"),
    compared,
    h("h2", {}, "Turns ", h("span", { class: "aside note" }, "j and k move, G goes to the last")),
    turns.element,
  ];
  return { title: found.task, content, keys, shown: () => first && go(first, Number(action)) };
}

/**
 * @param {Study} study
 * @param {Record<string, string>} params
 * @returns {Promise<View>}
 */
export async function pair(study, { a, b, turn }) {
  const both = await Promise.all([a, b].map((id) => get("run", { id })));
  const turns = both.map((found) => transcript(found, groupOf(study, found.facts.config).taxonomy));
  const longest = Math.max(...both.map((found) => found.turns));
  const { go, keys } = walker(turns, longest, (at) => link("pair", { a, b, turn: at }));
  await Promise.all(turns.map((shown) => shown.reach(1)));
  const sides = both.map((found, index) =>
    h(
      "section",
      {},
      h(
        "div",
        {},
        h("h2", {}, h("a", { href: link("run", { id: found.id }) }, found.facts.config)),
        summary(study, found),
      ),
      h("div", { class: "scroller", tabindex: 0 }, turns[index].element, patches(found)),
    ),
  );
  const content = [
    h("h1", {}, both[0].task, " ", h("span", { class: "aside note" }, "j and k move both")),
    h("div", { class: "columns pair" }, sides),
  ];
  return { title: both[0].task, content, keys, shown: () => turn && go(Number(turn)) };
}

// Labelling a sheet's units by keyboard, each in the context of its run.

import { answerStore } from "./answers.js";
import { get, link } from "./api.js";
import { codebook, labelKeys } from "./codebook.js";
import { button, fill, h, problem, swatch } from "./dom.js";
import { patches } from "./patches.js";
import { folded, transcript } from "./transcript.js";

/** Redraws the view that is on the page. The store outlasts any one view. */
let redraw = () => {};
/** @type {ReturnType<typeof answerStore> | undefined} */
let opening;

/**
 * A run's task and turns, fetched before they are needed.
 * @param {Sheet} sheet
 * @param {Unit} unit
 */
async function context({ taxonomy }, unit) {
  const run = await get("run", { id: unit.run });
  const turns = transcript(run, taxonomy);
  await turns.reach(unit.turn ?? run.turns);
  const task = folded({ text: run.prompt, cut: false }, "thought");
  const element = h(
    "div",
    {},
    h("h1", {}, run.task),
    task,
    taxonomy.unit === "run" && patches(run),
    turns.element,
  );
  return { element, turns };
}

/**
 * @param {Sheet} sheet
 * @param {Record<string, string>} params
 * @returns {Promise<View>}
 */
export async function annotate(sheet, params) {
  const { units, taxonomy } = sheet;
  const store = await (opening ??= answerStore(() => redraw()));
  const isOpen = (/** @type {number} */ unit) => store.answers[unit].category === null;
  /** @param {number} after */
  const nextOpen = (after) =>
    units.map((_, step) => (after + 1 + step) % units.length).find(isOpen);
  /** @type {Map<string, ReturnType<typeof context>>} */
  const contexts = new Map();
  /** @type {{unit: number, answer: Answer}[]} */
  const undoable = [];
  let current = units[Number(params.unit) - 1] ? Number(params.unit) - 1 : (nextOpen(-1) ?? 0);
  /** The unit that is on the screen. A key pressed while another is on its way labels nothing. */
  let seen = -1;

  const stage = h("div");
  const book = codebook(taxonomy);
  const [place, votes, saving, tally] = [h("h2"), h("div"), h("p", { role: "status" }), h("p")];
  const progress = h("progress", { max: units.length, "aria-label": "Units labelled" });
  const note = h("textarea", {
    rows: 2,
    maxlength: 4000,
    placeholder: "Note ( / )",
    "aria-label": "Note",
  });
  const letters = labelKeys(taxonomy);
  const choices = taxonomy.categories.map((category, index) =>
    button([h("kbd", {}, letters[index]), swatch(category)], () => label(index)),
  );

  function draw() {
    const { turn, action } = units[current];
    const done = units.length - store.answers.filter((answer) => answer.category === null).length;
    fill(
      place,
      `Unit ${current + 1}`,
      h("span", { class: "aside note" }, action ? ` action ${action}` : turn && ` turn ${turn}`),
    );
    fill(
      votes,
      sheet.votes[current]?.map(([rater, category]) =>
        h("p", { class: "legend" }, rater, swatch(taxonomy.categories[category])),
      ),
    );
    fill(
      tally,
      done === units.length
        ? h("b", {}, `All ${done} are labelled.`)
        : `${done} of ${units.length} labelled`,
    );
    fill(
      saving,
      store.error
        ? problem(`Not saved yet. ${store.error}`)
        : store.unsaved.length > 0
          ? "Saving…"
          : `Saved in ${sheet.file}`,
    );
    progress.value = done;
    choices.forEach((choice, index) =>
      choice.setAttribute("aria-pressed", String(store.answers[current].category === index)),
    );
    if (document.activeElement !== note) note.value = store.answers[current].note;
  }

  /** @param {number} to */
  async function go(to) {
    const at = (current = Math.max(0, Math.min(to, units.length - 1)));
    const unit = units[at];
    history.replaceState(null, "", link("", { unit: at + 1 }));
    draw();
    const wanted = [
      unit,
      units.find((other, index) => index > at && other.run !== unit.run) ?? unit,
    ];
    for (const run of contexts.keys())
      if (!wanted.some((other) => other.run === run)) contexts.delete(run);
    const [shown] = wanted.map((other) => {
      const made = contexts.get(other.run) ?? context(sheet, other);
      made.catch(() => contexts.delete(other.run));
      return contexts.set(other.run, made) && made;
    });
    try {
      const { element, turns } = await shown;
      if (unit.turn) await turns.reach(unit.turn);
      if (at !== current) return;
      if (!element.isConnected) fill(stage, element);
      if (unit.turn) turns.mark(unit.turn, unit.action);
      else scrollTo(0, 0);
      seen = at;
      stage.dataset.unit = String(at + 1);
    } catch (error) {
      fill(stage, problem(error));
    }
  }

  /** @param {Partial<Answer>} change */
  function answer(change) {
    undoable.push({ unit: current, answer: store.answers[current] });
    store.set(current, { ...store.answers[current], ...change });
  }

  /** @param {number} category */
  function label(category) {
    if (seen !== current) return;
    // After a correction, go on to the next unit. After new work, to the next that is open.
    const wasOpen = isOpen(current);
    answer({ category });
    go(wasOpen ? (nextOpen(current) ?? current) : current + 1);
  }

  function undo() {
    const last = undoable.pop();
    if (!last) return;
    store.set(last.unit, last.answer);
    go(last.unit);
  }

  note.addEventListener("change", () => {
    answer({ note: note.value.trim() });
    draw();
  });
  note.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey)) return;
    event.preventDefault();
    note.blur();
  });

  /** @type {[string, string, string[], () => void][]} */
  const commands = [
    ["⌫", "Undo", ["Backspace", "Ctrl+z"], undo],
    ["→", "Skip", ["ArrowRight"], () => go(current + 1)],
    ["←", "Back", ["ArrowLeft"], () => go(current - 1)],
    [".", "Next open", ["."], () => go(nextOpen(current) ?? current)],
    ["/", "Note", ["/"], () => note.focus()],
    ["?", "Codebook", ["?"], () => (book.open ? book.close() : book.showModal())],
  ];
  const keys = Object.fromEntries(
    commands.flatMap(([, , names, act]) => names.map((name) => [name, act])),
  );
  letters.forEach(
    (letter, index) =>
      (keys[letter] = keys[letter.toUpperCase()] = () => !book.open && label(index)),
  );
  const panel = h(
    "aside",
    {},
    place,
    h("p", {}, taxonomy.question),
    votes,
    h("div", { class: "choices" }, choices),
    note,
    h(
      "div",
      { class: "commands" },
      commands.map(([key, name, , act]) => button([h("kbd", {}, key), name], act)),
    ),
    progress,
    tally,
    saving,
  );
  function shown() {
    redraw = draw;
    go(current);
  }
  return {
    title: "Annotate",
    content: h("div", { class: "annotate" }, stage, panel, book),
    keys,
    shown,
    writes: true,
  };
}

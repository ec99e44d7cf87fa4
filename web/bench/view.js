// @ts-check
// Times the viewer in a headless browser, and prints rows of a Markdown table.
// usage: node view.js STUDY LONG_RUN, with the program in TRAJLAB. benches/run.py calls it.

import { workshop } from "../tests/support.js";

const [study, longRun] = process.argv.slice(2);
/** @type {(() => Promise<void>)[]} */
const endings = [];
const { run, serve, open } = await workshop({ after: endings.push.bind(endings) });

/**
 * @param {string} name
 * @param {(() => Promise<number>)[]} actions
 */
async function row(name, actions) {
  const times = [];
  for (const action of actions) times.push(await action());
  console.log(`| \`view\`, ${name} | ${(Math.max(...times) / 1000).toFixed(3)} s | | |`);
}

/**
 * The milliseconds from going to an address, or pressing a key, to the frame that shows `css`.
 * @param {import("playwright-core").Page} page
 * @param {string} css
 * @param {{ hash?: string, key?: string }} action
 */
function until(page, css, { hash, key }) {
  return page.evaluate(
    async ({ css, hash, key }) => {
      const [old, started] = [document.querySelector(css), performance.now()];
      if (hash) location.hash = hash;
      if (key) dispatchEvent(new KeyboardEvent("keydown", { key }));
      do await new Promise(requestAnimationFrame);
      while ([null, old].includes(document.querySelector(css)));
      return performance.now() - started;
    },
    { css, hash, key },
  );
}

const large = await serve(study);
let page = await open(large.url);
await page.locator("main svg").first().waitFor();
const filters = ["outcome=unresolved", "sort=-cost", "stall=any&sort=task", "text=traceback"];
await row(
  "the slowest of four filters on the whole study",
  filters.map((filter) => () => until(page, "main tbody tr", { hash: `#/runs?${filter}` })),
);
large.server.kill();

const [{ run: id }] = JSON.parse(run("runs", longRun, "--format", "json"));
page = await open((await serve(longRun)).url);
await page.locator("main svg").first().waitFor();
await row("opening a run of 5,000 turns and 100 MB", [
  () => until(page, "main pre", { hash: `#/run?id=${id}` }),
]);

run("sample", "example/swe", "-o", "sample", "--runs", "4", "--annotators", "ana");
const annotating = ["example/swe", "--annotate", "sample/ana.xlsx", "--annotator", "ana"];
page = await open((await serve(...annotating)).url);
await page.locator('[data-unit="1"]').waitFor();
const units = Array.from({ length: 20 }, (_, index) => `[data-unit="${index + 2}"]`);
await row(
  "the slowest of 20 key presses",
  units.map((unit) => () => until(page, unit, { key: "l" })),
);

for (const end of endings) await end();

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { workshop } from "./support.js";

const ANNOTATE = ["example/swe", "--annotate", "sample/ana.xlsx", "--annotator", "ana"];

async function withSample(t) {
  const shop = await workshop(t);
  shop.run("sample", "example/swe", "-o", "sample", "--runs", "2", "--annotators", "ana");
  const lines = (name) => readFileSync(join(shop.cwd, name), "utf8").trim().split("\n").slice(1);
  return { ...shop, lines };
}

const onUnit = (page, number) => page.locator(`[data-unit="${number}"]`).waitFor();
const saved = (page) => page.getByRole("status").filter({ hasText: "Saved in" }).waitFor();

/** Labels the units from `first` on, one key each. */
async function label(page, first, keys) {
  for (const [index, key] of [...keys].entries()) {
    await onUnit(page, first + index);
    await page.keyboard.press(key);
  }
  await saved(page);
}

test("a whole round goes into agree, and its disagreements are settled", async (t) => {
  const { run, serve, open, lines } = await withSample(t);
  const truth = JSON.parse(run("label", "example/swe", "--format", "json"));
  const { url } = await serve(...ANNOTATE);
  const page = await open(url);
  const { units } = await (await fetch(`${url}api/study`)).json();
  const keys = units.map((unit) =>
    truth.find((row) => row.run === unit.run && row.turn === unit.turn).label.toLowerCase(),
  );
  keys[0] = keys[0] === "f" ? "v" : "f";
  await label(page, 1, keys);
  await page.getByText(`All ${units.length} are labelled.`).waitFor();
  assert.doesNotMatch(
    await page.locator("main").textContent(),
    /builtin|toy-small|toy-large|resolved/,
  );

  run("label", "example/swe", "-o", "builtin.csv");
  const files = ["sample/ana.labels.csv", "builtin.csv"];
  const [pair] = JSON.parse(run("agree", ...files, "--format", "json"));
  assert.deepEqual([pair.units, pair.agreement], [units.length, (units.length - 1) / units.length]);

  run("agree", ...files, "--disagreements", "open.csv");
  const judging = await serve("example/swe", "--adjudicate", "open.csv", "--annotator", "lee");
  const ruling = await open(judging.url);
  await ruling.locator("aside .legend").filter({ hasText: "ana" }).waitFor();
  await label(ruling, 1, "o");
  assert.deepEqual(lines("open.labels.csv"), [`${units[0].run},1,,lee,O,`]);
});

test("undo, skip, a note and the codebook are each a key", async (t) => {
  const { serve, open, lines } = await withSample(t);
  const page = await open((await serve(...ANNOTATE)).url);
  await label(page, 1, "lf");
  await page.keyboard.press("Backspace");
  await onUnit(page, 2);
  await page.keyboard.press("ArrowRight");
  await onUnit(page, 3);
  await page.keyboard.press("/");
  await page.keyboard.type("fix or verify\n");
  await page.keyboard.press("?");
  assert.match(await page.getByRole("dialog").textContent(), /Find or understand code/);
  for (const key of ["f", "Escape"]) await page.keyboard.press(key);
  await label(page, 3, "v");
  const rows = lines("sample/ana.labels.csv").map((line) => line.split(",").slice(1).join());
  assert.deepEqual(rows, ["1,,ana,L,", "3,,ana,V,fix or verify"]);
});

test("labels survive a second tab, a reload and kill -9", async (t) => {
  const { serve, open } = await withSample(t);
  const { url, server } = await serve(...ANNOTATE);
  const [first, second] = [await open(url), await open(`${url}#/?unit=3`)];
  await label(first, 1, "ll");
  await label(second, 3, "f");
  await first.getByText(/^3 of \d+ labelled/).waitFor();
  await second.reload();
  await second.getByText(/^3 of \d+ labelled/).waitFor();

  await onUnit(second, 4);
  server.kill("SIGKILL");
  await once(server, "exit");
  await second.keyboard.press("v");
  assert.match(await second.getByRole("alert").first().textContent(), /does not answer/);
  assert.doesNotMatch(await second.getByRole("status").textContent(), /Saved in/);

  const again = await open((await serve(...ANNOTATE)).url);
  await onUnit(again, 4);
  await again.getByText(/^3 of \d+ labelled/).waitFor();
});

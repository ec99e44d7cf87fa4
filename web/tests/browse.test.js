import assert from "node:assert/strict";
import { test } from "node:test";
import { tabTo, workshop } from "./support.js";

const STUDY = ["example/swe", "--tasks", "example/tasks.jsonl"];

test("the keyboard goes from a band to its runs, and on to the turn", async (t) => {
  const { serve, open } = await workshop(t);
  const page = await open((await serve(...STUDY)).url);
  await tabTo(page, page.getByRole("application").first());
  for (const key of ["ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  const [, band, runs] = (await page.locator(".axis").first().textContent()).split(" · ");
  await page.keyboard.press("Enter");
  await page.getByRole("status").filter({ hasText: runs }).waitFor();
  assert.equal(await page.locator(".ribbon").count(), parseInt(runs));

  for (const key of ["j", "Enter"]) await page.keyboard.press(key);
  assert.match(await page.locator(".current > header").textContent(), new RegExp(`^Turn 2${band}`));
  assert.match(await page.locator(".patches").textContent(), /The gold patchdiff --git/);
  await page.keyboard.press("j");
  await page.locator('.current[data-turn="3"]').waitFor();
  await page.reload();
  await page.locator('.current[data-turn="3"]').waitFor();
});

test("a click on a band or a cell lists as many runs as it shows", async (t) => {
  const { serve, open } = await workshop(t);
  const page = await open((await serve(...STUDY)).url);
  const plot = page.getByRole("application").first();
  await plot.click({ position: { x: 2, y: (await plot.boundingBox()).height - 3 } });
  await page.getByRole("button", { name: "Localize at turn 1" }).waitFor();
  await page.goBack();
  const cell = page.locator('a[href*="outcome=unresolved"]').first();
  const shown = Number(await cell.textContent());
  await cell.click();
  await page.getByRole("status").waitFor();
  assert.equal(await page.locator("td .unresolved").count(), shown);
  assert.equal(await page.locator("tbody tr").count(), shown);
});

test("filters and the order are in the address", async (t) => {
  const { serve, open } = await workshop(t);
  const page = await open(`${(await serve(...STUDY)).url}#/runs`);
  await page.getByRole("status").filter({ hasText: "20 runs" }).waitFor();
  await page.keyboard.press("/");
  await page.keyboard.type("toy__ledger-2");
  await page
    .getByRole("status")
    .filter({ hasText: /^2 runs/ })
    .waitFor();
  for (const name of ["Configuration", "Configuration ↑"])
    await page.getByRole("button", { name, exact: true }).click();
  await page.getByRole("button", { name: "Configuration ↓" }).waitFor();
  const again = await open(page.url());
  await again.getByRole("status").waitFor();
  assert.deepEqual(await again.locator("td:nth-child(2)").allTextContents(), [
    "toy-small",
    "toy-large",
  ]);
});

test("a task that flipped opens its two runs side by side", async (t) => {
  const { serve, open } = await workshop(t);
  const page = await open((await serve(...STUDY, "--baseline", "toy-small")).url);
  await page.getByRole("link", { name: "Comparisons" }).click();
  await page.getByRole("link", { name: /flipped/ }).click();
  await page
    .getByRole("link", { name: /^toy__/ })
    .first()
    .click();
  await page.locator(".pair").waitFor();
  assert.deepEqual(await page.locator(".pair .legend .outcome").allTextContents(), [
    "resolved",
    "unresolved",
  ]);
  await page.keyboard.press("j");
  await page.locator(".current").nth(1).waitFor();
});

test("light and dark follow the system", async (t) => {
  const { serve, open } = await workshop(t);
  const page = await open((await serve(...STUDY)).url);
  const paper = async (colorScheme) => {
    await page.emulateMedia({ colorScheme });
    return page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  };
  assert.deepEqual(
    [await paper("light"), await paper("dark")],
    ["rgb(255, 255, 255)", "rgb(21, 23, 27)"],
  );
});

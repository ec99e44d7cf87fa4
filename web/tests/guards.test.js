import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { workshop } from "./support.js";

test("markup in a log is shown as text, and long output is folded", async (t) => {
  const { cwd, serve, open } = await workshop(t);
  const markup = `<img src=x onerror="document.title='ran'"></pre><b id=made>`;
  const call = { id: "1", function: { name: markup, arguments: { command: markup } } };
  const messages = [
    { role: "user", content: markup },
    { role: "assistant", content: markup, tool_calls: [call] },
    { role: "tool", tool_call_id: "1", content: `${"a line\n".repeat(500)}the end` },
  ];
  writeFileSync(join(cwd, "log.json"), JSON.stringify({ task_id: markup, messages }));
  const page = await open(`${(await serve("log.json")).url}#/runs`);
  await page.getByRole("link", { name: markup }).click();
  assert.equal(await page.locator(".call").textContent(), markup);
  assert.equal(await page.locator("img, #made").count(), 0);
  assert.equal(await page.getByText("the end").count(), 0);
  await page.getByRole("button", { name: "Show all" }).click();
  await page.getByText("the end").waitFor();
});

test("another site can neither read nor write, even if it has the address", async (t) => {
  const { cwd, run, serve, open } = await workshop(t);
  const [{ run: id }] = JSON.parse(run("runs", "example/swe", "--format", "json"));
  writeFileSync(join(cwd, "ana.csv"), `run,turn\n${id},1\n`);
  const { url } = await serve("example/swe", "--annotate", "ana.csv", "--annotator", "ana");
  const site = createServer((_, reply) => reply.end("<p>Another site")).listen(0, "127.0.0.1");
  t.after(() => site.close());
  await once(site, "listening");
  const page = await open(`http://127.0.0.1:${site.address().port}/`);
  const read = await page.evaluate(async (address) => {
    const body = JSON.stringify({ unit: 0, answer: { category: 0, note: "" } });
    await fetch(`${address}api/answers`, { method: "POST", mode: "no-cors", body }).catch(() => {});
    return fetch(`${address}api/study`).then(
      () => "read",
      () => "refused",
    );
  }, url);
  assert.equal(read, "refused");
  assert.ok(!existsSync(join(cwd, "ana.labels.csv")));
});

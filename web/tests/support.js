// The real program on the example study, and a headless browser.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const PROGRAM = process.env.TRAJLAB ?? resolve(import.meta.dirname, "../../target/debug/trajlab");
const CHROMIUM = process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();

/** A folder with the example in it, and a browser. Both go when the test ends. */
export async function workshop(test) {
  const cwd = mkdtempSync(join(tmpdir(), "trajlab-"));
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  const [servers, faults] = [[], []];
  test.after(async () => {
    await browser.close();
    for (const server of servers) server.kill();
    rmSync(cwd, { recursive: true });
    if (faults.length > 0) throw new Error(faults.join("\n"));
  });

  const run = (...args) => execFileSync(PROGRAM, args, { cwd, stdio: "pipe" }).toString();
  run("example");

  async function serve(...args) {
    const server = spawn(PROGRAM, ["view", ...args], { cwd, stdio: ["ignore", "pipe", "ignore"] });
    servers.push(server);
    const [url] = await once(createInterface(server.stdout), "line");
    return { url, server };
  }

  /** Opens a tab. An error in its scripts, or a request to another machine, fails the test. */
  async function open(url) {
    const page = await browser.newPage();
    page.setDefaultTimeout(15_000);
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("request", (request) => {
      if (!/^(http:\/\/127\.0\.0\.1:|data:)/.test(request.url())) faults.push(request.url());
    });
    await page.goto(url);
    return page;
  }

  return { cwd, run, serve, open };
}

/** Presses Tab until the element has the focus, as a user with no mouse would. */
export async function tabTo(page, locator) {
  await locator.waitFor();
  for (let presses = 0; presses < 200; presses += 1) {
    if (await locator.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  throw new Error("the keyboard does not reach it");
}

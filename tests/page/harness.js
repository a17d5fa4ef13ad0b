/** @file Runs the binary that $PIVOT names, and the Chromium on the PATH. */

/** @import { TestContext } from "node:test" */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { chromium } from "playwright-core";

const PIVOT = resolve(process.env.PIVOT ?? "target/debug/pivot");
const OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"];

/** Where commands run. */
export const folder = mkdtempSync(join(tmpdir(), "pivot-page-"));

const onPath = (process.env.PATH ?? "").split(delimiter).map((it) => join(it, "chromium"));
const browser = await chromium.launch({
  executablePath: onPath.find(existsSync) ?? assert.fail("there is no chromium on the PATH"),
  chromiumSandbox: process.getuid?.() !== 0,
  args: ["--disable-gpu", ...OFFLINE],
});

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @param {string[]} args */
export function pivot(...args) {
  return execFileSync(PIVOT, args, { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

/**
 * Serves an index until the test ends, and opens its page. The test fails if the page throws,
 * breaks its security policy, or asks another host for anything.
 * @param {TestContext} test
 * @param {string} index
 * @param {string} [address]
 */
export async function open(test, index, address = "") {
  const server = spawn(PIVOT, ["serve", "--port", "0", "--index", index], { cwd: folder });
  test.after(() => server.kill());
  const [url] = await once(createInterface(server.stdout), "line");

  const page = await browser.newPage({ baseURL: url });
  page.setDefaultTimeout(60_000);
  /** @type {string[]} */
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => {
    if (/Content Security Policy|Trusted/.test(message.text())) problems.push(message.text());
  });
  page.on("request", (request) => {
    if (!request.url().includes(url)) problems.push(request.url());
  });
  test.after(async () => {
    await page.context().close();
    assert.deepEqual(problems, []);
  });
  await page.goto(`/${address}`);

  /** Waits until the page shows what its address names. */
  const settled = () => page.locator('#content[aria-busy="false"]').waitFor();
  /** @param {string} selector */
  const texts = (selector) => settled().then(() => page.locator(selector).allTextContents());
  await settled();
  return { page, server, texts };
}

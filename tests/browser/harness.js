// Runs the binary that GATES_BINARY names, and opens its reports from disk in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const gates = (...args) =>
  execFileSync(process.env.GATES_BINARY, args, { encoding: "utf8", stdio: "pipe" });

export function program(name) {
  const places = process.env.PATH.split(delimiter).map((folder) => join(folder, name));
  return places.find(existsSync) ?? assert.fail(`${name} is not on PATH`);
}

/** Chromium's own background traffic is not the page's, and has nowhere to go. */
export const QUIET_CHROMIUM = [
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
];

export const launch = () =>
  chromium.launch({ executablePath: program("chromium"), args: QUIET_CHROMIUM });

/** Opens a report, lets `use` drive it, and fails on any console message, error or request. */
export async function visit(browser, { file, fragment = "", ...options }, use) {
  const page = await browser.newPage({ offline: true, ...options });
  const address = pathToFileURL(file).href;
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
  try {
    await page.goto(address + fragment);
    await use(page);
    assert.deepEqual(faults, []);
  } finally {
    await page.close();
  }
}

export async function downloadedCsv(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  return readFileSync(await download.path(), "utf8");
}

/** Within a group of changes, the page may order rows otherwise than `gates diff` does. */
export const sortedLines = (csv) => csv.split("\r\n").sort();

export const json = (...args) => JSON.parse(gates(...args, "-o", "json"));
export const drawn = (page) => page.locator('[aria-busy="true"]').first().waitFor({ state: "detached" });
export const rowNames = (page) =>
  drawn(page).then(() => page.locator("button.row .name").allTextContents());
export const tab = (page, name) => page.getByRole("button", { name, exact: true }).click();

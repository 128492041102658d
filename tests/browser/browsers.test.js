// What browsers differ in most, Back and downloads, in Chromium and in Firefox. Playwright drives
// only its own build of Firefox, so these use Puppeteer.
// tests/report.rs runs this beside built-in.html.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { QUIET_CHROMIUM, gates, json, program, sortedLines } from "./harness.js";

const address = pathToFileURL("built-in.html").href;
const [{ name: old, replacement }] = json("history", "PodHasNetworkCondition");

const OPTIONS = {
  chromium: (downloadPath) => ({
    args: ["--no-sandbox", ...QUIET_CHROMIUM],
    downloadBehavior: { policy: "allow", downloadPath },
  }),
  "firefox-esr": (folder) => ({
    browser: "firefox",
    extraPrefsFirefox: {
      "browser.download.folderList": 2,
      "browser.download.dir": folder,
      // Firefox calls home when it starts, and should reach nobody.
      "network.dns.disabled": true,
    },
  }),
};

const go = (page, steps) => page.evaluate((steps) => history.go(steps), steps);
const click = (page, selector) => page.locator(selector).click();
/** The name in the panel, or "" for none. */
const shows = (page, name) =>
  page.waitForFunction(
    (name) => (document.querySelector("dialog[open] h2")?.textContent ?? "") === name,
    {},
    name,
  );
const onTab = (page, tab) => page.waitForSelector(`[data-tab="${tab}"][aria-current="true"]`);

for (const [name, options] of Object.entries(OPTIONS)) {
  const downloads = resolve(name);
  mkdirSync(downloads);
  const launched = puppeteer.launch({ executablePath: program(name), ...options(downloads) });
  after(async () => (await launched).close());

  const inBrowser = (title, fragment, use) =>
    test(`${name}: ${title}`, async () => {
      const page = await (await launched).newPage();
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.message));
      await page.goto(address + fragment);
      await use(page);
      assert.deepEqual(faults, []);
      await page.close();
    });

  const fragment = `#tab=statistics&search=${old}`;
  inBrowser("Back returns through panels and tabs, a step for each", fragment, async (page) => {
    await click(page, '[data-tab="timeline"]');
    await click(page, '[data-tab="timeline"]');
    await click(page, "button.row");
    await click(page, "dd button");
    await shows(page, replacement);
    for (const [steps, shown] of [[-1, old], [-1, ""], [1, old], [1, replacement]]) {
      await go(page, steps);
      await shows(page, shown);
    }
    await click(page, "dialog header button");
    await shows(page, "");
    await onTab(page, "timeline");
    await go(page, -1);
    await onTab(page, "statistics");
  });

  inBrowser("Back closes a panel that a link opened", "#open=gate:NodeSwap", async (page) => {
    await page.reload();
    await shows(page, "NodeSwap");
    await go(page, -1);
    await shows(page, "");
    assert.match(await page.evaluate(() => location.href), /built-in\.html#from=/);
  });

  inBrowser("an upgrade downloads as diff's CSV", "#tab=upgrade&from=1.36&to=1.37", async (page) => {
    await click(page, "#download");
    const file = resolve(downloads, "kubernetes-upgrade.csv");
    const saved = () => (existsSync(file) ? readFileSync(file, "utf8") : "");
    for (let tries = 0; tries < 300 && !saved(); tries++) await setTimeout(100);
    assert.deepEqual(sortedLines(saved()), sortedLines(gates("diff", "1.36", "1.37", "-o", "csv")));
  });
}

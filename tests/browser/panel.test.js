// The report's detail panel. tests/report.rs runs this beside built-in.html.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { gates, json, launch, tab, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());

const file = "built-in.html";

const closed = (page) => page.locator("dialog").waitFor({ state: "hidden" });
/** Closing goes through the browser's history, so it would take a moment to show. */
const staysOpen = async (page) => {
  await page.waitForTimeout(300);
  assert.ok(await page.isVisible("dialog"));
};

test("Back closes the panel, Forward opens it, and Close leaves no step behind", () =>
  visit(browser, { file, fragment: "#tab=statistics" }, async (page) => {
    await tab(page, "Timeline");
    await page.locator("button.row").first().click();
    await page.goBack();
    await closed(page);
    assert.ok(await page.locator("button.row").first().isVisible());
    await page.goForward();
    await page.getByRole("button", { name: "Close", exact: true }).dblclick();
    await closed(page);
    assert.doesNotMatch(page.url(), /statistics/);
    await page.goBack();
    await page.waitForURL(/tab=statistics/);
  }));

test("the panel says what a gate needs and guards, and what it was renamed to", async () => {
  for (const [name, expected] of [
    ["MutatingAdmissionPolicy", /Needs the API\s+admissionregistration\.k8s\.io/],
    ["GracefulNodeShutdown", /Needed by\s+shutdownGracePeriod/],
    ["UserNamespacesSupport", /Guards[^]*hostUsers/],
    ["UserNamespacesStatelessPodsSupport", /Renamed to\s+UserNamespacesSupport/],
  ]) {
    await visit(browser, { file, fragment: `#open=gate:${name}` }, async (page) =>
      assert.match(await page.innerText("dialog dl"), expected),
    );
  }
});

test("a double click on a name leaves the panel open, and a click outside closes it", () =>
  visit(browser, { file }, async (page) => {
    await page.locator("button.row .name").first().dblclick();
    await staysOpen(page);
    await page.mouse.click(20, 300);
    await closed(page);
  }));

test("a selection that ends outside leaves the panel open", () =>
  visit(browser, { file, fragment: "#open=gate:NodeSwap" }, async (page) => {
    const { x, y } = await page.locator(".status").boundingBox();
    await page.mouse.move(x + 150, y + 8);
    await page.mouse.down();
    await page.mouse.move(20, y + 8, { steps: 4 });
    await page.mouse.up();
    await staysOpen(page);
  }));

test("on a phone, Close stays in sight", () => {
  const viewport = { width: 360, height: 560 };
  return visit(browser, { file, viewport, fragment: "#open=gate:NodeSwap" }, async (page) => {
    const scrolled = await page.locator("dialog").evaluate((panel) => {
      panel.scrollTop = panel.scrollHeight;
      return panel.scrollTop;
    });
    assert.ok(scrolled > 200);
    const { x, y } = await page.getByRole("button", { name: "Close", exact: true }).boundingBox();
    await page.mouse.click(x + 10, y + 10);
    await closed(page);
  });
});

test("a replacement opens its own panel, from a panel or from an upgrade", () => {
  const [{ replacement }] = json("history", "PodHasNetworkCondition");
  const fragment = "#tab=upgrade&from=1.27&to=1.28&search=PodHasNetworkCondition";
  return visit(browser, { file, fragment }, async (page) => {
    await page.locator(".aside button").first().click();
    assert.equal(await page.innerText("#detail-name"), replacement);
    await tab(page, "Close");
    await page.locator('[data-row][data-open="gate:PodHasNetworkCondition"]').first().click();
    await page.locator("dd").getByRole("button", { name: replacement }).click();
    assert.equal(await page.innerText("#detail-name"), replacement);
    await page.keyboard.press("Escape");
    await page.waitForURL((url) => !url.hash.includes("open="));
  });
});

test("a note's code shows as code, with no backticks", () => {
  const text = "Promoted the `Teleport` feature gate to beta. See [the guide](https://example.com).";
  writeFileSync("code.json", JSON.stringify({ 12: { pr_number: 12, text } }));
  const project = ["--db", "code.db", "--project", "warp"];
  gates(...project, "import", "--release", "v0.2.0", "code.json");
  gates(...project, "report", "--out", "code.html");
  return visit(browser, { file: "code.html", fragment: "#open=gate:Teleport" }, async (page) => {
    const shown = "Promoted the Teleport feature gate to beta. See the guide.";
    assert.equal(await page.innerText("blockquote"), shown);
    assert.equal(await page.innerText("blockquote code"), "Teleport");
  });
});

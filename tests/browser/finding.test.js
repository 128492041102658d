// The report's search, filters and links. tests/report.rs runs this beside built-in.html.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { drawn, json, launch, rowNames, tab, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());

const file = "built-in.html";

const search = (page, text) => page.fill("#search", text).then(() => rowNames(page));
const range = (page) => Promise.all([page.inputValue("#from"), page.inputValue("#to")]);

test("a search finds what gates history finds", () =>
  visit(browser, { file }, async (page) => {
    for (const typed of [
      "apiserver_request_duration_seconds_bucket",
      "ReadWriteOncePod=true",
      'apiserver_request_total{code="500", verb="GET"}',
      "KEP-2485",
      "kep 2485",
      "4193",
      "UserNamespacesStatelessPodsSupport",
    ]) {
      const found = await search(page, typed);
      for (const { name } of json("history", typed)) assert.ok(found.includes(name), typed);
    }
    assert.deepEqual(await search(page, "--feature-gates=NodeSwap=true,WinDSR=false"), [
      "NodeSwap",
      "WinDSR",
    ]);
  }));

test("a search finds the word forms that gates search finds, and shows summaries", () =>
  visit(browser, { file }, async (page) => {
    for (const typed of ["sidecars", "network policies", "resizing of the volumes", "exclusive CPUs"]) {
      const [found, names] = [await search(page, typed), json("search", typed, "--limit=0")];
      assert.ok(names.length > 0, typed);
      for (const { name } of names) assert.ok(found.includes(name), `${typed}: ${name}`);
    }
    assert.equal((await search(page, "WatchList"))[0], "WatchList");
    assert.equal((await search(page, "podsecurity"))[0], "PodSecurity");
    await search(page, "WinDSR");
    assert.equal(await page.innerText("button.row .aside"), json("history", "WinDSR")[0].summary);
  }));

test("every pasted name gets a row or a notice", () =>
  visit(browser, { file, fragment: "#tab=upgrade&from=1.33&to=1.35" }, async (page) => {
    const resize = "InPlacePodVerticalScaling";
    for (const [pasted, ...expected] of [
      [`--feature-gates=${resize}=true,${resize}ExclusiveCPUs=true`, /No change.*ExclusiveCPUs \(alpha/],
      [`${resize}=true,NodeSwop=false`, /Not known.*NodeSwop \(did you mean NodeSwap/],
      [`${resize} apiserver_request_duration_seconds_bucket`, /No change.*duration_seconds/],
      [`featureGates: { "${resize}": true, CSIMigration: true }`, /CSIMigration \(already removed/],
      [`kubelet --cloud-config=/a --feature-gates=kube:${resize}=true`, /--cloud-config/],
    ]) {
      await page.fill("#search", pasted);
      await drawn(page);
      const locked = await page.locator('[data-change="locked"] [data-row]').allTextContents();
      assert.deepEqual(locked, [resize], pasted);
      for (const words of expected) assert.match(await page.innerText("main"), words);
    }
  }));

test("a typo gives the closest names, and says so", () =>
  visit(browser, { file }, async (page) => {
    assert.equal((await search(page, "RaedWriteOncPod"))[0], "ReadWriteOncePod");
    assert.match(await page.innerText("main"), /No name is spelt that way/);
    assert.deepEqual(await search(page, "qqqqzzzz"), []);
    assert.doesNotMatch(await page.innerText("main"), /closest/);
  }));

test("a search finds a gate by what it does, and the panel says what that is", () =>
  visit(browser, { file }, async (page) => {
    assert.deepEqual(await search(page, "direct server return"), ["WinDSR"]);
    await page.click("button.row");
    assert.equal(await page.innerText(".about"), json("history", "WinDSR")[0].summary);
  }));

test("a match that the filters hide is announced, and one click away", () =>
  visit(browser, { file, fragment: "#kind=metric&search=HugePageStorageMediumSize" }, async (page) => {
    assert.deepEqual(await rowNames(page), []);
    assert.match(await page.innerText("main"), /The filters hide 1 name that the search found/);
    await tab(page, "Show");
    assert.deepEqual(await rowNames(page), ["HugePageStorageMediumSize"]);
  }));

test("the SIG filter counts and offers the gates that have no SIG", () =>
  visit(browser, { file, fragment: "#to=v1.36&stage=beta&sig=node" }, async (page) => {
    const beta = json("list", "--at", "1.36", "--kind", "gate", "--stage", "beta");
    const unowned = beta.filter((gate) => !gate.sig).map((gate) => gate.name);
    assert.match(await page.innerText("main"), RegExp(`${unowned.length} names with no known SIG`));
    await tab(page, "Show");
    assert.deepEqual(await rowNames(page), unowned);
  }));

test("typing a release into To leaves From where it was", () =>
  visit(browser, { file, fragment: "#from=v1.28&to=v1.29" }, async (page) => {
    await page.focus("#to");
    await page.keyboard.type("v1.31");
    assert.deepEqual(await range(page), ["v1.28", "v1.31"]);
    await page.selectOption("#to", "v1.3");
    assert.deepEqual(await range(page), ["v1.3", "v1.3"]);
    await page.selectOption("#to", "v1.30");
    assert.deepEqual(await range(page), ["v1.28", "v1.30"]);
  }));

test("a link may write a release without its v, or with its patch", () =>
  visit(browser, { file, fragment: "#from=1.33&to=V1.35.4" }, async (page) => {
    assert.deepEqual(await range(page), ["v1.33", "v1.35"]);
    assert.doesNotMatch(await page.innerText("main"), /ignores/);
  }));

test("the list of stuck gates opens to its end", () =>
  visit(browser, { file, fragment: "#tab=statistics" }, async (page) => {
    const names = json("stats").waiting.map((gate) => gate.name);
    await tab(page, `Show all ${names.length}`);
    await drawn(page);
    assert.deepEqual(await page.locator("[data-row]").allTextContents(), names);
    assert.equal(await page.textContent(":focus"), names[15]);
  }));

test("the arrows lead from the search field through the rows of either tab, and back", async () => {
  for (const fragment of ["#search=swap", "#tab=upgrade&from=1.33&to=1.34&search=job"]) {
    await visit(browser, { file, fragment }, async (page) => {
      await drawn(page);
      const rows = await page.locator("[data-row]").all();
      assert.ok(rows.length > 1);
      await page.focus("#search");
      for (const row of rows) {
        await page.keyboard.press("ArrowDown");
        assert.ok(await row.evaluate((node) => node === document.activeElement));
      }
      for (const _ of rows) await page.keyboard.press("ArrowUp");
      assert.equal(await page.getAttribute(":focus", "id"), "search");
    });
  }
});

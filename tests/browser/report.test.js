// Drives the report as a reader would. tests/report.rs runs this beside built-in.html.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { downloadedCsv, drawn, gates, json, launch, rowNames, sortedLines, tab, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());

const file = "built-in.html";

/** Each row of the Upgrade tab: the change, name, release, before, after and basis. */
const shownChanges = (page) =>
  page
    .locator("[data-change] tbody tr")
    .evaluateAll((rows) =>
      rows.map((row) => [
        row.closest("[data-change]").dataset.change,
        row.querySelector(".name").textContent,
        ...[...row.cells].slice(2, 6).map((cell) => cell.firstChild?.firstChild?.textContent ?? cell.textContent),
      ]),
    );

test("opens on the gates of a few recent releases", () =>
  visit(browser, { file }, async (page) => {
    const versions = await page
      .locator("#from option")
      .evaluateAll((all) => all.map((one) => one.value));
    const [from, to] = [await page.inputValue("#from"), await page.inputValue("#to")];
    const opened = versions.slice(versions.indexOf(to), versions.indexOf(from) + 1);
    assert.ok(opened.length >= 2 && opened.length <= 4, opened.join());
    const listed = opened.flatMap((at) => json("list", "--at", at, "--kind", "gate"));
    assert.deepEqual(new Set(await rowNames(page)), new Set(listed.map((gate) => gate.name)));
  }));

test("a search finds a removed gate, and the keyboard opens and closes it", () =>
  visit(browser, { file }, async (page) => {
    await page.keyboard.press("/");
    await page.keyboard.type("writeoncepod");
    assert.deepEqual(await rowNames(page), ["ReadWriteOncePod", "SELinuxMountReadWriteOncePod"]);
    await page.locator("button.row").first().press("Enter");
    const [history] = json("history", "ReadWriteOncePod");
    assert.equal(
      (await page.innerText("dialog .status")).toLowerCase(),
      history.status.toLowerCase(),
    );
    assert.equal(await page.locator("dialog .history > li").count(), history.transitions.length);
    const links = await page.locator("dialog a").evaluateAll((all) => all.map((one) => one.href));
    assert.ok(links.includes("https://kep.k8s.io/2485"));
    assert.ok(links.includes("https://github.com/kubernetes/kubernetes/pull/114494"));
    assert.match(await page.textContent("dialog"), /v1\.29\.4\.csv:\d+/);
    await page.keyboard.press("Escape");
    await page.waitForURL((url) => !url.hash.includes("open="));
    assert.equal(await page.textContent(":focus .name"), "ReadWriteOncePod");
  }));

test("two picked versions show the changes of gates diff, and download as its CSV", () =>
  visit(browser, { file }, async (page) => {
    await tab(page, "Upgrade");
    for (const [from, to] of [
      ["v1.28", "v1.31"],
      ["v1.36", "v1.37"],
      ["v1.9", "v1.37"],
      ["v1.19", "v1.20"],
    ]) {
      await page.selectOption("#from", from);
      await page.selectOption("#to", to);
      const diff = json("diff", from, to);
      assert.ok(diff.length > 0);
      const expected = diff.map((row) => [
        row.change,
        row.name,
        row.patch ?? row.version,
        row.before,
        row.after,
        row.basis,
      ]);
      await drawn(page);
      assert.deepEqual((await shownChanges(page)).sort(), expected.sort());
      const csv = gates("diff", from, to, "-o", "csv");
      assert.deepEqual(sortedLines(await downloadedCsv(page)), sortedLines(csv));
    }
    assert.match(await page.innerText(".notice"), /incomplete: kubeadm gates in v1\.19/);
  }));

test("filters agree with gates list, and survive a reload and a step back", () =>
  visit(browser, { file }, async (page) => {
    for (const [id, value] of Object.entries({ to: "v1.30", stage: "beta", sig: "node" })) {
      await page.selectOption(`#${id}`, value);
    }
    const listed = json(
      "list",
      "--at",
      "1.30",
      "--kind",
      "gate",
      "--stage",
      "beta",
      "--sig",
      "node",
    );
    const names = listed.map((gate) => gate.name);
    assert.deepEqual(await rowNames(page), names);
    await page.reload();
    await tab(page, "Statistics");
    await page.goBack();
    await page.locator("button.row").first().press("ArrowDown");
    assert.deepEqual(await rowNames(page), names);
    assert.equal(await page.textContent(":focus .name"), names[1]);
  }));

test("the statistics are those of gates stats", () =>
  visit(browser, { file, fragment: "#tab=statistics" }, async (page) => {
    const overall = json("stats").durations.filter((row) => row.by === "all");
    const figures = await page.locator(".figure").allTextContents();
    assert.deepEqual(
      figures.map(parseFloat),
      overall.map((row) => row.median_releases),
    );
    assert.equal(await downloadedCsv(page), gates("stats", "-o", "csv"));
  }));

test("a malformed fragment is named and ignored", () => {
  const fragment = "#tab=constructor&stage=__proto__&from=%E0%A4%A&to=v9.9&open=<img src=x>&&=";
  return visit(browser, { file, fragment }, async (page) => {
    assert.match(await page.locator(".notice").first().innerText(), /to=v9\.9, open=<img src=x>/);
    assert.ok((await rowNames(page)).length > 100);
    assert.equal(await page.locator("img, dialog[open]").count(), 0);
  });
});

test("no view is wider than a phone", async () => {
  const viewport = { width: 360, height: 740 };
  const views = [
    "#kind=metric",
    "#tab=upgrade",
    "#tab=statistics",
    "#open=metric:apiserver_request_total",
  ];
  for (const fragment of views) {
    await visit(browser, { file, fragment, viewport, colorScheme: "dark" }, async (page) => {
      await drawn(page);
      const overflows = (all) => all.map((one) => one.scrollWidth > one.clientWidth);
      assert.deepEqual(
        await page.locator("html, dialog").evaluateAll(overflows),
        [false, false],
        fragment,
      );
    });
  }
});

test("imported text stays text, on the page and in the CSV", () => {
  const markup = '</script><img src=x onerror="console.log(1)"><b>bold</b> <!--<script>';
  const text = `Promoted the \`Teleport\` feature gate to beta. It prints \`${markup}\`.`;
  writeFileSync("notes.json", JSON.stringify({ 12: { pr_number: 12, text, sigs: ["=1+1"] } }));
  const project = ["--db", "own.db", "--project", "warp"];
  gates(...project, "import", "--release", "v0.2.0", "notes.json");
  gates(...project, "report", "--out", "own.html");
  return visit(browser, { file: "own.html", fragment: "#open=gate:Teleport" }, async (page) => {
    assert.ok((await page.innerText("blockquote")).includes(markup));
    assert.equal(await page.locator("img, blockquote :not(code)").count(), 0);
    await tab(page, "Close");
    for (const name of ["Upgrade", "Statistics", "Timeline"]) await tab(page, name);
    assert.match(
      await downloadedCsv(page),
      /\r\nwarp,gate,Teleport,v0\.2,beta,false,true,'=1\+1,/,
    );
  });
});

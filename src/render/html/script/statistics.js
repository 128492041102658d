// @ts-check
// The Statistics tab: the figures of `gates stats`.

const LONGEST_SHOWN = 15;
const COUNTED_PHASES = /** @type {const} */ (["alpha", "beta", "ga", "deprecated", "removed"]);
const COUNTED_APART = /** @type {const} */ ([
  "inferred",
  "waiting",
  "dropped",
  "skipped",
  "undated",
]);

/** @type {(title: string, ...children: Content[]) => HTMLElement} */
const card = (title, ...children) => element("section.card", element("h2", title), ...children);

/** @type {(value: number, largest: number, text: string) => HTMLElement} */
const meter = (value, largest, text) =>
  element(
    "span.meter",
    element("span", text),
    withVariables(element("i"), { share: value / largest }),
  );

/** @param {number | undefined} days */
const daysInWords = (days) => (days === undefined ? "days unknown" : count(days, "day"));

/** @param {Durations} row */
function headline(row) {
  const { median_releases: median, p90_releases: p90 } = row;
  const apart = COUNTED_APART.filter((key) => key !== "inferred" && row[key] > 0);
  const unreleased = row.in_prerelease > 0 ? `, ${row.in_prerelease} in a pre-release` : "";
  return card(
    capitalised(inWords(row.step)),
    median === undefined
      ? element("p.figure", "None finished")
      : element(
          "p.figure",
          count(median, "release"),
          element("small", ` (median), ${daysInWords(row.median_days)}`),
        ),
    p90 !== undefined &&
      element("p", `p90: ${count(p90, "release")}, ${daysInWords(row.p90_days)}`),
    element("p.quiet", `${row.finished} finished, ${row.inferred} on inferred dates${unreleased}`),
    apart.length > 0 &&
      element("p.quiet", `Not counted: ${apart.map((key) => `${row[key]} ${key}`).join(", ")}`),
  );
}

/** @type {(content: HTMLElement) => HTMLElement} */
const scrolling = (content) => withAttributes(element("div.scrolling", content), { tabindex: "0" });

function activityCard() {
  const { transitions } = report.stats;
  const busiest = Math.max(1, ...transitions.map((row) => row.total));
  const stacks = transitions.map((row, column) => {
    const parts = COUNTED_PHASES.filter((phase) => row[phase] > 0);
    const blocks = parts.map((phase) =>
      withVariables(element(`i.${phase}`), { share: row[phase] / busiest }),
    );
    const title = `${releases[column].label}: ${parts.map((phase) => `${row[phase]} ${PHASE_WORDS[phase]}`).join(", ")}`;
    return withAttributes(element("span.stack", ...blocks, element("small", String(row.total))), {
      title,
    });
  });
  const key = COUNTED_PHASES.map((phase) =>
    element("li", element(`span.swatch.${phase}`), PHASE_WORDS[phase]),
  );
  const span = { first: 0, last: releases.length - 1 };
  const header = [
    "Version",
    ...COUNTED_PHASES.map((phase) => capitalised(PHASE_WORDS[phase])),
    "Inferred",
    "Evidence",
  ];
  const figures = table("table", header, [...transitions.entries()], ([column, row]) => [
    releases[column].label,
    ...[...COUNTED_PHASES.map((phase) => row[phase]), row.inferred].map(String),
    row.evidence,
  ]);
  return element(
    "section.card.activity",
    element("h2", "Transitions per release"),
    element("ul.legend", ...key, element("li", "(stacked upwards in this order)")),
    chart(
      span,
      true,
      element("span.track.stacks", ...stacks),
      axis(span, narrowScreen.matches ? 6 : 18),
    ),
    element("details", element("summary", "As a table"), scrolling(figures)),
  );
}

/** @type {(most: number) => HTMLElement} */
function waitingCard(most) {
  const { waiting } = report.stats;
  const longest = waiting.slice(0, most);
  const newest = releases[releases.length - 1].version;
  const header = ["Name", "Stage", "Default", "Since", "Releases", `Days up to ${newest}`, "SIG", "Basis"];
  const figures = table("table.stacking", header, longest, (gate) => {
    const atLeast = gate.at_least ? "at least " : "";
    const name = detailButton("button.name", { kind: "gate", name: gate.name }, gate.name);
    return [
      withAttributes(name, { "data-row": "" }),
      phaseTag(gate.stage),
      onOff(gate.default),
      releases[columnOf(gate.since)].label,
      meter(gate.releases, waiting[0].releases, atLeast + gate.releases),
      gate.days === undefined ? "unknown" : atLeast + gate.days.toLocaleString("en"),
      gate.sig,
      basisTag(gate.basis),
    ];
  });
  const more = element("button.more", `Show all ${waiting.length}`);
  const title = `Longest in alpha or beta: ${longest.length} of ${waiting.length}`;
  const section = card(title, figures, longest.length < waiting.length && more);
  more.onclick = () => {
    const whole = waitingCard(waiting.length);
    section.replaceWith(whole);
    whole.querySelectorAll("button")[longest.length].focus();
  };
  return section;
}

/** @type {(row: Durations, longest: number) => Content[]} */
function breakdownCells(row, longest) {
  const { median_releases: median, median_days: days } = row;
  return [
    row.group ?? "unknown",
    median !== undefined && meter(median, longest, `${median} / ${row.p90_releases}`),
    median !== undefined && (days === undefined ? "unknown" : `${days} / ${row.p90_days}`),
    String(row.finished),
    ...COUNTED_APART.map((key) => row[key] > 0 && String(row[key])),
  ];
}

/** @type {(by: Durations["by"], title: string, column: string) => HTMLElement} */
function breakdownCard(by, title, column) {
  const rows = report.stats.durations.filter((row) => row.by === by);
  if (!rows.some((row) => row.group))
    return card(`By ${title}`, element("p.quiet", `No gate's ${title} is known.`));
  const longest = Math.max(...rows.map((row) => row.median_releases ?? 1));
  const header = [
    column,
    "Releases, median / p90",
    "Days, median / p90",
    "Finished",
    ...COUNTED_APART.map(capitalised),
  ];
  const steps = report.stats.durations
    .filter((row) => row.by === "all")
    .map(({ step }, index) => {
      const ofStep = rows.filter((row) => row.step === step);
      const figures = table("table", header, ofStep, (row) => breakdownCells(row, longest));
      const summary = element("summary", capitalised(inWords(step)));
      const section = element("details", summary, scrolling(figures));
      section.toggleAttribute("open", index === 0);
      return section;
    });
  return card(`By ${title}`, ...steps);
}

/** @type {(row: Durations) => CsvRow} */
function durationsCsvRow(row) {
  const { by, group, step, finished, median_releases, p90_releases, median_days, p90_days } = row;
  const leading = {
    by,
    group,
    step,
    finished,
    median_releases,
    p90_releases,
    median_days,
    p90_days,
  };
  // Unknown fields are missing from a row, so these are named to fix the columns.
  return { project: report.project, ...leading, ...row };
}

/** @type {() => Sheet} */
function statisticsSheet() {
  const { gates, durations, method } = report.stats;
  return {
    summary: `${count(gates, "feature gate")}, up to ${releases[releases.length - 1].label}; no metrics or kubeadm gates`,
    content: [
      element("div.headlines", ...durations.filter((row) => row.by === "all").map(headline)),
      activityCard(),
      waitingCard(LONGEST_SHOWN),
      breakdownCard("sig", "SIG", "SIG"),
      breakdownCard("year", "year of introduction", "Year"),
      card("Method", element("ul.method", ...method.map((sentence) => element("li", sentence)))),
    ],
    csv: durations.map(durationsCsvRow),
  };
}

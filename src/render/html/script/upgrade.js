// @ts-check
// The Upgrade tab: the rows of `gates diff`, which the report holds for every pair of releases.

/** @typedef {Upgrade & {subject: Subject}} Difference */
/** @typedef {GatesReport["change_groups"][number] & {rows: Difference[]}} ChangeGroup */

/** @type {(among: Subject[], view: View) => Difference[]} */
function differences(among, view) {
  const [from, to] = [columnOf(view.from), columnOf(view.to)];
  /** @param {Upgrade} row */
  const holds = (row) =>
    row.first_from <= from && from <= row.last_from && row.first_to <= to && to <= row.last_to;
  return among.flatMap((subject) =>
    subject.upgrades.filter(holds).map((row) => ({ ...row, subject })),
  );
}

/** @type {(row: Difference) => Content[]} */
function differenceCells(row) {
  const { kind, name, summary } = row.subject;
  const button = detailButton("button.name", row.subject, ...breakable(name));
  return [
    element(
      "span",
      withAttributes(button, { "data-row": "" }),
      summary && element("small.aside", ...withCode(summary)),
      row.replacement && element("small.aside", "Use ", replacementLink(kind, row)),
    ),
    KIND_NOUNS[row.subject.kind],
    row.patch ?? releases[row.at].label,
    row.before,
    row.after,
    basisTag(row.basis),
    prLink(row),
  ];
}

/** @type {(row: Difference) => CsvRow} */
const differenceCsvRow = (row) => ({
  project: report.project,
  kind: row.subject.kind,
  name: row.subject.name,
  change: row.change,
  version: releases[row.at].version,
  before: row.before,
  after: row.after,
  basis: row.basis,
  pr: row.pr,
  pr_url: row.pr_url,
  replacement: row.replacement,
  prerelease: releases[row.at].prerelease,
  patch: row.patch,
  replacement_basis: row.replacement_basis,
  component: undefined,
});

/** @param {ChangeGroup} group */
function jumpButton({ change, words, dangerous, rows }) {
  const button = element(
    dangerous ? "button.dangerous" : "button",
    element("b", String(rows.length)),
    ` ${words}`,
  );
  button.onclick = () => {
    const heading = /** @type {HTMLElement} */ (
      document.querySelector(`[data-change="${change}"] summary`)
    );
    heading.scrollIntoView();
    heading.focus();
  };
  return button;
}

/** @param {ChangeGroup} group */
function changeSection({ change, words, dangerous, rows }) {
  const heading = element(
    "h2",
    capitalised(words),
    element("span.quiet", String(rows.length)),
    dangerous && element("span.tag.removed", "dangerous"),
  );
  const header = ["Name", "Kind", "In", "Before", "After", "Basis", "PR"];
  const section = element(
    "details.card.changes",
    element("summary", heading),
    table("table.stacking", header, rows, differenceCells),
  );
  return withAttributes(section, { "data-change": change, open: "" });
}

/** @type {(view: View) => Sheet} */
function upgradeSheet(view) {
  const chosen = selection(view, (subject) => differences([subject], view).length > 0);
  const shown = differences(chosen.shown, view);
  const filteredOut = differences(subjects, view).length - shown.length;
  const groups = report.change_groups
    .map((group) => ({ ...group, rows: shown.filter((row) => row.change === group.change) }))
    .filter((group) => group.rows.length > 0);
  const dangerous = groups.flatMap((group) => (group.dangerous ? group.rows : [])).length;
  const [from, to] = [view.from, view.to].map((version) => releases[columnOf(version)].label);
  const tally = `${count(shown.length, "change")}, ${dangerous} of them dangerous`;
  const nothing = from === to ? "Pick two different releases." : "No known change matches.";
  return {
    summary: `${from} to ${to}: ${tally}${filteredOut > 0 ? `; the filters hide ${filteredOut} more` : ""}`,
    content: [
      caveats(view),
      ...chosen.notices,
      groups.length > 0
        ? element("div.contents", ...groups.map(jumpButton))
        : element("p.empty", nothing),
      ...groups.map(changeSection),
    ],
    csv: groups.flatMap((group) => group.rows.map(differenceCsvRow)),
  };
}

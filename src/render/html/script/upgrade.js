// @ts-check
// The Upgrade tab: the rows of `gates diff`, which the report holds for every pair of releases.

/** @typedef {(typeof upgrades)[number]} Difference */
/** @typedef {GatesReport["change_groups"][number] & {rows: Difference[]}} ChangeGroup */

/** @type {(view: View) => Difference[]} */
function differences(view) {
  const [from, to] = [columnOf(view.from), columnOf(view.to)];
  return upgrades.filter(
    (it) => it.first_from <= from && from <= it.last_from && it.first_to <= to && to <= it.last_to,
  );
}

/** @type {(difference: Difference) => Content[]} */
function differenceCells({ row, subject }) {
  return [
    element(
      "span",
      withAttributes(subjectLink(subject), { "data-row": "" }),
      subject.summary && element("small.aside", ...withCode(subject.summary)),
      row.replacement && element("small.aside", "Use ", replacementLink(row)),
    ),
    kindInWords(subject),
    row.patch ?? releases[columnOf(row.version)].label,
    row.before,
    element("span", row.after, row.feature_stays && element("small.aside", "the feature stays")),
    basisTag(row.basis),
    prLink(row),
  ];
}

/** @type {(difference: Difference) => CsvRow} */
const differenceCsvRow = ({ row }) =>
  Object.fromEntries(report.diff_columns.map((column) => [column, row[column]]));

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
  const all = differences(view);
  const changed = new Set(all.map((difference) => difference.subject));
  const chosen = selection(view, (subject) => changed.has(subject));
  const wanted = new Set(chosen.shown);
  const shown = all.filter((difference) => wanted.has(difference.subject));
  const filteredOut = all.length - shown.length;
  const groups = report.change_groups
    .map((group) => ({ ...group, rows: shown.filter(({ row }) => row.change === group.change) }))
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

// @ts-check
// The current view as CSV.

/**
 * A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
 * @param {CsvRow[string]} value
 */
function csvCell(value) {
  const text = String(value ?? "").replace(/^(?=\t|\s*[=+\-@])/, "'");
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @type {(name: string, rows: CsvRow[]) => void} */
function downloadCsv(name, rows) {
  const columns = Object.keys(rows[0]);
  const grid = [columns, ...rows.map((row) => columns.map((column) => row[column]))];
  const text = grid.map((cells) => `${cells.map(csvCell).join(",")}\r\n`).join("");
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  withAttributes(element("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

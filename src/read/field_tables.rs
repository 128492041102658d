//! Tables about fields and values. A file has a row for each release; equal rows of releases in a
//! row become one range.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::str::FromStr;

use anyhow::{Result, anyhow, bail};

use super::delimited::{self, CsvRow};
use super::value;
use crate::model::{
    Document, Effect, Format, Minor, Release, Releases, SourceId, Strictness, TableRow,
};

const RELEASE: &str = "release";
const LONGEST_CELL: usize = 500;

struct Layout {
    format: Format,
    columns: &'static [&'static str],
    /// How many of the last columns are the answer. The others say what the row is about.
    answers: usize,
}

const LAYOUTS: [Layout; 7] = [
    Layout {
        format: Format::ConfigFields,
        columns: &[RELEASE, "component", "api", "kind", "path", "type"],
        answers: 1,
    },
    Layout {
        format: Format::SettingValues,
        columns: &[RELEASE, "component", "setting", "value", "accepted"],
        answers: 1,
    },
    Layout {
        format: Format::DefaultChanges,
        columns: &[RELEASE, "component", "setting", "old", "new"],
        answers: 2,
    },
    Layout {
        format: Format::ObjectGates,
        columns: &[RELEASE, "type", "field", "when", "under", "gate", "effect"],
        answers: 1,
    },
    Layout {
        format: Format::UnknownFields,
        columns: &[RELEASE, "component", "kind", "effect"],
        answers: 1,
    },
    Layout { format: Format::ObjectKinds, columns: &["api", "kind", "type"], answers: 1 },
    Layout { format: Format::ObjectTypes, columns: &["type", "field", "holds"], answers: 1 },
];

/// What one line of a file says of a row.
struct Answer {
    release: Option<Release>,
    line: u32,
    cells: Vec<String>,
}

pub fn recognise(text: &str) -> Option<Format> {
    LAYOUTS.iter().find(|it| delimited::has_header(text, it.columns)).map(|it| it.format)
}

/// One document for each component.
pub fn read(format: Format, text: &str, path: &str) -> Result<Vec<Document>> {
    let Some(layout) = LAYOUTS.iter().find(|layout| layout.format == format) else {
        bail!("{format} is no table of fields");
    };
    let mut by_component: BTreeMap<String, Vec<TableRow>> = BTreeMap::new();
    for (cells, minors) in layout.minors_of_rows(text)? {
        let component = if layout.columns.contains(&"component") { &cells[0] } else { "" };
        let rows = by_component.entry(component.to_owned()).or_default();
        let row = |releases| TableRow { cells: cells.clone(), releases };
        match minors.is_empty() {
            true => rows.push(row(None)),
            false => rows.extend(Releases::runs(minors).into_iter().map(Some).map(row)),
        }
    }
    let document = |(component, rows): (String, Vec<TableRow>)| {
        let id = SourceId::new(format, None, identity(&component, &rows));
        Document { rows, ..Document::new(id, path) }
    };
    Ok(by_component.into_iter().map(document).collect())
}

/// `kubelet/v1.24-v1.37`, so that a table of other releases is added and replaces nothing.
fn identity(component: &str, rows: &[TableRow]) -> String {
    let ranges = || rows.iter().filter_map(|row| row.releases);
    match ranges().map(|it| it.first).min().zip(ranges().map(|it| it.last).max()) {
        Some((first, last)) if component.is_empty() => format!("{first}-{last}"),
        Some((first, last)) => format!("{component}/{first}-{last}"),
        None => String::new(),
    }
}

impl Layout {
    /// Of two patches of one minor, the newer answers.
    fn minors_of_rows(&self, text: &str) -> Result<BTreeMap<Vec<String>, BTreeSet<Minor>>> {
        let mut answers: BTreeMap<(Vec<String>, Option<Minor>), Answer> = BTreeMap::new();
        delimited::for_each_row(text, self.columns, |row| {
            let is_dated = self.columns.contains(&RELEASE);
            let release = is_dated.then(|| row.required(RELEASE, value::release)).transpose()?;
            let columns = self.columns.iter().filter(|&&column| column != RELEASE);
            let mut about = columns.map(|it| self.cell(row, it)).collect::<Result<Vec<_>>>()?;
            let cells = about.split_off(about.len() - self.answers);
            let key = (about, release.map(|release| release.minor));
            match answers.get(&key) {
                Some(known) if known.release == release && known.cells != cells => {
                    bail!("line {} says otherwise of the same thing", known.line)
                }
                Some(known) if known.release >= release => {}
                _ => drop(answers.insert(key, Answer { release, line: row.line, cells })),
            }
            Ok(())
        })?;
        let mut rows: BTreeMap<Vec<String>, BTreeSet<Minor>> = BTreeMap::new();
        for ((about, minor), answer) in answers {
            rows.entry([about, answer.cells].concat()).or_default().extend(minor);
        }
        Ok(rows)
    }

    /// A cell in its one spelling.
    fn cell(&self, row: &CsvRow, column: &str) -> Result<String> {
        match (column, self.format) {
            ("under" | "old" | "new", _) => Ok(row.optional(column, words)?.unwrap_or_default()),
            ("component", _) => row.required(column, |it| value::name(&it.to_lowercase())),
            ("api", _) | ("type", Format::ConfigFields) => {
                row.required(column, |it| words(&it.to_lowercase()))
            }
            ("accepted", _) => Ok(row.required(column, value::boolean)?.to_string()),
            ("when", _) => row.required(column, condition),
            ("effect", Format::ObjectGates) => {
                row.required(column, |it| one_of::<Effect>(it, "absent, dropped, refused or kept"))
            }
            ("effect", _) => {
                row.required(column, |it| one_of::<Strictness>(it, "refused, logged or ignored"))
            }
            _ => row.required(column, words),
        }
    }
}

fn words(text: &str) -> Result<String> {
    if text.len() > LONGEST_CELL {
        bail!("it is longer than {LONGEST_CELL} bytes");
    }
    if text.contains(char::is_control) {
        bail!("{text:?} holds a control character");
    }
    // A spreadsheet writes `true` in capitals.
    Ok(value::boolean(text).map_or_else(|_| text.to_owned(), |it| it.to_string()))
}

fn condition(text: &str) -> Result<String> {
    match text.strip_prefix('=') {
        Some(value) if !value.is_empty() => words(text),
        None if text.eq_ignore_ascii_case("set") => Ok("set".to_owned()),
        _ => bail!("{text:?} is neither set nor =VALUE"),
    }
}

fn one_of<T: FromStr + Display>(text: &str, choices: &str) -> Result<String> {
    Ok(text.parse::<T>().map_err(|_| anyhow!("{text:?} is not {choices}"))?.to_string())
}

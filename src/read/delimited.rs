//! Rows of a CSV file, as a program wrote it or as a spreadsheet saved it.

use anyhow::{Context, Result, bail};

pub struct CsvRow {
    pub line: u32,
    /// In the order in which the columns were asked for.
    cells: Vec<(&'static str, String)>,
}

struct Header {
    offset: usize,
    line: u32,
    delimiter: u8,
}

/// Titles above the header may take this many lines.
const HEADER_SEARCH_LINES: usize = 20;
const MOST_COLUMNS: usize = 1000;
const LONGEST_HEADING: usize = 100;

fn column_name(cell: &str) -> String {
    cell.trim().trim_matches('"').trim().to_lowercase().replace([' ', '-'], "_")
}

fn find_header(text: &str, columns: &[&str]) -> Option<Header> {
    let mut offset = 0;
    for (line, content) in (1..).zip(text.split_inclusive('\n').take(HEADER_SEARCH_LINES)) {
        for delimiter in [b',', b';', b'\t'] {
            let cells = content.split(char::from(delimiter)).take(MOST_COLUMNS);
            let names: Vec<String> =
                cells.filter(|cell| cell.len() <= LONGEST_HEADING).map(column_name).collect();
            if columns.iter().filter(|column| names.iter().any(|name| name == *column)).count()
                >= enough(columns)
            {
                return Some(Header { offset, line, delimiter });
            }
        }
        offset += content.len();
    }
    None
}

/// A wide header that lacks one column still counts, so that the error can name that column.
fn enough(columns: &[&str]) -> usize {
    columns.len() - usize::from(columns.len() > 3)
}

pub fn has_header(text: &str, columns: &[&str]) -> bool {
    find_header(text, columns).is_some()
}

/// Reads each row that is not blank, and puts the line number on any error.
pub fn for_each_row(
    text: &str,
    columns: &[&'static str],
    mut read: impl FnMut(&CsvRow) -> Result<()>,
) -> Result<()> {
    let header = find_header(text, columns)
        .with_context(|| format!("no header with the columns {}", columns.join(", ")))?;
    let body = &text[header.offset..];
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(header.delimiter)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(body.as_bytes());
    let names: Vec<String> = reader.headers()?.iter().map(column_name).collect();
    let mut positions = Vec::new();
    for column in columns {
        match names.iter().enumerate().filter(|(_, name)| name == column).collect::<Vec<_>>()[..] {
            [(position, _)] => positions.push(position),
            _ => {
                bail!("line {}: the header must have the column {column} exactly once", header.line)
            }
        }
    }
    let mut rows = 0;
    for record in reader.records() {
        let record = record?;
        let repeats_header = record.iter().map(column_name).eq(names.iter().cloned());
        if record.iter().all(str::is_empty) || repeats_header {
            continue;
        }
        // The csv crate places a record at the blank lines above it, so those are counted here.
        let (start, lines_before) = record
            .position()
            .map_or((0, 0), |position| (position.byte() as usize, position.line() as u32 - 1));
        let blank_lines =
            body.as_bytes().iter().skip(start).take_while(|&&byte| byte == b'\n').count() as u32;
        let line = header.line + lines_before + blank_lines;
        let cells: Option<Vec<_>> = columns
            .iter()
            .zip(&positions)
            .map(|(&column, &position)| Some((column, record.get(position)?.to_owned())))
            .collect();
        let has_surplus = record.iter().skip(names.len()).any(|cell| !cell.is_empty());
        let (Some(cells), false) = (cells, has_surplus) else {
            bail!("line {line}: {} cells, but the header has {}", record.len(), names.len());
        };
        read(&CsvRow { line, cells }).with_context(|| format!("line {line}"))?;
        rows += 1;
    }
    if rows == 0 {
        bail!("line {}: a header with no rows under it", header.line);
    }
    Ok(())
}

impl CsvRow {
    /// `None` for an empty cell.
    pub fn optional<T>(
        &self,
        column: &str,
        parse: impl Fn(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        let cell = self.cells.iter().find(|(name, cell)| *name == column && !cell.is_empty());
        cell.map(|(_, cell)| parse(cell).with_context(|| format!("column {column}"))).transpose()
    }

    pub fn required<T>(&self, column: &str, parse: impl Fn(&str) -> Result<T>) -> Result<T> {
        self.optional(column, parse)?.with_context(|| format!("column {column} is empty"))
    }
}

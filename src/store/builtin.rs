//! The facts that are compiled in, as `build.rs` wrote them. Only what a query needs is read.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use borsh::BorshDeserialize;
use rayon::prelude::*;

use super::record::Record;
use crate::model::{Document, Format, Minor, Note, Project, ReleaseDates, Source, TableRow};

/// Of the facts, and of the code that resolves them.
pub const DIGEST: &str = env!("GATES_FACTS_DIGEST");

static PACK: Parts = include!(concat!(env!("OUT_DIR"), "/pack.rs"));
static SOURCES: Parts = include!(concat!(env!("OUT_DIR"), "/sources.rs"));
/// The claims of each source.
static CLAIMS: Parts = include!(concat!(env!("OUT_DIR"), "/claims.rs"));
/// For each format, its sources that have rows: the number of each, with those rows.
static TABLES: Parts = include!(concat!(env!("OUT_DIR"), "/tables.rs"));
/// Each line of these starts with the number of its source.
static ACTIONS: &str = include_str!(concat!(env!("OUT_DIR"), "/actions"));
static DATES: &str = include_str!(concat!(env!("OUT_DIR"), "/dates"));

/// Values that can be read one at a time.
struct Parts {
    bytes: &'static [u8],
    /// Where each one starts, and where the last one ends.
    bounds: &'static [usize],
}

impl Parts {
    fn numbers(&self) -> Range<usize> {
        0..self.bounds.len() - 1
    }

    fn get<T: BorshDeserialize>(&self, number: usize) -> Result<T> {
        Ok(borsh::from_slice(&self.bytes[self.bounds[number]..self.bounds[number + 1]])?)
    }
}

fn records(text: &'static str) -> impl Iterator<Item = Record<'static>> {
    text.lines().map(|line| Record::parse(line, &["source"]))
}

pub fn unpack<T: BorshDeserialize>(parts: Range<usize>) -> Result<Vec<T>> {
    parts.map(|number| PACK.get(number)).collect()
}

pub fn sources() -> Result<Vec<Arc<Source>>> {
    SOURCES.numbers().map(|number| SOURCES.get(number)).collect()
}

fn numbered_tables(format: usize) -> Result<Vec<(usize, Vec<TableRow>)>> {
    TABLES.get(format)
}

/// The rows of each source of a format.
pub fn tables(format: Format) -> Result<Vec<Vec<TableRow>>> {
    Ok(numbered_tables(format as usize)?.into_iter().map(|(_, rows)| rows).collect())
}

/// Release dates apply even with `--no-builtin`.
pub fn dates_for(project: &Project) -> Result<Vec<ReleaseDates>> {
    let dates = if project.is_kubernetes() { DATES } else { "" };
    records(dates).map(|record| record.to_dates()).collect()
}

fn action(record: &Record<'_>) -> Result<Note> {
    Ok(Note {
        line: record.required("line")?,
        pr: record.optional("pr")?,
        sigs: record.sigs()?,
        action_required: true,
        ..Note::default()
    })
}

/// The notes of a minor's releases that require action, without their text.
pub fn actions(version: Minor) -> Result<Vec<(Arc<Source>, Note)>> {
    let mut actions = Vec::new();
    for record in records(ACTIONS) {
        let source: Source = SOURCES.get(record.required("source")?)?;
        if source.minor() == Some(version) {
            actions.push((Arc::new(source), action(&record)?));
        }
    }
    Ok(actions)
}

pub fn documents() -> Result<Vec<Document>> {
    let document =
        |number| Ok(Document { claims: CLAIMS.get(number)?, ..Document::of(SOURCES.get(number)?) });
    let mut documents: Vec<Document> =
        SOURCES.numbers().into_par_iter().map(document).collect::<Result<_>>()?;
    for record in records(ACTIONS) {
        documents[record.required::<usize>("source")?].notes.push(action(&record)?);
    }
    for record in records(DATES) {
        documents[record.required::<usize>("source")?].dates.push(record.to_dates()?);
    }
    for format in TABLES.numbers() {
        for (source, rows) in numbered_tables(format)? {
            documents[source].rows = rows;
        }
    }
    Ok(documents)
}

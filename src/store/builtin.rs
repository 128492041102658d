//! The facts that are compiled in, as `build.rs` indexed them. Only what a query needs is parsed.

use std::sync::{Arc, LazyLock, OnceLock};

use anyhow::{Context, Result};

use super::pack::Pack;
use super::record::{Record, UNNAMED_COLUMNS};
use crate::model::{Document, Evidence, Kind, Note, Project, ReleaseDates, Source, Subject};

/// Of the facts, and of the code that resolves them.
pub const DIGEST: &str = env!("GATES_FACTS_DIGEST");

static SOURCES: &str = include_str!(concat!(env!("OUT_DIR"), "/sources"));
static ESSENTIAL: &[usize] = &include!(concat!(env!("OUT_DIR"), "/essential"));
static SUBJECTS: &str = include_str!(concat!(env!("OUT_DIR"), "/subjects"));
static START_UP: &str = include_str!(concat!(env!("OUT_DIR"), "/start_up"));
/// Each line of the rest starts with the number of its source. Claims are sorted by lower-case name.
static CLAIMS: &str = include_str!(concat!(env!("OUT_DIR"), "/claims"));
static NEEDS: &str = include_str!(concat!(env!("OUT_DIR"), "/needs"));
/// The timelines of each kind that has any.
static PACKS: &[(Kind, &[u8])] = &include!(concat!(env!("OUT_DIR"), "/packs"));
static NOTES: &str = include_str!(concat!(env!("OUT_DIR"), "/notes"));
static DATES: &str = include_str!(concat!(env!("OUT_DIR"), "/dates"));

fn damaged(line: &str) -> String {
    format!("this build's facts are damaged at {line:?}")
}

/// A source's line, parsed on first use.
type LazySource = (&'static str, OnceLock<Arc<Source>>);

static SOURCE_LINES: LazyLock<Vec<LazySource>> =
    LazyLock::new(|| SOURCES.lines().map(|line| (line, OnceLock::new())).collect());

fn source(number: usize) -> Result<&'static Arc<Source>> {
    let (line, parsed) = SOURCE_LINES.get(number).context("no such source")?;
    if let Some(source) = parsed.get() {
        return Ok(source);
    }
    let source = Record::parse(line, &[]).to_source(true).with_context(|| damaged(line))?;
    Ok(parsed.get_or_init(|| Arc::new(source)))
}

pub fn sources() -> Result<Vec<Arc<Source>>> {
    (0..SOURCE_LINES.len()).map(|number| source(number).cloned()).collect()
}

/// See [`crate::model::Coverage::essential`].
pub fn essential_sources() -> Result<Vec<Arc<Source>>> {
    ESSENTIAL.iter().map(|&number| source(number).cloned()).collect()
}

/// Parses a line that starts with the number of its source.
fn numbered<T>(
    line: &'static str,
    unnamed: &[&'static str],
    read: impl Fn(Record<'static>, &Arc<Source>) -> Result<T>,
) -> Result<(usize, T)> {
    let parse = || {
        let (number, rest) = line.split_once('\t').context("no source")?;
        let number: usize = number.parse()?;
        anyhow::Ok((number, read(Record::parse(rest, unnamed), source(number)?)?))
    };
    parse().with_context(|| damaged(line))
}

fn evidence_in(line: &'static str) -> Result<(usize, Evidence)> {
    numbered(line, &UNNAMED_COLUMNS, |record, source| record.to_evidence(source))
}

fn evidence(lines: impl Iterator<Item = &'static str>) -> Result<Vec<Evidence>> {
    lines.map(|line| Ok(evidence_in(line)?.1)).collect()
}

fn name_in(line: &str) -> &str {
    line.split('\t').nth(1).unwrap_or_default()
}

/// The claims about a name, in any letter case and of any kind.
pub fn evidence_for(name: &str) -> Result<Vec<Evidence>> {
    let wanted = name.to_ascii_lowercase();
    let bytes = CLAIMS.as_bytes();
    // Both bounds are always the start of a line.
    let (mut low, mut high) = (0, bytes.len());
    while low < high {
        let middle = low + (high - low) / 2;
        let start = memchr::memrchr(b'\n', &bytes[..middle]).map_or(0, |newline| newline + 1);
        let end =
            memchr::memchr(b'\n', &bytes[start..]).map_or(bytes.len(), |length| start + length + 1);
        if name_in(&CLAIMS[start..end]).to_ascii_lowercase() < wanted {
            low = end;
        } else {
            high = start;
        }
    }
    evidence(CLAIMS[low..].lines().take_while(|line| name_in(line).eq_ignore_ascii_case(name)))
}

/// Every claim whose kind is wanted.
pub fn all_evidence(wanted: impl Fn(Kind) -> bool) -> Result<Vec<Evidence>> {
    evidence(CLAIMS.lines().filter(|line| {
        line.split('\t').nth(2).and_then(|kind| kind.parse().ok()).is_none_or(&wanted)
    }))
}

pub fn pack(kind: Kind) -> Result<Option<Arc<Pack>>> {
    let bytes = PACKS.iter().find(|(packed, _)| *packed == kind);
    Ok(bytes.map(|&(_, bytes)| Pack::open(bytes.into())).transpose()?)
}

pub fn subjects() -> Result<Vec<Subject>> {
    let subject = |line: &str| {
        let (kind, name) = line.split_once('\t')?;
        Some(Subject::new(kind.parse().ok()?, name))
    };
    SUBJECTS.lines().map(|line| subject(line).with_context(|| damaged(line))).collect()
}

pub fn start_up_subjects() -> Result<Vec<Subject>> {
    let subject = |line: &str| {
        let mut fields = line.split('\t');
        let (kind, name) = (fields.next()?.parse().ok()?, fields.next()?);
        Some(Subject::of_component(kind, fields.next()?, name))
    };
    START_UP.lines().map(|line| subject(line).with_context(|| damaged(line))).collect()
}

/// The claims of the tables of what gates need.
pub fn needs() -> Result<Vec<Evidence>> {
    evidence(NEEDS.lines())
}

fn dates_in(line: &'static str) -> Result<(usize, ReleaseDates)> {
    numbered(line, &[], |record, _| record.to_dates())
}

/// The calendar is no claim about a subject, so it applies even with `--no-builtin`.
pub fn dates_for(project: &Project) -> Result<Vec<ReleaseDates>> {
    DATES.lines().filter(|_| project.is_kubernetes()).map(|line| Ok(dates_in(line)?.1)).collect()
}

fn action_in(line: &'static str) -> Result<(usize, Note)> {
    numbered(line, &[], |record, _| {
        Ok(Note {
            line: record.required("line")?,
            pr: record.optional("pr")?,
            sigs: record.sigs()?,
            action_required: true,
            ..Note::default()
        })
    })
}

/// The action-required notes, without their text.
pub fn actions() -> Result<Vec<(Arc<Source>, Note)>> {
    let action = |line| {
        let (number, note) = action_in(line)?;
        Ok((source(number)?.clone(), note))
    };
    NOTES.lines().map(action).collect()
}

pub fn documents() -> Result<Vec<Document>> {
    let mut documents: Vec<Document> =
        sources()?.iter().map(|source| Document::of(Source::clone(source))).collect();
    for line in CLAIMS.lines() {
        let (source, evidence) = evidence_in(line)?;
        documents[source].claims.push(evidence.claim);
    }
    for line in NOTES.lines() {
        let (source, note) = action_in(line)?;
        documents[source].notes.push(note);
    }
    for line in DATES.lines() {
        let (source, dates) = dates_in(line)?;
        documents[source].dates.push(dates);
    }
    Ok(documents)
}

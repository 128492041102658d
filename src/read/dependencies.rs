//! Which gates need which: from a CSV, or from upstream's `feature_list.md`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};

use super::markdown::{self, MarkdownTable};
use super::value::{self, NO_RELEASE};
use super::{delimited, gate_table};
use crate::model::{
    Claim, Details, Document, Format, Kind, Minor, Release, SourceId, Statement, Subject,
};

const CSV_COLUMNS: [&str; 3] = ["release", "name", "requires"];

pub fn recognises(text: &str) -> bool {
    // Another project's gate reference may have the first two columns as well.
    let is_upstreams = |table: &MarkdownTable| {
        ["Feature", "Dependencies", "Links"].iter().all(|name| column(table, name).is_some())
    };
    delimited::has_header(text, &CSV_COLUMNS)
        || text.contains("| Dependencies") && markdown::tables(text).iter().any(is_upstreams)
}

/// `branch` dates the Markdown, which names no release.
pub fn read(text: &str, path: &str, branch: Option<Minor>) -> Result<Vec<Document>> {
    if delimited::has_header(text, &CSV_COLUMNS) {
        return read_csv(text, path);
    }
    Ok(vec![read_markdown(text, path, Release::branch(branch.context(NO_RELEASE)?))?])
}

fn read_csv(text: &str, path: &str) -> Result<Vec<Document>> {
    let mut documents = BTreeMap::new();
    delimited::for_each_row(text, &CSV_COLUMNS, |row| {
        let release = row.required("release", value::release)?;
        let gate = row.required("name", value::name)?;
        let claim = needs(gate, row.required("requires", value::name)?, release, row.line);
        let document =
            gate_table::document(&mut documents, Format::GateDependencies, release, path);
        document.claims.push(claim);
        Ok(())
    })?;
    Ok(documents.into_values().collect())
}

/// The other columns are not read: they show gates as enabled that are off by default.
fn read_markdown(text: &str, path: &str, release: Release) -> Result<Document> {
    let id = SourceId::new(Format::GateDependencies, Some(release), "");
    let mut document = Document::new(id, path);
    for table in markdown::tables(text) {
        let Some(columns) = column(&table, "Feature").zip(column(&table, "Dependencies")) else {
            continue;
        };
        for (line, cells) in &table.rows {
            let Some((gate, required)) = cells.get(columns.0).zip(cells.get(columns.1)) else {
                bail!("line {line}: the row ends before its dependencies");
            };
            let name = |text| value::name(text).with_context(|| format!("line {line}"));
            for required in required.split([' ', ',']).filter(|it| !it.is_empty()) {
                document.claims.push(needs(name(gate)?, name(required)?, release, *line));
            }
        }
    }
    Ok(document)
}

fn column(table: &MarkdownTable, name: &str) -> Option<usize> {
    table.header.iter().position(|title| title.eq_ignore_ascii_case(name))
}

fn needs(gate: String, required: String, release: Release, line: u32) -> Claim {
    let details = Details { requires: vec![required], ..Details::default() };
    Claim::new(Subject::new(Kind::Gate, gate), Some(release), line, Statement::Details(details))
}

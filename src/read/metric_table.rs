//! A table of the metrics that a release declares.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, bail};

use super::{delimited, value};
use crate::model::{
    Claim, Document, Format, Kind, Observation, Release, SourceId, Statement, Subject,
};

pub const COLUMNS: [&str; 9] = [
    "release",
    "name",
    "type",
    "stability",
    "deprecated_in",
    "served",
    "labels",
    "components",
    "complete",
];

const TYPES: [&str; 6] = ["counter", "gauge", "histogram", "summary", "untyped", "custom"];

/// A metric that a table lacks counts as removed only if the table says that it is complete.
pub fn read(text: &str, path: &str) -> Result<Vec<Document>> {
    let mut tables: BTreeMap<Release, Document> = BTreeMap::new();
    let mut first_rows = HashMap::new();
    delimited::for_each_row(text, &COLUMNS, |row| {
        let release = row.required("release", value::release)?;
        let subject = Subject::new(Kind::Metric, row.required("name", value::name)?);
        let seen = observation(row)?;
        let complete = row.required("complete", value::boolean)?;
        let covers: Vec<Kind> = complete.then_some(Kind::Metric).into_iter().collect();
        let table = tables.entry(release).or_insert_with(|| {
            let id = SourceId::new(Format::MetricTable, Some(release), "");
            let mut table = Document::new(id, path);
            table.source.covers.clone_from(&covers);
            table
        });
        if table.source.covers != covers {
            bail!("column complete differs from the earlier rows of {release}");
        }
        let (line, first) =
            first_rows.entry((release, subject.clone())).or_insert((row.line, seen.clone()));
        if *first != seen {
            bail!("{} has other values on line {line}", subject.name);
        }
        if *line == row.line {
            let says = Statement::Observation(seen);
            table.claims.push(Claim::new(subject, Some(release), row.line, says));
        }
        Ok(())
    })?;
    Ok(tables.into_values().collect())
}

fn observation(row: &delimited::CsvRow) -> Result<Observation> {
    // An empty cell is a metric without labels, and `?` one whose labels are not known.
    let labels = row.optional("labels", |cell| (cell != "?").then(|| names(cell)).transpose())?;
    Ok(Observation {
        stage: row.optional("stability", value::stability)?.flatten(),
        deprecated_in: row.optional("deprecated_in", value::release)?.map(|it| it.minor),
        served: row.optional("served", value::boolean)?,
        metric_type: row.optional("type", metric_type)?,
        labels: labels.unwrap_or(Some(Vec::new())),
        components: row.optional("components", names)?.unwrap_or_default(),
        ..Observation::default()
    })
}

fn metric_type(cell: &str) -> Result<String> {
    let name = value::metric_type(cell);
    if !TYPES.contains(&name.as_str()) {
        bail!("{cell:?} is not a type of metric ({})", TYPES.join(", "));
    }
    Ok(name)
}

/// Sorted.
fn names(cell: &str) -> Result<Vec<String>> {
    let words = cell.split([' ', ',', ';']).filter(|word| !word.is_empty());
    let mut names = words.map(value::name).collect::<Result<Vec<_>>>()?;
    names.sort();
    names.dedup();
    Ok(names)
}

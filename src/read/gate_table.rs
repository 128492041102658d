//! A table of every gate that a release accepts.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, anyhow, bail};

use super::{delimited, value};
use crate::model::{
    Claim, Document, Format, Kind, Observation, Release, SourceId, Statement, Subject,
};

pub const GATE_COLUMNS: [&str; 6] = ["release", "kind", "name", "stage", "default", "locked"];

fn gate_kind(text: &str) -> Result<Kind> {
    let kind = text.to_ascii_lowercase().parse().ok().filter(|kind: &Kind| kind.is_gate());
    kind.ok_or_else(|| anyhow!("{text:?} is neither gate nor kubeadm-gate"))
}

pub fn document<'a>(
    documents: &'a mut BTreeMap<Release, Document>,
    format: Format,
    release: Release,
    path: &str,
) -> &'a mut Document {
    documents
        .entry(release)
        .or_insert_with(|| Document::new(SourceId::new(format, Some(release), ""), path))
}

pub fn read_gates(text: &str, path: &str) -> Result<Vec<Document>> {
    let mut documents = BTreeMap::new();
    let mut first_rows = HashMap::new();
    delimited::for_each_row(text, &GATE_COLUMNS, |row| {
        let release = row.required("release", value::release)?;
        let subject =
            Subject::new(row.required("kind", gate_kind)?, row.required("name", value::name)?);
        let seen = Observation {
            stage: row.optional("stage", value::stage)?,
            default: row.optional("default", value::boolean)?,
            locked: row.optional("locked", value::boolean)?,
            ..Observation::default()
        };
        let (line, first) =
            first_rows.entry((release, subject.clone())).or_insert((row.line, seen.clone()));
        if *first != seen {
            bail!("{} has other values on line {line}", subject.name);
        }
        if *line == row.line && !Subject::is_switch(&subject.name) {
            let table = document(&mut documents, Format::GateTable, release, path);
            if let Err(position) = table.source.covers.binary_search(&subject.kind) {
                table.source.covers.insert(position, subject.kind);
            }
            table.claims.push(Claim::new(
                subject,
                Some(release),
                row.line,
                Statement::Observation(seen),
            ));
        }
        Ok(())
    })?;
    documents.values_mut().try_for_each(add_hidden)?;
    Ok(documents.into_values().collect())
}

/// A table that was made from a program's help lacks the gates that the help hides.
fn add_hidden(table: &mut Document) -> Result<()> {
    let columns = ["version", "kind", "name", "stage", "default"];
    delimited::for_each_row(include_str!("../../data/hidden-gates.csv"), &columns, |row| {
        let subject =
            Subject::new(row.required("kind", gate_kind)?, row.required("name", value::name)?);
        if table.source.minor() == Some(row.required("version", value::release)?.minor)
            && table.source.covers.contains(&subject.kind)
            && table.claims.iter().all(|claim| claim.subject != subject)
        {
            let says = Statement::Observation(Observation {
                stage: row.optional("stage", value::stage)?,
                default: row.optional("default", value::boolean)?,
                ..Observation::default()
            });
            table.claims.push(Claim::new(subject, table.source.id.release, 0, says));
        }
        Ok(())
    })
}

//! The release calendar: a table of dates, or the website's `schedule.yaml` and `eol.yaml`.

use anyhow::{Result, bail};
use serde::Deserialize;
use serde_saphyr::Spanned;

use super::{delimited, value};
use crate::model::{Document, Format, ReleaseDates, SourceId};

const COLUMNS: [&str; 3] = ["version", "released", "end_of_life"];

#[derive(Deserialize)]
struct Website {
    #[serde(default)]
    schedules: Vec<ReleaseBranch>,
    #[serde(default)]
    branches: Vec<ReleaseBranch>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ReleaseBranch {
    release: Spanned<String>,
    release_date: Option<Spanned<String>>,
    end_of_life_date: Option<Spanned<String>>,
}

fn document(component: &str, path: &str, dates: Vec<ReleaseDates>) -> Vec<Document> {
    vec![Document {
        dates,
        ..Document::new(SourceId::new(Format::Schedule, None, component), path)
    }]
}

/// A header with one of the two dates counts, so that the error can say what it lacks.
pub fn recognises_table(text: &str) -> bool {
    let [version, dates @ ..] = COLUMNS;
    dates.iter().any(|date| delimited::has_header(text, &[version, date]))
}

pub fn read_table(text: &str, path: &str) -> Result<Vec<Document>> {
    let mut dates: Vec<ReleaseDates> = Vec::new();
    delimited::for_each_row(text, &COLUMNS, |row| {
        let entry = ReleaseDates {
            version: row.required("version", value::release)?.minor,
            released: row.optional("released", value::date)?,
            end_of_life: row.optional("end_of_life", value::date)?,
        };
        match dates.iter().find(|known| known.version == entry.version) {
            Some(known) if *known != entry => bail!(
                "{} has other dates above (a spreadsheet turns 1.30 into 1.3; write v1.30)",
                entry.version
            ),
            Some(_) => {}
            None => dates.push(entry),
        }
        Ok(())
    })?;
    Ok(document("releases", path, dates))
}

pub fn recognises_yaml(text: &str) -> bool {
    (value::has_key(text, "schedules") || value::has_key(text, "branches"))
        && (value::has_key(text, "endOfLifeDate") || value::has_key(text, "releaseDate"))
}

pub fn read_yaml(text: &str, path: &str) -> Result<Vec<Document>> {
    let Website { schedules, branches } = value::yaml(text)?;
    let component = if schedules.is_empty() { "eol" } else { "supported" };
    let date = |date: &Option<Spanned<String>>| {
        date.as_ref()
            .filter(|date| !date.value.eq_ignore_ascii_case("TBD"))
            .map(|date| value::located(date, value::date))
            .transpose()
    };
    let entry = |branch: &ReleaseBranch| {
        Ok(ReleaseDates {
            version: value::located(&branch.release, value::release)?.minor,
            released: date(&branch.release_date)?,
            end_of_life: date(&branch.end_of_life_date)?,
        })
    };
    Ok(document(
        component,
        path,
        schedules.iter().chain(&branches).map(entry).collect::<Result<_>>()?,
    ))
}

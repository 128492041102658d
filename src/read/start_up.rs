//! Tables of what a component accepts at start-up, and of what gates need beside them.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, bail};

use super::delimited::{self, CsvRow};
use super::value;
use crate::model::upstream::API_SERVER;
use crate::model::{
    ApiNeed, Claim, Details, Document, FieldNeed, Format, Kind, Need, Observation, SourceId, Stage,
    Statement, Subject,
};

/// One format: its columns, and the claim that a row makes.
pub struct TableFormat {
    format: Format,
    columns: &'static [&'static str],
    claim: fn(&CsvRow) -> Result<(Subject, Statement)>,
}

pub const GATE_FIELDS: TableFormat = TableFormat {
    format: Format::GateFields,
    columns: &["release", "name", "component", "field", "when"],
    claim: gate_field,
};
pub const GATE_APIS: TableFormat = TableFormat {
    format: Format::GateApis,
    columns: &["release", "name", "api", "effect"],
    claim: gate_api,
};
pub const FLAGS: TableFormat = TableFormat {
    format: Format::FlagTable,
    columns: &["release", "component", "name", "status"],
    claim: flag,
};
pub const ADMISSION_PLUGINS: TableFormat = TableFormat {
    format: Format::AdmissionPlugins,
    columns: &["release", "name", "default"],
    claim: |row| switchable(row, Kind::AdmissionPlugin, row.required("name", value::name)?),
};
pub const API_VERSIONS: TableFormat = TableFormat {
    format: Format::ApiVersions,
    columns: &["release", "api", "default"],
    claim: |row| switchable(row, Kind::Api, row.required("api", api)?),
};
pub const CONFIG_VERSIONS: TableFormat = TableFormat {
    format: Format::ConfigVersions,
    columns: &["release", "component", "api"],
    claim: config_version,
};

/// A header that lacks one column still matches, so wider tables are tried before narrower ones.
pub fn recognise(text: &str) -> Option<Format> {
    let tables = [GATE_FIELDS, GATE_APIS, FLAGS, ADMISSION_PLUGINS, API_VERSIONS, CONFIG_VERSIONS];
    tables.iter().find(|it| delimited::has_header(text, it.columns)).map(|it| it.format)
}

impl TableFormat {
    /// One document for each release and component, which lists that component's names in full.
    pub fn read(&self, text: &str, path: &str) -> Result<Vec<Document>> {
        let mut documents: BTreeMap<SourceId, Document> = BTreeMap::new();
        let mut first_rows = HashMap::new();
        delimited::for_each_row(text, self.columns, |row| {
            let release = row.required("release", value::release)?;
            let (subject, says) = (self.claim)(row)?;
            let id = SourceId::new(self.format, Some(release), &subject.component);
            let document = documents.entry(id.clone()).or_insert_with(|| Document::new(id, path));
            if matches!(says, Statement::Observation(_)) {
                document.source.covers = vec![subject.kind];
                let (line, first) = first_rows
                    .entry((release, subject.clone()))
                    .or_insert((row.line, says.clone()));
                if *first != says {
                    bail!("{} has other values on line {line}", subject.name);
                }
                if *line != row.line {
                    return Ok(());
                }
            }
            document.claims.push(Claim::new(subject, Some(release), row.line, says));
            Ok(())
        })?;
        Ok(documents.into_values().collect())
    }
}

fn flag(row: &CsvRow) -> Result<(Subject, Statement)> {
    let name = row.required("name", |text| value::name(text.trim_start_matches('-')))?;
    let deprecated = row.optional("status", |text| either(text, "deprecated", "current"))?;
    let stage = (deprecated == Some(true)).then_some(Stage::Deprecated);
    Ok((
        Subject::flag(&component(row)?, &name),
        Statement::Observation(Observation { stage, ..Observation::default() }),
    ))
}

/// What kube-apiserver has on or off by default.
fn switchable(row: &CsvRow, kind: Kind, name: String) -> Result<(Subject, Statement)> {
    let default = row.optional("default", value::boolean)?;
    Ok((
        Subject::of_component(kind, API_SERVER, name),
        Statement::Observation(Observation { default, ..Observation::default() }),
    ))
}

fn config_version(row: &CsvRow) -> Result<(Subject, Statement)> {
    let subject = Subject::of_component(Kind::Api, &component(row)?, row.required("api", api)?);
    Ok((subject, Statement::Observation(Observation::default())))
}

fn gate_api(row: &CsvRow) -> Result<(Subject, Statement)> {
    let need = ApiNeed {
        any_of: row.required("api", |text| text.split_whitespace().map(api).collect())?,
        fails: row.required("effect", |text| either(text, "fails", "inert"))?,
    };
    of_gate(row, Need::Api(need))
}

fn gate_field(row: &CsvRow) -> Result<(Subject, Statement)> {
    let need = FieldNeed {
        component: component(row)?,
        path: row.required("field", value::name)?,
        when: row.required("when", |text| Ok(text.parse()?))?,
    };
    of_gate(row, Need::Field(need))
}

fn of_gate(row: &CsvRow, need: Need) -> Result<(Subject, Statement)> {
    let gate = Subject::new(Kind::Gate, row.required("name", value::name)?);
    Ok((gate, Statement::Details(Details { needs: vec![need], ..Details::default() })))
}

fn component(row: &CsvRow) -> Result<String> {
    row.required("component", |text| value::name(&text.to_ascii_lowercase()))
}

fn api(text: &str) -> Result<String> {
    if text.split('/').count() > 2 || !text.split('/').all(value::is_name) {
        bail!("{text:?} is not an API written as group/version");
    }
    Ok(text.to_ascii_lowercase())
}

fn either(text: &str, yes: &str, no: &str) -> Result<bool> {
    if !text.eq_ignore_ascii_case(yes) && !text.eq_ignore_ascii_case(no) {
        bail!("{text:?} is neither {yes} nor {no}");
    }
    Ok(text.eq_ignore_ascii_case(yes))
}

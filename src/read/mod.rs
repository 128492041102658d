//! One file per source format: text to notes or claims.

pub mod changelog;
mod delimited;
mod dependencies;
pub mod feature_list;
mod field_tables;
mod gate_page;
pub mod gate_reference;
mod gate_table;
pub mod go;
mod kep;
mod markdown;
mod metric_list;
mod metric_page;
mod metric_table;
pub mod notes_json;
mod schedule;
mod scrape;
mod start_up;
pub mod value;

use anyhow::{Context, Result, bail};

use crate::model::{Document, Format, Release};

/// The format that a text has, by its content. Any notes in Markdown count as a changelog.
pub fn recognise(text: &str) -> Option<Format> {
    type Test = fn(&str) -> bool;
    let tests: [(Format, Test); 12] = [
        (Format::GatePage, gate_page::recognises),
        (Format::ReleaseNotesJson, notes_json::recognises),
        (Format::GateTable, |text| delimited::has_header(text, &gate_table::GATE_COLUMNS)),
        (Format::MetricTable, |text| delimited::has_header(text, &metric_table::COLUMNS)),
        (Format::GateDependencies, dependencies::recognises),
        (Format::Schedule, |text| {
            schedule::recognises_table(text) || schedule::recognises_yaml(text)
        }),
        (Format::Scrape, scrape::recognises),
        (Format::MetricPage, metric_page::recognises),
        (Format::Kep, kep::recognises),
        (Format::FeatureList, feature_list::recognises),
        (Format::MetricList, metric_list::recognises),
        (Format::Changelog, changelog::recognises),
    ];
    tests
        .into_iter()
        .find(|(_, test)| test(text))
        .map(|(format, _)| format)
        .or_else(|| field_tables::recognise(text))
        .or_else(|| start_up::recognise(text))
}

/// True for text with a run of plain words, which could be notes. Markup and data are not.
pub fn is_prose(text: &str) -> bool {
    let is_word =
        |word: &&str| word.trim_matches(['`', '.', ',']).chars().all(char::is_alphanumeric);
    let has_run = |line: &str| {
        line.split_whitespace()
            .collect::<Vec<_>>()
            .windows(3)
            .any(|words| words.iter().all(is_word))
    };
    !text.trim_start().starts_with(['{', '<']) && text.lines().any(has_run)
}

/// `fallback` dates what the text does not. Errors give the place and cause, not the file.
pub fn read(
    format: Format,
    text: &str,
    path: &str,
    fallback: Option<Release>,
) -> Result<Vec<Document>> {
    let branch = fallback.map(|release| release.minor);
    let documents = match format {
        Format::GateTable => gate_table::read_gates(text, path),
        Format::GateDependencies => dependencies::read(text, path, branch),
        Format::MetricTable => metric_table::read(text, path),
        Format::FeatureList => feature_list::read(text, path, branch),
        Format::MetricList => metric_list::read(text, path, branch),
        Format::Scrape => scrape::read(text, path, fallback),
        Format::GatePage => gate_page::read(text, path),
        Format::MetricPage => metric_page::read(text, path, fallback),
        Format::Changelog | Format::ReleaseNotes => {
            changelog::read(text, path, fallback, &changelog::Series::default())
                .map(|it| it.documents)
        }
        Format::ReleaseNotesJson => notes_json::read(text, path, fallback),
        Format::FlagTable => start_up::FLAGS.read(text, path),
        Format::AdmissionPlugins => start_up::ADMISSION_PLUGINS.read(text, path),
        Format::ApiVersions => start_up::API_VERSIONS.read(text, path),
        Format::ConfigVersions => start_up::CONFIG_VERSIONS.read(text, path),
        Format::GateApis => start_up::GATE_APIS.read(text, path),
        Format::GateFields => start_up::GATE_FIELDS.read(text, path),
        Format::ConfigFields
        | Format::UnknownFields
        | Format::SettingValues
        | Format::DefaultChanges
        | Format::ObjectGates
        | Format::ObjectKinds
        | Format::ObjectTypes => field_tables::read(format, text, path),
        Format::Declarations => bail!("Go source is read as a whole tree; name its top folder"),
        Format::Kep => kep::read(text, path),
        Format::Schedule if schedule::recognises_table(text) => schedule::read_table(text, path),
        Format::Schedule => schedule::read_yaml(text, path),
    }?;
    Some(documents)
        .filter(|documents| !documents.is_empty())
        .context("it holds no notes and no facts")
}

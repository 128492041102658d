//! The values that several formats share, each with an error that says what was expected.

use anyhow::{Context, Result, anyhow, bail};
use chrono::{Datelike, NaiveDate};
use serde::de::DeserializeOwned;
use serde_saphyr::Spanned;

use crate::model::{Release, Stage};

pub const NO_RELEASE: &str =
    "neither its content nor its path names a release; pass --release, such as --release 1.30";

const LONGEST_NAME: usize = 256;

pub fn is_name(text: &str) -> bool {
    let is_part = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | ':' | '.' | '-');
    text.len() <= LONGEST_NAME
        && text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(is_part)
}

/// The name of a gate, metric, label or component.
pub fn name(text: &str) -> Result<String> {
    if !is_name(text.trim()) {
        bail!("{text:?} is not a valid name");
    }
    Ok(text.trim().to_owned())
}

pub fn release(text: &str) -> Result<Release> {
    Ok(text.parse()?)
}

pub fn stage(text: &str) -> Result<Stage> {
    text.trim()
        .parse()
        .map_err(|_| anyhow!("{text:?} is not a stage (alpha, beta, ga, stable or deprecated)"))
}

/// A metric's stability level. An internal metric makes no promise, so it has no stage.
pub fn stability(text: &str) -> Result<Option<Stage>> {
    if text.is_empty() || text.eq_ignore_ascii_case("internal") {
        Ok(None)
    } else {
        stage(text).map(Some)
    }
}

/// As `/metrics` would name the type.
pub fn metric_type(text: &str) -> String {
    let name = text.trim().to_lowercase();
    if name.ends_with("histogram") { "histogram".to_owned() } else { name }
}

pub fn boolean(text: &str) -> Result<bool> {
    text.to_ascii_lowercase().parse().map_err(|_| anyhow!("{text:?} is neither true nor false"))
}

/// The year comes first or the month is a word: 01/02/2024 could be either of two days.
pub fn date(text: &str) -> Result<NaiveDate> {
    let parse = |format| NaiveDate::parse_and_remainder(text.trim(), format).ok();
    ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d %B %Y", "%d-%B-%Y", "%B %d, %Y"]
        .into_iter()
        .filter_map(parse)
        .find(|(day, time)| day.year() > 999 && (time.is_empty() || time.starts_with([' ', 'T'])))
        .map(|(day, _)| day)
        .with_context(|| format!("{text:?} is not a date written as YYYY-MM-DD"))
}

/// The parser's own limits on depth, size and aliases apply.
pub fn yaml<T: DeserializeOwned>(text: &str) -> Result<T> {
    let options = serde_saphyr::options! {
        with_snippet: false,
        duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins,
    };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| anyhow!("{error}"))
}

pub fn line<T>(value: &Spanned<T>) -> u32 {
    value.referenced.line() as u32
}

/// Parses a YAML scalar, and puts its line on any error.
pub fn located<T>(value: &Spanned<String>, parse: impl Fn(&str) -> Result<T>) -> Result<T> {
    parse(&value.value).with_context(|| format!("line {}", line(value)))
}

/// True if some line starts with the key, as a YAML mapping's or list's would.
pub fn has_key(text: &str, key: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), key).any(|start| {
        let before = text[..start].trim_end_matches([' ', '\t', '-']);
        text[start + key.len()..].starts_with(':') && (before.is_empty() || before.ends_with('\n'))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_only_where_it_can_mean_one_day() {
        for text in ["2024-08-03T10:00:00Z", "2024/8/3 0:00", "3 Aug 2024", "August 3, 2024"] {
            assert_eq!(date(text).unwrap().to_string(), "2024-08-03");
        }
        for text in ["03/08/2024", "03-08-24", "3-Aug-24", "2024-08-031", "2024-02-30"] {
            assert!(date(text).is_err(), "{text}");
        }
    }
}

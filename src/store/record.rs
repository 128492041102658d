//! Flat rows of text: the form that the database and `data/facts` share.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow};

use crate::model::{ReleaseDates, Releases, Source, SourceId, TableRow};

pub const SOURCE_COLUMNS: [&str; 7] =
    ["format", "release", "component", "path", "covers", "span", "title"];

/// A claim's line in `data/facts` starts with these, without their names.
pub const UNNAMED_COLUMNS: [&str; 3] = ["name", "kind", "says"];

/// The fields that have a value, by column name.
#[derive(Debug, Default)]
pub struct Record<'a>(pub Vec<(&'a str, Cow<'a, str>)>);

impl<'a> Record<'a> {
    /// A line of `data/facts`. The leading fields take the names in `unnamed`; the others are
    /// `name=value`.
    pub fn parse(line: &'a str, unnamed: &[&'a str]) -> Self {
        let field = |(index, field): (usize, &'a str)| match unnamed.get(index) {
            Some(&name) => (name, field),
            None => field.split_once('=').unwrap_or((field, "")),
        };
        let mut fields = Vec::with_capacity(12);
        fields.extend(line.split('\t').enumerate().map(field).map(|(name, it)| (name, it.into())));
        Self(fields)
    }

    pub fn text(&self, column: &str) -> Option<&str> {
        self.0.iter().find(|(name, _)| *name == column).map(|(_, value)| value.as_ref())
    }

    pub fn optional<T: FromStr>(&self, column: &str) -> Result<Option<T>> {
        self.text(column).map(|text| parse(column, text)).transpose()
    }

    pub fn required<T: FromStr>(&self, column: &str) -> Result<T> {
        self.optional(column)?.with_context(|| format!("no {column}"))
    }

    pub fn list<T: FromStr>(&self, column: &str) -> Result<Vec<T>> {
        self.text(column)
            .unwrap_or_default()
            .split(',')
            .filter(|item| !item.is_empty())
            .map(|item| parse(column, item))
            .collect()
    }

    pub fn flag(&self, column: &str) -> Option<bool> {
        self.text(column).map(|text| text == "1")
    }

    pub fn put(&mut self, column: &'a str, value: Option<impl Display>) {
        self.0.extend(value.map(|value| (column, value.to_string().into())));
    }

    pub fn put_list(&mut self, column: &'a str, items: &[impl Display]) {
        self.put(
            column,
            (!items.is_empty())
                .then(|| items.iter().map(ToString::to_string).collect::<Vec<_>>().join(",")),
        );
    }

    /// Each SIG is kept as one word, such as `api_machinery`.
    pub fn put_sigs(&mut self, sigs: &[String]) {
        self.put_list("sigs", &sigs.iter().map(|sig| sig.replace('-', "_")).collect::<Vec<_>>());
    }

    pub fn sigs(&self) -> Result<Vec<String>> {
        Ok(self.list::<String>("sigs")?.iter().map(|sig| sig.replace('_', "-")).collect())
    }

    pub fn of_source(source: &Source) -> Self {
        let mut record = Self::default();
        record.put("format", Some(source.id.format));
        record.put("release", source.id.release);
        record
            .put("component", Some(&source.id.component).filter(|component| !component.is_empty()));
        record.put("path", Some(&source.path));
        record.put_list("covers", &source.covers);
        record.put("span", source.span.map(|(first, last)| format!("{first},{last}")));
        record.put("title", source.title.as_ref());
        record
    }

    pub fn to_source(&self, builtin: bool) -> Result<Source> {
        let id = SourceId::new(
            self.required("format")?,
            self.optional("release")?,
            self.text("component").unwrap_or_default(),
        );
        let span = self.list("span")?;
        let span = span.first().copied().zip(span.last().copied());
        let (path, title) = (self.required("path")?, self.optional("title")?);
        Ok(Source { id, path, builtin, covers: self.list("covers")?, span, title })
    }

    pub fn of_dates(dates: &ReleaseDates) -> Self {
        let mut record = Self::default();
        record.put("version", Some(dates.version));
        record.put("released", dates.released);
        record.put("end_of_life", dates.end_of_life);
        record
    }

    pub fn to_dates(&self) -> Result<ReleaseDates> {
        Ok(ReleaseDates {
            version: self.required("version")?,
            released: self.optional("released")?,
            end_of_life: self.optional("end_of_life")?,
        })
    }
}

/// The first minor, the last minor and the cells, as the database and `data/facts` hold them.
pub fn row_parts(row: &TableRow) -> (Option<String>, Option<String>, String) {
    let ends = row.releases.map(|it| (it.first.to_string(), it.last.to_string()));
    let (first, last) = ends.unzip();
    (first, last, row.cells.join("\t"))
}

/// Empty minors stand for every release.
pub fn to_row(first: &str, last: &str, cells: &str) -> Result<TableRow> {
    let releases = match first {
        "" => None,
        _ => Some(Releases { first: parse("minor", first)?, last: parse("minor", last)? }),
    };
    Ok(TableRow { cells: cells.split('\t').map(str::to_owned).collect(), releases })
}

fn parse<T: FromStr>(column: &str, text: &str) -> Result<T> {
    text.parse().map_err(|_| anyhow!("{text:?} is not a valid {column}"))
}

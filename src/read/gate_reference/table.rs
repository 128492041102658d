//! The rows of Markdown gate tables: one for each stage, or one for each gate.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, bail};

use super::columns::{TableColumn, change};
use super::row::{GateStep, Present, ReferenceRow, StepKind};
use crate::model::Minor;
use crate::read::markdown::{self, MarkdownTable};
use crate::read::value;

/// One line of a table.
struct Cells<'a> {
    columns: &'a [TableColumn],
    cells: &'a [String],
}

/// The rows of every gate table, and a warning for each row that cannot be read.
pub fn rows(text: &str) -> (Vec<ReferenceRow>, Vec<String>) {
    let (mut rows, mut warnings) = (Vec::new(), Vec::new());
    let lowercase = text.to_ascii_lowercase().replace(['-', '_'], " ");
    let is_on_gates =
        ["feature gate", "featuregate", "feature flag"].iter().any(|it| lowercase.contains(it));
    for table in markdown::tables(text) {
        let columns: Vec<TableColumn> = table.header.iter().map(|it| TableColumn::of(it)).collect();
        if !lists_gates(&table, &columns, is_on_gates) {
            continue;
        }
        for (line, cells) in table.rows.iter().filter(|(_, it)| !it.iter().all(|it| is_blank(it))) {
            match (Cells { columns: &columns, cells }).row(*line) {
                Ok(row) => rows.push(row),
                Err(error) => warnings.push(format!("line {line}: left out a row: {error:#}")),
            }
        }
    }
    end_before_until(&mut rows);
    (rows, warnings)
}

/// Where most stages last "until" the very version of the next one, that version is excluded.
fn end_before_until(rows: &mut [ReferenceRow]) {
    let steps =
        || rows.iter().flat_map(|row| row.steps.iter().map(|step| (row.name.clone(), *step)));
    let starts: BTreeSet<_> = steps().map(|(name, step)| (name, step.from)).collect();
    let count = |start: fn(Minor) -> Minor| {
        let ends = steps()
            .filter_map(|(name, it)| Some((name, start(it.until.filter(|&end| end > it.from)?))));
        ends.filter(|end| starts.contains(end)).count()
    };
    if count(|until| until) <= count(Minor::next) {
        return;
    }
    let last_starts: HashMap<String, Minor> = starts.into_iter().collect();
    for row in rows {
        let until = row.steps.first_mut().and_then(|step| step.until.take());
        let is_last = |_: &Minor| last_starts.get(&row.name) == Some(&row.steps[0].from);
        let removal =
            |from| GateStep { from, until: None, change: StepKind::Removed, default: None };
        let removal = until.filter(is_last).map(removal);
        row.steps.extend(removal);
    }
}

/// Tables of options and of APIs have some of the same headers, so the cells must fit too.
fn lists_gates(table: &MarkdownTable, columns: &[TableColumn], is_on_gates: bool) -> bool {
    let has = |column| columns.contains(&column);
    let most = |test: fn(&Cells) -> bool| {
        let fitting = table.rows.iter().filter(|(_, cells)| test(&Cells { columns, cells }));
        fitting.count() * 2 > table.rows.len()
    };
    let is_staged = most(|it| it.stage().is_ok_and(|it| it.is_some()))
        || columns.iter().any(|it| matches!(it, TableColumn::Dates(StepKind::Entered(_))));
    let is_switched = has(TableColumn::Default) && most(|it| it.default().is_some());
    let is_called_gate = table.header.iter().zip(columns).any(|(header, column)| {
        *column == TableColumn::Gate && header.to_lowercase().contains("gate")
    });
    let signs = [is_staged, is_switched, is_called_gate || (is_on_gates && is_staged)];
    signs.into_iter().filter(|&sign| sign).count() >= 2 && most(|it| it.name().is_ok())
}

fn is_blank(cell: &str) -> bool {
    let cell = cell.to_lowercase();
    !cell.contains(char::is_alphanumeric)
        || matches!(cell.as_str(), "n/a" | "na" | "none" | "now" | "current" | "present")
        || ["tbd", "tba", "tbc", "planned", "expected"].iter().any(|word| cell.contains(word))
}

fn words(cell: &str) -> impl Iterator<Item = &str> {
    cell.split([' ', '(', ')', ',']).filter(|word| word.contains(char::is_alphanumeric))
}

impl Cells<'_> {
    fn get(&self, column: TableColumn) -> Option<&str> {
        let at = self.columns.iter().position(|&it| it == column)?;
        self.cells.get(at).map(String::as_str).filter(|cell| !is_blank(cell))
    }

    /// A remark in brackets may follow it.
    fn name(&self) -> Result<String> {
        let column = if self.columns.contains(&TableColumn::Gate) {
            TableColumn::Gate
        } else {
            TableColumn::Feature
        };
        value::name(self.get(column).and_then(|cell| cell.split('(').next()).unwrap_or_default())
    }

    fn stage(&self) -> Result<Option<StepKind>> {
        let Some(cell) = self.get(TableColumn::Stage) else { return Ok(None) };
        match words(&cell.to_lowercase()).next().and_then(change) {
            None => {
                bail!("{cell:?} is not a stage (alpha, beta, ga, stable, deprecated or removed)")
            }
            stage => Ok(stage),
        }
    }

    fn default(&self) -> Option<bool> {
        match words(&self.get(TableColumn::Default)?.to_lowercase()).next()? {
            "true" | "on" | "enabled" | "yes" => Some(true),
            "false" | "off" | "disabled" | "no" => Some(false),
            _ => None,
        }
    }

    fn version(&self, column: TableColumn) -> Result<Option<Minor>> {
        let Some(cell) = self.get(column) else { return Ok(None) };
        let version = words(cell).find_map(|word| word.parse().ok());
        version.map_or_else(|| Ok(cell.parse()?), Ok).map(Some)
    }

    fn row(&self, line: u32) -> Result<ReferenceRow> {
        let (name, change, default) = (self.name()?, self.stage()?, self.default());
        let stage = match change {
            Some(StepKind::Entered(stage)) => Some(stage),
            _ => None,
        };
        let (since, until) = (self.version(TableColumn::Since)?, self.version(TableColumn::Until)?);
        if let (Some(from), Some(change)) = (since, change) {
            if until.is_some_and(|until| until < from) {
                bail!("the stage ends before it starts");
            }
            let steps = vec![GateStep { from, until, change, default }];
            return Ok(ReferenceRow { name, line, steps, present: None });
        }
        let from = self.version(TableColumn::Introduced)?.or(since);
        let mut row = ReferenceRow::of_lifetime(name, line, from, Present { stage, default });
        for &column in self.columns {
            if let TableColumn::Dates(change) = column
                && let Some(from) = self.version(column)?
            {
                row.steps.push(GateStep { from, until: None, change, default: None });
            }
        }
        let is_gone = row.steps.iter().any(|step| step.change == StepKind::Removed);
        if change == Some(StepKind::Removed) && !is_gone {
            bail!("it does not say in which version {} was removed", row.name);
        }
        row.present.take_if(|_| is_gone);
        Ok(row)
    }
}

//! Rows and columns, for a terminal, Markdown or CSV.

use anyhow::Result;
use comfy_table::{
    Attribute, Color, ColumnConstraint, ContentArrangement, LineStyle, TableStyle, Width,
};
use serde_json::Value;

use super::text::{csv_cell, markdown, one_line, wrap};
use crate::model::{Basis, Stage};
use crate::query::Row;

pub struct Table {
    header: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Default)]
pub struct Cell {
    text: String,
    link: Option<String>,
    tone: Option<Tone>,
}

/// Colour only ever repeats what the words say.
#[derive(Clone, Copy)]
pub enum Tone {
    Danger,
    Caution,
    Calm,
    Good,
}

const GAP: u16 = 2;
/// Text is not wrapped into a column narrower than this.
const NARROWEST_WRAP: usize = 14;

impl<T: ToString> From<T> for Cell {
    fn from(value: T) -> Self {
        Self { text: value.to_string(), link: None, tone: None }
    }
}

impl Cell {
    pub fn toned(text: impl ToString, tone: Option<Tone>) -> Self {
        Self { tone, ..text.into() }
    }

    pub fn stage(text: impl ToString, stage: Option<Stage>) -> Self {
        let tone = stage.map(|stage| match stage {
            Stage::Alpha => Tone::Caution,
            Stage::Beta => Tone::Calm,
            Stage::Ga => Tone::Good,
            Stage::Deprecated => Tone::Danger,
        });
        Self::toned(text, tone)
    }

    pub fn basis(basis: Basis) -> Self {
        Self::toned(basis, (basis == Basis::Inferred).then_some(Tone::Caution))
    }

    /// `#123`, which Markdown links.
    pub fn pr(pr: Option<u32>, url: Option<&String>) -> Self {
        Self { link: url.cloned(), ..pr.map(|pr| format!("#{pr}")).unwrap_or_default().into() }
    }

    pub fn markdown(&self) -> String {
        match &self.link {
            Some(url) => format!("[{}]({url})", markdown(&self.text)),
            None => markdown(&self.text),
        }
    }

    fn terminal(&self) -> comfy_table::Cell {
        let cell = comfy_table::Cell::new(one_line(&self.text));
        match self.tone {
            None => cell,
            Some(Tone::Danger) => cell.fg(Color::DarkRed),
            Some(Tone::Caution) => cell.fg(Color::DarkYellow),
            Some(Tone::Calm) => cell.fg(Color::DarkCyan),
            Some(Tone::Good) => cell.fg(Color::DarkGreen),
        }
    }
}

fn flatten(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(flatten).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

impl Table {
    pub fn new(header: &[&str]) -> Self {
        Self { header: header.iter().map(|name| (*name).to_owned()).collect(), rows: Vec::new() }
    }

    /// Every column of the rows. Unknown is empty, and a list is joined by spaces.
    pub fn of<'a, R: Row + 'a>(rows: impl IntoIterator<Item = &'a R>) -> Result<Self> {
        let mut table = Self::new(R::COLUMNS);
        for row in rows {
            let fields = serde_json::to_value(row)?;
            table.push(R::COLUMNS.iter().map(|column| flatten(&fields[column]).into()));
        }
        Ok(table)
    }

    pub fn push(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.rows.push(cells.into_iter().collect());
    }

    pub fn without_blank_columns(mut self) -> Self {
        for column in (0..self.header.len()).rev() {
            if !self.rows.is_empty() && self.rows.iter().all(|row| row[column].text.is_empty()) {
                self.header.remove(column);
                self.rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        self
    }

    /// With colours, which the output stream strips unless it is a terminal that wants them.
    pub fn terminal(&self, width: Option<u16>) -> String {
        let least = match width {
            Some(_) => self.least_widths(),
            None => vec![0; self.header.len()],
        };
        let needed =
            least.iter().map(|&least| usize::from(least) + usize::from(GAP)).sum::<usize>();
        if width.is_some_and(|width| needed > usize::from(width) + usize::from(GAP)) {
            return self.stacked(width);
        }
        let mut table = comfy_table::Table::new();
        table
            .load_style(TableStyle::new().header_separator(LineStyle::none().fill('─')))
            .force_no_tty()
            .enforce_styling()
            .style_text_only();
        table.set_header(
            self.header
                .iter()
                .map(|name| comfy_table::Cell::new(name).add_attribute(Attribute::Bold)),
        );
        table.add_rows(
            self.rows.iter().map(|row| row.iter().map(Cell::terminal).collect::<Vec<_>>()),
        );
        for (index, column) in table.column_iter_mut().enumerate() {
            let gap = if index + 1 == least.len() { 0 } else { GAP };
            let least = Width::Fixed(least[index].saturating_add(gap));
            column.set_padding((0, gap)).set_constraint(ColumnConstraint::LowerBoundary(least));
        }
        if let Some(width) = width {
            table.set_content_arrangement(ContentArrangement::Dynamic).set_width(width);
        }
        table.trim_fmt() + "\n"
    }

    /// How narrow each column can get without splitting a word, so that names can be copied.
    fn least_widths(&self) -> Vec<u16> {
        let least = |text: &str| {
            let longest_word = text.split_whitespace().map(|word| word.chars().count()).max();
            longest_word.unwrap_or(0).max(text.chars().count().min(NARROWEST_WRAP))
        };
        let column = |(index, name): (usize, &String)| {
            let cells = self.rows.iter().filter_map(|row| row.get(index));
            u16::try_from(cells.map(|cell| least(&cell.text)).fold(least(name), usize::max))
                .unwrap_or(u16::MAX)
        };
        self.header.iter().enumerate().map(column).collect()
    }

    /// For a terminal too narrow for columns: each row's first cell, and the others under it.
    fn stacked(&self, width: Option<u16>) -> String {
        let stack = |row: &Vec<Cell>| {
            let filled =
                self.header.iter().zip(row).skip(1).filter(|(_, cell)| !cell.text.is_empty());
            let rest: Vec<String> =
                filled.map(|(name, cell)| format!("{name}: {}", cell.text)).collect();
            let first = row.first().map_or("", |cell| &cell.text);
            wrap(first, "", "", width) + &wrap(&rest.join(" · "), "    ", "    ", width)
        };
        self.rows.iter().map(stack).collect()
    }

    pub fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let head = line(self.header.iter().map(|name| markdown(name)).collect())
            + &line(vec!["---".to_owned(); self.header.len()]);
        head + &self
            .rows
            .iter()
            .map(|row| line(row.iter().map(Cell::markdown).collect()))
            .collect::<String>()
    }

    pub fn csv(&self) -> Result<String> {
        let mut writer =
            csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
        writer.write_record(&self.header)?;
        for row in &self.rows {
            writer.write_record(row.iter().map(|cell| csv_cell(&cell.text).into_owned()))?;
        }
        Ok(String::from_utf8(writer.into_inner()?)?)
    }
}

//! A page for people: headings, lines and tables, laid out for a terminal or as Markdown.

use anstyle::Style;

use super::Table;
use super::text::{markdown, wrap};

const BOLD: Style = Style::new().bold();

/// Private-use characters, which stand for emphasis while text is escaped and wrapped.
const STRESS_START: char = '\u{e000}';
const STRESS_END: char = '\u{e001}';

pub struct Page {
    is_markdown: bool,
    /// The terminal's width. A pipe has none, and nothing is wrapped for it.
    width: Option<u16>,
    text: String,
}

impl Page {
    pub fn terminal(width: Option<u16>) -> Self {
        Self { is_markdown: false, width, text: String::new() }
    }

    pub fn markdown() -> Self {
        Self { is_markdown: true, width: None, text: String::new() }
    }

    pub fn is_markdown(&self) -> bool {
        self.is_markdown
    }

    pub fn fits(&self, columns: u16) -> bool {
        self.width.is_none_or(|width| columns <= width)
    }

    /// A blank line, unless there is one already.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn heading(&mut self, level: usize, text: &str) {
        self.gap();
        if self.is_markdown {
            self.text += &format!("{} {}\n\n", "#".repeat(level), markdown(text));
        } else {
            self.text += &format!("{BOLD}{}{BOLD:#}\n", self.wrapped("", "", text).trim_end());
        }
    }

    pub fn line(&mut self, text: &str) {
        if self.is_markdown {
            self.gap();
            self.text += &format!("{}\n\n", markdown(text));
        } else {
            self.text += &self.wrapped("", "", text);
        }
    }

    /// A line of a chart, neither wrapped nor escaped. It must hold no imported text.
    pub fn drawing(&mut self, text: &str) {
        if self.is_markdown {
            self.gap();
            self.text += &format!("```text\n{text}\n```\n\n");
        } else {
            self.text += &format!("{text}\n");
        }
    }

    /// One item of a list, with a link at its end.
    pub fn item(&mut self, text: &str, url: Option<&str>) {
        self.entry("- ", "  ", text, url);
    }

    /// An item that Markdown gives a box to tick.
    pub fn task(&mut self, text: &str, url: Option<&str>) {
        self.entry("- [ ] ", "  - ", text, url);
    }

    /// A line beneath an item.
    pub fn detail(&mut self, text: &str, url: Option<&str>) {
        self.entry("  - ", "      ", text, url);
    }

    fn entry(&mut self, markdown_marker: &str, marker: &str, text: &str, url: Option<&str>) {
        if self.is_markdown {
            self.text += &format!(
                "{markdown_marker}{}{}\n",
                markdown(text),
                url.map(|url| format!(" <{url}>")).unwrap_or_default()
            );
        } else {
            let indent = " ".repeat(marker.len().max(4));
            self.text +=
                &self.wrapped(marker, &indent, &format!("{text} {}", url.unwrap_or_default()));
        }
    }

    /// An indented quotation. Pieces alternate between plain and bold, as in `["the ", "match"]`.
    pub fn passage(&mut self, pieces: &[String]) {
        let mark = |(index, piece): (usize, &String)| match index % 2 {
            0 => piece.clone(),
            _ => format!("{STRESS_START}{piece}{STRESS_END}"),
        };
        let marked: String = pieces.iter().enumerate().map(mark).collect();
        self.text += &if self.is_markdown {
            // The dash keeps a leading `#` or `-` from starting a block.
            format!("  — {}\n", markdown(&marked).replace([STRESS_START, STRESS_END], "**"))
        } else {
            let lines = self.wrapped("    ", "    ", &marked);
            lines.replace(STRESS_START, &BOLD.to_string()).replace(STRESS_END, &format!("{BOLD:#}"))
        };
    }

    pub fn table(&mut self, table: &Table) {
        self.gap();
        self.text += &if self.is_markdown { table.markdown() } else { table.terminal(self.width) };
        self.gap();
    }

    pub fn finish(self) -> String {
        if self.text.is_empty() { self.text } else { self.text.trim_end().to_owned() + "\n" }
    }

    fn wrapped(&self, first: &str, indent: &str, text: &str) -> String {
        wrap(text, first, indent, self.width)
    }
}

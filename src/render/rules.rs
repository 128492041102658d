//! `gates rule`. Rules are our own text, so nothing here is escaped.

use anstyle::{AnsiColor, Style};

use super::text::capitalised;
use super::{Page, Table};
use crate::check::{Rule, Severity};
use crate::query::row;

row! {
    pub struct RuleRow {
        name: &'static str,
        severity: Severity,
        help: &'static str,
        example: &'static str,
    }
}

impl RuleRow {
    pub fn of(rule: &Rule) -> Self {
        Self { name: rule.name, severity: rule.severity, help: rule.help, example: rule.example.0 }
    }
}

pub fn list(page: &mut Page, rules: &[&Rule]) {
    let mut table = Table::new(&["Rule", "Severity", "When"]);
    for rule in rules {
        table.push([rule.name.into(), rule.severity.into(), rule.summary().into()]);
    }
    page.table(&table);
    page.line("`gates rule NAME` shows an example and its fix.");
}

pub fn show(page: &mut Page, rules: &[&Rule]) {
    for rule in rules {
        page.heading(2, &format!("{}[{}]", rule.severity, rule.name));
        page.line(rule.help);
        page.gap();
        for line in rule.example.0.lines() {
            let style = match line.chars().next() {
                Some('-') => AnsiColor::Red.on_default(),
                Some('+') => AnsiColor::Green.on_default(),
                _ => Style::new(),
            };
            page.drawing(&format!("    {style}{line}{style:#}"));
        }
    }
}

/// The sections of `docs/rules.md`.
pub fn markdown(rules: &[&Rule]) -> String {
    let section = |rule: &&Rule| {
        let severity = capitalised(&rule.severity.to_string());
        format!("## {}\n\n{severity}. {}", rule.name, explained(rule))
    };
    Vec::from_iter(rules.iter().map(section)).join("\n")
}

/// The help and the example, as Markdown.
pub fn explained(rule: &Rule) -> String {
    format!("{}\n\n```diff\n{}```\n", rule.help, rule.example.0)
}

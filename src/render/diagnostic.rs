//! Findings as a compiler prints them, with the source line and the fix, or as a table.

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use anyhow::Result;

use super::Table;
use super::text::{count, one_line, or_blank, plain};
use crate::check::{Finding, Report, Severity};
use crate::model::Skipped;
use crate::scan::Place;

/// Where a list of names is folded.
const WIDTH: usize = 90;

/// With colours, which the output stream strips unless it is a terminal that wants them.
pub fn text(report: &Report) -> String {
    let renderer = Renderer::styled();
    let diagnostic = |finding| renderer.render(&[group(finding, report)]) + "\n\n";
    report.findings.iter().map(diagnostic).collect::<String>() + &closing(report)
}

/// What was not read, then the summary.
pub fn closing(report: &Report) -> String {
    let line =
        |it: &Skipped| format!("not read: {}: {}\n", one_line(&it.path), one_line(&it.reason));
    report.skipped.iter().map(line).collect::<String>() + &summary(report) + "\n"
}

/// What was read and found, and what was never looked for.
pub fn summary(report: &Report) -> String {
    let tally = [Severity::Error, Severity::Warning, Severity::Note].map(|severity| {
        let found = report.findings.iter().filter(|finding| finding.severity == severity);
        count(found.count(), &severity.to_string())
    });
    let held = match report.usages {
        0 => "no usage of a feature gate or metric".to_owned(),
        usages => count(usages, "usage"),
    };
    let unread = match report.skipped.len() {
        0 => String::new(),
        skipped => format!("; {skipped} not read"),
    };
    format!(
        "Read {} with {held}{unread}. For {}: {}.\n\
         API versions and flags other than feature gates are not checked.",
        count(report.files, "file"),
        report.to,
        tally.join(", "),
    )
}

/// Every field of every finding, for a spreadsheet.
pub fn rows(report: &Report) -> Result<Table> {
    Table::of(&report.findings)
}

/// The findings in few enough columns to read.
pub fn brief(report: &Report) -> Table {
    let mut table = Table::new(&["Severity", "Where", "Component", "Finding", "Fix"]);
    for finding in &report.findings {
        let doubt = finding.doubt.as_ref().map(|doubt| format!(" (not an error because {doubt})"));
        table.push([
            finding.severity.into(),
            or_blank(finding.place.location()).into(),
            or_blank(finding.component.as_ref()).into(),
            (finding.message.replace('\n', "; ") + &or_blank(doubt)).into(),
            finding.fix.to_string().into(),
        ]);
    }
    table
}

fn group(finding: &Finding, report: &Report) -> Group<'static> {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let mut lines = finding.message.lines();
    let title = plain(lines.next().unwrap_or_default()).to_string();
    let group = Group::with_title(level.primary_title(title).id(finding.rule.to_string()));
    let sources = finding.evidence.as_ref().map_or_else(String::new, |it| format!(" ({it})"));
    let old = report.from.filter(|_| !finding.new).map(|from| format!("already so in {from}"));
    let notes = [
        finding.doubt.as_ref().map(|doubt| format!("not an error because {doubt}")),
        old,
        Some(format!("evidence: {}{sources}", finding.basis)),
    ];
    let notes = lines.map(str::to_owned).chain(notes.into_iter().flatten());
    group
        .elements(source(&finding.place, finding.component.as_deref()).unwrap_or_default())
        .elements(notes.map(|note| Level::NOTE.message(folded(&plain(&note)))))
        .element(Level::HELP.message(plain(&finding.fix.to_string()).to_string()))
}

fn source(place: &Place, component: Option<&str>) -> Option<Vec<Element<'static>>> {
    let (path, line, column) =
        (one_line(place.path.as_ref()?), place.line? as usize, place.column? as usize);
    let (excerpt, highlight) = (&place.excerpt, &place.highlight);
    let [before, usage, after] =
        [0..highlight.start, highlight.clone(), highlight.end..excerpt.len()]
            .map(|part| plain(&excerpt[part]).into_owned());
    let is_whole = before.chars().count() + 1 == column;
    let mark = AnnotationKind::Primary.span(before.len()..before.len() + usage.len());
    let snippet = Snippet::source(before + &usage + &after).line_start(line);
    let snippet = snippet.annotation(mark.label(component.map(one_line)));
    // A snippet counts its own column, which is wrong once the start of a long line is cut off.
    Some(if is_whole {
        vec![snippet.path(path).into()]
    } else {
        vec![Origin::path(path).line(line).char_column(column).into(), snippet.into()]
    })
}

fn folded(text: &str) -> String {
    let mut lines = vec![String::new()];
    for item in text.split_inclusive(", ") {
        match lines.last_mut() {
            Some(line) if line.is_empty() || line.len() + item.len() <= WIDTH => {
                line.push_str(item)
            }
            _ => lines.push(item.to_owned()),
        }
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

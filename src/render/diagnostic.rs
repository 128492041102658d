//! Findings as a compiler prints them, with the source line and the fix, or as a table.

use std::collections::HashSet;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use anstream::adapter::strip_str;
use anyhow::Result;
use textwrap::core::Word;
use textwrap::{WordSeparator, WordSplitter, WrapAlgorithm};

use super::Table;
use super::fixes::fixable;
use super::fleet::{assumptions, names, places, same_problems, summary_table};
use super::text::{count, first_few, one_line, or_blank, plain};
use super::unverified;
use crate::check::{Finding, Report, Severity};
use crate::model::Skipped;
use crate::scan::{PassedOver, Place};

/// Where a list of names is folded.
const WIDTH: usize = 90;
/// Of one problem. The formats for programs have them all.
pub const MOST_PLACES: usize = 5;

/// With colours, which the output stream strips unless it is a terminal that wants them.
pub fn text(report: &Report, width: Option<u16>) -> String {
    let renderer = Renderer::styled();
    let diagnostic = |same: &Vec<&Finding>| tidied(&renderer.render(&[group(same, report)])) + "\n";
    let mut text: String = same_problems(report.findings.iter()).iter().map(diagnostic).collect();
    if names_clusters(report) {
        text += &(summary_table(&report.clusters).terminal(width) + "\n");
    }
    text + &closing(report)
}

/// Plain paths that declare nothing need no name.
fn names_clusters(report: &Report) -> bool {
    report.clusters.iter().any(|cluster| cluster.version_source.is_some())
        || report.clusters.len() > 1
}

/// What was not read or not verified, then the summary.
pub fn closing(report: &Report) -> String {
    let line =
        |it: &Skipped| format!("not read: {}: {}\n", one_line(&it.path), one_line(&it.reason));
    let carried = unverified::sentences(&report.verification.unverified);
    let carried = carried.iter().map(|it| format!("unverified: {}\n", one_line(it)));
    report.skipped.iter().map(line).chain(carried).collect::<String>() + &summary(report) + "\n"
}

/// What was read and found, and what was never looked for.
pub fn summary(report: &Report) -> String {
    let tally = [Severity::Error, Severity::Warning, Severity::Note].map(|severity| {
        let found = report.findings.iter().filter(|finding| finding.severity == severity);
        count(found.count(), &severity.to_string())
    });
    let held = match report.usages {
        0 => "no usage of a feature gate, a component's flag or a metric".to_owned(),
        usages => count(usages, "usage"),
    };
    let unread = match report.skipped.len() {
        0 => String::new(),
        skipped => format!("; {skipped} not read"),
    };
    let assumed: String =
        assumptions(&report.clusters).map(|line| one_line(&line) + "\n").collect();
    let carried = report.verification.unverified.iter();
    let carried = carried.flat_map(|it| it.names.iter().map(|name| (&it.component, name)));
    let carried = match HashSet::<_>::from_iter(carried).len() {
        0 => String::new(),
        names => format!("; {} unverified", count(names, "name")),
    };
    let kinds = report.verification.checked.iter().map(|kind| format!("{}s", kind.noun()));
    let checked = kinds.reduce(|all, next| all + ", " + &next);
    let checked = or_blank(checked.map(|kinds| format!("Checked: {kinds}. ")));
    let passed_over = passed_over(report.passed_over);
    let fixable = fixable(&report.findings).filter(|_| report.takes_fix);
    let fixable = or_blank(fixable.map(|line| format!("\n{line}")));
    format!(
        "Read {} with {held}{unread}{carried}. For {}: {}.{fixable}\n{passed_over}{assumed}\
         {checked}For the API versions of workload manifests, use pluto.",
        count(report.files, "file"),
        match &report.clusters[..] {
            [only] if only.rollback => format!("the rollback to {}", only.to),
            [only] => only.to.to_string(),
            all => count(all.len(), "cluster"),
        },
        tally.join(", "),
    )
}

/// One line, or nothing.
fn passed_over(PassedOver { ignored_files, ignored_folders, media_files }: PassedOver) -> String {
    let counts = [
        (ignored_files, "git-ignored file"),
        (ignored_folders, "git-ignored folder"),
        (media_files, "media file"),
    ];
    let parts =
        counts.iter().filter(|(number, _)| *number > 0).map(|&(number, noun)| count(number, noun));
    let list = parts.reduce(|all, next| all + ", " + &next);
    or_blank(list.map(|list| format!("Passed over {list}.\n")))
}

/// Every field of every finding, for a spreadsheet.
pub fn rows(report: &Report) -> Result<Table> {
    Table::of(&report.findings)
}

/// The findings in few enough columns to read.
pub fn brief(report: &Report) -> Table {
    let mut table =
        Table::new(&["Severity", "Where", "Component", "Finding", "Fix", "Cluster", "When"]);
    for finding in &report.findings {
        let doubt = finding.caveat().map(|caveat| format!(" ({caveat})"));
        table.push([
            finding.severity.into(),
            or_blank(finding.place.location()).into(),
            or_blank(finding.component.as_ref()).into(),
            (finding.message.replace('\n', "; ") + &or_blank(doubt)).into(),
            finding.fix.to_string().into(),
            finding.cluster.to_string().into(),
            finding.when.to_string().into(),
        ]);
    }
    table
}

/// One problem: its first place with the source, and the others as a list.
fn group(same: &[&Finding], report: &Report) -> Group<'static> {
    let (finding, places, is_fleet) = (same[0], places(same), report.clusters.len() > 1);
    let other = |(it, clusters): &(&Finding, Vec<&str>)| {
        let whose = if is_fleet { format!(" ({})", names(clusters)) } else { String::new() };
        let component = match &it.component {
            Some(name) if it.component != finding.component => format!(", for {name}"),
            _ => String::new(),
        };
        let (location, column) = (or_blank(it.place.location()), or_blank(it.place.column));
        one_line(&format!("also at {location}:{column}{component}{whose}"))
    };
    let others = first_few(places[1..].iter().map(other).collect(), MOST_PLACES - 1);
    let others = (!others.is_empty()).then(|| others.join("\n"));
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let mut lines = finding.message.lines();
    let title = plain(lines.next().unwrap_or_default()).to_string();
    let group = Group::with_title(level.primary_title(title).id(finding.rule.to_string()));
    let sources = finding.evidence.as_ref().map_or_else(String::new, |it| format!(" ({it})"));
    let running = match report.from {
        Some(from) if !is_fleet => from.to_string(),
        _ => "the running version".to_owned(),
    };
    let notes = [
        finding.about(),
        finding.caveat(),
        (!finding.new).then(|| format!("already so in {running}")),
        Some(format!("evidence: {}{sources}", finding.basis)),
    ];
    let notes = lines.map(str::to_owned).chain(notes.into_iter().flatten());
    group
        .elements(source(&finding.place, finding.component.as_deref()).unwrap_or_default())
        .elements(
            is_fleet.then(|| Level::NOTE.message(one_line(&format!("in {}", names(&places[0].1))))),
        )
        .elements(others.map(|others| Level::NOTE.message(others)))
        .elements(notes.map(|note| Level::NOTE.message(folded(&plain(&note)))))
        .elements(
            finding
                .place
                .path
                .as_ref()
                .map(|_| Level::NOTE.with_name("when").message(finding.fix.timing())),
        )
        .element(Level::HELP.message(plain(&finding.fix.to_string()).to_string()))
}

fn source(place: &Place, component: Option<&str>) -> Option<Vec<Element<'static>>> {
    let (path, line, column) =
        (one_line(place.path.as_ref()?), place.line? as usize, place.column? as usize);
    if place.width() == 0 {
        return Some(vec![Origin::path(path).line(line).into()]);
    }
    let masked = place.excerpt.masked(component.unwrap_or_default());
    let [before, usage, after] = masked.map(|part| plain(&part).into_owned());
    let is_whole = before.chars().count() + 1 == column;
    let mark = AnnotationKind::Primary.span(before.len()..before.len() + usage.len());
    let snippet = Snippet::source(before + &usage + &after).line_start(line);
    let snippet = snippet.annotation(mark.label(component.map(one_line)));
    // A snippet counts its own column, which is wrong once the start of the line is masked or cut off.
    Some(if is_whole {
        vec![snippet.path(path).into()]
    } else {
        vec![Origin::path(path).line(line).char_column(column).into(), snippet.into()]
    })
}

/// A snippet that follows its own place gets a line with an empty path, which says nothing.
fn tidied(diagnostic: &str) -> String {
    let is_stub = |line: &str| line.contains(":::") && strip_str(line).to_string().trim() == ":::";
    diagnostic.lines().filter(|line| !is_stub(line)).flat_map(|line| [line, "\n"]).collect()
}

/// Breaks a list after its commas.
fn folded(text: &str) -> String {
    let items = WordSeparator::Custom(|line| Box::new(line.split_inclusive(", ").map(Word::from)));
    let options = textwrap::Options::new(WIDTH)
        .word_separator(items)
        .word_splitter(WordSplitter::NoHyphenation)
        .wrap_algorithm(WrapAlgorithm::FirstFit)
        .break_words(false);
    textwrap::fill(text, options)
}

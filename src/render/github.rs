//! Findings as GitHub Actions workflow commands, which become annotations on a pull request.

use super::diagnostic::summary;
use super::fleet::{names, places, same_problems};
use super::{plain, unverified};
use crate::check::{Finding, Report, Severity};
use crate::fleet::{CheckedIn, Checkout};

pub fn commands(report: &Report, checkout: &Checkout) -> String {
    let mut out = String::new();
    // An annotation stands on a line, so one serves all the clusters that have the problem there.
    let problems = same_problems(report.findings.iter());
    let mut annotations: Vec<_> = problems.iter().flat_map(|same| places(same)).collect();
    // Their addresses are their order in the report.
    annotations.sort_by_key(|(finding, _)| std::ptr::from_ref::<Finding>(finding));
    for (finding, clusters) in annotations {
        let command = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "notice",
        };
        // The runner keeps ten annotations of a level. The log has them all, but only their text.
        let place = finding.place.location().map(|place| place + ": ").unwrap_or_default();
        let mut text = place + &finding.full_text();
        if finding.place.path.is_some() {
            text += &format!("\nwhen: {}", finding.fix.timing());
        }
        if report.clusters.len() > 1 {
            text += &format!("\nin {}", names(&clusters));
        }
        let text = data(&text);
        out += &format!("::{command} {}::{text}\n", properties(finding, checkout));
    }
    for skipped in &report.skipped {
        let text = data(&format!("{}: not read: {}", skipped.path, skipped.reason));
        let file = property(&checkout.locate(&skipped.path).path);
        out += &format!("::notice file={file},title=not read::{text}\n");
    }
    for sentence in unverified::sentences(&report.verification.unverified) {
        out += &format!("::notice title=unverified::{}\n", data(&sentence));
    }
    out + &summary(report) + "\n"
}

fn properties(finding: &Finding, checkout: &Checkout) -> String {
    let (place, title) = (&finding.place, finding.rule);
    match (place.path.as_ref().map(|path| checkout.locate(path)), place.line, place.column) {
        (Some(CheckedIn { path, member: Some(_) }), ..) => {
            format!("file={},title={title}", property(&path))
        }
        (Some(file), Some(line), Some(column)) => {
            let (path, end) = (property(&file.path), column + place.width());
            format!("file={path},line={line},col={column},endColumn={end},title={title}")
        }
        _ => format!("title={title}"),
    }
}

/// A line break would end the command and let the rest of the text start another.
fn data(text: &str) -> String {
    let lines = text.split('\n').map(|line| plain(line).replace('%', "%25"));
    lines.collect::<Vec<_>>().join("%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

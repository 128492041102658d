//! What must hold of an edited file before it is written.

use std::collections::HashMap;
use std::path::Path;

use serde::de::IgnoredAny;

use crate::check::{Finding, Severity};
use crate::scan::ScannedFile;
use crate::scan::usage::Site;

/// By a strict parser of the syntax that the file's name gives. Any other file parses.
pub fn parses(path: &str, text: &str) -> bool {
    let text = text.trim_start_matches('\u{feff}');
    let extension = Path::new(path).extension().map(|it| it.to_ascii_lowercase());
    match extension.as_ref().and_then(|it| it.to_str()) {
        Some("json") => serde_json::from_str::<IgnoredAny>(text).is_ok(),
        Some("toml") => text.parse::<toml::Table>().is_ok(),
        Some("yaml" | "yml") => granit_parser::Parser::new_from_str(text).all(|it| it.is_ok()),
        _ => true,
    }
}

/// The name of a setting or a series that no fix was about, and that the edited file lacks.
pub fn lost_usage<'f>(
    before: &'f ScannedFile,
    after: Option<&ScannedFile>,
    was_fixed: impl Fn(&Site) -> bool,
) -> Option<&'f str> {
    let mut counts: HashMap<_, usize> = HashMap::new();
    for (_, name, value) in after.into_iter().flat_map(usages) {
        *counts.entry((name, value)).or_default() += 1;
    }
    let mut untouched = usages(before).filter(|(site, ..)| !was_fixed(site));
    let lost = untouched.find(|(_, name, value)| {
        let count = counts.entry((name, *value)).or_default();
        count.checked_sub(1).map(|rest| *count = rest).is_none()
    });
    lost.map(|(_, name, _)| name)
}

fn usages(file: &ScannedFile) -> impl Iterator<Item = (&Site, &str, Option<bool>)> {
    let settings = file.usages.gates().flat_map(|list| &list.settings);
    let gates = settings.map(|it| (&it.site, it.name.as_str(), it.value.as_bool()));
    gates.chain(file.usages.metrics.iter().map(|it| (&it.site, it.series.as_str(), None)))
}

/// The errors and warnings of `after` whose name had none as severe in that file and cluster.
pub fn gained<'f>(before: &[Finding], after: &'f [Finding]) -> impl Iterator<Item = &'f Finding> {
    let key = |it: &Finding| (it.cluster.clone(), it.place.path.clone(), it.name.to_lowercase());
    let mut worst: HashMap<_, Severity> = HashMap::new();
    for finding in before {
        let known = worst.entry(key(finding)).or_insert(finding.severity);
        *known = finding.severity.max(*known);
    }
    after
        .iter()
        .filter(move |it| it.severity > worst.get(&key(it)).copied().unwrap_or(Severity::Note))
}

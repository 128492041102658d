//! What must hold when an edited file is scanned and judged again.

use std::collections::{HashMap, HashSet};

use crate::check::{Finding, Severity};
use crate::scan::ScannedFile;
use crate::scan::usage::Site;

/// A gate, a plugin, an API or a series that no fix was about, and that the edited file lacks.
/// `fixed` has the offsets of the names that the fixes were about.
pub fn lost_usage<'f>(
    before: &'f ScannedFile,
    after: Option<&ScannedFile>,
    fixed: &HashSet<usize>,
) -> Option<&'f str> {
    let mut counts: HashMap<_, usize> = HashMap::new();
    for (_, name, value) in after.into_iter().flat_map(usages) {
        *counts.entry((name, value)).or_default() += 1;
    }
    // The net finds a live name only beside a dead one.
    let is_untouched = |site: &Site| !site.loose && !fixed.contains(&site.name.start);
    let mut untouched = usages(before).filter(|(site, ..)| is_untouched(site));
    let lost = untouched.find(|(_, name, value)| {
        let count = counts.entry((name, *value)).or_default();
        count.checked_sub(1).map(|rest| *count = rest).is_none()
    });
    lost.map(|(_, name, _)| name)
}

fn usages(file: &ScannedFile) -> impl Iterator<Item = (&Site, &str, Option<bool>)> {
    let invocations = || file.usages.invocations.iter();
    let gates = invocations().flat_map(|it| &it.gates).flat_map(|list| &list.settings);
    let items = invocations().flat_map(|it| &it.flags).flat_map(|flag| &flag.items);
    (gates.map(|it| (&it.site, it.name.as_str(), it.value.as_bool())))
        .chain(items.map(|it| (&it.site, it.name.trim(), None)))
        .chain(file.usages.metrics.iter().map(|it| (&it.site, it.series.as_str(), None)))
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

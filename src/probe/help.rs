//! What a component's `--help` lists.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::{Stage, Subject};
use crate::regexes::pattern;

/// The name that the program gives itself.
pub fn program(help: &str) -> Option<&str> {
    help.split_once("Usage:")?.1.split_whitespace().next()
}

/// Each flag, and whether it is deprecated. Descriptions are indented further than flags are.
pub fn flags(help: &str) -> BTreeMap<String, bool> {
    static FLAG: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^ {2,6}(?:-[[:alnum:]], )?--([[:word:].-]+)"));
    let found: Vec<_> = FLAG.captures_iter(help).filter_map(|flag| flag.get(1)).collect();
    let ends = found.iter().skip(1).map(|next| next.start()).chain([help.len()]);
    let entry = |(name, end): (&regex::Match, usize)| {
        (name.as_str().replace('_', "-"), help[name.end()..end].contains("DEPRECATED: "))
    };
    found.iter().zip(ends).map(entry).collect()
}

/// Each gate's stage and default. kubeadm names no stage for a gate that is GA.
pub fn gates(help: &str) -> BTreeMap<&str, (Stage, bool)> {
    static GATE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?m)^\s+(?:kube:)?([[:word:]]+)=true\|false \((?:([A-Z]+) - )?default=(true|false)",
        )
    });
    let gate = |found: regex::Captures<'_>| {
        let stage = found.get(2).map_or(Some(Stage::Ga), |word| word.as_str().parse().ok())?;
        Some((&help[found.get(1)?.range()], (stage, &found[3] == "true")))
    };
    GATE.captures_iter(help)
        .filter_map(gate)
        .filter(|(name, _)| !Subject::is_switch(name))
        .collect()
}

/// Each plugin, and whether it is on by default.
pub fn admission_plugins(help: &str) -> Option<BTreeMap<&str, bool>> {
    static LISTS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?m)^ +--enable-admission-plugins [^(]*\(([^)]*)\)[^:]*:([^.]*)\.")
    });
    let (_, [on, all]) = LISTS.captures(help)?.extract();
    let is_on = |name: &str| on.split(',').any(|it| it.trim() == name);
    Some(all.split(',').map(str::trim).map(|name| (name, is_on(name))).collect())
}

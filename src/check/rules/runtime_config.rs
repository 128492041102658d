use anyhow::Result;

use crate::check::facts::Facts;
use crate::check::fix::{Fix, Remedy, When};
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::check::runtime_config::{GROUPS_OF_VERSIONS, entries, switch};
use crate::check::start_up::{ComponentLine, StartUpName};
use crate::check::surroundings::Surroundings;
use crate::model::{Basis, Kind};
use crate::scan::invocation::{Item, ItemValue, RUNTIME_CONFIG, Spelling};
use crate::scan::usage::Usages;

pub static RULE: Rule = Rule {
    name: "runtime-config",
    severity: Severity::Error,
    help: "kube-apiserver refuses an entry that is malformed, or names an API that it does not \
        know, even with `=false`.",
    example: Example(include_str!("examples/runtime-config.diff")),
};

pub fn check(usages: &Usages, facts: &Facts, _: &Surroundings) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for line in ComponentLine::all(usages, facts)? {
        let is_derived = line.written.flags.iter().any(|flag| flag.spelling == Spelling::Derived);
        let entries = entries([line.written]);
        for (index, entry) in entries.iter().enumerate() {
            let key = entry.name.trim();
            let is_overridden =
                entries.iter().skip(index + 1).take(100).any(|it| it.name.trim() == key);
            if let Some(message) = malformation(entry, is_derived || is_overridden) {
                let fix = Fix::advice("write GROUP/VERSION=true, or =false", When::Before);
                let flag = line.named(Kind::Flag, RUNTIME_CONFIG, &entry.site)?;
                problems.push(flag.problem(&RULE, Basis::Verified, message, fix));
            } else if let Some(version) = group_version(key) {
                let api = line.named(Kind::Api, version, &entry.site)?;
                let problem = api
                    .removed_problem(&RULE, deletion(&api, entry))
                    .or_else(|| api.too_early_problem(&RULE));
                let unknown = if api.is_sure { api.unknown_problem(&RULE)? } else { None };
                problems.extend(problem.or(unknown));
            }
        }
    }
    Ok(problems)
}

/// `None` for the core group, for the keys that stand for many, and for a variable.
fn group_version(key: &str) -> Option<&str> {
    let end = key.match_indices('/').nth(1).map_or(key.len(), |(at, _)| at);
    let version = &key[..end];
    let is_core =
        matches!(version, "v1" | "/v1" | "api/v1" | "api/legacy") || key.starts_with("v1/");
    let is_plain = key.chars().all(|c| c.is_ascii_alphanumeric() || "./-".contains(c));
    (is_plain && !is_core && !GROUPS_OF_VERSIONS.contains(&key)).then_some(version)
}

fn malformation(entry: &Item, any_value: bool) -> Option<String> {
    let key = entry.name.trim();
    if entry.value == ItemValue::Unknown {
        return None;
    }
    let is_good_value = match GROUPS_OF_VERSIONS.contains(&key) {
        true => matches!(entry.value.text(), Some("true" | "false")),
        false => switch(entry).is_some(),
    };
    let parts: Vec<&str> = key.split('/').collect();
    let is_good_key = match parts[..] {
        ["v1"] | [_, _] => true,
        [_, _, resource] => !resource.contains(char::is_uppercase),
        _ => false,
    };
    match entry.value.text() {
        _ if !is_good_key => {
            Some(format!("`{key}` is neither a group/version nor one of its resources"))
        }
        _ if is_good_value || any_value => None,
        Some(value) => Some(format!("`{value}` is not a value that `{key}` accepts")),
        None => Some(format!("`{key}` is given no value")),
    }
}

fn deletion(api: &StartUpName, entry: &Item) -> Fix {
    match (api.when(), switch(entry)) {
        (When::Before, _) => Fix::new(Remedy::Delete, When::Before),
        (when, Some(false)) => Fix::new(Remedy::Delete, when),
        (when, _) => {
            Fix::new(Remedy::Delete, when).changing("its clients must move to another version")
        }
    }
}

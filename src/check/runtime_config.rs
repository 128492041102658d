//! Which APIs a `--runtime-config` turns on.

use crate::scan::invocation::{Invocation, Item, ItemValue, RUNTIME_CONFIG};
use crate::scan::owner::Program;

/// The keys that stand for many versions, in the order in which kube-apiserver applies them.
pub const GROUPS_OF_VERSIONS: [&str; 4] = ["api/all", "api/ga", "api/beta", "api/alpha"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Served {
    Yes,
    No,
    /// A variable or a template decides.
    Maybe,
    AsByDefault,
}

pub fn entries<'l>(lines: impl IntoIterator<Item = &'l Invocation>) -> Vec<&'l Item> {
    let lines = lines.into_iter().filter(|line| line.owner.program == Program::KubeApiserver);
    lines.flat_map(|line| line.flags_named(RUNTIME_CONFIG)).flat_map(|flag| &flag.items).collect()
}

/// As Go's `strconv.ParseBool` reads it. A key with no value is on.
pub fn switch(entry: &Item) -> Option<bool> {
    match entry.value.text() {
        None => (entry.value == ItemValue::Missing).then_some(true),
        Some("true" | "True" | "TRUE" | "t" | "T" | "1") => Some(true),
        Some("false" | "False" | "FALSE" | "f" | "F" | "0") => Some(false),
        Some(_) => None,
    }
}

/// A resource beats its version, a version beats the keys for many, and a later entry an earlier.
pub fn serves(entries: &[&Item], api: &str) -> Served {
    let is_below =
        |entry: &Item| entry.name.trim().strip_prefix(api).is_some_and(|it| it.starts_with('/'));
    if entries.iter().any(|entry| is_below(entry) && switch(entry) == Some(true)) {
        return Served::Yes;
    }
    let version = api.rsplit('/').next().unwrap_or(api);
    let maturity = ["alpha", "beta"].into_iter().find(|word| version.contains(word));
    let keys = [api, &format!("api/{}", maturity.unwrap_or("ga")), "api/all"];
    let last = |key: &&str| entries.iter().rfind(|entry| entry.name.trim() == *key);
    match keys.iter().find_map(last).map(|entry| switch(entry)) {
        Some(Some(true)) => Served::Yes,
        _ if entries.iter().any(|entry| entry.name.contains(['$', '{', '%'])) => Served::Maybe,
        Some(Some(false)) => Served::No,
        Some(None) => Served::Maybe,
        None => Served::AsByDefault,
    }
}

use anyhow::Result;

use crate::check::facts::Facts;
use crate::check::fix::{Fix, When};
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::check::surroundings::ClusterFiles;
use crate::check::target::Target;
use crate::model::{Basis, Kind, Subject};
use crate::query::diff::Change;
use crate::query::fields::DefaultChange;
use crate::scan::owner::words::squash;

pub static RULE: Rule = Rule {
    name: "default-flips",
    severity: Severity::Note,
    help: "Gates, flags and fields that no file sets change their default. It needs the running \
        version. Set those that you rely on.",
    example: Example(include_str!("examples/default-flips.diff")),
};

/// Each kind of flip, with its heading on the way up and on the way back.
const HEADINGS: [(Change, &str, &str); 3] = [
    (Change::DefaultOn, "turned on", "turned off"),
    (Change::NewOnByDefault, "new and on", "on now, and gone"),
    (Change::DefaultOff, "turned off", "turned on"),
];

pub fn check(target: &Target, facts: &Facts, files: &ClusterFiles) -> Result<Option<Problem>> {
    let mut flips = Vec::from_iter(facts.flips()?);
    flips.retain(|it| !files.sets(&it.name) && !target.ignores(&it.name));
    flips.sort_by_key(|it| &it.name);
    let settings = changed_settings(target, facts, files)?;
    let bases =
        flips.iter().map(|flip| flip.basis).chain(settings.first().map(|_| Basis::Verified));
    let Some((from, basis)) = facts.exact.from.zip(bases.min()) else {
        return Ok(None);
    };
    let (to, is_rollback) = (facts.exact.to, facts.exact.is_rollback());
    let (from, to) = if from.minor() == to.minor() {
        (from, to)
    } else {
        (from.minor().into(), to.minor().into())
    };
    let what = if settings.is_empty() { "gates" } else { "settings" };
    let mut message =
        format!("{what} that are left unset change their default from {from} to {to}");
    for (change, up, back) in HEADINGS {
        let names: Vec<&str> =
            flips.iter().filter(|flip| flip.change == change).map(|it| it.name.as_str()).collect();
        if !names.is_empty() {
            message += &format!("\n{}: {}", if is_rollback { back } else { up }, names.join(", "));
        }
    }
    if !settings.is_empty() {
        message += &format!("\nflags and fields: {}", settings.join(", "));
    }
    let advice = if facts.is_managed {
        "check that your workloads suit the new defaults"
    } else if is_rollback {
        "set the gates whose present value you rely on, and stop using the features that go"
    } else {
        "`gates plan` shows until when each can be set back"
    };
    let problem =
        Problem::new(&RULE, Subject::new(Kind::Gate, ""), Default::default(), facts.to, basis);
    Ok(Some(problem.saying(message, Fix::advice(advice, When::With))))
}

/// The flags and fields whose default changes, and that no file sets, in words.
fn changed_settings(target: &Target, facts: &Facts, files: &ClusterFiles) -> Result<Vec<String>> {
    let Some(from) = facts.from else { return Ok(Vec::new()) };
    // Squashed, the field `failCgroupV1` and the flag `--fail-cgroupv1` are one.
    let is_set = |change: &DefaultChange| {
        let usages = || files.files.iter().map(|file| &file.usages);
        let lines = usages()
            .flat_map(|it| &it.invocations)
            .filter(|it| it.owner.program.to_string() == change.component);
        let documents = usages()
            .flat_map(|it| &it.documents)
            .filter(|it| it.owner.program.to_string() == change.component);
        let flags = lines.flat_map(|it| &it.flags).map(|it| &it.name);
        let fields = documents.flat_map(|it| &it.fields).map(|it| &it.name);
        let setting = squash(&change.setting);
        flags.chain(fields).any(|name| squash(name) == setting)
    };
    let (older, newer) = (from.min(facts.to), from.max(facts.to));
    let mut changes = DefaultChange::between(facts.catalog.default_changes()?, older, newer);
    changes.retain(|it| !target.ignores(&it.setting) && !is_set(it));
    let words = |DefaultChange { setting, component, old, new, .. }| {
        let (before, after) = if from == older { (old, new) } else { (new, old) };
        format!("{setting} of {component} ({before} to {after})")
    };
    Ok(changes.into_iter().map(words).collect())
}

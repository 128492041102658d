use anyhow::Result;

use crate::check::facts::Facts;
use crate::check::fix::{Fix, Remedy, When};
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::check::start_up::{ComponentLine, StartUpName};
use crate::check::surroundings::Surroundings;
use crate::model::{Basis, Kind};
use crate::scan::invocation::{
    DISABLE_PLUGINS, ENABLE_PLUGINS, FlagUse, ItemValue, PLUGIN_FLAGS, Spelling,
};
use crate::scan::owner::Program;
use crate::scan::usage::Usages;

pub static RULE: Rule = Rule {
    name: "admission-plugin",
    severity: Severity::Error,
    help: "kube-apiserver refuses a plugin that it does not know, or that is both enabled and \
        disabled.",
    example: Example(include_str!("examples/admission-plugin.diff")),
};

pub fn check(usages: &Usages, facts: &Facts, _: &Surroundings) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    let lines = ComponentLine::all(usages, facts)?;
    for line in lines.iter().filter(|line| line.written.owner.program == Program::KubeApiserver) {
        for flag in line.written.flags.iter().filter(|it| PLUGIN_FLAGS.contains(&it.name.as_str()))
        {
            for item in flag.items.iter().filter(|item| item.value != ItemValue::Unknown) {
                let named = line.named(Kind::AdmissionPlugin, item.name.trim(), &item.site)?;
                let problem = named
                    .removed_problem(&RULE, deletion(&named, flag))
                    .or_else(|| named.too_early_problem(&RULE))
                    .or(unknown(&named, flag)?)
                    .or_else(|| item.name.starts_with(' ').then(|| padding(&named)))
                    .or_else(|| overlap(&named, flag, line));
                problems.extend(problem);
            }
        }
    }
    Ok(problems)
}

fn deletion(plugin: &StartUpName, flag: &FlagUse) -> Fix {
    let is_enabled = flag.name != DISABLE_PLUGINS;
    match plugin.when() {
        When::Before => Fix::new(Remedy::Delete, When::Before),
        when if is_enabled => {
            Fix::new(Remedy::Delete, when).changing("what the plugin enforced ends")
        }
        _ if plugin.running_default() == Some(false) => {
            Fix::new(Remedy::Delete, When::Before).because("the plugin is off by default")
        }
        when => Fix::new(Remedy::Delete, when),
    }
}

fn unknown(plugin: &StartUpName, flag: &FlagUse) -> Result<Option<Problem>> {
    let is_derived = flag.spelling == Spelling::Derived;
    let doubted = |problem: Problem| {
        problem.doubted_if(is_derived, "the installer may have plugins of its own")
    };
    Ok(if plugin.is_sure { plugin.unknown_problem(&RULE)?.map(doubted) } else { None })
}

fn padding(plugin: &StartUpName) -> Problem {
    let message =
        format!("the blank in front of `{}` becomes part of its name", plugin.subject.name);
    plugin.problem(&RULE, Basis::Verified, message, Fix::advice("delete the blank", When::Before))
}

fn overlap(plugin: &StartUpName, flag: &FlagUse, line: &ComponentLine) -> Option<Problem> {
    let name = &plugin.subject.name;
    let mut enabled = line.written.flags_named(ENABLE_PLUGINS).flat_map(|flag| &flag.items);
    let overlaps = flag.name == DISABLE_PLUGINS
        && enabled.any(|item| item.name == *name && !item.site.conditional);
    let fix = Fix::advice("keep it in one of the two lists", When::Before);
    overlaps.then(|| {
        plugin.problem(
            &RULE,
            Basis::Verified,
            format!("`{name}` is both enabled and disabled"),
            fix,
        )
    })
}

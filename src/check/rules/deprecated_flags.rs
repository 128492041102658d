use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use crate::check::facts::Facts;
use crate::check::fix::{Fix, When};
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::check::start_up::ComponentLine;
use crate::check::surroundings::ClusterFiles;
use crate::check::target::Target;
use crate::model::{Basis, Event, Kind, Stage, Subject};
use crate::scan::invocation::FEATURE_GATES;
use crate::scan::usage::Site;

pub static RULE: Rule = Rule {
    name: "deprecated-flags",
    severity: Severity::Note,
    help: "Flags that are set are deprecated, and still work. One note lists them all.",
    example: Example(include_str!("examples/deprecated-flags.diff")),
};

pub fn check(target: &Target, facts: &Facts, cluster: &ClusterFiles) -> Result<Option<Problem>> {
    let mut by_component: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    let mut basis = Basis::Verified;
    for file in cluster.files {
        let mut content = None;
        for line in ComponentLine::all(&file.usages, facts)?.iter().filter(|line| line.is_sure) {
            for (flag, named) in line.flags()? {
                let Some(timeline) = &named.timeline else { continue };
                let stage = timeline.state(facts.exact.to).and_then(|state| state.stage);
                let Some(stage) = stage.filter(|it| it.value == Stage::Deprecated) else {
                    continue;
                };
                // Its gates are judged one by one, wherever they stand.
                if flag.name == FEATURE_GATES || target.ignores(&flag.name) {
                    continue;
                }
                let content = match &content {
                    Some(content) => content,
                    None => content.insert(file.content()?),
                };
                if content.is_ignored(flag.site.name.start) {
                    continue;
                }
                let mut later = timeline.transitions.iter().filter(|step| step.version > facts.to);
                let end = later.find(|step| step.event == Event::Removed);
                let end =
                    end.map_or_else(String::new, |it| format!(" (removed in {})", it.version));
                let names = by_component.entry(named.subject.component.clone()).or_default();
                names.insert(format!("{}{end}", flag.name));
                basis = basis.min(stage.basis);
            }
        }
    }
    let list = |(component, names): (String, BTreeSet<String>)| {
        format!("\n{component}: {}", Vec::from_iter(names).join(", "))
    };
    let lists: String = by_component.into_iter().map(list).collect();
    let message = format!("these flags are deprecated in {}, and still work{lists}", facts.to);
    let fix = Fix::advice("the component's --help says what replaces each", When::After);
    let problem =
        Problem::new(&RULE, Subject::new(Kind::Flag, ""), Site::default(), facts.to, basis);
    Ok((!lists.is_empty()).then(|| problem.saying(message, fix)))
}

//! `gates plan`: a ticket for each cluster, with a checklist for each hop.

use std::collections::HashSet;

use super::fleet::{same_problems, summary_table};
use super::text::or_blank;
use super::{Page, count};
use crate::check::{ClusterSummary, Finding, Remedy, When};
use crate::model::Skipped;
use crate::plan::{Hop, Plan, Removable, Task, TaskSection, tasks};

/// A `brief` ticket keeps what is theirs to do.
pub fn plan(page: &mut Page, plan: &Plan, brief: bool) {
    if plan.clusters.len() > 1 {
        page.heading(1, &format!("Upgrade {}", count(plan.clusters.len(), "cluster")));
        page.table(&summary_table(&plan.clusters));
    }
    for cluster in &plan.clusters {
        ticket(page, plan, cluster, brief);
    }
    if plan.hops.is_empty() {
        return;
    }
    page.heading(if plan.clusters.len() > 1 { 1 } else { 2 }, "What was read");
    page.line(&match plan.files {
        Some(files) => {
            format!("Read {} with {}.", count(files, "file"), count(plan.usages, "usage"))
        }
        None => "No files were given; add paths to see what to change in them.".to_owned(),
    });
    for Skipped { path, reason } in &plan.skipped {
        page.item(&format!("Not read: {path}: {reason}"), None);
    }
    page.line(
        "The API versions of workload manifests are outside this plan's scope; pluto checks those.",
    );
}

fn ticket(page: &mut Page, plan: &Plan, cluster: &ClusterSummary, brief: bool) {
    let (Some(from), to) = (cluster.from, cluster.to) else { return };
    let is_named =
        plan.clusters.len() > 1 || cluster.version_source.is_some() && cluster.name != ".";
    let name = if is_named { &cluster.name } else { &cluster.project };
    let hops: Vec<&Hop> = plan.hops_of(&cluster.name).collect();
    if hops.is_empty() {
        page.gap();
        return page.line(&if cluster.rollback {
            format!(
                "Nothing to plan: {name} runs {from}, past {to}. `gates check` judges a rollback."
            )
        } else {
            format!(
                "Nothing to plan: {name} stays on {}, and no patch is known to change it.",
                to.minor()
            )
        });
    }
    page.heading(1, &format!("Upgrade {name} from {from} to {to}: {}", count(hops.len(), "hop")));
    if let Some(date) = cluster.end_of_life {
        page.line(&format!("End of life of {}: {date}.", from.minor()));
    }
    let mut listed = HashSet::new();
    for hop in hops {
        page.heading(2, &format!("{} to {}", hop.exact.0, hop.exact.1.label(hop.prerelease)));
        let [released, end] = [hop.released, hop.end_of_life]
            .map(|date| date.map_or("unknown".to_owned(), |date| date.to_string()));
        page.line(&format!("Released: {released}. End of life: {end}."));
        let findings: Vec<&Finding> = hop.findings_of(&cluster.name).collect();
        if plan.files.is_some() && findings.is_empty() {
            page.line("Nothing in the given files needs a change for this hop.");
        }
        own_items(page, &findings, &mut listed);
        let tasks = tasks(hop, &cluster.name);
        let sections =
            tasks.chunk_by(|a, b| a.section == b.section).filter(|it| !it[0].section.is_own());
        if brief { folded(page, sections) } else { sections.for_each(|it| section(page, it)) }
    }
    outlook(page, plan.outlook.iter().filter(|it| it.cluster == cluster.name).collect(), brief);
}

/// Their own gates one by one, and the rest by the release from which they can go.
fn outlook(page: &mut Page, mut gates: Vec<&Removable>, brief: bool) {
    gates.retain(|gate| gate.is_set || !brief);
    if gates.is_empty() {
        return;
    }
    page.heading(2, "Outlook: locked gates that can go");
    page.line("Upstream keeps a locked gate for three releases, and often longer. Nothing here is an error.");
    for gate in gates.iter().filter(|gate| gate.is_set) {
        page.item(&format!("{}, which your files set, {}", gate.name, gate.outlook), None);
    }
    gates.retain(|gate| !gate.is_set);
    for same in gates.chunk_by(|a, b| a.outlook == b.outlook) {
        let names: Vec<&str> = same.iter().map(|gate| gate.name.as_str()).collect();
        page.item(
            &format!("{} {}: {}", count(names.len(), "gate"), same[0].outlook, names.join(", ")),
            None,
        );
    }
}

/// One box for a problem, however many places have it. What an earlier hop lists gets no second.
fn own_items<'f>(
    page: &mut Page,
    findings: &[&'f Finding],
    listed: &mut HashSet<(&'f str, &'f Remedy, Option<String>)>,
) {
    let key = |finding: &'f Finding| {
        (finding.name.as_str(), &finding.fix.remedy, finding.place.location())
    };
    let headings = [(When::Before, "Before"), (When::With, "With"), (When::After, "After")];
    for (when, heading) in headings {
        let problems = same_problems(findings.iter().copied().filter(|it| it.when == when));
        if !problems.is_empty() {
            page.heading(3, &format!("{heading} this hop ({})", problems.len()));
        }
        for same in problems {
            let mut places: Vec<String> =
                same.iter().filter_map(|it| it.place.location()).collect();
            places.dedup();
            let place =
                if places.len() == 1 { places.remove(0) } else { count(places.len(), "place") };
            let first = same[0];
            let text = format!(
                "{}: {place}: {} ({})",
                first.severity,
                first.full_text().replace('\n', "; "),
                first.basis
            );
            if same.iter().all(|finding| listed.contains(&key(finding))) {
                page.item(&format!("If left from an earlier hop, {text}"), None);
            } else {
                page.task(&text, None);
            }
            places.iter().for_each(|place| page.detail(place, None));
        }
    }
    listed.extend(findings.iter().copied().map(key));
}

fn section(page: &mut Page, tasks: &[Task]) {
    page.heading(3, &format!("{} ({})", tasks[0].section, tasks.len()));
    tasks.iter().for_each(|task| page.task(&in_full(task), task.pr_url.as_deref()));
}

fn folded<'t>(page: &mut Page, sections: impl Iterator<Item = &'t [Task]>) {
    let box_of = |tasks: &'t [Task]| match tasks[0].section {
        TaskSection::Flips => {
            Some((format!("Review the defaults that flip ({})", tasks.len()), tasks))
        }
        TaskSection::Actions => {
            Some((format!("Read the action-required notes ({})", tasks.len()), tasks))
        }
        _ => None,
    };
    for (index, (text, tasks)) in sections.filter_map(box_of).enumerate() {
        if index == 0 {
            page.heading(3, "To review");
        }
        page.task(&text, None);
        tasks.iter().for_each(|task| page.detail(&in_full(task), task.pr_url.as_deref()));
    }
}

fn in_full(task: &Task) -> String {
    let basis = or_blank(task.basis.map(|basis| format!(" ({basis})")));
    format!("{}{basis}{}", task.task, or_blank(task.summary.as_ref().map(|it| format!(". {it}"))))
}

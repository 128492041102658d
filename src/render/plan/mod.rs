//! `gates plan`: a ticket for each cluster, with a checklist for each hop.

mod brief;
mod full;
mod items;

use std::collections::{BTreeSet, HashMap};

use super::fleet::{assumptions, names, summary_table};
use super::{Page, count, unverified};
use crate::check::{ClusterSummary, Finding};
use crate::model::Skipped;
use crate::plan::{Hop, Plan, Removable};
use items::Items;

/// A `brief` ticket is for handing to a colleague. Clusters with the same items share one.
pub fn plan(page: &mut Page, plan: &Plan, brief: bool) {
    if plan.clusters.len() > 1 {
        page.heading(1, &format!("Upgrade {}", count(plan.clusters.len(), "cluster")));
        page.table(&summary_table(&plan.clusters));
    }
    let alone = || plan.clusters.iter().map(|cluster| vec![cluster]).collect();
    for clusters in if brief { with_the_same_items(plan) } else { alone() } {
        ticket(page, plan, &clusters, brief);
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

/// Groups the clusters whose tickets would differ only in the places that they name.
fn with_the_same_items(plan: &Plan) -> Vec<Vec<&ClusterSummary>> {
    let mut groups: Vec<Vec<&ClusterSummary>> = Vec::new();
    let mut by_items = HashMap::new();
    for cluster in &plan.clusters {
        let name = cluster.name.as_str();
        let of_hop = |hop: &Hop| {
            let findings = hop.findings_of(name).map(|it| (it.severity, it.new, it.full_text()));
            let flips = hop.flips.iter().map(|it| (it.is_unset_in(name), it.is_set_in(name)));
            let carried =
                unverified::sentences(hop.unverified.iter().filter(|it| it.cluster == name));
            (BTreeSet::from_iter(findings), Vec::from_iter(flips), carried)
        };
        let locked = plan.outlook.iter().filter(|it| it.cluster == name && it.is_set);
        let items = (
            (&cluster.project, cluster.from.map(|from| from.to_string()), cluster.to.to_string()),
            cluster.managed,
            Vec::from_iter(plan.hops_of(name).map(of_hop)),
            Vec::from_iter(locked.map(|gate| &gate.name)),
        );
        let index = *by_items.entry(items).or_insert(groups.len());
        if index == groups.len() {
            groups.push(Vec::new());
        }
        groups[index].push(cluster);
    }
    groups
}

/// The first cluster stands for all, but for the places of their findings.
fn ticket(page: &mut Page, plan: &Plan, clusters: &[&ClusterSummary], brief: bool) {
    let cluster = clusters[0];
    let (Some(from), to) = (cluster.from, cluster.to) else { return };
    let members = Vec::from_iter(clusters.iter().map(|it| it.name.as_str()));
    let is_named =
        plan.clusters.len() > 1 || cluster.version_source.is_some() && cluster.name != ".";
    let name = if is_named { names(&members) } else { cluster.project.clone() };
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
    if members.len() > 1 && name != members.join(", ") {
        page.line(&format!("Clusters: {}.", members.join(", ")));
    }
    assumptions(std::slice::from_ref(cluster)).for_each(|line| page.line(&line));
    if let Some(date) = cluster.end_of_life {
        page.line(&format!("End of life of {}: {date}.", from.minor()));
    }
    let mut items = Items::default();
    for hop in hops {
        let findings: Vec<&Finding> = members.iter().flat_map(|it| hop.findings_of(it)).collect();
        opening(page, hop, &cluster.name, plan.files.is_some() && findings.is_empty());
        match brief {
            true => brief::hop(page, hop, &cluster.name, &findings, &items),
            false => full::hop(page, hop, &cluster.name, &findings, &items),
        }
        items.remember(&findings);
    }
    outlook(page, plan.outlook.iter().filter(|it| it.cluster == cluster.name).collect(), brief);
}

fn opening(page: &mut Page, hop: &Hop, cluster: &str, files_are_clean: bool) {
    page.heading(2, &format!("{} to {}", hop.exact.0, hop.exact.1.label(hop.prerelease)));
    let [released, end] = [hop.released, hop.end_of_life]
        .map(|date| date.map_or("unknown".to_owned(), |date| date.to_string()));
    page.line(&format!("Released: {released}. End of life: {end}."));
    let carried = unverified::sentences(hop.unverified.iter().filter(|it| it.cluster == cluster));
    carried.iter().for_each(|sentence| page.line(&format!("Unverified: {sentence}.")));
    if files_are_clean && carried.is_empty() {
        page.line("Nothing in the given files needs a change for this hop.");
    }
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

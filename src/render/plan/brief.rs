//! One hop for a colleague: what breaks, what the release warns of, and the flips that matter.

use super::items::Items;
use crate::check::{Finding, Severity, When};
use crate::plan::{Flip, Hop};
use crate::query::HazardKind;
use crate::query::diff::{Change, Difference};
use crate::render::Page;
use crate::render::text::or_blank;

pub fn hop<'f>(
    page: &mut Page,
    hop: &Hop,
    cluster: &str,
    findings: &[&'f Finding],
    items: &Items<'f>,
) {
    let of =
        |severity: Severity| findings.iter().copied().filter(move |it| it.severity == severity);
    items.list(page, "This hop breaks", of(Severity::Error).filter(|it| it.new), item);
    items.list(page, "Broken already", of(Severity::Error).filter(|it| !it.new), item);
    items.list(page, "Warnings on your files", of(Severity::Warning), item);
    hazards(page, hop);
    flips(page, hop, cluster, findings);
}

fn item(finding: &Finding, place: &str) -> String {
    let when = match finding.when {
        When::Before => "Before",
        When::With => "With",
        When::After => "After",
    };
    let doubt = or_blank(finding.caveat().map(|caveat| format!(" ({caveat})")));
    let about = or_blank(finding.about().map(|about| format!("; {about}")));
    let message = finding.message.replace('\n', "; ");
    format!(
        "{place}: {}{doubt}{about}. {when} the hop: {}",
        message.trim_end_matches('.'),
        finding.fix
    )
}

fn hazards(page: &mut Page, hop: &Hop) {
    let (code, mut others): (Vec<_>, Vec<_>) =
        hop.hazards.iter().partition(|it| it.hazard.kind == HazardKind::Code);
    let unworded = Vec::from_iter(hop.actions.iter().filter(|it| it.summary.is_none()));
    if hop.hazards.is_empty() && unworded.is_empty() {
        return;
    }
    page.heading(3, "Hazards of this release");
    others.sort_by_key(|it| it.hazard.kind == HazardKind::Notice);
    others.iter().for_each(|it| page.task(it.hazard.line, it.pr_url.as_deref()));
    unworded.iter().for_each(|it| page.task(&it.words(), it.pr_url.as_deref()));
    if !code.is_empty() {
        let lines = code.iter().map(|it| format!("{} (#{})", it.hazard.line, it.hazard.pr));
        let lines = Vec::from_iter(lines).join("; ");
        page.item(&format!("Only if you write plugins or drivers: {lines}."), None);
    }
}

fn flips(page: &mut Page, hop: &Hop, cluster: &str, findings: &[&Finding]) {
    let matters = |flip: &&Flip| {
        let name = &flip.difference.name;
        let quoted = format!("`{name}`");
        flip.is_set_in(cluster)
            || flip.difference.change == Change::DefaultOff
            || findings.iter().any(|it| it.message.contains(&quoted))
            || hop.hazards.iter().any(|it| it.hazard.names_gate(name))
    };
    let shown = hop.flips.iter().filter(|it| it.is_unset_in(cluster) || it.is_set_in(cluster));
    let (notable, others): (Vec<&Flip>, Vec<&Flip>) = shown.partition(matters);
    let settings =
        Vec::from_iter(hop.changes.iter().filter(|it| it.change == Change::DefaultChanged));
    if notable.is_empty() && others.is_empty() && settings.is_empty() {
        return;
    }
    page.heading(3, "Defaults that flip");
    for Difference { name, component, before, after, .. } in &settings {
        let owner = or_blank(component.as_ref().map(|it| format!(" ({it})")));
        page.task(
            &format!("`{name}`{owner} goes from {before} to {after}, unless you set it."),
            None,
        );
    }
    for flip in &notable {
        let summary = or_blank(flip.summary.as_ref().map(|it| format!(" {it}")));
        let own = if flip.is_set_in(cluster) {
            " Your files set it, which wins where they apply."
        } else {
            ""
        };
        let words = flip.words(hop.is_managed(cluster));
        page.task(&format!("{words}.{summary}{own}"), flip.difference.pr_url.as_deref());
    }
    if !others.is_empty() {
        let mut names = Vec::from_iter(others.iter().map(|it| it.difference.name.as_str()));
        names.sort_unstable();
        let lead =
            if notable.is_empty() { "Gates that turn on" } else { "Other gates that turn on" };
        page.item(&format!("{lead} ({}): {}.", names.len(), names.join(", ")), None);
    }
}

//! What a subject is: its KEP, SIG, components, dependencies and other names.

use std::collections::{BTreeMap, BTreeSet};

use super::case::Case;
use crate::model::{
    Basis, Confidence, Details, Event, EventClaim, Evidence, Fact, Format, Kind, Minor, Need,
    NotedEvent, Source,
};

pub fn merge(case: &Case<'_>) -> Details {
    let claims = || case.evidence.iter().map(|item| &item.claim);
    let stated = || claims().filter_map(|claim| claim.details());
    // Later KEPs often build on a gate and list it too. A note's link is the last resort.
    let with_kep = case.evidence.iter().filter_map(|item| {
        let details = item.claim.details().filter(|details| details.kep.is_some())?;
        Some((item.source.id.format.holds_notes(), details))
    });
    let kep = with_kep
        .min_by_key(|&(is_link, it)| (is_link, it.abandoned, !it.namesake, it.kep))
        .map(|(_, details)| details);
    let scrapes = case.evidence.iter().filter(|item| {
        item.source.id.format == Format::Scrape && case.subject.kind == Kind::Metric
    });
    let listed = stated()
        .filter(|details| details.kep.is_none())
        .chain(kep)
        .flat_map(|details| &details.components);
    let seen = claims().filter_map(|claim| Some((claim.release, &claim.observation()?.components)));
    let tabled = seen.filter(|(_, names)| !names.is_empty()).max().into_iter().flat_map(|it| it.1);
    let newest_list =
        case.coverage.newest().and_then(|newest| case.coverage.dependency_list(newest));
    let required = requirements(case);
    let required = required.iter().filter(|(minor, _)| Some(*minor) == newest_list);
    let help = claims().filter_map(|claim| Some((claim.release, claim.details()?.help.as_ref()?)));
    Details {
        kep: kep.and_then(|details| details.kep),
        abandoned: kep.is_some_and(|details| details.abandoned),
        namesake: kep.is_some_and(|details| details.namesake),
        sig: kep.and_then(|details| details.sig.clone()).or_else(|| usual_sig(case)),
        components: distinct(
            listed
                .chain(tabled)
                .chain([&case.subject.component])
                .chain(scrapes.map(|item| &item.source.id.component)),
        ),
        former_names: distinct(stated().flat_map(|details| &details.former_names)),
        replacement: replacement(case).map(|fact| fact.value),
        requires: distinct(required.map(|(_, name)| name)),
        help: help.max().map(|(_, text)| text.clone()),
        ..Details::default()
    }
}

/// By each minor's newest list, so that a dependency which upstream drops is dropped here too.
pub fn requirements(case: &Case<'_>) -> Vec<(Minor, String)> {
    let current = case.evidence.iter().filter(|it| {
        it.source.id.format == Format::GateDependencies && case.coverage.is_newest(it.source)
    });
    let listed = current.filter_map(|it| it.claim.minor().zip(it.claim.details()));
    let pairs =
        listed.flat_map(|(minor, it)| it.requires.iter().map(move |name| (minor, name.clone())));
    Vec::from_iter(pairs.collect::<BTreeSet<_>>())
}

pub fn keps(case: &Case<'_>) -> BTreeSet<u32> {
    case.evidence.iter().filter_map(|item| item.claim.details()?.kep).collect()
}

pub fn kep_title(case: &Case<'_>, kep: Option<u32>) -> Option<String> {
    Source::kep_title(case.evidence.iter().map(|item| item.source), kep?)
}

pub fn needs(case: &Case<'_>) -> Vec<(Minor, Need)> {
    let mut needs = Vec::new();
    for Evidence { claim, source } in case.evidence {
        if let Some((minor, details)) = claim.minor().zip(claim.details())
            && !details.needs.is_empty()
            && case.coverage.is_newest(source)
        {
            needs.extend(details.needs.iter().map(|need| (minor, need.clone())));
        }
    }
    needs
}

pub fn noted(case: &Case<'_>) -> Vec<NotedEvent> {
    let noted = |item: &Evidence<'_>| {
        let EventClaim { event, confidence, pr, replacement, .. } = item.claim.event()?;
        Some(NotedEvent {
            version: item.claim.minor()?,
            event: *event,
            confidence: *confidence,
            pr: *pr,
            replacement: replacement.clone(),
        })
    };
    let mut noted: Vec<NotedEvent> = case.evidence.iter().filter_map(noted).collect();
    noted.sort_by_key(|it| it.version);
    noted
}

/// A page's `custom` says only how the metric is collected, so any other type is better.
pub fn metric_type(case: &Case<'_>) -> Option<String> {
    let typed = case.evidence.iter().filter_map(|item| {
        Some((item.claim.release, item.claim.observation()?.metric_type.as_ref()?))
    });
    typed
        .max_by_key(|&(release, name)| (name != "custom", release, name))
        .map(|(_, name)| name.clone())
}

fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
    names.filter(|name| !name.is_empty()).collect::<BTreeSet<_>>().into_iter().cloned().collect()
}

/// What a source says to use instead.
pub fn replacement(case: &Case<'_>) -> Option<Fact<String>> {
    let stated = case.evidence.iter().find_map(|item| {
        Some(Fact::new(item.claim.details()?.replacement.clone()?, item.source.id.format.basis()))
    });
    let is_sure = |told: &EventClaim| told.confidence == Confidence::Confident;
    // A gate's rename shows in its history even when in doubt, and must then say to what.
    let is_rename = |told: &EventClaim| told.event == Event::Renamed && case.subject.kind.is_gate();
    stated
        .or_else(|| Some(Fact::new(noted_replacement(case, is_sure)?, Basis::Mined)))
        .or_else(|| Some(Fact::new(noted_replacement(case, is_rename)?, Basis::Inferred)))
}

fn noted_replacement(case: &Case<'_>, counts: impl Fn(&EventClaim) -> bool) -> Option<String> {
    let named = case.evidence.iter().filter_map(|item| {
        let told = item.claim.event().filter(|told| counts(told))?;
        Some((item.claim.minor(), told.pr, told.replacement.as_ref()?))
    });
    named.filter(|(_, _, name)| **name != case.subject.name).max().map(|(_, _, name)| name.clone())
}

/// The SIG on more of the subject's pull requests than any other. A tie names none.
fn usual_sig(case: &Case<'_>) -> Option<String> {
    let mut prs: BTreeMap<&str, BTreeSet<Option<u32>>> = BTreeMap::new();
    for told in case.evidence.iter().filter_map(|item| item.claim.event()) {
        // SIG Testing is on any pull request that touches a test.
        for sig in told.sigs.iter().filter(|sig| *sig != "testing") {
            prs.entry(sig).or_default().insert(told.pr);
        }
    }
    let most = prs.values().map(BTreeSet::len).max()?;
    let mut leaders = prs.iter().filter(|(_, prs)| prs.len() == most);
    match (leaders.next(), leaders.next()) {
        (Some((sig, _)), None) => Some((*sig).to_owned()),
        _ => None,
    }
}

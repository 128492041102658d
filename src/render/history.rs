//! `gates history`, for people.

use super::text::{marked, on_off, or_blank};
use super::{Cell, Page, Table, Tone, count};
use crate::model::{Basis, Event, Minor, Releases, Stage};
use crate::query::SummarySource;
use crate::query::export::{ClaimRow, StateRow};
use crate::query::fields::DefaultChange;
use crate::query::history::{History, Stay, Step};

/// The width that the table needs to show whole links.
const WIDTH_FOR_LINKS: u16 = 140;

pub fn history(page: &mut Page, history: &History) {
    let owner = if history.kind.is_start_up() { history.components.first() } else { None };
    let noun = format!("{}{}", history.kind.noun(), or_blank(owner.map(|it| format!(" of {it}"))));
    page.heading(2, &format!("{} ({noun}): {}", history.name, history.status));
    if let Some(summary) = &history.summary {
        let from_note = history.summary_source == Some(SummarySource::Note);
        page.line(&format!("{}{summary}", if from_note { "From its first note: " } else { "" }));
    }
    bar(page, history);
    details(page, history);
    let whole_links = !page.is_markdown() && page.fits(WIDTH_FOR_LINKS);
    if !history.transitions.is_empty() {
        page.table(&transitions(&history.transitions, history.as_of, whole_links));
    }
    let mut cited: Vec<&Step> = history.transitions.iter().collect();
    cited.retain(|step| {
        step.note.is_some() || step.pr_url.is_some() && !whole_links && !page.is_markdown()
    });
    for (index, step) in cited.iter().enumerate() {
        if !cited[..index]
            .iter()
            .any(|earlier| earlier.row.pr == step.row.pr && earlier.note == step.note)
        {
            let pr = step.row.pr.map(|pr| format!(" #{pr}")).unwrap_or_default();
            page.item(
                &format!("{}{pr}: {}", or_blank(step.release), or_blank(step.note.as_ref())),
                if whole_links { None } else { step.pr_url.as_deref() },
            );
        }
    }
    if history.conflicts > 0 {
        page.gap();
        page.line(&format!(
            "Sources disagree on {}; see: gates conflicts {}",
            count(history.conflicts, "point"),
            history.name
        ));
    }
    if let Some(claims) = &history.evidence {
        page.heading(3, "Evidence");
        page.table(&evidence(claims, false));
    }
}

fn mark(state: &StateRow) -> (char, &'static str) {
    match state.stage {
        _ if state.served == Some(false) => ('·', "not served"),
        _ if state.deprecated_in.is_some_and(|version| version <= state.version) => {
            ('▚', "deprecated")
        }
        Some(Stage::Deprecated) => ('▚', "deprecated"),
        Some(Stage::Alpha) => ('░', "alpha"),
        Some(Stage::Beta) => ('▒', "beta"),
        Some(Stage::Ga) => ('█', "GA"),
        None if state.kind.is_start_up() => ('─', "accepted"),
        None => ('─', "stage unknown"),
    }
}

/// One character for each minor, and a key to the ones that it uses.
fn bar(page: &mut Page, history: &History) {
    let (Some(first), Some(last)) = (history.states.first(), history.states.last()) else {
        return;
    };
    let removals = || {
        history
            .transitions
            .iter()
            .filter(|step| step.row.event == Event::Removed)
            .map(|step| step.row.version)
    };
    let mut marks: Vec<_> =
        history.states.iter().map(|state| (state.version, mark(state))).collect();
    marks.extend(removals().filter(|&version| version > first.version).map(|version| {
        (version, ('×', if history.feature_stays { "gate removed" } else { "removed" }))
    }));
    marks.sort_unstable();
    let mut key: Vec<String> = Vec::new();
    for entry in marks.iter().map(|(_, (symbol, meaning))| format!("{symbol} {meaning}")) {
        if !key.contains(&entry) {
            key.push(entry);
        }
    }
    let symbols: String = marks.iter().map(|(_, (symbol, _))| symbol).collect();
    let (bar, key) = (
        format!("{} {symbols} {}", first.version, removals().fold(last.version, Ord::max)),
        key.join("  "),
    );
    let one_line = format!("{bar}    {key}");
    page.drawing(&if page.fits(one_line.chars().count() as u16) {
        one_line
    } else {
        format!("{bar}\n{key}")
    });
}

fn details(page: &mut Page, history: &History) {
    let joined = |names: &[String]| (!names.is_empty()).then(|| names.join(", "));
    if let Some(kep) = history.kep {
        let title = history.kep_title.as_ref().map(|title| format!(" ({title})"));
        page.item(&format!("KEP: {kep}{}", or_blank(title)), history.kep_url.as_deref());
    }
    let lines = [
        ("Outlook", history.outlook.clone()),
        ("SIG", history.sig.clone()),
        ("Components", if history.kind.is_start_up() { None } else { joined(&history.components) }),
        ("Type", history.metric_type.clone()),
        ("Labels", history.labels.as_deref().and_then(joined)),
        ("Requires", joined(&history.requires)),
        ("Guards", joined(&history.guards)),
        ("Former names", joined(&history.former_names)),
        (
            if history.renamed { "Renamed to" } else { "Replacement" },
            history.replacement.as_ref().map(|name| marked(name, history.replacement_basis)),
        ),
        (
            "Replaced in turn by",
            history.served_replacement.as_ref().map(|name| {
                marked(name, history.served_replacement_inferred.then_some(Basis::Inferred))
            }),
        ),
        ("First seen", history.first_seen.map(|version| format!("{version}; it may be older"))),
    ];
    for (label, value) in lines {
        if let Some(value) = value {
            page.item(&format!("{label}: {value}"), None);
        }
    }
    for DefaultChange { version, old, new, .. } in &history.default_changes {
        page.item(&format!("Default: {new} from {version}, and {old} before"), None);
    }
    let range = |first, last| Releases { first, last };
    for need in &history.needs_apis {
        let without =
            if need.fails { "kube-apiserver never gets ready" } else { "it does nothing" };
        let (apis, range) = (need.apis.join(" or "), range(need.from, need.through));
        page.item(&format!("Needs the API: {apis} in {range}, or {without}"), None);
    }
    for need in &history.needed_by_fields {
        let range = range(need.from, need.through);
        page.item(
            &format!("Needed by the field: {} of {} in {range}", need.field, need.component),
            None,
        );
    }
}

fn event_words(event: Event) -> String {
    match event.stage() {
        Some(stage) => stage.word().to_owned(),
        None if event == Event::Hidden => "hidden (not served)".to_owned(),
        None => event.to_string().replace('_', " "),
    }
}

fn stay_words(stay: Stay, newest: Option<Minor>) -> String {
    let days = stay
        .days
        .filter(|&days| days > 0)
        .map(|days| format!(", {}", count(days as usize, "day")))
        .unwrap_or_default();
    let end = match newest {
        Some(newest) if stay.ongoing => format!(", up to {newest}"),
        _ => String::new(),
    };
    format!("{}{days}{end}", count(stay.releases, "release"))
}

fn transitions(steps: &[Step], newest: Option<Minor>, whole_links: bool) -> Table {
    let mut table =
        Table::new(&["Version", "Date", "Event", "Default", "Time in stage", "Basis", "PR"]);
    let same_row = |a: &Step, b: &Step| {
        (a.row.version, a.row.patch) == (b.row.version, b.row.patch)
            && a.row.basis == b.row.basis
            && (b.row.pr.is_none() || a.row.pr == b.row.pr)
    };
    for group in steps.chunk_by(same_row) {
        let (step, row) = (&group[0], &group[0].row);
        let events =
            group.iter().map(|step| event_words(step.row.event)).collect::<Vec<_>>().join(", ");
        let ends =
            group.iter().any(|step| matches!(step.row.event, Event::Removed | Event::Hidden));
        table.push([
            row.patch
                .map_or_else(|| row.version.label(row.prerelease), |tag| tag.to_string())
                .into(),
            if row.patch.is_none() { or_blank(row.date).into() } else { Cell::default() },
            if ends {
                Cell::toned(events, Some(Tone::Danger))
            } else {
                Cell::stage(events, row.event.stage())
            },
            on_off(step.default).into(),
            or_blank(
                group
                    .iter()
                    .find_map(|step| step.time_in_stage)
                    .map(|stay| stay_words(stay, newest)),
            )
            .into(),
            Cell::basis(row.basis),
            match &step.pr_url {
                Some(url) if whole_links => url.into(),
                url => Cell::pr(row.pr, url.as_ref()),
            },
        ]);
    }
    table.without_blank_columns()
}

fn statement(claim: &ClaimRow) -> String {
    if let Some(event) = claim.event {
        return event.to_string()
            + &claim.replacement.as_ref().map(|name| format!(" (use {name})")).unwrap_or_default();
    }
    let parts = [
        Some(claim.stage.map_or("exists".to_owned(), |stage| format!("is {}", stage.word()))),
        claim.default.map(|on| on_off(Some(on)).to_owned()),
        claim.locked.map(|locked| if locked { "locked" } else { "unlocked" }.to_owned()),
        claim.deprecated_in.map(|version| format!("deprecated in {version}")),
        claim.through.as_ref().map(|last| {
            if last == "open" { "with no end".to_owned() } else { format!("through {last}") }
        }),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// Claims, each with its source, line and rule.
pub fn evidence(claims: &[ClaimRow], with_names: bool) -> Table {
    let mut table =
        Table::new(&["Release", "Kind", "Name", "Claim", "Written as", "Source", "Rule", "PR"]);
    for claim in claims {
        let rule = claim.rule.as_ref().zip(claim.confidence).map_or_else(
            || claim.format.to_string(),
            |(rule, confidence)| format!("{rule} ({confidence})"),
        );
        table.push([
            or_blank(claim.release).into(),
            or_blank(with_names.then_some(claim.kind)).into(),
            or_blank(with_names.then_some(&claim.name)).into(),
            statement(claim).into(),
            or_blank((claim.written != claim.name).then_some(&claim.written)).into(),
            format!("{}:{}", claim.source, claim.line).into(),
            rule.into(),
            Cell::pr(claim.pr, None),
        ]);
    }
    table.without_blank_columns()
}

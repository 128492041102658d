//! Sources that read well and yet cannot be right. One of them could change every answer.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::{Result, bail};

use crate::model::{Document, Format, Kind, Minor, Project, Reach, Release, Subject};
use crate::store::builtin;

/// Tables further apart than this many minors differ too much to be compared.
const FARTHEST_NEIGHBOUR: u16 = 2;
/// Of the names that its neighbours share, the percentage that a table may lack: first when it lies
/// between two tables, then when it is the oldest or the newest.
const MOST_MISSING: [usize; 2] = [10, 30];
/// Fewer missing names than this are never refused, or a small table could lose none.
const FEWEST_MISSING: usize = 10;

/// Refuses `new` documents that do not fit the others, or the `known` ones.
pub fn check(new: &[Document], known: &[&Document], project: &Project) -> Result<()> {
    refuse_leaps(new, known, project)?;
    let tables = new.iter().filter(|document| document.source.id.format.is_table());
    for table in tables {
        for &kind in &table.source.covers {
            refuse_thin(table, kind, known.iter().copied().chain(new))?;
        }
    }
    Ok(())
}

/// A warning for each source whose release may have lost its last zero, as `1.30` does in a
/// spreadsheet's cell or in YAML. A changelog's heading is text, and keeps it.
pub fn dropped_zeros(documents: &[Document], project: &Project) -> Result<Vec<String>> {
    let calendar = builtin::dates_for(project)?;
    let slip = |document: &Document| {
        let source = &document.source;
        let read = source.id.release.filter(|it| !it.is_patch() && !it.is_prerelease())?.minor;
        let meant = read.with_zero().filter(|&it| calendar.iter().any(|day| day.version == it))?;
        let place = place(document, document.claims.first()?.line);
        Some(format!("{place}: read as {read}; did you mean {}?", meant.digits()))
    };
    Ok(documents.iter().filter_map(slip).collect())
}

/// A warning for each feature list that lacks most of the newest built-in table. A list
/// says that what it lacks is gone, which is wrong of one that was cut or filtered.
pub fn thin_lists(documents: &[Document], project: &Project) -> Result<Vec<String>> {
    let is_list = |it: &&Document| it.source.id.format == Format::FeatureList;
    let lists = Vec::from_iter(documents.iter().filter(is_list));
    if lists.is_empty() || !project.is_kubernetes() {
        return Ok(Vec::new());
    }
    let known = builtin::documents()?;
    let tables = known.iter().filter(|it| it.source.id.format == Format::GateTable);
    let Some(table) = tables.max_by_key(|it| it.source.id.release) else { return Ok(Vec::new()) };
    let tabled = names(table, Kind::Gate);
    let warning = |list: &Document| {
        let minor = list.source.minor().filter(|&it| Some(it) > table.source.minor())?;
        let missing = tabled.difference(&names(list, Kind::Gate)).count();
        (missing * 2 > tabled.len()).then(|| {
            format!(
                "{}: it lacks {missing} of {} known gates, which count as removed in {minor}; if it is cut short or filtered, undo this with `gates sources --forget {}`",
                list.source.path,
                tabled.len(),
                list.source.id
            )
        })
    };
    Ok(lists.into_iter().filter_map(warning).collect())
}

fn place(document: &Document, line: u32) -> String {
    format!("{}: line {line}", document.source.path)
}

/// Each minor that a document names, with a line that is about it.
fn minors(document: &Document) -> impl Iterator<Item = (Minor, u32)> {
    let lines = document.notes.iter().map(|note| note.line);
    let first_line = lines.chain(document.claims.iter().map(|claim| claim.line)).next();
    let claimed = document.claims.iter().flat_map(|claim| {
        let last = claim.observation().and_then(|seen| match seen.reach {
            Reach::Through(last) => Some(last),
            Reach::Release | Reach::Open => None,
        });
        claim.minor().into_iter().chain(last).map(|minor| (minor, claim.line))
    });
    claimed.chain(document.source.minor().map(|minor| (minor, first_line.unwrap_or(1))))
}

/// Every minor up to the newest gets a state, so a slip such as v1.83 would invent dozens.
fn refuse_leaps(new: &[Document], known: &[&Document], project: &Project) -> Result<()> {
    let Some(longest_leap) = project.profile.longest_leap else { return Ok(()) };
    let dated = builtin::dates_for(project)?.into_iter().map(|dates| dates.version);
    let Some(mut newest) = dated.chain(known.iter().filter_map(|it| it.source.minor())).max()
    else {
        return Ok(());
    };
    let mut later = BTreeMap::new();
    for document in new {
        for (minor, line) in minors(document).filter(|&(minor, _)| minor > newest) {
            later.entry(minor).or_insert((document, line));
        }
    }
    for (minor, (document, line)) in later {
        if minor > newest.plus(longest_leap) {
            bail!(
                "{}: {minor} is far past {newest}, the newest known release, so nothing was imported; if it is no slip, import the releases before it too",
                place(document, line)
            );
        }
        newest = minor;
    }
    Ok(())
}

fn names(table: &Document, kind: Kind) -> HashSet<&Subject> {
    table.claims.iter().map(|claim| &claim.subject).filter(|subject| subject.kind == kind).collect()
}

/// A table says that all it lacks is gone, so one that was cut or filtered must not pass.
fn refuse_thin<'a>(
    table: &Document,
    kind: Kind,
    others: impl Iterator<Item = &'a Document>,
) -> Result<()> {
    let id = &table.source.id;
    let Some(release) = id.release else { return Ok(()) };
    let is_near = |other: Release| {
        other != release
            && other.minor <= release.minor.plus(FARTHEST_NEIGHBOUR)
            && release.minor <= other.minor.plus(FARTHEST_NEIGHBOUR)
    };
    let near: BTreeMap<Release, &Document> = others
        .filter(|it| it.source.id.format == id.format && it.source.id.component == id.component)
        .filter(|it| it.source.covers.contains(&kind))
        .filter_map(|it| Some((it.source.id.release.filter(|&other| is_near(other))?, it)))
        .collect();
    let (mut before, mut after) = (near.range(..release).rev(), near.range(release..));
    let (neighbours, most): (BTreeMap<_, _>, _) = match (before.next(), after.next()) {
        (Some(before), Some(after)) => ([before, after].into(), MOST_MISSING[0]),
        (one, other) => {
            let second = before.next().or(after.next());
            (one.or(other).into_iter().chain(second).collect(), MOST_MISSING[1])
        }
    };
    let lists = neighbours.values().map(|neighbour| names(neighbour, kind));
    let shared = lists.reduce(|a, b| &a & &b).unwrap_or_default();
    let own = names(table, kind);
    let missing: BTreeSet<&str> = shared.difference(&own).map(|it| it.name.as_str()).collect();
    if missing.len() >= FEWEST_MISSING && missing.len() * 100 > shared.len() * most {
        let tags: Vec<String> = neighbours.keys().map(ToString::to_string).collect();
        bail!(
            "{}: the table of {release} has {} {}s, and lacks {} of the {} that are in {} (such as {}). A table must list them all, so nothing was imported; is it cut short or filtered?",
            table.source.path,
            own.len(),
            kind.noun(),
            missing.len(),
            shared.len(),
            tags.join(" and "),
            missing.into_iter().take(3).collect::<Vec<_>>().join(", ")
        );
    }
    Ok(())
}

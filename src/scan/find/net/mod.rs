//! The safety net. It starts from the names, so it needs to know no syntax: each place where one
//! stands and that no reader claimed becomes a usage, is set aside, or stays unclaimed.

mod aside;
mod gate;
mod metric;
mod spot;
mod start_up;
mod verdict;

use std::cell::LazyCell;
use std::collections::HashMap;

use super::name_pattern;
use crate::input::span::{Span, covers};
use crate::model::{Kind, Subject};
use crate::scan::names::NameMatch;
use crate::scan::owner::Owner;
use crate::scan::owner::context::Context;
use crate::scan::sighting::{Aside, Sighting};
use crate::scan::site::Site;
use crate::scan::syntax::nesting::Nesting;
use crate::scan::usage::Usages;
pub use spot::{SourceFile, Spot};
use verdict::Meaning;

/// How often one name is listed as set aside in one text. A scrape repeats it without end.
const MAX_SET_ASIDE: usize = 100;

/// `claimed` are the places that the reader or a decoder has dealt with, sorted and apart.
pub fn scan(source: SourceFile, claimed: &[Span], sentences: &[Span], context: Context) -> Usages {
    let mut usages = Usages::default();
    let whole_file = aside::whole_file(source);
    let scripts = LazyCell::new(|| aside::scripts(source));
    let mut nesting = Nesting::new(source.text);
    let (mut gates, mut metrics) = (gate::GateJudge::new(source), metric::MetricJudge::default());
    let mut set_aside: HashMap<String, usize> = HashMap::new();
    let mut names: Vec<_> = unclaimed(source.text, claimed, context).collect();
    if whole_file.is_none() {
        names.extend(start_up::names(source, claimed, context));
        names.sort_by_key(|(span, _)| span.start);
    }
    for (span, subject) in names {
        if usages.is_too_large() {
            break;
        }
        if subject.kind.is_gate() && !gates.may_count(&span) {
            continue;
        }
        let (mut aside, mut owner) = (whole_file, Owner::UNKNOWN);
        // A page's scripts also hold its data and its search index, so only a usage counts there.
        let is_in_script = aside == Some(Aside::Prose) && covers(&scripts, &span);
        if aside.is_none() || is_in_script {
            let spot = Spot::new(source, &mut nesting, span.clone(), context);
            let verdict = match aside::by_line(&spot) {
                Some(reason) => Meaning::Aside(reason),
                None if subject.kind != Kind::Metric && covers(sentences, &span) => {
                    Meaning::Aside(Aside::Prose)
                }
                None if subject.kind.is_gate() => gates.judge(&spot),
                None if subject.kind.is_start_up() => {
                    let prose = || aside::is_sentence(&spot).then_some(Aside::Prose);
                    aside::by_surroundings(&spot)
                        .or_else(prose)
                        .map_or(Meaning::Unclaimed, Meaning::Aside)
                }
                None => metrics.judge(&spot, &subject.name),
            };
            match verdict {
                Meaning::Usage(mut found) => {
                    let is_unsure = source.is_code() || is_in_script || spot.is_guarded();
                    found.mark_conditional(|_| is_unsure);
                    usages.extend(*found);
                    continue;
                }
                Meaning::Aside(reason) => aside = Some(reason),
                Meaning::Unclaimed if subject.kind != Kind::Metric => owner = spot.context().owner,
                Meaning::Unclaimed => {}
            }
        }
        if aside.is_some() {
            let count = set_aside.entry(subject.name.clone()).or_default();
            *count += 1;
            if *count > MAX_SET_ASIDE {
                continue;
            }
        }
        let sightings = vec![Sighting { site: Site::at(span), subject, owner, aside }];
        usages.extend(Usages { sightings, ..Usages::default() });
    }
    usages
}

/// The known names, written out or spelt by a regex, in order.
fn unclaimed(
    text: &str,
    claimed: &[Span],
    context: Context,
) -> impl Iterator<Item = (Span, Subject)> {
    let mut done = 0;
    context.names.find(text).into_iter().flat_map(move |(span, found)| match found {
        _ if span.start < done => Vec::new(),
        NameMatch::Name(_) if covers(claimed, &span) => Vec::new(),
        NameMatch::Name(kind) => vec![(span.clone(), Subject::new(kind, &text[span]))],
        NameMatch::Stem => {
            done = name_pattern::group_end(text, span.end);
            let is_new =
                text[span.start..done].contains('|') && !covers(claimed, &(span.start..done));
            if is_new { spelt(text, span.start..done, context) } else { Vec::new() }
        }
    })
}

fn spelt(text: &str, regex: Span, context: Context) -> Vec<(Span, Subject)> {
    let found = name_pattern::scan(&text[regex.clone()], |name| Some(name));
    let mut metrics = found.shifted(regex.start).metrics;
    metrics.retain(|it| context.names.kind(&it.series) == Some(Kind::Metric));
    metrics.sort_by_key(|it| it.site.name.start);
    metrics.into_iter().map(|it| (it.site.name, Subject::new(Kind::Metric, it.series))).collect()
}

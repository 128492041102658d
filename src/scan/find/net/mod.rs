//! The safety net. It starts from the names, so it needs to know no syntax: each place where one
//! stands and that no finder claimed becomes a usage, is set aside, or stays unclaimed.

mod aside;
mod gate;
mod metric;
mod spot;

use super::name_pattern;
use crate::model::{Kind, Subject};
use crate::scan::names::Found;
use crate::scan::owner::Owner;
use crate::scan::owner::context::Context;
use crate::scan::sighting::{Aside, Sighting};
use crate::scan::site::{Site, Span, covers};
use crate::scan::syntax::nesting::Nesting;
use crate::scan::usage::Usages;
pub use spot::{Source, Spot};

enum Verdict {
    Usage(Usages),
    Aside(Aside),
    Unclaimed,
}

/// `claimed` are the places that finders or decoders have dealt with, sorted and apart.
pub fn scan(source: Source, claimed: &[Span], context: Context) -> Usages {
    let mut usages = Usages::default();
    let mut nesting = Nesting::new(source.text);
    let (mut gates, mut metrics) = (gate::Judge::new(source), metric::Judge::default());
    for (span, subject) in unclaimed(source.text, claimed, context) {
        if subject.kind.is_gate() && !gates.may_count(&span) {
            continue;
        }
        let spot = Spot::new(source, &mut nesting, span, context);
        let verdict = match aside::anywhere(&spot) {
            Some(reason) => Verdict::Aside(reason),
            None if subject.kind.is_gate() => gates.judge(&spot),
            None => metrics.judge(&spot, &subject.name),
        };
        let aside = match verdict {
            Verdict::Usage(mut found) => {
                let is_unsure = spot.is_guarded() || source.is_code();
                found.mark_conditional(|_| is_unsure);
                usages.extend(found);
                continue;
            }
            Verdict::Aside(reason) => Some(reason),
            Verdict::Unclaimed => None,
        };
        let is_open = aside.is_none() && subject.kind.is_gate();
        let owner = if is_open { spot.context().owner } else { Owner::UNKNOWN };
        usages.sightings.push(Sighting { site: Site::at(spot.span), subject, owner, aside });
    }
    usages
}

/// The known names, written out or spelt by a regex, in order.
fn unclaimed(text: &str, claimed: &[Span], context: Context) -> Vec<(Span, Subject)> {
    let (mut names, mut done) = (Vec::new(), 0);
    for (span, found) in context.names.find(text) {
        match found {
            _ if span.start < done => {}
            Found::Name(_) if covers(claimed, &span) => {}
            Found::Name(kind) => names.push((span.clone(), Subject::new(kind, &text[span]))),
            Found::Stem => {
                let regex = span.start..name_pattern::group_end(text, span.end);
                done = regex.end;
                if !covers(claimed, &regex) && text[regex.clone()].contains('|') {
                    let spelt = name_pattern::scan(&text[regex], |name| Some(name));
                    let mut spelt = spelt.shifted(span.start).metrics;
                    spelt.retain(|it| context.names.kind(&it.series) == Some(Kind::Metric));
                    spelt.sort_by_key(|it| it.site.name.start);
                    let named = spelt.into_iter();
                    names.extend(
                        named.map(|it| (it.site.name, Subject::new(Kind::Metric, it.series))),
                    );
                }
            }
        }
    }
    names
}

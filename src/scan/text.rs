//! Finds where a text uses gates and metrics. There is one file for each syntax.
//!
//! Every scanner gives places in the text that it was handed. One that hands on a part of its
//! text, such as a block scalar or a here-document, moves the results back to its own offsets.

use super::find::{document, promql, scrape, shell, start_up, yaml};
use super::mentions::Mentions;
use super::owner::context::Context;
use super::owner::{Owners, Program};
use super::start_up::StartUp;
use super::syntax::detect::Syntax;
use super::syntax::{braces, template};
use super::usage::{GateList, Handling, Usages};

/// How many times one text may be embedded in another.
const MAX_EMBEDDING: u8 = 16;

/// The usages in one file, whoever they belong to.
pub fn scan(path: &str, text: &str, owners: &Owners) -> Usages {
    let named = Syntax::of_name(path);
    let mut mentions = Mentions::of(text);
    mentions.start_up =
        mentions.start_up && named != Some(Syntax::Code) && start_up::names_component(path, text);
    if named == Some(Syntax::Prose) && mentions.gates {
        return Usages::gap(
            0,
            "documentation or a log, so the gates that it names are not checked",
        );
    }
    if !mentions.any() && named != Some(Syntax::Promql) {
        return Usages::default();
    }
    let template = template::mask(text);
    let mut context = Context::new(owners, path);
    context.templated = template.has_tags();
    let mut usages = template.apply(embedded(template.text(), named, context));
    usages.start_up.drop_repeats();
    let is_ours = |list: &GateList| list.owner.program.is_kubernetes();
    if usages.gates.iter().any(is_ours) && (owners.names_vendor(path) || owners.names_vendor(text))
    {
        let strict = usages.gates.iter_mut().filter(|list| list.handling == Handling::Strict);
        strict.for_each(|list| list.handling = Handling::LogsUnknown);
    }
    // A string that is never closed has no closing quote to count.
    usages.visit(|site| site.entry.end = site.entry.end.min(text.len()));
    for metric in &mut usages.metrics {
        let program = metric.owner.program;
        let is_named = program.is_kubernetes() || matches!(program, Program::Project(_));
        metric.shared = !is_named && owners.is_shared_metric(&metric.series);
    }
    usages
}

/// Scans a text in the syntax that its name gave, or else in the one that it looks like.
pub fn embedded(text: &str, named: Option<Syntax>, mut context: Context) -> Usages {
    context.embedding += 1;
    if context.embedding > MAX_EMBEDDING {
        let reason = format!("text is embedded deeper than the limit of {MAX_EMBEDDING} levels");
        return Usages::refusal(0, reason);
    }
    match named.unwrap_or_else(|| Syntax::of_text(text)) {
        Syntax::Prose => Usages::default(),
        Syntax::Scrape => scrape::scan(text, context),
        Syntax::Promql => promql::scan(text, context.owners),
        Syntax::Braces => document::scan(braces::parse(text), text, context),
        Syntax::Yaml => yaml::scan(text, named.is_some(), context),
        Syntax::Shell => shell::scan(text, context),
        Syntax::Code => {
            // A program may build, compare or test a flag, as well as pass it on.
            let mut usages = shell::scan(text, context);
            usages.mark_conditional(|_| true);
            usages.start_up = StartUp::default();
            usages.gaps.retain(|gap| gap.refused);
            usages
        }
    }
}

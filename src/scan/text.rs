//! Finds where a text uses gates and metrics. There is one file for each syntax.
//!
//! Every scanner gives places in the text that it was handed. One that hands on a part of its
//! text, such as a block scalar or a here-document, moves the results back to its own offsets.

use super::find::{document, promql, scrape, shell, yaml};
use super::mentions::Mentions;
use super::owner::context::Context;
use super::owner::{Owners, Program};
use super::syntax::detect::Syntax;
use super::syntax::{braces, template};
use super::usage::Usages;

/// How many times one text may be embedded in another.
const MAX_EMBEDDING: u8 = 16;

/// The usages in one file, without those that belong to other programs.
pub fn scan(path: &str, text: &str, owners: &Owners) -> Usages {
    let named = Syntax::of_name(path);
    let mentions = Mentions::of(text);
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
    usages.gates.retain(|list| !owners.is_foreign(list.owner.program));
    usages.metrics.retain_mut(|metric| {
        let program = metric.owner.program;
        let is_ours = program.is_kubernetes() || program == Program::Project;
        metric.shared = !is_ours && owners.is_shared_metric(&metric.series);
        let is_another_jobs = metric.shared && program == Program::Unlisted;
        !owners.is_foreign(program) && !is_another_jobs
    });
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
            usages.gaps.retain(|gap| gap.refused);
            usages
        }
    }
}

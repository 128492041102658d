//! The usages in one text: what its tree holds, then what is encoded in it, and last the net.

use std::sync::Arc;

use super::find::net::{self, SourceFile, Spot};
use super::hints::{GATE_WORD, Hints};
use super::owner::Program;
use super::owner::context::Context;
use super::settings::{self, Input, MAX_EMBEDDING, too_deep};
use super::site::Site;
use super::syntax::detect::{Language, is_vendored};
use super::syntax::encoded::{self, Blob};
use super::syntax::nesting::Nesting;
use super::syntax::{archive, template, yaml};
use super::usage::{MAX_USAGES, Usages};
use super::variables::Link;
use crate::input::span::{covers, joined};
use crate::input::text::decode;

/// The values of the chart that the text is a template of.
type Values<'v> = &'v dyn Fn() -> Arc<serde_json::Value>;

/// The usages in one file, whoever they belong to.
pub fn scan(
    path: &str,
    text: &str,
    links: &[Link],
    mut context: Context,
    values: Values,
) -> Usages {
    let source = SourceFile { path, text, language: Language::of_name(path) };
    let is_text_only = matches!(source.language, Some(Language::Prose | Language::Patch));
    let mut template = None;
    let mut usages = Usages::default();
    if !is_text_only && !source.is_code() {
        let searched = &yaml::without_definitions(path, text);
        let hints = Hints::find(path, searched, context.installers)
            .with_objects(text, &context.names.objects);
        let is_query = source.language == Some(Language::Promql);
        if is_query || !links.is_empty() || hints.has_any(&(0..text.len())) {
            let template = template.insert(template::mask(text));
            context.templated = template.has_tags();
            usages = settings::read(&Input { path, template, hints, links }, context);
        }
    }
    let is_library = source.is_code() && is_vendored(path);
    let blobs = if is_text_only || is_library { Vec::new() } else { encoded::blobs(text) };
    let mut claimed: Vec<_> = blobs.iter().map(|blob| blob.span.clone()).collect();
    for list in usages.gates_mut() {
        let count = list.settings.len();
        list.settings.retain(|setting| !covers(&claimed, &setting.site.name));
        list.open |= list.settings.len() < count;
    }
    usages.visit(|site| claimed.push(site.name.clone()));
    claimed.append(&mut usages.foreign_flags);
    let sentences = joined(std::mem::take(&mut usages.sentences));
    usages.extend(net::scan(source, &joined(claimed), &sentences, context));
    let mut nesting = None;
    for Blob { span, bytes } in blobs {
        let nesting = nesting.get_or_insert_with(|| Nesting::new(text));
        usages.extend(decoded(bytes, &Spot::new(source, nesting, span, context)));
    }
    if usages.is_too_large() {
        return Usages::refusal(0, format!("it holds more than the limit of {MAX_USAGES} usages"));
    }
    if !usages.invocations.is_empty() || !usages.metrics.is_empty() || template.is_some() {
        usages = template.unwrap_or_else(|| template::mask(text)).apply(usages, values);
    }
    settle(usages, text, context)
}

/// What an encoded text holds. Its places are all the whole of the encoded text.
fn decoded(bytes: Vec<u8>, spot: &Spot) -> Usages {
    let mut usages = Usages::default();
    if spot.nesting.is_comment(spot.span.start) {
        return usages;
    }
    let mut context = spot.context();
    context.embedding += 1;
    let members = match archive::unpack(bytes, context.budget) {
        Ok(_) if context.embedding > MAX_EMBEDDING => return too_deep().shifted(spot.span.start),
        Ok(members) => members,
        Err(error) => {
            return Usages::gap(spot.span.start, format!("encoded data is not read: {error}"));
        }
    };
    let key = spot.keys().next().unwrap_or_default();
    let file = spot.written_file().unwrap_or(key);
    for member in members {
        let Ok(mut text) = decode(member.bytes) else { continue };
        if GATE_WORD.is_match(key) && !GATE_WORD.is_match(&text) {
            text.insert_str(0, "--feature-gates=");
        }
        let path = format!("{file}{}", member.path);
        usages.extend(scan(
            &path,
            &text,
            &[],
            context.owned_by(context.owners.path(&path)),
            &Arc::default,
        ));
    }
    let whole = Site { encoded: true, ..Site::at(spot.span.clone()) };
    usages.visit(|site| *site = Site { conditional: site.conditional, ..whole.clone() });
    usages.gaps.iter_mut().for_each(|gap| (gap.offset, gap.link) = (spot.span.start, None));
    usages
}

/// What can be told only once the whole text has been read.
fn settle(mut usages: Usages, text: &str, context: Context) -> Usages {
    let is_partly_read = usages.gates().flat_map(|it| &it.settings).any(|it| it.site.loose);
    usages.gates_mut().for_each(|list| list.open |= is_partly_read);
    // A string that is never closed has no closing quote to count.
    usages.visit(|site| site.entry.end = site.entry.end.min(text.len()));
    for metric in &mut usages.metrics {
        let program = metric.owner.program;
        let is_named = program.is_kubernetes() || matches!(program, Program::Project(_));
        metric.shared = !is_named && context.owners.is_shared_metric(&metric.series);
    }
    usages
}

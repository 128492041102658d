//! The usages in one text: the finders first, then what is encoded in it, and last the net.
//!
//! Every finder gives places in the text that it was handed. One that hands on a part of its
//! text, such as a block scalar or a here-document, moves the results back to its own offsets.

use std::sync::Arc;

use serde::de::IgnoredAny;

use super::find::net::{self, SourceFile, Spot};
use super::find::{document, promql, scrape, shell, start_up, yaml};
use super::mentions::{GATE_WORD, Mentions};

use super::owner::Program;
use super::owner::context::{Context, Finders};
use super::site::Site;
use super::start_up::StartUp;
use super::syntax::detect::{Syntax, is_vendored};
use super::syntax::encoded::{self, Blob};
use super::syntax::nesting::Nesting;
use super::syntax::{archive, braces, template, toml};
use super::usage::{Form, GateList, Handling, MAX_USAGES, Setting, Usages, Value};
use crate::input::span::{covers, joined};
use crate::input::text::decode;

/// How many times one text may be embedded in another.
const MAX_EMBEDDING: u8 = 16;

pub const FINDERS: Finders = Finders { text: embedded, entry: document::scan_entry };

/// The values of the chart that the text is a template of.
type Values<'v> = &'v dyn Fn() -> Arc<serde_json::Value>;

/// The usages in one file, whoever they belong to.
pub fn scan(path: &str, text: &str, mut context: Context, values: Values) -> Usages {
    let source = SourceFile { path, text, syntax: Syntax::of_name(path) };
    let is_read = match source.syntax {
        Some(Syntax::Prose | Syntax::Patch) => false,
        _ => !(source.is_code() && is_vendored(path)),
    };
    let mut template = None;
    let mut usages = Usages::default();

    if is_read && has_work_for_finders(source) {
        let template = template.insert(template::mask(text));
        context.templated = template.has_tags();
        usages.extend(embedded(template.text(), source.syntax, context));
    }
    let blobs = if is_read { encoded::blobs(text) } else { Vec::new() };
    let mut claimed: Vec<_> = blobs.iter().map(|blob| blob.span.clone()).collect();
    for list in &mut usages.gates {
        let count = list.settings.len();
        let is_strict = list.form == Form::Flag && list.owner.program.is_component();
        list.settings.retain(|it| {
            !covers(&claimed, &it.site.name) && is_gate(it, is_strict, source, context)
        });
        list.open |= list.settings.len() < count;
    }
    usages.visit(|site| claimed.push(site.name.clone()));
    usages.extend(net::scan(source, &joined(claimed), context));
    let mut nesting = None;
    for Blob { span, bytes } in blobs {
        let nesting = nesting.get_or_insert_with(|| Nesting::new(text));
        usages.extend(decoded(bytes, &Spot::new(source, nesting, span, context)));
    }
    if usages.is_too_large() {
        return Usages::refusal(0, format!("it holds more than the limit of {MAX_USAGES} usages"));
    }
    if usages.is_empty() {
        return usages;
    }
    if !usages.gates.is_empty() || !usages.metrics.is_empty() || template.is_some() {
        usages = template.unwrap_or_else(|| template::mask(text)).apply(usages, values);
    }
    settle(usages, source, context)
}

fn has_work_for_finders(source: SourceFile) -> bool {
    let mentions = Mentions::of(source.text);
    mentions.gates
        || source.syntax == Some(Syntax::Promql)
        || (!source.is_code()
            && (mentions.metrics
                || (mentions.start_up && start_up::names_component(source.path, source.text))))
}

/// A finder takes what stands where a gate would. In code, that is often an expression.
/// `is_strict` is for the flag of a component, which takes every `name=value` for a gate.
fn is_gate(setting: &Setting, is_strict: bool, source: SourceFile, context: Context) -> bool {
    let name = setting.name.as_str();
    let is_identifier = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
    let capitals = name.chars().filter(char::is_ascii_uppercase).count();
    let is_plausible = match setting.value {
        Value::Bool(_) => !source.is_code() || (capitals > 0 && setting.site.value.is_some()),
        _ if source.is_code() => false,
        Value::Missing | Value::Invalid(_) if is_strict && setting.site.value.is_some() => true,
        Value::Missing => capitals > 1 && !name.contains(['_', '.']),
        Value::Invalid(_) | Value::Unknown => capitals > 0 || name.contains('.'),
    };
    context.names.kind(name).is_some() || (is_identifier && is_plausible)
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
            context.owned_by(context.owners.path(&path)),
            &Arc::default,
        ));
    }
    let whole = Site { encoded: true, ..Site::at(spot.span.clone()) };
    usages.visit(|site| *site = Site { conditional: site.conditional, ..whole.clone() });
    usages.gaps.iter_mut().for_each(|gap| gap.offset = spot.span.start);
    usages
}

/// What can be told only once the whole text has been read.
fn settle(
    mut usages: Usages,
    SourceFile { path, text, .. }: SourceFile,
    context: Context,
) -> Usages {
    let owners = context.owners;
    usages.start_up.drop_repeats();
    let is_ours = |list: &GateList| list.owner.program.is_kubernetes();
    let is_vendors = usages.gates.iter().any(is_ours)
        && (owners.names_vendor(path) || owners.names_vendor(text));
    let is_partly_read = usages.gates.iter().flat_map(|it| &it.settings).any(|it| it.site.loose);
    for list in &mut usages.gates {
        list.open |= is_partly_read;
        if is_vendors && list.handling == Handling::Strict {
            list.handling = Handling::LogsUnknown;
        }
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

fn too_deep() -> Usages {
    Usages::refusal(0, format!("text is embedded deeper than the limit of {MAX_EMBEDDING} levels"))
}

/// A word about JSON that is not valid, which the tolerant parser reads all the same.
fn invalid_json(text: &str) -> Option<Usages> {
    let error =
        serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>().find_map(Result::err)?;
    let offset =
        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let cause = error.to_string();
    let cause = cause.split(" at line ").next()?;
    Some(Usages::gap(
        offset,
        format!("not valid JSON ({cause}), so read as far as its brackets allow"),
    ))
}

/// Scans a text in the syntax that its name gave, or else in the one that it looks like.
fn embedded(text: &str, named: Option<Syntax>, mut context: Context) -> Usages {
    context.embedding += 1;
    if context.embedding > MAX_EMBEDDING {
        return too_deep();
    }
    match named.unwrap_or_else(|| Syntax::of_text(text)) {
        Syntax::Prose | Syntax::Patch => Usages::default(),
        Syntax::Json => {
            let mut usages = document::scan(braces::parse(text), text, context);
            usages.extend(
                (!context.templated).then(|| invalid_json(text)).flatten().unwrap_or_default(),
            );
            usages
        }
        Syntax::Toml => document::scan(toml::parse(text), text, context),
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

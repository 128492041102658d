//! Flags in a document: a container's arguments, and the lists and maps that installers take.

use super::carrier::{Name, surrounding};
use super::flag::{self, Dashes};
use super::word::Word;
use super::{command, config, of_lines};
use crate::scan::mentions::{Mentions, is_dynamic};
use crate::scan::owner::context::Context;
use crate::scan::owner::words::squash;
use crate::scan::owner::{Owner, Program};
use crate::scan::start_up::{
    CommandLine, DISABLE_PLUGINS, ENABLE_PLUGINS, FlagUse, Item, ItemValue, RUNTIME_CONFIG,
    Spelling,
};
use crate::scan::syntax::tree::{Node, NodeShape};
use crate::scan::usage::{Site, Usages};

/// How installers' keys end, each with the flag that is made from it. The first that fits counts.
const DERIVED: [(&str, &str); 4] = [
    ("disableadmissionplugins", DISABLE_PLUGINS),
    ("admissionplugins", ENABLE_PLUGINS),
    ("admissioncontrol", ENABLE_PLUGINS),
    ("runtimeconfig", RUNTIME_CONFIG),
];

/// `outer` is the context of the key, not of its value.
pub fn in_entry(key: &str, value: &Node, source: &str, outer: Context) -> Usages {
    if !value.mentions.start_up && !Mentions::of_key(key).start_up {
        return Usages::default();
    }
    let name = Name::new(key);
    let owner = name.component(outer);
    let mut configs =
        Vec::from_iter(owner.and_then(|owner| config::part(&name, value, owner, outer)));
    let keys: Vec<&str> = key.split(['.', '/']).collect();
    let mut lines = Vec::new();
    if configs.is_empty() {
        lines.extend(under(&keys, value, source, outer));
    }
    if let Some(owner) = owner {
        for (inner, value) in value.entries() {
            configs.extend(config::part(&Name::new(&inner.text), value, owner, outer));
            lines.extend(under(&[key, &inner.text], value, source, outer));
        }
    }
    // Commands as lists in a list, as cloud-init takes them.
    let commands = if matches!(value.shape, NodeShape::List(_)) { value.items() } else { &[] };
    for command in commands {
        if let NodeShape::List(items) = &command.shape {
            lines.extend(command::of_arguments(&words(items, source), outer));
        }
    }
    let mut usages = of_lines(lines, outer);
    usages.start_up.configs = configs;
    usages
}

/// `context` is the one inside the map.
pub fn in_map(map: &Node, source: &str, outer: Context, context: Context) -> Usages {
    if !map.mentions.start_up {
        return Usages::default();
    }
    let mut lines = container(map, source, context);
    lines.extend(variable(map, source, context));
    lines.extend(patch(map, source, context));
    lines.extend(kind(map, context));
    let mut usages = of_lines(lines, context);
    usages.start_up.configs.extend(config::read(map, outer));
    usages
}

/// The flags in a value, by the keys that lead to it.
fn under(keys: &[&str], value: &Node, source: &str, outer: Context) -> Option<CommandLine> {
    let (last, above) = keys.split_last()?;
    let context = above.iter().fold(outer, |context, key| context.under_key(key));
    let squashed = squash(last);
    if let Some((_, flag)) = DERIVED.iter().find(|(ending, _)| squashed.ends_with(ending)) {
        return derived(flag, value, source, context.under_key(last).owner);
    }
    let name = Name::new(last);
    let parent = || {
        let (parent, above) = above.split_last()?;
        let context = above.iter().fold(outer, |context, key| context.under_key(key));
        Name::new(parent).component(context)
    };
    let owner = match name.component(context) {
        Some(owner) => owner,
        None if name.is_generic() => parent().or_else(|| surrounding(context))?,
        None => return None,
    };
    let dashes = if name.says_arguments() { Dashes::Optional } else { Dashes::Required };
    arguments(value, source, owner, dashes).filter(|line| !line.flags.is_empty())
}

/// A map of flags, a list of `name` and `value`, a list of arguments, or one string.
fn arguments(value: &Node, source: &str, owner: Owner, dashes: Dashes) -> Option<CommandLine> {
    let mut line = match &value.shape {
        NodeShape::Scalar(text) => {
            let words = Word::of(text, source).words();
            let is_one_flag = words.len() == 1 && text.text.contains('=');
            let dashes = if is_one_flag { dashes } else { Dashes::Required };
            (is_one_flag || command::starts_with_flag(&words))
                .then(|| flag::line(&words, owner, dashes))?
        }
        NodeShape::List(items) => {
            let words = words(items, source);
            if dashes == Dashes::Required && !command::starts_with_flag(&words) {
                return None;
            }
            let mut line = flag::line(&words, owner, dashes);
            for item in items.iter().filter(|item| item.scalar().is_none()) {
                let pair = item.get("name").and_then(Node::scalar).zip(item.span());
                let flag = pair.and_then(|(name, entry)| {
                    keyed(&Word::of(name, source), item.get("value"), entry, source)
                });
                line.open |= flag.is_none();
                line.flags.extend(flag);
            }
            line
        }
        // Terraform's `variable "kubelet_extra_args" { default = ... }`.
        NodeShape::Map(_) if value.get("default").or(value.get("type")).is_some() => {
            return arguments(value.get("default")?, source, owner, dashes);
        }
        NodeShape::Map(entries) => {
            let mut line = flag::empty(owner, 0..0);
            for (key, value) in entries.iter() {
                let name = Word::of(key, source);
                // Helm takes a null to mean "leave this key out".
                let is_null = value
                    .scalar()
                    .is_some_and(|it| it.quote.is_none() && matches!(&*it.text, "~" | "null"));
                let entry =
                    name.whole.start..value.span().map_or(0, |it| it.end).max(name.whole.end);
                line.open |= is_dynamic(name.text);
                if !is_null && (dashes == Dashes::Optional || name.is_flag()) {
                    line.flags.extend(keyed(&name, Some(value), entry, source));
                }
            }
            line
        }
    };
    line.scope.entry = value.span()?;
    line.flags.iter_mut().for_each(|flag| flag.site.conditional |= value.is_choice);
    Some(line)
}

/// An item such as `--a 1` is an installer's to split, and one such as `--a=b c` is one argument.
fn words<'t>(items: &'t [Node], source: &str) -> Vec<Word<'t>> {
    let split = |word: Word<'t>| {
        let first = word.text.split([' ', '=']).next().unwrap_or_default();
        let is_several = word.is_flag()
            && (word.text[first.len()..].starts_with(' ') || word.text.contains(" --"));
        if is_several { word.words() } else { vec![word] }
    };
    items.iter().filter_map(Node::scalar).flat_map(|it| split(Word::of(it, source))).collect()
}

/// A flag whose value stands apart. A list there gives the flag once for each item.
fn keyed(
    name: &Word,
    value: Option<&Node>,
    entry: std::ops::Range<usize>,
    source: &str,
) -> Option<FlagUse> {
    let values = value.map_or(&[][..], Node::items).iter().filter_map(Node::scalar);
    let values: Vec<Word> = values.map(|value| Word::of(value, source)).collect();
    let mut flag = flag::named(name, values.last(), entry.clone())?;
    let earlier =
        values.iter().rev().skip(1).filter_map(|it| flag::named(name, Some(it), entry.clone()));
    flag.items.splice(0..0, earlier.flat_map(|earlier| earlier.items));
    Some(flag)
}

/// `runtimeConfig` or `enableAdmissionPlugins`, as a map, a list or one string.
fn derived(flag: &str, value: &Node, source: &str, owner: Owner) -> Option<CommandLine> {
    if !matches!(owner.program, Program::KubeApiserver | Program::Kubernetes) {
        return None;
    }
    let mut items: Vec<Item> = Vec::new();
    if flag == RUNTIME_CONFIG {
        for (key, value) in value.entries() {
            items.push(config::field(key.text.to_string(), key, value));
        }
    }
    for node in value.items() {
        let Some(text) = node.scalar().or_else(|| node.get("name")?.scalar()) else { continue };
        let word = Word::of(text, source);
        let mut listed = flag::items(&word);
        if let [only] = &mut listed[..] {
            only.site.entry = node.span()?;
        }
        items.extend(listed);
    }
    let is_setting = |item: &Item| {
        let is_plugin = item.name.starts_with(|c: char| c.is_ascii_uppercase())
            && !matches!(&*item.name, "True" | "False");
        item.value == ItemValue::Unknown
            || if flag == RUNTIME_CONFIG { item.name.contains('/') } else { is_plugin }
    };
    items.iter_mut().for_each(|item| item.name = item.name.trim().to_owned());
    items.retain(is_setting);
    let site = Site::at(items.first()?.site.name.clone());
    let flags = vec![FlagUse {
        site,
        name: flag.to_owned(),
        value: None,
        items,
        spelling: Spelling::Derived,
    }];
    let owner = Owner { program: Program::KubeApiserver, ..owner };
    Some(CommandLine { flags, open: true, ..flag::empty(owner, value.span()?) })
}

fn container(map: &Node, source: &str, context: Context) -> Vec<CommandLine> {
    let list = |key: &str| map.get(key).filter(|it| matches!(it.shape, NodeShape::List(_)));
    let (command, args) = (list("command").or(list("entrypoint")), list("args").or(list("cmd")));
    let lists = || command.into_iter().chain(args);
    let words: Vec<Word> = lists().flat_map(|list| self::words(list.items(), source)).collect();
    let by_image = || {
        let named = |key: &str| context.owners.executable(map.text_of(key)?);
        let program = named(if map.get("image").is_some() { "image" } else { "name" });
        let program =
            program.filter(|it| it.is_component() && command::starts_with_flag(&words))?;
        Some(flag::line(&words, program.surely(), Dashes::Required))
    };
    let mut lines = command::of_arguments(&words, context);
    if lines.is_empty() {
        lines.extend(by_image());
    }
    // A patch to a component's manifest names neither its image nor its command.
    let is_anothers = map.text_of("name").is_some_and(|name| context.owners.name(name).is_none());
    if lines.is_empty()
        && !is_anothers
        && let Some(owner) = surrounding(context)
    {
        let line =
            command::starts_with_flag(&words).then(|| flag::line(&words, owner, Dashes::Required));
        lines.extend(line.map(|line| CommandLine { open: true, ..line }));
    }
    lines
}

/// A container's `{name: KUBELET_EXTRA_ARGS, value: ...}`.
fn variable(map: &Node, source: &str, context: Context) -> Option<CommandLine> {
    let name = Name::new(map.text_of("name")?);
    if !name.carries() {
        return None;
    }
    let owner = name.component(context)?;
    let line = arguments(map.get("value")?, source, owner, Dashes::Required)?;
    Some(CommandLine { open: true, ..line })
}

/// A JSON patch, whose path may end at the flags or at one of them.
fn patch(map: &Node, source: &str, context: Context) -> Option<CommandLine> {
    let path = Word::of(map.get("path")?.scalar()?, source);
    let (_, value) = map.get("op").zip(map.get("value"))?;
    let is_position = |key: &Word| key.text == "-" || key.text.parse::<usize>().is_ok();
    let parts: Vec<Word> = path.split('/').into_iter().filter(|key| !is_position(key)).collect();
    let keys: Vec<&str> = parts.iter().map(|key| key.text).collect();
    let one_flag = || {
        let (name, above) = parts.split_last()?;
        let carrier = Name::new(above.last()?.text);
        if !carrier.says_arguments() {
            return None;
        }
        let holder =
            if carrier.is_generic() { above.len().checked_sub(2)? } else { above.len() - 1 };
        let context = keys[..holder].iter().fold(context, |context, key| context.under_key(key));
        let owner = Name::new(keys[holder]).component(context)?;
        let flag = keyed(name, Some(value), map.span()?, source)?;
        Some(CommandLine { flags: vec![flag], ..flag::empty(owner, map.span()?) })
    };
    let as_list = Node::list(vec![value.clone()]);
    let is_item = value.get("name").is_some() && value.get("value").is_some();
    let mut line =
        under(&keys, if is_item { &as_list } else { value }, source, context).or_else(one_flag)?;
    if is_item || value.scalar().is_some() {
        line.flags.iter_mut().for_each(|flag| flag.spelling = Spelling::Entangled);
    }
    Some(CommandLine { open: true, ..line })
}

/// kind makes the whole command line from its one file, even where that names no flag.
fn kind(map: &Node, context: Context) -> Option<CommandLine> {
    let is_kind =
        map.text_of("apiVersion")?.starts_with("kind.") && context.owner.program.is_kubernetes();
    is_kind.then_some(flag::empty(Program::KubeApiserver.surely(), map.span()?))
}

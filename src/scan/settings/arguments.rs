//! Flags, from values and words that are known to be one component's arguments.

use super::carrier::{Carrier, Name};
use super::walk::is_removal;
use super::{Reader, Scope};
use crate::input::span::Span;
use crate::scan::installer::Holds;
use crate::scan::invocation::{FlagUse, Invocation, Layer, Spelling};
use crate::scan::syntax::Text;
use crate::scan::syntax::detect::is_dynamic;
use crate::scan::syntax::tree::{Node, Shape};
use crate::scan::syntax::words::{pair, words};
use crate::scan::usage::Site;

/// What may stand around a name or a value without being part of it.
pub const WRAPPING: [char; 6] = [' ', '\t', '\n', '"', '\'', '\\'];

/// The value of a carrier.
#[derive(Clone)]
pub(super) struct Given<'n> {
    pub node: &'n Node,
    /// The whole key or argument that it is the value of.
    pub holder: Span,
    pub carrier: Carrier,
}

pub(super) enum Argument<'n> {
    /// The name has the route of the whole entry.
    Flag {
        name: Text,
        value: Option<Node>,
        entry: Span,
    },
    Operand(&'n Node),
}

impl<'n> Argument<'n> {
    pub fn operand(&self) -> Option<&'n str> {
        match self {
            Self::Operand(word) => word.text(),
            Self::Flag { .. } => None,
        }
    }
}

/// Pairs each flag with its value. With `Holds::Arguments`, `max-pods=50` is a flag too.
pub(super) fn parse(words: &[Node], holds: Holds) -> Vec<Argument<'_>> {
    let may_lack_dashes = holds == Holds::Arguments;
    let is_dashless = |word: &str| {
        let name = word.split('=').next().unwrap_or(word).trim_end_matches('+');
        may_lack_dashes && flag_name(name).is_some() && word.contains(['=', '-'])
    };
    let (mut arguments, mut words) = (Vec::new(), words.iter().peekable());
    while let Some(node) = words.next() {
        let Some(word) = node.scalar().filter(|word| is_flag(word) || is_dashless(word)) else {
            arguments.push(Argument::Operand(node));
            continue;
        };
        let joined = pair(word);
        let name = word.part(0..joined.as_ref().map_or(word.len(), |(name, _)| name.len()));
        // The value of `--kubelet-extra-args` starts with dashes too.
        let takes_flags = name.ends_with("-arg") || name.ends_with("-args");
        let is_value = |next: &&Node| {
            let is_next_flag = |it: &str| (it.starts_with('-') && !takes_flags) || is_dashless(it);
            is_flag(word) && next.text().is_some_and(|it| !is_next_flag(it))
        };
        let mut values = Vec::from_iter(joined.map(|(_, value)| Node::from(value)));
        let mut end = node.span.end;
        // A list goes on after a comma, as in `A=true, B=true`.
        while let Some(next) = words.next_if(|next| match values.last().and_then(Node::text) {
            None => is_value(next),
            Some(last) => next.text().is_some_and(|it| goes_on(last, it)),
        }) {
            end = next.span.end;
            values.push(next.clone());
        }
        let value = if values.len() > 1 { Some(Node::list(values)) } else { values.pop() };
        arguments.push(Argument::Flag { name, value, entry: node.span.start..end });
    }
    arguments
}

fn goes_on(list: &str, next: &str) -> bool {
    (list.ends_with(',') && !next.starts_with('-')) || next.starts_with(',')
}

impl Reader<'_> {
    /// A map of flags, a list of `name` and `value`, a list of arguments, or one string.
    pub(super) fn arguments(&mut self, given: &Given, to: &mut Invocation, scope: Scope) {
        let Given { node, carrier, .. } = given;
        match &node.shape {
            Shape::Opaque(_) => {
                for (node, scope) in self.literal_parts(node, carrier.holds, to, scope) {
                    self.arguments(&Given { node, ..given.clone() }, to, scope);
                }
            }
            Shape::Map(entries) if node.get("name").is_none() => {
                // Helm takes a null to mean "leave this key out".
                let is_left_out = |value: &Node| {
                    (value.is_null() && value.text() != Some("")) || is_removal(value)
                };
                for entry in entries.iter().filter(|entry| !is_left_out(&entry.value)) {
                    self.flag(&entry.key, Some(&entry.value), entry.span.clone(), given, to, scope);
                }
            }
            _ => {
                let words: Vec<Node> = node.items().iter().flat_map(split).collect();
                self.words(&words, given, to, scope);
            }
        }
    }

    pub(super) fn words(
        &mut self,
        words: &[Node],
        given: &Given,
        to: &mut Invocation,
        scope: Scope,
    ) {
        for argument in parse(words, given.carrier.holds) {
            match argument {
                Argument::Flag { name, value, entry } => {
                    // A variable after a flag may be its value, or more flags.
                    let is_apart = value.as_ref().is_some_and(|it| it.span.start > name.span().end)
                        && value.as_ref().and_then(Node::scalar).is_some_and(|it| {
                            it.starts_with('$') && it.byte_before() != Some(b'=') && !it.is_quoted
                        });
                    self.flag(&name, value.as_ref(), entry, given, to, scope);
                    if let Some(flag) = to.flags.last_mut().filter(|_| is_apart) {
                        (flag.spelling, to.open) = (Spelling::Entangled, true);
                    }
                }
                Argument::Operand(node) => self.operand_of_component(node, given, to, scope),
            }
        }
    }

    fn operand_of_component(
        &mut self,
        node: &Node,
        given: &Given,
        to: &mut Invocation,
        scope: Scope,
    ) {
        match (&node.shape, node.get("name").and_then(Node::scalar)) {
            (_, Some(name)) => {
                self.flag(name, node.get("value"), node.span.clone(), given, to, scope)
            }
            (Shape::Scalar(word), _) if word.starts_with(['$', '`', '%', '{', '@']) => {
                let holds = given.carrier.holds;
                if let Some(default) = self.unknown(word, holds, to, scope) {
                    self.words(&words(&default), given, to, scope.conditional_if(true));
                }
            }
            (Shape::Scalar(_), _) => self.operand(node, scope),
            _ => self.arguments(&Given { node, ..given.clone() }, to, scope),
        }
    }

    fn flag(
        &mut self,
        written: &Text,
        value: Option<&Node>,
        entry: Span,
        given: &Given,
        to: &mut Invocation,
        scope: Scope,
    ) {
        let takes_signs = given.carrier.row.is_some_and(|(installer, _)| installer.plus_appends);
        let signs = if takes_signs {
            written.len() - written.trim_end_matches(['+', '-']).len()
        } else {
            0
        };
        let written = &written.part(0..written.len() - signs).trimmed(&WRAPPING);
        let needs_dashes = given.carrier.holds == Holds::DashedArguments;
        let Some(name) = flag_name(written).filter(|_| is_flag(written) || !needs_dashes) else {
            match value {
                _ if is_dynamic(written) => {
                    drop(self.unknown(written, Holds::Arguments, to, scope))
                }
                Some(value) => self.entry(written, value, entry, scope),
                None => {}
            }
            return;
        };
        let last = value.and_then(|it| it.items().last()?.scalar()).map(|it| it.trimmed(&WRAPPING));
        let site = self.site(written, entry.clone(), scope);
        let holder = Some(given.holder.clone()).filter(|holder| *holder != entry);
        let site = Site { value: last.as_ref().map(Text::span), holder, ..site };
        let items = match value {
            Some(node) => {
                self.value_of(&name, &Given { node, holder: entry, ..given.clone() }, to, scope)
            }
            None => Vec::new(),
        };
        let value = last.filter(|it| !is_dynamic(it)).map(|it| it.to_string());
        to.flags.push(FlagUse { site, name, value, items, spelling: Spelling::Entry });
    }

    /// minikube's `--extra-config=kubelet.max-pods=50`.
    pub(super) fn prefixed_arguments(&mut self, given: &Given, scope: Scope) {
        for text in given.node.items().iter().filter_map(Node::scalar) {
            let Some((prefix, _)) = text.split_once('.') else { continue };
            let owner = Name::new(prefix).component(scope.context.under_key("kubernetes"));
            let Some((owner, (name, value))) = owner.zip(pair(&text.after(prefix.len() + 1)))
            else {
                self.text(text, None, scope);
                continue;
            };
            let mut invocation = Invocation::new(owner, Layer::Merges);
            let name = text.part(prefix.len() + 1..prefix.len() + 1 + name.len());
            self.flag(
                &name,
                Some(&value.into()),
                given.holder.clone(),
                given,
                &mut invocation,
                scope,
            );
            self.keep(invocation, scope);
        }
    }
}

/// An item such as `--a 1` is an installer's to split, and one such as `--a=b c` is one argument.
pub(super) fn split(item: &Node) -> Vec<Node> {
    // No shell has taken the quotes off a list's `--kubelet-extra-args="--a --b"`.
    let is_quoted = |text: &&Text| text.starts_with("\"--") && text.ends_with('"');
    if let Some(text) = item.scalar().filter(is_quoted) {
        return words(&text.part(1..text.len() - 1).opaque());
    }
    let is_several = |text: &&Text| {
        let first = text.trim_start().split([' ', '\n', '=']).next().unwrap_or_default();
        let is_spaced = text.trim()[first.len().min(text.trim().len())..].starts_with([' ', '\n']);
        let has_more = [" --", "\n--", " $"].iter().any(|it| text.contains(it));
        (is_flag(text.trim_start()) || first.starts_with('$'))
            && (is_spaced || has_more || text.starts_with(' '))
    };
    item.scalar().filter(is_several).map_or_else(|| vec![item.clone()], words)
}

pub fn is_flag(word: &str) -> bool {
    word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic))
}

/// Variables may come before the first flag.
pub(super) fn starts_with_flag(items: &[Node]) -> bool {
    let cut = |text: &Text| words(&text.part(0..text.floor_char_boundary(1000)));
    let mut all = items.iter().map_while(Node::scalar).flat_map(cut).take(100);
    let telling = all.find(|word| word.text().is_some_and(|it| is_flag(it) || !is_dynamic(it)));
    telling.as_ref().and_then(Node::text).is_some_and(is_flag)
}

/// `--max-pods` for `max_pods`, and `None` for what is not written as a flag is.
fn flag_name(written: &str) -> Option<String> {
    let bare = written.strip_prefix("--").unwrap_or(written);
    let is_part = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_.".contains(c);
    let is_name = bare.starts_with(|c: char| c.is_ascii_lowercase()) && bare.chars().all(is_part);
    is_name.then(|| format!("--{}", bare.replace('_', "-")))
}

//! The values that are lists: admission plugins, `--runtime-config`, and the way to the gates.

use super::arguments::{Given, WRAPPING};
use super::fields::item_value;
use super::{Reader, Reading, Scope};
use crate::scan::installer::Holds;
use crate::scan::invocation::{
    EMULATED_VERSION, FEATURE_GATES, FlagUse, Invocation, Item, ItemValue, PLUGIN_FLAGS,
    RUNTIME_CONFIG, Spelling,
};
use crate::scan::syntax::Text;
use crate::scan::syntax::detect::is_dynamic;
use crate::scan::syntax::tree::{Node, Shape};
use crate::scan::syntax::words::{commas, pair};
use crate::scan::usage::Site;

impl Reader<'_> {
    /// A key from which an installer makes a flag, such as `featureGates` or `runtimeConfig`.
    pub(super) fn derived_flag(
        &mut self,
        flag: &'static str,
        key: &Text,
        given: &Given,
        to: &mut Invocation,
        scope: Scope,
    ) {
        let has_parts = [FEATURE_GATES, EMULATED_VERSION, RUNTIME_CONFIG].contains(&flag)
            || PLUGIN_FLAGS.contains(&flag);
        if !has_parts {
            let values = given.node.items().iter().filter_map(Node::scalar);
            return to.flags.extend(values.filter(|value| !is_dynamic(value)).map(|value| {
                FlagUse {
                    site: self.site(value, given.holder.clone(), scope),
                    name: flag.to_owned(),
                    value: Some(value.to_string()),
                    items: Vec::new(),
                    spelling: Spelling::Derived,
                }
            }));
        }
        // An option that is only named after the components' belongs to an installer.
        let is_installers = key.starts_with("--") && !key.starts_with("--feature");
        let reading = if is_installers { Reading::Short } else { scope.reading };
        let mut items = self.value_of(flag, given, to, Scope { reading, ..scope });
        items.iter_mut().for_each(|item| item.name = item.name.trim().to_owned());
        items.retain(|item| match flag {
            _ if item.value == ItemValue::Unknown => true,
            RUNTIME_CONFIG => item.name.contains('/'),
            _ => super::gates::is_capitalised(&item.name),
        });
        if let Some(first) = items.first() {
            let (site, name) = (Site::at(first.site.name.clone()), flag.to_owned());
            to.flags.push(FlagUse { site, name, value: None, items, spelling: Spelling::Derived });
        }
    }

    /// Reads the value of the flags whose parts are judged. Gates go to the invocation's list.
    pub(super) fn value_of(
        &mut self,
        flag: &str,
        given: &Given,
        to: &mut Invocation,
        scope: Scope,
    ) -> Vec<Item> {
        let mut items = Vec::new();
        let mut listed = PLUGIN_FLAGS.into_iter().chain([RUNTIME_CONFIG]);
        match flag {
            FEATURE_GATES => self.gate_flag(given, to, scope),
            EMULATED_VERSION => self.emulation(given.node, to, scope),
            _ if let Some(flag) = listed.find(|it| *it == flag) => {
                self.items(Holds::Flag(flag), given, &mut items, to, scope);
            }
            _ => {}
        }
        items.iter_mut().for_each(|item| item.site.holder = Some(given.holder.clone()));
        items
    }

    fn items(
        &mut self,
        holds: Holds,
        given: &Given,
        items: &mut Vec<Item>,
        to: &mut Invocation,
        scope: Scope,
    ) {
        let node = given.node;
        match (&node.shape, node.get("name").and_then(Node::scalar)) {
            (_, Some(name)) => {
                let site = self.site(name, node.span.clone(), scope);
                let value = if is_dynamic(name) { ItemValue::Unknown } else { ItemValue::Missing };
                items.push(Item { site, name: name.to_string(), value });
            }
            (Shape::Map(entries), _) if holds == Holds::Flag(RUNTIME_CONFIG) => {
                for entry in entries.iter() {
                    let site = self.site(&entry.key, entry.span.clone(), scope);
                    let site = Site { value: entry.value.scalar().map(Text::span), ..site };
                    let value = item_value(&entry.key, &entry.value);
                    items.push(Item { site, name: entry.key.to_string(), value });
                }
            }
            (Shape::Scalar(list), _) => {
                let keeps_blanks = !list.contains(['\n', '\\', '$']);
                for (index, written) in commas(list).enumerate() {
                    let Some(mut item) = self.item(&written, scope) else { continue };
                    // A blank after a comma stays in the name, as it does for the component.
                    if keeps_blanks && index > 0 && written.byte_before() == Some(b' ') {
                        item.name.insert(0, ' ');
                    }
                    // In a list of names, the entry is the item with its quotes.
                    if written.len() == list.len() && node.span != list.span() {
                        (item.site.entry, item.site.route) = (node.span.clone(), list.route);
                    }
                    let default =
                        is_dynamic(&item.name).then(|| self.unknown(&written, holds, to, scope));
                    items.push(item);
                    if let Some(default) = default.flatten() {
                        let given = Given { node: &default.into(), ..given.clone() };
                        self.items(holds, &given, items, to, scope.conditional_if(true));
                    }
                }
            }
            _ => {
                for (node, scope) in self.literal_parts(node, holds, to, scope) {
                    self.items(holds, &Given { node, ..given.clone() }, items, to, scope);
                }
            }
        }
    }

    fn item(&mut self, written: &Text, scope: Scope) -> Option<Item> {
        let word = Some(written.trimmed(&WRAPPING)).filter(|word| !word.is_empty())?;
        let (name, value) = pair(&word).unzip();
        let name = word.part(0..name.map_or(word.len(), |name| name.len())).trimmed(&WRAPPING);
        let value = value.map(|value| value.trimmed(&WRAPPING));
        let site = Site {
            value: value.as_ref().map(Text::span),
            ..self.site(&name, written.span(), scope)
        };
        let value = match value {
            _ if is_dynamic(&word) => ItemValue::Unknown,
            Some(value) if !value.is_empty() => ItemValue::Plain(value.to_string()),
            _ => ItemValue::Missing,
        };
        Some(Item { site, name: name.to_string(), value })
    }
}

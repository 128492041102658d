//! The configuration files that components read: their `apiVersion`, and their fields.

use super::arguments::Given;
use super::carrier::Name;
use super::{Reader, Reading, Scope};
use crate::scan::document::Document;
use crate::scan::invocation::{Item, ItemValue, Layer, Unit};
use crate::scan::owner::{Owner, Program};
use crate::scan::syntax::Text;
use crate::scan::syntax::detect::is_dynamic;
use crate::scan::syntax::tree::{Entry, Node, Shape};
use crate::scan::usage::Site;

impl Reader<'_> {
    /// Keeps the map if it is such a file, and gives the scope of its entries.
    pub(super) fn document<'s>(
        &mut self,
        map: &Node,
        kind: &str,
        outer: Owner,
        scope: Scope<'s>,
    ) -> Scope<'s> {
        let version = map.get("apiVersion").and_then(Node::scalar).filter(|it| !is_dynamic(it));
        let group = version.map(|version| version.split('/').next().unwrap_or_default());
        let rows = scope.context.installers.documents.iter();
        let mut rows = rows.filter(|row| group.is_none_or(|group| group == row.group));
        let known = rows.find_map(|row| Some((row, row.kinds.iter().find(|it| *it == kind)?)));
        let Some((row, kind)) = known else { return scope };
        let (program, is_side_file) = (row.feeds.0, row.is_side_file);
        // Other projects build schedulers of their own, from a release of their own choice.
        let is_own_build =
            program == Program::KubeScheduler && matches!(outer.program, Program::Project(_));
        let api_version = version.map(|version| Item {
            site: self.site(version, version.span(), scope),
            name: version.to_string(),
            value: ItemValue::Missing,
        });
        let layer = if api_version.is_some() { Layer::Whole } else { Layer::Merges };
        let scope = Scope { reading: Reading::Typed, ..self.as_unit(scope).in_layer(layer) };
        let document = self.fields_of(map, Owner { program, sure: !is_own_build }, kind, scope);
        self.usages.documents.push(Document { api_version, is_side_file, ..document });
        scope
    }

    /// The part of a component's file that an installer takes under a key.
    pub(super) fn part_of_document(&mut self, key: &Text, given: &Given, scope: Scope) {
        let Given { node, holder, carrier } = given;
        let under = |value, name| {
            let key = key.replaced_by(name).opaque();
            Node::map(vec![Entry { span: holder.clone(), key, value }])
        };
        let map =
            carrier.field().into_iter().flat_map(|it| it.rsplit('.')).fold((*node).clone(), under);
        let is_overwritten = carrier.row.is_some_and(|(_, row)| row.overwrites_api_version);
        let is_heading = |entry: &&Entry| matches!(&*entry.key, "apiVersion" | "kind");
        let kept = map.entries().iter().filter(|entry| !(is_overwritten && is_heading(entry)));
        let map = &Node::map(kept.cloned().collect()).at(map.span.clone());
        let scope = self.as_unit(scope).in_layer(carrier.layer);
        let mut rows = scope.context.installers.documents.iter();
        let row = rows.find(|row| row.feeds.0 == carrier.owner.program && !row.is_side_file);
        if let Some(kind) =
            row.and_then(|row| row.kinds.iter().next()).filter(|_| map.get("kind").is_none())
        {
            let mut document = self.fields_of(map, carrier.owner, kind, scope);
            // Only extra fields are known to reach the file as they are, with no gate added for them.
            document.open |= !carrier.owner.sure || !Name::new(key).has("extra");
            self.usages.documents.push(document);
        }
        self.map(map, scope);
    }

    fn as_unit<'s>(&mut self, scope: Scope<'s>) -> Scope<'s> {
        Scope { unit: scope.unit.or_else(|| Some(Unit(self.next_id()))), ..scope }
    }

    fn fields_of(
        &mut self,
        map: &Node,
        owner: Owner,
        kind: &'static str,
        scope: Scope,
    ) -> Document {
        let mut fields = Vec::new();
        self.collect(map, "", &mut fields, scope);
        let (open, installer) = (scope.context.templated, scope.installer);
        Document {
            owner,
            api_version: None,
            kind,
            fields,
            open,
            is_side_file: false,
            unit: scope.unit.unwrap_or_default(),
            installer,
        }
    }

    fn collect(&mut self, node: &Node, path: &str, fields: &mut Vec<Item>, scope: Scope) {
        match &node.shape {
            _ if self.usages.is_too_large() => {}
            Shape::Map(entries) => {
                for Entry { span, key, value } in
                    entries.iter().filter(|it| &*it.key != "featureGates")
                {
                    let name = field_path(path, key);
                    let site = Site {
                        value: value.scalar().map(Text::span),
                        ..self.site(key, span.clone(), scope)
                    };
                    fields.push(Item { site, name: name.clone(), value: item_value(key, value) });
                    self.collect(value, &name, fields, scope);
                }
            }
            Shape::List(items) => {
                let name = format!("{path}[]");
                for item in items.iter() {
                    // A map in a list is placed at its first key.
                    if let Some(text) = item.scalar().or(item.entries().first().map(|it| &it.key)) {
                        let site = Site {
                            value: item.scalar().map(Text::span),
                            ..self.site(text, item.span.clone(), scope)
                        };
                        fields.push(Item { site, name: name.clone(), value: item_value("", item) });
                    }
                    self.collect(item, &name, fields, scope);
                }
            }
            _ => {}
        }
    }
}

/// `a.b` for the key `b` under `a`, and `b` at the top.
pub fn field_path(above: &str, key: &str) -> String {
    if above.is_empty() { key.to_owned() } else { format!("{above}.{key}") }
}

pub fn item_value(key: &str, value: &Node) -> ItemValue {
    match &value.shape {
        _ if is_dynamic(key) => ItemValue::Unknown,
        _ if value.is_null() => ItemValue::Missing,
        Shape::Scalar(text) if is_dynamic(text) => ItemValue::Unknown,
        Shape::Scalar(text) if text.is_quoted => ItemValue::Quoted(text.to_string()),
        Shape::Scalar(text) => ItemValue::Plain(text.to_string()),
        Shape::List(items) => ItemValue::Collection { is_empty: items.is_empty(), is_list: true },
        Shape::Map(entries) => {
            ItemValue::Collection { is_empty: entries.is_empty(), is_list: false }
        }
        _ => ItemValue::Unknown,
    }
}

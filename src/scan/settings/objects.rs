//! The fields of a manifest that gates guard. It follows only the keys that lead to one.

use super::fields::{field_path, item_value};
use super::{Reader, Scope};
use crate::model::{Guard, TypeCursor};
use crate::scan::document::GuardedField;
use crate::scan::invocation::{Item, ItemValue};
use crate::scan::syntax::Text;
use crate::scan::syntax::detect::is_dynamic;
use crate::scan::syntax::tree::{Entry, Node, Shape};
use crate::scan::usage::Site;

impl Reader<'_> {
    pub(super) fn object(&mut self, map: &Node, scope: Scope) {
        let Some((api, kind)) = map.text_of("apiVersion").zip(map.text_of("kind")) else { return };
        let api = Some(api).filter(|it| !is_dynamic(it));
        if let Some(root) = scope.context.names.objects.root(api, kind) {
            let found = self.guarded(map, "", &root, scope);
            self.usages.guarded.extend(found);
        }
    }

    fn guarded(
        &mut self,
        node: &Node,
        path: &str,
        cursor: &TypeCursor,
        scope: Scope,
    ) -> Vec<GuardedField> {
        let mut found = Vec::new();
        match &node.shape {
            _ if self.usages.is_too_large() => {}
            Shape::List(items) => {
                let path = format!("{path}[]");
                items
                    .iter()
                    .for_each(|item| found.extend(self.guarded(item, &path, cursor, scope)));
            }
            _ => node
                .entries()
                .iter()
                .for_each(|entry| found.extend(self.guarded_entry(entry, path, cursor, scope))),
        }
        found
    }

    fn guarded_entry(
        &mut self,
        entry: &Entry,
        path: &str,
        cursor: &TypeCursor,
        scope: Scope,
    ) -> Vec<GuardedField> {
        let Entry { span, key, value } = entry;
        let name = || field_path(path, key);
        let inner = cursor
            .enter(key)
            .map(|it| self.guarded(value, &name(), &it, scope))
            .unwrap_or_default();
        let written = match item_value(key, value) {
            // The lines that a template puts under a key are masked.
            ItemValue::Missing if scope.context.templated && value.text() == Some("") => {
                ItemValue::Unknown
            }
            other => other,
        };
        let is_met = |guard: &&Guard| match &guard.value {
            Some(wanted) => value.items().iter().any(|item| item.text() == Some(wanted)),
            None => !matches!(
                written,
                ItemValue::Missing | ItemValue::Collection { is_empty: true, is_list: true }
            ),
        };
        let guards = Vec::from_iter(cursor.guards(key).filter(is_met).cloned());
        if guards.is_empty() {
            return inner;
        }
        let site =
            Site { value: value.scalar().map(Text::span), ..self.site(key, span.clone(), scope) };
        vec![GuardedField { item: Item { site, name: name(), value: written }, guards, inner }]
    }
}

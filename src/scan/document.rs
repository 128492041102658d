//! A configuration file that a component or kubeadm reads, or the part of one that an installer takes.

use super::installer::Installer;
use super::invocation::{Item, Unit};
use super::owner::Owner;
use super::site::Site;
use crate::model::Guard;

#[derive(Clone, Debug)]
pub struct Document {
    pub owner: Owner,
    /// `None` where the file leaves it out, or an installer writes its own over it.
    pub api_version: Option<Item>,
    pub kind: &'static str,
    /// Every key and item, each before those inside it. A name is a path such as
    /// `profiles[].plugins.filter.enabled[].name`. The gates are in an invocation of the same unit.
    pub fields: Vec<Item>,
    /// A template or the installer may add more.
    pub open: bool,
    /// Not the component's main file, but one such as `EncryptionConfiguration`.
    pub is_side_file: bool,
    pub unit: Unit,
    /// The installer whose file embeds it.
    pub installer: Option<&'static Installer>,
}

/// A field of a manifest that works only with a gate, in some release.
#[derive(Clone, Debug)]
pub struct GuardedField {
    pub item: Item,
    /// Those that its value meets, of every release.
    pub guards: Vec<Guard>,
    pub inner: Vec<GuardedField>,
}

impl GuardedField {
    pub(super) fn visit(&mut self, each: &mut impl FnMut(&mut Site)) {
        each(&mut self.item.site);
        self.inner.iter_mut().for_each(|field| field.visit(each));
    }
}

/// The outermost of a document's fields, each with those inside it.
pub fn members(mut fields: &[Item]) -> impl Iterator<Item = (&Item, &[Item])> {
    std::iter::from_fn(move || {
        let (first, rest) = fields.split_first()?;
        let is_inside = |it: &&Item| {
            it.name.strip_prefix(&first.name).is_some_and(|end| end.starts_with(['.', '[']))
        };
        let inner;
        (inner, fields) = rest.split_at(rest.iter().take_while(is_inside).count());
        Some((first, inner))
    })
}

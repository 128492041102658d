//! A configuration file that a component or kubeadm reads, or the part of one that an installer takes.

use super::installer::Installer;
use super::invocation::{Item, Unit};
use super::owner::Owner;

#[derive(Clone, Debug)]
pub struct Document {
    pub owner: Owner,
    /// `None` where the file leaves it out, or an installer writes its own over it.
    pub api_version: Option<Item>,
    #[expect(dead_code, reason = "the rules on fields read it")]
    pub kind: &'static str,
    /// Every key and item, each before those inside it. A name is a path such as
    /// `profiles[].plugins.filter.enabled[].name`. The gates are in an invocation of the same unit.
    pub fields: Vec<Item>,
    /// A template or the installer may add more.
    pub open: bool,
    pub unit: Unit,
    /// The installer whose file embeds it.
    pub installer: Option<&'static Installer>,
}

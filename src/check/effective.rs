//! What one file gives one component, with the installer's rules for its layers applied.

use crate::scan::invocation::{Invocation, Layer, Unit};
use crate::scan::owner::Program;
use crate::scan::usage::{Setting, Usages};

/// The invocations of one unit that reach a component, shared ones first.
pub struct Effective<'u> {
    pub invocations: Vec<&'u Invocation>,
}

impl<'u> Effective<'u> {
    pub fn of(usages: &'u Usages, unit: Unit, program: Program) -> Self {
        let together = || usages.invocations.iter().filter(|it| it.unit == unit);
        let own: Vec<&Invocation> = together().filter(|it| it.owner.program == program).collect();
        let is_replaced = own.iter().any(|it| it.layer == Layer::Replaces);
        let is_shared = |it: &&Invocation| {
            program.is_component() && it.owner.program == Program::Kubernetes && !is_replaced
        };
        Self { invocations: together().filter(is_shared).chain(own).collect() }
    }

    /// The setting that counts, which is the last.
    pub fn gate(&self, name: &str) -> Option<&'u Setting> {
        let lists = self.invocations.iter().rev().filter_map(|it| it.gates.as_ref());
        lists.flat_map(|list| list.settings.iter().rev()).find(|setting| setting.name == name)
    }
}

/// True when the flags beside this invocation are all that its component gets, but for those that
/// a patch or a variable adds.
pub fn is_in_view(invocation: &Invocation) -> bool {
    let is_complete = match invocation.layer {
        Layer::Whole => true,
        Layer::Merges => invocation.has_written_flags(),
        Layer::Replaces | Layer::Appends => false,
    };
    is_complete && invocation.owner.sure && !invocation.open
}

/// True for what adds to a command line that is written elsewhere. One that has gates of its own
/// is rather an alternative to it, as in dev/ and prod/.
pub fn is_addition(invocation: &Invocation) -> bool {
    (invocation.open || invocation.layer != Layer::Whole) && invocation.gates.is_none()
}

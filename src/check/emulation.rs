//! `--emulated-version` makes a component behave as an earlier minor.

use std::ops::RangeInclusive;

use super::problem::Problem;
use crate::model::{Minor, Version};
pub use crate::scan::invocation::EMULATED_VERSION;
use crate::scan::usage::GateList;

/// From this version the control plane has `--emulated-version` and the `kube:` prefix, and
/// gathers all its `--feature-gates` flags before it applies any.
pub const VERSIONED_FLAGS: Minor = Minor::new(1, 31);

/// The version whose defaults and locks apply to a command line that `binary` runs.
pub fn effective(list: &GateList, binary: Minor) -> Minor {
    let asked = list.emulation.as_ref().and_then(|emulation| emulation.version);
    asked.filter(|version| range(binary).contains(version)).unwrap_or(binary)
}

/// Like [`effective`], and with the binary's patch if it emulates nothing.
pub fn behaves_as(list: &GateList, binary: Version) -> Version {
    let minor = effective(list, binary.minor());
    if minor == binary.minor() { binary } else { minor.into() }
}

/// Weakens a problem that an emulated version which cannot be read might undo.
pub fn qualify(problem: Problem, list: &GateList) -> Problem {
    let unread = list.emulation.as_ref().is_some_and(|emulation| emulation.version.is_none());
    problem.doubted_if(unread, "the emulated version comes from a variable or a template")
}

/// The versions that `binary` can emulate.
pub fn range(binary: Minor) -> RangeInclusive<Minor> {
    Minor::new(binary.major, binary.minor.saturating_sub(3)).max(VERSIONED_FLAGS)..=binary
}

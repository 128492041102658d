//! Whether a gate can still be set.

use super::rule::{Force, MiningRule, Says};
use crate::model::Event;

pub const RULES: &[MiningRule] = &[
    MiningRule {
        name: "locked",
        says: Says::Event(Event::Locked),
        force: Force::States,
        patterns: &[
            "^ lock .. GATE !NOUN !be|have|will",
            "be|now locked",
            "^ lock to|on|in|off",
            "^ lock $",
            "GATE locked to",
        ],
        examples: &[
            "Promoted `WarmCache` to GA and locked it. => WarmCache ga, WarmCache locked",
            "The `WarmCache` gate is now locked. => WarmCache locked",
            "Promoted `WarmCache` to GA and locked to true. => WarmCache ga, WarmCache locked",
            "Promoted `WarmCache` to GA (locked). => WarmCache ga, WarmCache locked",
            "The `WarmCache` gate locked to true. => WarmCache locked",
        ],
        counter_examples: &[
            "The `WarmCache` gate will be locked in a future release.",
            "Removed the locked `WarmCache` gate.",
        ],
    },
    MiningRule {
        name: "cannot-be-set",
        says: Says::Event(Event::Locked),
        force: Force::States,
        patterns: &[
            "can no longer be disabled|enabled|set|turned|changed|toggled",
            "cannot be disabled|turned|changed",
            "you|user|operator|admin cannot disable .. GATE",
            "you|user|operator|admin can no longer disable .. GATE",
            "no longer possible to disable .. GATE",
            "unconditionally|always|permanently enabled|on|disabled",
            "enabled unconditionally|permanently",
        ],
        examples: &[
            "The `WarmCache` gate can no longer be disabled. => WarmCache locked",
            "The `WarmCache` gate cannot be turned off. => WarmCache locked",
            "Operators cannot disable the `WarmCache` gate. => WarmCache locked",
            "Operators can no longer disable the `WarmCache` gate. => WarmCache locked",
            "It is no longer possible to disable the `WarmCache` gate. => WarmCache locked",
            "The `WarmCache` gate is now always on. => WarmCache locked",
            "The `WarmCache` gate is now enabled unconditionally. => WarmCache locked",
        ],
        counter_examples: &[
            "The `WarmCache` gate has been always enabled since v1.20.",
            "The `WarmCache` gate cannot be disabled while the `ColdStart` gate is on.",
            "The `WarmCache` feature is now always enabled for static pods.",
            "The `WarmCache` gate is always enabled on Windows.",
            "The `WarmCache` gate is always enabled in small mills.",
            "For static pods, the `WarmCache` feature is always enabled.",
        ],
    },
    MiningRule {
        name: "has-no-effect",
        says: Says::Event(Event::Locked),
        force: Force::Hints,
        patterns: &["no longer have any? effect", "be now no op|effect"],
        examples: &[
            "The `WarmCache` gate no longer has any effect. => WarmCache locked?",
            "The `WarmCache` gate is now a no-op. => WarmCache locked?",
        ],
        counter_examples: &["The size limit of `WarmCache` no longer has any effect."],
    },
    MiningRule {
        name: "unlocked",
        says: Says::Event(Event::Unlocked),
        force: Force::States,
        patterns: &["^ unlock .. GATE", "be unlocked", "be no longer locked"],
        examples: &[
            "Unlocked the `WarmCache` feature gate. => WarmCache unlocked",
            "The `WarmCache` gate is unlocked. => WarmCache unlocked",
            "The `WarmCache` gate is no longer locked. => WarmCache unlocked",
        ],
        counter_examples: &["The `WarmCache` gate may be unlocked."],
    },
];

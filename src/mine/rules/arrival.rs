//! New gates and metrics whose stage is not stated.

use super::rule::{Force, MiningRule, Says};
use crate::model::Event;

pub const RULES: &[MiningRule] = &[
    MiningRule {
        name: "added",
        says: Says::Event(Event::Added),
        force: Force::States,
        patterns: &[
            "add|introduce|implement|create .. NAME !label|bucket",
            "new .. NAME !label|bucket",
            "be added|introduced",
            "^ expose|register .. METRIC !label",
            "expose|export|emit|publish|have a|an .. METRIC !label",
            "introduction of .. NAME",
        ],
        examples: &[
            "Adds a feature gate `FreshPaint` for walls. => FreshPaint added",
            "New metrics for the mill: `mill_jams`, `mill_turns_total`. => mill_jams added, mill_turns_total added",
            "The `FreshPaint` gate was introduced. => FreshPaint added",
            "Expose `mill_wait_seconds` in the mill. => mill_wait_seconds added",
            "The mill now has a `mill_jams_total` metric. => mill_jams_total added",
            "Murals come with the introduction of the `FreshPaint` gate. => FreshPaint added",
        ],
        counter_examples: &[
            "Added a retry when the `WarmCache` gate is on.",
            "Added more buckets to the `mill_wait_seconds` metric.",
            "The `WarmCache` gate was introduced in v1.20.",
            "The `WarmCache` feature is now fully implemented.",
        ],
    },
    MiningRule {
        name: "guards-a-feature",
        says: Says::Event(Event::Added),
        force: Force::Describes,
        patterns: &[
            "behind|under .. GATE",
            "guarded|gated|controlled|enabled|introduced by|with|via|using|through .. GATE",
            "^ require .. GATE",
        ],
        examples: &[
            "Walls are now painted, behind the `FreshPaint` gate. => FreshPaint added",
            "Walls are now painted, guarded by the `FreshPaint` feature gate. => FreshPaint added",
            "Walls are now painted. Requires the `FreshPaint` gate. => FreshPaint added",
        ],
        counter_examples: &[
            "Lists are now kept too, behind the `WarmCache` gate.",
            "Walls dry faster when the `FreshPaint` gate is on.",
        ],
    },
    MiningRule {
        name: "exposed",
        says: Says::Event(Event::Added),
        force: Force::Describes,
        patterns: &[
            "expose|export|emit|publish|report|record|provide|register|increment|have|see .. METRIC",
            "expose|export|report|record|track|count|monitor|instrument ... as|in|via|through|by|with .. METRIC",
            "be exposed|exported|emitted|published|reported|incremented|available",
            "METRIC added to|in|for",
            "METRIC can be used to|for",
            "METRIC !now track|record|count|measure|report",
        ],
        examples: &[
            "The mill now exposes `mill_jams_total`. => mill_jams_total added",
            "The mill now counts its jams in `mill_jams_total`. => mill_jams_total added",
            "The `mill_jams_total` metric is available. => mill_jams_total added",
            "`mill_jams_total` added to the mill. => mill_jams_total added",
            "`mill_jams_total` can be used to find jams. => mill_jams_total added",
            "The `mill_jams_total` metric counts jams. => mill_jams_total added",
        ],
        counter_examples: &["The mill now reports `mill_wait_seconds` correctly."],
    },
    MiningRule {
        name: "first-mention",
        says: Says::Event(Event::Added),
        force: Force::Suggests,
        patterns: &["GATE"],
        examples: &["Walls dry faster when the `FreshPaint` gate is on. => FreshPaint added?"],
        counter_examples: &[
            "Lists load faster when the `WarmCache` gate is on.",
            "Walls dry faster with the `FreshPaint` feature.",
        ],
    },
    MiningRule {
        name: "opt-out",
        says: Says::Event(Event::DefaultOn),
        force: Force::Suggests,
        patterns: &[
            "disable .. GATE !by",
            "GATE can be disabled|turned !on|by",
            "GATE to|=|: false",
        ],
        examples: &[
            "For bare walls, disable the `FreshPaint` gate. => FreshPaint added?, FreshPaint default_on?",
            "Walls are painted. The `FreshPaint` gate can be turned off. => FreshPaint added?, FreshPaint default_on?",
            "For bare walls:\n\nfeatureGates:\n  FreshPaint: false => FreshPaint added?, FreshPaint default_on?",
            "For bare walls, pass `--feature-gates=-mill.paint`. => mill.paint added?, mill.paint default_on?",
            "For bare walls, pass `--feature-gates=FreshPaint=false`. => FreshPaint added?, FreshPaint default_on?",
        ],
        counter_examples: &["For slow lists, disable the `WarmCache` gate."],
    },
];

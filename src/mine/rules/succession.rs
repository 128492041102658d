//! Renames and replacements.

use super::{Force, Rule, Says};
use crate::model::Event;

pub const RULES: &[Rule] = &[
    Rule {
        name: "renamed",
        says: Says::Event(Event::Renamed),
        force: Force::States,
        patterns: &[
            "rename .. NAME ... to|as|into .. NEW",
            "renamed to|as|into .. NEW",
            "NAME -> NEW",
            "NAME become NEW",
            "rename|change|renamed ... from NAME to NEW",
            "NAME be? changed to NEW",
            "name of .. NAME from NAME to NEW",
            "NAME be now called|named NEW",
            "^ METRIC to NEW",
            "change .. METRIC to NEW",
        ],
        examples: &[(
            "Renamed the metric `mill_wait_seconds` to `mill_idle_seconds`.",
            "mill_idle_seconds added, mill_wait_seconds renamed>mill_idle_seconds",
        )],
        counter_examples: &[
            "The `mill_wait_seconds` metric will be renamed to `mill_idle_seconds`.",
        ],
    },
    Rule {
        name: "replaced",
        says: Says::Event(Event::Removed),
        force: Force::Hints,
        patterns: &["GATE be replaced|superseded with|by", "^ replace .. GATE with|by"],
        examples: &[(
            "The `WarmCache` gate was replaced by the `ColdStart` gate.",
            "WarmCache removed?>ColdStart",
        )],
        counter_examples: &["The `WarmCache` gate will be replaced by `ColdStart`."],
    },
    Rule {
        name: "replaced-metric",
        says: Says::Event(Event::Renamed),
        force: Force::Hints,
        patterns: &[
            "METRIC have? be? replaced|superseded with|by .. NEW",
            "^ replace .. METRIC with|by .. NEW",
        ],
        examples: &[(
            "Replaced `mill_wait_seconds` with `mill_idle_seconds`.",
            "mill_idle_seconds added?, mill_wait_seconds renamed?>mill_idle_seconds",
        )],
        counter_examples: &["Replaced the `code` label of `mill_wait_seconds` with `status`."],
    },
    Rule {
        name: "successor",
        says: Says::Successor,
        force: Force::States,
        patterns: &[
            "favor of .. NEW",
            "replaced|superseded with|by .. NEW",
            "replace .. NAME with|by .. NEW",
            "use .. NEW",
            "migrate|switch|convert|move to .. NEW",
            "NEW to? replace|supersede .. NAME",
            "NEW ... instead !of",
            "NEW can|should be used",
            "be read|obtained|derived|computed|found|covered|available as? part? from|in|by|of|via|through .. NEW",
            "merged|folded|consolidated|combined into .. NEW",
            "duplicate|redundant|identical|equivalent of|with|to .. NEW",
        ],
        examples: &[
            (
                "Deprecated `mill_wait_seconds`; use `mill_idle_seconds`.",
                "mill_wait_seconds deprecated>mill_idle_seconds",
            ),
            (
                "Dropped `mill_wait_seconds`, because `mill_grain_ground_total` can be used.",
                "mill_wait_seconds removed>mill_grain_ground_total",
            ),
            (
                "Deprecated `mill_wait_seconds`. It can be derived from `mill_idle_seconds`.",
                "mill_wait_seconds deprecated>mill_idle_seconds",
            ),
            (
                "Removed `mill_wait_seconds`, which was merged into `mill_idle_seconds`.",
                "mill_wait_seconds removed>mill_idle_seconds",
            ),
            (
                "`mill_wait_seconds` is deprecated. It is a duplicate of `mill_idle_seconds`.",
                "mill_wait_seconds deprecated>mill_idle_seconds",
            ),
            (
                "These metrics are deprecated:\n- `a_b_count`\n- `c_d_latencies`\n- `e_f_count`\n\nSwitch to these metrics:\n- `c_d_duration_seconds`\n- `a_b_total`",
                "a_b_count deprecated>a_b_total, c_d_latencies deprecated>c_d_duration_seconds, e_f_count deprecated",
            ),
        ],
        counter_examples: &["Use the `mill_idle_seconds` metric to find idle mills."],
    },
    Rule {
        name: "supersedes",
        says: Says::Supersedes,
        force: Force::States,
        patterns: &[
            "NEW to|will? replace|supersede !by|with ... METRIC !label",
            "NEW ... as replacement|successor for|of|to ... METRIC !label",
            "use .. NEW instead of .. METRIC",
        ],
        examples: &[
            (
                "Added `mill_idle_seconds` to replace the aging `mill_wait_seconds` metric.",
                "mill_idle_seconds added, mill_wait_seconds >mill_idle_seconds",
            ),
            (
                "Added `mill_idle_seconds` as a replacement for `mill_wait_seconds`.",
                "mill_idle_seconds added, mill_wait_seconds >mill_idle_seconds",
            ),
            (
                "Please use `mill_idle_seconds` instead of `mill_wait_seconds`.",
                "mill_wait_seconds >mill_idle_seconds",
            ),
        ],
        counter_examples: &[
            "Added `mill_idle_seconds` beside `mill_wait_seconds`.",
            "`mill_wait_seconds` replaced by `mill_idle_seconds`.",
            "Do not use `mill_idle_seconds` instead of `mill_wait_seconds`.",
        ],
    },
];

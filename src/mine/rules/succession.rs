//! Renames and replacements.

use super::rule::{Force, MiningRule, Says};
use crate::model::Event;

pub const RULES: &[MiningRule] = &[
    MiningRule {
        name: "renamed",
        says: Says::Event(Event::Renamed),
        force: Force::States,
        patterns: &[
            "rename .. NAME ... to|as|into .. NEW",
            "renamed to|as|into .. NEW",
            "NAME -> NEW",
            "NAME become NEW",
            "rename|change ... from NAME to NEW",
            "name of .. NAME from NAME to NEW",
            "NAME be? changed to NEW",
            "NAME be now called|named NEW",
            "^ METRIC to NEW",
            "change .. METRIC to NEW",
        ],
        examples: &[
            "`mill_wait_seconds` is renamed to `mill_idle_seconds`. => mill_idle_seconds added, mill_wait_seconds renamed>mill_idle_seconds",
            "`mill_wait_seconds` -> `mill_idle_seconds` => mill_idle_seconds added, mill_wait_seconds renamed>mill_idle_seconds",
            "`mill_wait_seconds` becomes `mill_idle_seconds`. => mill_idle_seconds added, mill_wait_seconds renamed>mill_idle_seconds",
            "Changed a name from `mill_wait_seconds` to `mill_idle_seconds`. => mill_idle_seconds added, mill_wait_seconds renamed>mill_idle_seconds",
            "Changed the name of the metric from `mill_wait_seconds` to `mill_idle_seconds`. => mill_idle_seconds added, mill_wait_seconds renamed>mill_idle_seconds",
            "`mill_wait_seconds` is changed to `mill_idle_seconds`. => mill_idle_seconds added, mill_wait_seconds renamed>mill_idle_seconds",
            "`mill_wait_seconds` is now called `mill_idle_seconds`. => mill_idle_seconds added, mill_wait_seconds renamed>mill_idle_seconds",
            "Renamed these:\n- `mill_wait_seconds` to `mill_idle_seconds` => mill_idle_seconds added, mill_wait_seconds renamed>mill_idle_seconds",
            "Changed the metric `mill_wait_seconds` to `mill_idle_seconds`. => mill_idle_seconds added, mill_wait_seconds renamed>mill_idle_seconds",
            "Renamed the metric `mill_wait_seconds` to `mill_idle_seconds`. => mill_idle_seconds added, mill_wait_seconds renamed>mill_idle_seconds",
        ],
        counter_examples: &[
            "The `mill_wait_seconds` metric will be renamed to `mill_idle_seconds`.",
        ],
    },
    MiningRule {
        name: "replaced",
        says: Says::Event(Event::Removed),
        force: Force::Hints,
        patterns: &["GATE be replaced|superseded with|by", "^ replace .. GATE with|by"],
        examples: &[
            "Replaced the `WarmCache` gate with the `ColdStart` gate. => WarmCache removed?>ColdStart",
            "The `WarmCache` gate was replaced by the `ColdStart` gate. => WarmCache removed?>ColdStart",
        ],
        counter_examples: &["The `WarmCache` gate will be replaced by `ColdStart`."],
    },
    MiningRule {
        name: "replaced-metric",
        says: Says::Event(Event::Renamed),
        force: Force::Hints,
        patterns: &[
            "METRIC have? be? replaced|superseded with|by .. NEW",
            "^ replace .. METRIC with|by .. NEW",
        ],
        examples: &[
            "`mill_wait_seconds` has been superseded by `mill_idle_seconds`. => mill_idle_seconds added?, mill_wait_seconds renamed?>mill_idle_seconds",
            "Replaced `mill_wait_seconds` with `mill_idle_seconds`. => mill_idle_seconds added?, mill_wait_seconds renamed?>mill_idle_seconds",
        ],
        counter_examples: &["Replaced the `code` label of `mill_wait_seconds` with `status`."],
    },
    MiningRule {
        name: "successor",
        says: Says::Successor,
        force: Force::States,
        patterns: &[
            "favor of .. NEW",
            "replaced|superseded with|by .. NEW",
            "replace .. NAME with|by .. NEW",
            "use .. NEW",
            "migrate|switch|convert|move to .. NEW",
            "NEW to? replace|supersede !by|with .. GATE",
            "NEW ... instead !of",
            "NEW can|should be used",
            "be read|obtained|derived|computed|found|covered|available as? part? from|in|by|of|via|through .. NEW",
            "merged|folded|consolidated|combined into .. NEW",
            "duplicate|redundant|identical|equivalent of|with|to .. NEW",
        ],
        examples: &[
            "Deprecated `mill_wait_seconds` in favour of `mill_idle_seconds`. => mill_wait_seconds deprecated>mill_idle_seconds",
            "`mill_wait_seconds` is deprecated, and will be replaced by `mill_idle_seconds`. => mill_wait_seconds deprecated>mill_idle_seconds",
            "`mill_wait_seconds` is deprecated. Please replace `mill_wait_seconds` with `mill_idle_seconds`. => mill_wait_seconds deprecated>mill_idle_seconds",
            "`mill_wait_seconds` is deprecated; query `mill_idle_seconds` instead. => mill_wait_seconds deprecated>mill_idle_seconds",
            "The `ColdStart` gate supersedes the `WarmCache` gate, which is now deprecated. => WarmCache deprecated>ColdStart",
            "The `a_b_total` metric is deprecated. The `c_d_total` metric is deprecated. In both cases `mill_idle_seconds` can be used. => a_b_total deprecated>mill_idle_seconds, c_d_total deprecated>mill_idle_seconds",
            "Deprecated `mill_wait_seconds`; use `mill_idle_seconds`. => mill_wait_seconds deprecated>mill_idle_seconds",
            "Dropped `mill_wait_seconds`, because `mill_grain_ground_total` can be used. => mill_wait_seconds removed>mill_grain_ground_total",
            "Deprecated `mill_wait_seconds`. It can be derived from `mill_idle_seconds`. => mill_wait_seconds deprecated>mill_idle_seconds",
            "Removed `mill_wait_seconds`, which was merged into `mill_idle_seconds`. => mill_wait_seconds removed>mill_idle_seconds",
            "`mill_wait_seconds` is deprecated. It is a duplicate of `mill_idle_seconds`. => mill_wait_seconds deprecated>mill_idle_seconds",
            "These metrics are deprecated:\n- `a_b_count`\n- `c_d_latencies`\n- `e_f_count`\n\nSwitch to these metrics:\n- `c_d_duration_seconds`\n- `a_b_total` => a_b_count deprecated>a_b_total, c_d_latencies deprecated>c_d_duration_seconds, e_f_count deprecated",
        ],
        counter_examples: &["Use the `mill_idle_seconds` metric to find idle mills."],
    },
    MiningRule {
        name: "supersedes",
        says: Says::Supersedes,
        force: Force::States,
        patterns: &[
            "NEW to|will? replace|supersede !by|with ... METRIC !label",
            "NEW ... as replacement|successor for|of|to ... METRIC !label",
            "use .. NEW instead of .. METRIC",
        ],
        examples: &[
            "Added `mill_idle_seconds` to replace the aging `mill_wait_seconds` metric. => mill_idle_seconds added, mill_wait_seconds >mill_idle_seconds",
            "Added `mill_idle_seconds` as a replacement for `mill_wait_seconds`. => mill_idle_seconds added, mill_wait_seconds >mill_idle_seconds",
            "Please use `mill_idle_seconds` instead of `mill_wait_seconds`. => mill_wait_seconds >mill_idle_seconds",
        ],
        counter_examples: &[
            "Added `mill_idle_seconds` beside `mill_wait_seconds`.",
            "`mill_wait_seconds` replaced by `mill_idle_seconds`.",
            "Do not use `mill_idle_seconds` instead of `mill_wait_seconds`.",
        ],
    },
];

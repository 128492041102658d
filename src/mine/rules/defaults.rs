//! Whether a gate is on when nobody sets it. Each pattern reads both directions.

use super::{Force, Rule, Says};

pub const RULES: &[Rule] = &[
    Rule {
        name: "on-by-default",
        says: Says::Default { when_off: "off-by-default" },
        force: Force::States,
        patterns: &[
            "enable|disable .. NAME ... by default",
            "turn|switch on|off .. NAME ... by default",
            "turn|switch|have|make .. GATE VALUE by default",
            "VALUE by default",
            "change|graduate|promote|update|flip|switch|set|revert .. GATE ... to be? enable|disable|on|off|true|false by default",
            "changed|set|switched to VALUE by default",
            "^ enable|disable by default",
            "be enable|disable|active|inactive by default",
            "default to VALUE",
            "flip|switch|revert .. GATE to default? VALUE",
            "GATE to default VALUE",
            "default value? of|for .. GATE be now VALUE",
            "be no longer VALUE by default",
            "default ... GATE ... to true|false|enabled|disabled",
        ],
        examples: &[
            ("Enable the `WarmCache` gate by default.", "WarmCache default_on"),
            ("Turned off the `WarmCache` gate by default.", "WarmCache default_off"),
            ("Made the `WarmCache` gate on by default.", "WarmCache default_on"),
            ("The `WarmCache` gate is now enabled by default.", "WarmCache default_on"),
            ("Changed the `WarmCache` gate to be disabled by default.", "WarmCache default_off"),
            ("The `WarmCache` gate is set to false by default.", "WarmCache default_off"),
            (
                "Promote `WarmCache` to beta and enable by default.",
                "WarmCache beta, WarmCache default_on",
            ),
            ("The `WarmCache` feature is now active by default.", "WarmCache default_on"),
            ("The `WarmCache` gate now defaults to false.", "WarmCache default_off"),
            ("Reverted the `WarmCache` gate to default-on.", "WarmCache default_on"),
            ("Reverts the `WarmCache` feature to disabled in v1.30.", "WarmCache default_off"),
            ("Moved the `WarmCache` gate to default-off.", "WarmCache default_off"),
            ("The default of the `WarmCache` gate is now true.", "WarmCache default_on"),
            ("The `WarmCache` gate is no longer off by default.", "WarmCache default_on"),
            ("The `WarmCache` gate is no longer on by default.", "WarmCache default_off"),
            ("Changed the default of the `WarmCache` gate to false.", "WarmCache default_off"),
        ],
        counter_examples: &[
            "The `WarmCache` gate remains enabled by default.",
            "Fixed a leak in `WarmCache` (disabled by default).",
            "The `WarmCache` gate is not enabled by default.",
        ],
    },
    Rule {
        name: "enabled-as-a-fix",
        says: Says::Default { when_off: "disabled-as-a-fix" },
        force: Force::States,
        patterns: &[
            "by enabling|disabling .. GATE !NOUN !for|when|on",
            "by turning|switching on|off .. GATE !NOUN !for|when|on",
            "^ enabled|disabled .. GATE to avoid|prevent|mitigate|fix|resolve|address",
            "GATE have be turned|switched? VALUE to avoid|prevent|mitigate|fix|resolve|address",
            "GATE have be turned|switched? VALUE due to",
        ],
        examples: &[
            ("Fixed a v1.30.0 stall by disabling the `WarmCache` gate.", "WarmCache default_off"),
            ("Mill: mitigates a leak, by turning on the `WarmCache` gate.", "WarmCache default_on"),
            ("Enabled the `WarmCache` gate to avoid a stall.", "WarmCache default_on"),
            ("The `WarmCache` gate has been disabled to avoid a stall.", "WarmCache default_off"),
            ("The `WarmCache` gate has been turned off due to a stall.", "WarmCache default_off"),
        ],
        counter_examples: &[
            "Fixed a stall caused by disabling the `WarmCache` gate.",
            "Fixed a bug where users could skip the queue by disabling the `WarmCache` gate.",
            "Fixed a stall. Get the old order back by disabling the `WarmCache` gate.",
            "The stall can be fixed by disabling the `WarmCache` gate.",
            "Fixed a stall by disabling the `WarmCache` gate on Windows.",
        ],
    },
    Rule {
        name: "gate-enabled",
        says: Says::Default { when_off: "gate-disabled" },
        force: Force::Hints,
        patterns: &[
            "^ enabled|disabled .. GATE !be|have|will|to|by",
            "^ enable|disable .. GATE $",
            "^ enable|disable .. GATE in|as STAGE",
            "^ turned on|off .. GATE !NOUN !be|have|will|by",
            "GATE be now !unconditionally|always enabled|disabled !unconditionally|permanently $",
        ],
        examples: &[
            ("Disabled the `WarmCache` gate in the mill.", "WarmCache default_off?"),
            ("Enable the `WarmCache` gate.", "WarmCache default_on?"),
            ("Enable the `WarmCache` gate in beta.", "WarmCache beta, WarmCache default_on?"),
            ("Turned on the `WarmCache` gate in the mill.", "WarmCache default_on?"),
            ("The `WarmCache` gate is now disabled.", "WarmCache default_off?"),
        ],
        counter_examples: &[
            "If it helps, enable the `WarmCache` gate.",
            "The `WarmCache` gate is now disabled permanently.",
        ],
    },
    Rule {
        name: "default-is-on",
        says: Says::Default { when_off: "default-is-off" },
        force: Force::Describes,
        patterns: &[
            "^ default be|=? VALUE $",
            "^ default VALUE in",
            "^ enabled|disabled $",
            "default value be true|false",
            "be not enabled|on by default",
        ],
        examples: &[
            (
                "Drying is gated by the `FreshPaint` gate (default: false).",
                "FreshPaint added, FreshPaint default_off",
            ),
            (
                "Added the `FreshPaint` gate (default on in new mills).",
                "FreshPaint added, FreshPaint default_on",
            ),
            ("Added the `FreshPaint` gate (disabled).", "FreshPaint added, FreshPaint default_off"),
            (
                "Added the `FreshPaint` gate. The default value is true.",
                "FreshPaint added, FreshPaint default_on?",
            ),
            (
                "`WarmCache` is now beta, but it is not on by default.",
                "WarmCache beta, WarmCache default_off",
            ),
        ],
        counter_examples: &["See the `WarmCache` gate (default true)."],
    },
];

//! Changes to a metric's labels, which concern every metric of the sentence.

use super::rule::{Force, MiningRule, Says};
use crate::model::Event;

pub const RULES: &[MiningRule] = &[MiningRule {
    name: "labels-changed",
    says: Says::Event(Event::LabelsChanged),
    force: Force::States,
    patterns: &[
        "add|remove|drop|replace|rename|change|update|introduce|gain|new|additional|fix|now ... label|dimension",
        "label|dimension ... added|removed|dropped|replaced|renamed|changed|updated|now",
        "no longer ... label|dimension",
        "add|remove|update|change|extend .. METRIC ... label|dimension",
        "METRIC now be? differentiate|distinguish|partition|group|split by",
        "add .. field|outcome|stage|value|reason|identity to|into|for .. METRIC",
        "label|dimension .. of|in|for|on|from .. METRIC ... added|removed|dropped|replaced|renamed|changed|updated",
    ],
    examples: &[
        "For metrics `mill_wait_seconds` and `mill_turns_total` replace the `kind` label with `resource`. => mill_turns_total labels_changed, mill_wait_seconds labels_changed",
        "In the `mill_wait_seconds` metric the `kind` label was dropped. => mill_wait_seconds labels_changed",
        "The `mill_wait_seconds` metric no longer has a `kind` label. => mill_wait_seconds labels_changed",
        "Extended the `mill_wait_seconds` metric with a `kind` label. => mill_wait_seconds labels_changed",
        "The `mill_wait_seconds` metric now distinguishes by stone. => mill_wait_seconds labels_changed",
        "Added a `jammed` value to the `mill_wait_seconds` metric. => mill_wait_seconds labels_changed",
        "The `kind` label of the `mill_wait_seconds` metric was renamed. => mill_wait_seconds labels_changed",
    ],
    counter_examples: &[
        "Added the `mill_jams_total` metric with a `stone_id` label.",
        "Added a bucket to the `mill_wait_seconds` metric.",
    ],
}];

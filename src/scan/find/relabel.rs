//! Prometheus rules that act on metric names: what they keep, and what they record.

use super::name_pattern;
use crate::scan::syntax::tree::Node;
use crate::scan::usage::Usages;

const NAME_LABEL: &str = "__name__";

pub fn scan(rule: &Node) -> Usages {
    let mut usages = kept(rule).unwrap_or_default();
    let target = rule.text_of("targetLabel").or_else(|| rule.text_of("target_label"));
    let renamed = if target == Some(NAME_LABEL) { rule.text_of("replacement") } else { None };
    usages.recorded.extend(rule.text_of("record").or(renamed).map(str::to_owned));
    usages
}

/// Dropping a metric that is gone harms nothing, so only `keep` counts.
fn kept(rule: &Node) -> Option<Usages> {
    rule.text_of("action").filter(|action| action.eq_ignore_ascii_case("keep"))?;
    let labels = rule.get("sourceLabels").or_else(|| rule.get("source_labels"))?;
    let position = labels.items().iter().position(|label| label.text() == Some(NAME_LABEL))?;
    let regex = rule.get("regex")?.scalar()?;
    let separator = rule.text_of("separator").filter(|text| !text.is_empty()).unwrap_or(";");
    let usages = name_pattern::scan(regex, |joined| joined.split(separator).nth(position));
    Some(usages.written_in(regex))
}

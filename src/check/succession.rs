//! What to do about a metric that is leaving: whether its replacement can simply take its place.

use super::fix::{Fix, Remedy, When};
use super::metric::{Metric, is_gone};
use crate::model::Timeline;
use crate::query::Replacement;

const UNITS: [&str; 5] = ["nanoseconds", "microseconds", "milliseconds", "seconds", "bytes"];

impl Metric<'_> {
    pub fn succession(&self) -> Fix {
        let (running, to) = (self.facts.running, self.facts.to);
        let is_served_now = self.replacement.iter().any(|it| it.timeline.is_served(running));
        let when = if is_gone(&self.timeline, running) || is_served_now {
            When::Before
        } else if self.served().is_some() {
            When::After
        } else {
            When::With
        };
        let Some(Replacement { timeline: new, via, inferred }) = &self.replacement else {
            let advice = match &self.timeline.details.replacement {
                Some(name) => format!(
                    "it was replaced by `{name}`, which {to} does not serve; see `gates history {name}`"
                ),
                None => "no replacement is known; rewrite or delete what uses it".to_owned(),
            };
            return Fix::advice(advice, when);
        };
        let name = new.subject.name.clone();
        let mismatch = self.mismatch(new);
        let caveat =
            self.label_caveat(new).filter(|_| self.usage.keep_list.is_none() && mismatch.is_none());
        let mut fix = match (&self.usage.keep_list, &mismatch, when) {
            (Some(_), ..) => Fix::new(Remedy::Keep(name), When::Before),
            (None, Some(_), _) => Fix::advice(format!("use `{name}` instead"), when),
            (None, None, When::With) => Fix::new(Remedy::Either(name), when),
            (None, None, _) => Fix::new(Remedy::Rename(name), when),
        };
        let guess = "no source names it as the replacement; that is inferred";
        let detours = via.iter().map(|name| format!("`{name}` came in between, and is gone too"));
        let remarks: Vec<String> = (inferred.then(|| guess.to_owned()).into_iter())
            .chain(mismatch)
            .chain(caveat.map(str::to_owned))
            .chain(self.label_differences(new))
            .chain(detours)
            .collect();
        fix.reason = (!remarks.is_empty()).then(|| remarks.join("; "));
        fix.changes_behaviour = *inferred || caveat.is_some();
        fix
    }

    /// Why the query would not mean the same with the new name in it.
    fn mismatch(&self, new: &Timeline) -> Option<String> {
        let (old, to) = (&*self.timeline, self.facts.to);
        let unit = |it: &Timeline| UNITS.into_iter().find(|unit| it.subject.name.contains(unit));
        let type_of = |it: &Timeline| it.metric_type.clone().filter(|name| name != "custom");
        let Some((old_type, new_type)) = type_of(old).zip(type_of(new)) else {
            return Some("it is not known to be of the same type".to_owned());
        };
        if old_type != new_type {
            return Some(format!("it is a {new_type}, not a {old_type}"));
        }
        if unit(old) != unit(new) {
            return Some("its unit may differ".to_owned());
        }
        let has = |it: &Timeline, label: &String| it.labels_at(to).map(|all| all.contains(label));
        let is_lost =
            |label: &&String| has(new, label).is_none() || has(old, label) != has(new, label);
        if let Some(label) = self.used_labels().find(is_lost) {
            return Some(format!("the query relies on the label `{label}`"));
        }
        // What the old name said may have become a label, as in `…_success_total`.
        let (old, new) = old.labels_at(to).zip(new.labels_at(to))?;
        let is_wider = new.iter().any(|label| !old.contains(label));
        is_wider.then(|| "it may measure more, so filter on its new labels".to_owned())
    }

    /// With other labels it has other series, even where the query names none of them.
    fn label_caveat(&self, new: &Timeline) -> Option<&'static str> {
        let to = self.facts.to;
        match self.timeline.labels_at(to).zip(new.labels_at(to)) {
            Some((old, new)) => (old.len() != new.len()).then_some("it has fewer series"),
            None => Some("it is not known to have the same labels"),
        }
    }

    fn label_differences(&self, new: &Timeline) -> Vec<String> {
        let to = self.facts.to;
        let Some((old, new)) = self.timeline.labels_at(to).zip(new.labels_at(to)) else {
            return Vec::new();
        };
        let difference = |(verb, these, those): (&str, &[String], &[String])| {
            let only: Vec<&str> =
                these.iter().filter(|it| !those.contains(it)).map(String::as_str).collect();
            (!only.is_empty()).then(|| format!("it {verb} the labels: {}", only.join(", ")))
        };
        [("lacks", old, new), ("adds", new, old)].into_iter().filter_map(difference).collect()
    }
}

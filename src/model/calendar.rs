//! When each minor came out, and when its support ends.

use std::collections::BTreeMap;

use chrono::NaiveDate;

use super::Minor;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ReleaseDates {
    pub version: Minor,
    pub released: Option<NaiveDate>,
    pub end_of_life: Option<NaiveDate>,
}

#[derive(Clone, Debug, Default)]
pub struct Calendar(BTreeMap<Minor, ReleaseDates>);

impl Calendar {
    pub fn released(&self, version: Minor) -> Option<NaiveDate> {
        self.0.get(&version)?.released
    }

    pub fn end_of_life(&self, version: Minor) -> Option<NaiveDate> {
        self.0.get(&version)?.end_of_life
    }

    pub fn days_between(&self, from: Minor, to: Minor) -> Option<i64> {
        Some((self.released(to)? - self.released(from)?).num_days())
    }

    /// The newest minor that is out on the given day.
    pub fn newest_out(&self, today: NaiveDate) -> Option<Minor> {
        self.0
            .keys()
            .copied()
            .rfind(|&version| self.released(version).is_some_and(|date| date <= today))
    }
}

/// Of two entries for one minor the later wins, except where it lacks a date.
impl FromIterator<ReleaseDates> for Calendar {
    fn from_iter<I: IntoIterator<Item = ReleaseDates>>(entries: I) -> Self {
        let mut calendar = BTreeMap::new();
        for entry in entries {
            let known = calendar.entry(entry.version).or_insert(entry);
            known.released = entry.released.or(known.released);
            known.end_of_life = entry.end_of_life.or(known.end_of_life);
        }
        Self(calendar)
    }
}

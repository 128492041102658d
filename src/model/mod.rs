//! Plain types shared by every layer. Nothing here does I/O.

mod calendar;
mod claim;
mod convention;
mod coverage;
mod evidence;
mod field;
mod given_version;
mod kep;
pub mod metric_name;
mod need;
mod note;
mod objects;
mod profile;
mod project;
mod skipped;
mod source;
mod state;
mod subject;
mod table;
mod timeline;
pub mod upstream;
mod version;

pub use calendar::{Calendar, ReleaseDates};
pub use claim::{
    Announcement, Claim, Confidence, Details, Event, EventClaim, Observation, Reach, Statement,
};
pub use convention::{Convention, Conventions};
pub use coverage::{Coverage, Quality};
pub use evidence::{Evidence, StoredClaim};
pub use field::{Effect, Strictness, Support};
pub use given_version::Version;
pub use kep::{kep_number, linked_keps};
pub use need::{ApiNeed, FieldNeed, Need, Trigger};
pub use note::{Note, sig_slug};
pub use objects::{Guard, ObjectFields, TypeCursor};
pub use project::{KUBERNETES, Project};
pub use skipped::Skipped;
pub use source::{Document, Download, Format, Source, SourceId};
pub use state::{Basis, Fact, Stage, State};
pub use subject::{Kind, Subject};
pub use table::{Releases, TableRow};
pub use timeline::{
    Citation, Conflict, ConflictSide, EarlyState, Field, NotedEvent, Standing, Timeline, Transition,
};
pub use version::{Minor, Release};

/// Serialises each type as its `Display` text, and reads it back with `FromStr`.
macro_rules! as_text {
    ($($name:ty),+) => {$(
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
                String::deserialize(source)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )+};
}
as_text!(Version, Minor, Release, Kind, Stage, Basis, Event, Confidence, Format, Field, Quality);

//! Where claims come from.

use std::fmt;

use borsh::{BorshDeserialize, BorshSerialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::{Basis, Claim, Kind, Minor, Note, Project, Release, ReleaseDates, TableRow};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
    BorshSerialize,
    BorshDeserialize,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Format {
    GateTable,
    MetricTable,
    FeatureList,
    MetricList,
    Scrape,
    GatePage,
    MetricPage,
    /// The notes under one version heading.
    Changelog,
    /// Notes with no version heading, dated by their path or by `--release`.
    ReleaseNotes,
    ReleaseNotesJson,
    GateDependencies,
    Kep,
    Schedule,
    FlagTable,
    AdmissionPlugins,
    /// What `--runtime-config` accepts.
    ApiVersions,
    /// The `apiVersion`s of components' configuration files.
    ConfigVersions,
    GateApis,
    GateFields,
    /// Every field of the components' configuration files.
    ConfigFields,
    /// What a component does with a field that it lacks.
    UnknownFields,
    /// Values that some releases accept and others refuse.
    SettingValues,
    DefaultChanges,
    /// The fields of objects that gates guard.
    ObjectGates,
    /// The type of each `apiVersion` and `kind`.
    ObjectKinds,
    /// The fields that lead from one type to another.
    ObjectTypes,
    /// The gates that a Go project declares at one tag.
    Declarations,
}

/// What a source covers. A later import with the same identity replaces the earlier one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
pub struct SourceId {
    pub format: Format,
    pub release: Option<Release>,
    /// What sets it apart within a format and release: a component, a page's gate, a KEP.
    pub component: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub struct Source {
    pub id: SourceId,
    pub path: String,
    pub builtin: bool,
    /// The kinds that it lists in full at its release, so that absence means something.
    pub covers: Vec<Kind>,
    /// The oldest and newest minor that its ranges name.
    pub span: Option<(Minor, Minor)>,
    /// Of a KEP. For declarations, the git object that they were read from.
    pub title: Option<String>,
}

/// A source with its content.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    pub source: Source,
    pub notes: Vec<Note>,
    pub claims: Vec<Claim>,
    pub dates: Vec<ReleaseDates>,
    pub rows: Vec<TableRow>,
}

/// A file that a sync fetched, and the tag by which the server knows that version of it.
#[derive(Clone, Debug)]
pub struct Download {
    /// Under the base URL. It is the path of the file's sources.
    pub path: String,
    pub url: String,
    pub etag: String,
}

impl Format {
    pub fn holds_notes(self) -> bool {
        matches!(self, Self::Changelog | Self::ReleaseNotes | Self::ReleaseNotesJson)
    }

    /// A table that covers a kind lists every subject of it.
    pub fn is_table(self) -> bool {
        matches!(
            self,
            Self::GateTable
                | Self::MetricTable
                | Self::FlagTable
                | Self::AdmissionPlugins
                | Self::ApiVersions
                | Self::ConfigVersions
        )
    }

    pub fn basis(self) -> Basis {
        match self {
            Self::GateTable
            | Self::MetricTable
            | Self::FeatureList
            | Self::MetricList
            | Self::Scrape
            | Self::FlagTable
            | Self::AdmissionPlugins
            | Self::ApiVersions
            | Self::ConfigVersions
            | Self::GateApis
            | Self::GateFields
            | Self::ConfigFields
            | Self::UnknownFields
            | Self::SettingValues
            | Self::DefaultChanges
            | Self::ObjectGates
            | Self::ObjectKinds
            | Self::ObjectTypes
            | Self::Declarations
            | Self::GateDependencies => Basis::Verified,
            Self::GatePage | Self::MetricPage | Self::Kep | Self::Schedule => Basis::Documented,
            Self::Changelog | Self::ReleaseNotes | Self::ReleaseNotesJson => Basis::Mined,
        }
    }
}

impl SourceId {
    pub fn new(format: Format, release: Option<Release>, component: impl Into<String>) -> Self {
        Self { format, release, component: component.into() }
    }
}

impl Source {
    /// A table of one component's flags, admission plugins or API versions.
    pub fn lists_start_up(&self) -> bool {
        self.covers.iter().any(|kind| kind.is_start_up())
    }

    pub fn minor(&self) -> Option<Minor> {
        self.id.release.map(|release| release.minor)
    }

    /// A KEP's component is its number, after its SIG and a slash if it has one.
    pub fn kep(&self) -> Option<u32> {
        if self.id.format != Format::Kep {
            return None;
        }
        self.id.component.rsplit('/').next()?.parse().ok()
    }

    /// The title that these sources give a KEP; an import's, if there is one.
    pub fn kep_title<'s>(sources: impl Iterator<Item = &'s Self>, kep: u32) -> Option<String> {
        let titled = sources.filter(|source| source.title.is_some() && source.kep() == Some(kep));
        titled.min_by_key(|source| source.builtin)?.title.clone()
    }

    pub fn kep_sig(&self) -> Option<String> {
        Some(self.id.component.split_once('/')?.0.to_owned())
    }

    /// Notes that were collected for a release before it came out. Their JSON form is always that.
    pub fn is_draft(&self) -> bool {
        let file = self.path.rsplit(['/', '\\']).next().unwrap_or_default();
        let named_so = file.to_ascii_lowercase().contains("draft");
        (named_so && self.id.format.holds_notes() || self.id.format == Format::ReleaseNotesJson)
            && self.id.release.is_some_and(|release| !release.is_patch())
    }

    /// It does not show that its release is out.
    pub fn is_unfinished(&self) -> bool {
        self.is_draft() || self.id.release.is_some_and(Release::is_prerelease)
    }

    /// A branch's metric list that may describe an older release than the branch's.
    pub fn is_stale(&self, project: &Project) -> bool {
        self.id.format == Format::MetricList
            && self.minor() < project.profile.metric_list_current_from
    }
}

impl Document {
    pub fn new(id: SourceId, path: &str) -> Self {
        Self::of(Source {
            id,
            path: path.to_owned(),
            builtin: false,
            covers: Vec::new(),
            span: None,
            title: None,
        })
    }

    pub fn of(source: Source) -> Self {
        Self { source, notes: Vec::new(), claims: Vec::new(), dates: Vec::new(), rows: Vec::new() }
    }
}

/// `changelog:v1.29.0`, `scrape:v1.34.3:kube-apiserver`, `gate-page:NodeSwap`.
impl fmt::Display for SourceId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.format)?;
        if let Some(release) = self.release {
            write!(out, ":{release}")?;
        }
        if !self.component.is_empty() {
            write!(out, ":{}", self.component)?;
        }
        Ok(())
    }
}

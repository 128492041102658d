//! Which releases the sources know, and how well.

use std::collections::{BTreeMap, BTreeSet};

use borsh::{BorshDeserialize, BorshSerialize};
use strum::{Display, EnumString};

use super::{Calendar, Format, Kind, Minor, Release, Source, Subject};

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Coverage {
    /// The sources that speak for one release, sorted. See [`listings_and_newest`].
    sources: Vec<Source>,
    /// The tables of start-up settings, which are many, and say nothing of gates and metrics.
    start_up: Vec<Source>,
    /// Every minor from the oldest to the newest that a source names.
    versions: Vec<Minor>,
    prereleases: BTreeSet<Minor>,
    /// The oldest and newest minor that a gate page names.
    paged: Option<(Minor, Minor)>,
}

/// The best evidence there is for a release and kind, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Quality {
    None,
    ChangelogOnly,
    /// A scrape, which shows some of what exists.
    Sampled,
    Documented,
    /// Upstream's generated list or a project's own declarations, which leave some names out.
    Listed,
    /// A table of every name that the release accepts.
    Complete,
}

impl Coverage {
    pub fn new<'s>(all: impl IntoIterator<Item = &'s Source>, calendar: &Calendar) -> Self {
        let all = Vec::from_iter(all);
        let sources = listings_and_newest(&all);
        let spans =
            all.iter().filter_map(|source| source.span).flat_map(|(first, last)| [first, last]);
        let versions =
            without_gaps(spans.chain(sources.iter().filter_map(|source| source.minor())).collect());
        let pages = all
            .iter()
            .filter(|source| source.id.format == Format::GatePage)
            .filter_map(|source| source.span);
        let paged = pages.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let prereleases = prereleases(&sources, &versions, calendar);
        let (start_up, sources) = sources.into_iter().partition(|it| it.lists_start_up());
        Self { start_up, sources, versions, prereleases, paged }
    }

    pub fn versions(&self) -> &[Minor] {
        &self.versions
    }

    pub fn newest(&self) -> Option<Minor> {
        self.versions.last().copied()
    }

    /// The newest release that is out, else the newest pre-release.
    pub fn newest_release(&self) -> Option<Minor> {
        self.versions.iter().copied().rfind(|&it| !self.is_prerelease(it)).or(self.newest())
    }

    /// The newest minor that a gate page names: how far an open range reaches.
    pub fn page_horizon(&self) -> Option<Minor> {
        self.paged.map(|(_, last)| last)
    }

    /// The sources that list every subject of a kind at their release.
    pub fn listings(&self, kind: Kind) -> impl Iterator<Item = &Source> {
        let sources = if kind.is_start_up() { &self.start_up } else { &self.sources };
        sources.iter().filter(move |source| source.covers.contains(&kind))
    }

    /// The listings that would hold a subject: for a start-up setting, its own component's.
    pub fn listings_for<'c>(&'c self, subject: &'c Subject) -> impl Iterator<Item = &'c Source> {
        let is_shared = !subject.kind.is_start_up();
        self.listings(subject.kind)
            .filter(move |it| is_shared || it.id.component == subject.component)
    }

    /// The newest tag of a minor that a source of a wanted format covers.
    pub fn newest_tag(&self, version: Minor, wanted: fn(Format) -> bool) -> Option<Release> {
        let tags = self
            .sources
            .iter()
            .filter(|source| wanted(source.id.format))
            .filter_map(|source| source.id.release);
        tags.filter(|tag| tag.minor == version).max()
    }

    /// The newest final tag of a minor that a changelog or a table covers.
    pub fn newest_patch(&self, version: Minor) -> Option<Release> {
        let tags = self.sources.iter().filter_map(|source| source.id.release);
        tags.filter(|tag| tag.minor == version && !tag.is_branch() && !tag.is_prerelease()).max()
    }

    /// The known release that YAML or a spreadsheet would turn into this one: 1.30 for 1.3.
    pub fn with_dropped_zero(&self, version: Minor) -> Option<Minor> {
        version.with_zero().filter(|meant| self.versions.contains(meant))
    }

    pub fn is_prerelease(&self, version: Minor) -> bool {
        self.prereleases.contains(&version)
    }

    /// The version as a sentence or a table shows it.
    pub fn label(&self, version: Minor) -> String {
        version.label(self.is_prerelease(version))
    }

    pub fn quality(&self, kind: Kind, version: Minor) -> Quality {
        if kind.is_start_up() && self.listings(kind).any(|it| it.minor() == Some(version)) {
            return Quality::Complete;
        }
        let paged = kind == Kind::Gate
            && self.paged.is_some_and(|(first, last)| (first..=last).contains(&version));
        let of_source = |source: &Source| {
            let covered = source.covers.contains(&kind);
            let here = source.minor() == Some(version);
            let spanned =
                source.span.is_some_and(|(first, last)| (first..=last).contains(&version));
            match source.id.format {
                Format::GateTable if covered && here => Quality::Complete,
                Format::MetricTable if covered && here => Quality::Complete,
                Format::MetricTable if kind == Kind::Metric && here => Quality::Sampled,
                Format::FeatureList | Format::MetricList if covered && here => Quality::Listed,
                // A program also accepts the gates of its libraries.
                Format::Declarations if covered && here => Quality::Listed,
                Format::Declarations if kind == Kind::Gate && here => Quality::Sampled,
                // A list dates the gates that it still holds, and has forgotten the removed ones.
                Format::FeatureList if covered && spanned => Quality::Sampled,
                Format::MetricPage if covered && here => Quality::Documented,
                Format::Scrape if matches!(kind, Kind::Gate | Kind::Metric) && here => {
                    Quality::Sampled
                }
                format if format.holds_notes() && here => Quality::ChangelogOnly,
                _ => Quality::None,
            }
        };
        self.sources
            .iter()
            .map(of_source)
            .fold(if paged { Quality::Documented } else { Quality::None }, Quality::max)
    }

    /// Whether a source is the newest of its format in its minor, and no import replaces it.
    pub fn is_newest(&self, source: &Source) -> bool {
        let rank = |it: &Source| (it.id.release, !it.builtin);
        let is_rival =
            |it: &&Source| it.id.format == source.id.format && it.minor() == source.minor();
        self.sources.iter().filter(is_rival).all(|rival| rank(rival) <= rank(source))
    }

    /// The newest minor, up to `version`, that has a list of gate dependencies.
    pub fn dependency_list(&self, version: Minor) -> Option<Minor> {
        self.newest_up_to(Format::GateDependencies, version)
    }

    /// The newest minor, up to `version`, that has a source of this format.
    pub fn newest_up_to(&self, format: Format, version: Minor) -> Option<Minor> {
        let lists = self.sources.iter().filter(|source| source.id.format == format);
        lists.filter_map(|source| source.minor()).filter(|&listed| listed <= version).max()
    }
}

/// Every listing, and each minor's newest source of each format. Older patches add nothing.
fn listings_and_newest(all: &[&Source]) -> Vec<Source> {
    let mut dated: Vec<&Source> =
        all.iter().copied().filter(|it| it.id.release.is_some()).collect();
    dated.sort_by_key(|&source| (source.id.release, !source.builtin, source));
    let key = |source: &Source| {
        let format = Some(source.id.format).filter(|format| !format.holds_notes());
        (format, source.minor(), source.is_unfinished())
    };
    let newest: BTreeMap<_, &Source> = dated.iter().map(|&source| (key(source), source)).collect();
    dated.retain(|source| !source.covers.is_empty() || *source == newest[&key(source)]);
    dated.sort();
    dated.into_iter().cloned().collect()
}

fn without_gaps(named: BTreeSet<Minor>) -> Vec<Minor> {
    let mut by_major: BTreeMap<u16, (u16, u16)> = BTreeMap::new();
    for Minor { major, minor } in named {
        // A major that follows another began at x.0, whether or not a source names that.
        let first = if by_major.is_empty() { minor } else { 0 };
        by_major.entry(major).or_insert((first, minor)).1 = minor;
    }
    by_major
        .into_iter()
        .flat_map(|(major, (first, last))| {
            (first..=last).map(move |minor| Minor::new(major, minor))
        })
        .collect()
}

/// Minors whose every source is of an alpha, beta or rc or is a draft, and that nothing newer shows
/// to be out. A branch's list exists before its release does, so it proves nothing without a date.
fn prereleases(sources: &[Source], versions: &[Minor], calendar: &Calendar) -> BTreeSet<Minor> {
    let is_list = |format| {
        matches!(format, Format::FeatureList | Format::MetricList | Format::GateDependencies)
    };
    let tagged = || sources.iter().filter(|it| !is_list(it.id.format));
    // Notes are drafted only once the release before them is out.
    let shows_out = |source: &Source| match source.minor()? {
        minor if source.is_draft() => minor.previous(),
        minor => (!source.is_unfinished()).then_some(minor),
    };
    let newest_final = tagged().filter_map(shows_out).max();
    let unfinished = |version: &Minor| {
        let has_tag = tagged().any(|source| source.minor() == Some(*version));
        let only_listed =
            newest_final.is_some() && sources.iter().any(|source| source.minor() == Some(*version));
        has_tag || only_listed && calendar.released(*version).is_none()
    };
    versions
        .iter()
        .copied()
        .filter(|&version| Some(version) > newest_final)
        .filter(unfinished)
        .collect()
}

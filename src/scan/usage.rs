//! What scanners hand to rules: located uses of gates and metrics, not yet judged.

use super::keep_list::KeepList;
use super::owner::{Owner, Program};
use super::sighting::Sighting;
pub use super::site::Site;
use super::start_up::StartUp;
use crate::input::span::Span;
use crate::model::{Minor, Project};

/// In one file. Each takes some fifty times the bytes that it can be written in.
pub const MAX_USAGES: usize = 100_000;

#[derive(Clone, Debug, Default)]
pub struct Usages {
    pub gates: Vec<GateList>,
    pub metrics: Vec<MetricUse>,
    pub start_up: StartUp,
    /// Series that the text itself records, which outlive any metric of the same name.
    pub recorded: Vec<String>,
    pub sightings: Vec<Sighting>,
    pub gaps: Vec<Gap>,
    /// How many usages [`Self::extend`] has added.
    pub added: usize,
}

/// The gates that one process is given together: a command line or a map.
#[derive(Clone, Debug)]
pub struct GateList {
    pub owner: Owner,
    pub form: Form,
    pub settings: Vec<Setting>,
    pub emulation: Option<Emulation>,
    /// A variable or a template may add more.
    pub open: bool,
    pub handling: Handling,
}

/// What the program does with a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handling {
    Strict,
    /// kube-proxy leaves the flag unread when it has `--config`.
    Ignored,
    /// A vendor's build, which has gates of its own and only logs those that it does not know.
    LogsUnknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `A=true,B=false`, bound for a `--feature-gates` flag.
    Flag,
    Map,
    /// What a running process reports, set or not, with the version whose defaults it has.
    Scrape(Option<Minor>),
}

#[derive(Clone, Debug)]
pub struct Setting {
    pub site: Site,
    pub name: String,
    /// The `kube` of `kube:Name=true`.
    pub prefix: Option<String>,
    pub value: Value,
    /// Which of the list's repeated flags holds it.
    pub flag: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Bool(bool),
    Invalid(String),
    Missing,
    /// From a variable or a template.
    Unknown,
}

/// An `--emulated-version` flag.
#[derive(Clone, Debug)]
pub struct Emulation {
    pub site: Site,
    /// `None` when a variable or a template gives it.
    pub version: Option<Minor>,
}

#[derive(Clone, Debug)]
pub struct MetricUse {
    pub site: Site,
    /// As written, with any `_bucket`, `_sum` or `_count`.
    pub series: String,
    /// Whom the selector names.
    pub owner: Owner,
    /// Many programs serve a metric of this name, and the selector names none of ours.
    pub shared: bool,
    /// The labels that it is selected, grouped or joined by.
    pub labels: Vec<String>,
    /// The other sides of an `or`. A side has data only if all of its series do.
    pub alternatives: Vec<Vec<String>>,
    /// The list of series to keep that names it, if it is not queried.
    pub keep_list: Option<KeepList>,
}

/// Something in the text that could not be read.
#[derive(Clone, Debug)]
pub struct Gap {
    pub offset: usize,
    pub reason: String,
    /// A limit was passed, so the whole text counts as unread.
    pub refused: bool,
}

impl Usages {
    pub fn gap(offset: usize, reason: impl Into<String>) -> Self {
        Self {
            gaps: vec![Gap { offset, reason: reason.into(), refused: false }],
            ..Self::default()
        }
    }

    pub fn refusal(offset: usize, reason: String) -> Self {
        Self { gaps: vec![Gap { offset, reason, refused: true }], ..Self::default() }
    }

    /// The lists that are the project's, or may be.
    pub fn gates_of<'u>(&'u self, project: &'u Project) -> impl Iterator<Item = &'u GateList> {
        self.gates.iter().filter(|list| !list.owner.program.is_foreign_to(project))
    }

    /// The series that are the project's, or may be.
    pub fn metrics_of<'u>(&'u self, project: &'u Project) -> impl Iterator<Item = &'u MetricUse> {
        self.metrics.iter().filter(|metric| !metric.is_foreign_to(project))
    }

    pub fn is_empty(&self) -> bool {
        self.gates.is_empty()
            && self.metrics.is_empty()
            && self.start_up.is_empty()
            && self.recorded.is_empty()
            && self.sightings.is_empty()
            && self.gaps.is_empty()
    }

    pub fn is_too_large(&self) -> bool {
        self.added > MAX_USAGES
    }

    /// Past the limit it keeps only the gaps, since the file will be refused.
    pub fn extend(&mut self, mut other: Self) {
        let mut sites = 0;
        other.visit(|_| sites += 1);
        self.added += other.added.max(sites);
        self.gaps.append(&mut other.gaps);
        if self.is_too_large() {
            return;
        }
        self.gates.extend(other.gates);
        self.metrics.extend(other.metrics);
        self.start_up.extend(other.start_up);
        self.recorded.extend(other.recorded);
        self.sightings.extend(other.sightings);
    }

    /// Moves every place from an embedded text into the text around it.
    pub fn relocated(mut self, outer: impl Fn(usize) -> usize) -> Self {
        let relocate = |span: &mut Span| {
            let start = outer(span.start);
            let end = if span.end > span.start { outer(span.end - 1) + 1 } else { start };
            *span = start..end.max(start);
        };
        self.visit(|site| {
            [&mut site.name, &mut site.entry].into_iter().chain(&mut site.value).for_each(relocate)
        });
        for gap in &mut self.gaps {
            gap.offset = outer(gap.offset);
        }
        self
    }

    pub fn shifted(self, by: usize) -> Self {
        self.relocated(|offset| offset + by)
    }

    pub fn mark_conditional(&mut self, applies: impl Fn(usize) -> bool) {
        self.visit(|site| site.conditional |= applies(site.name.start));
    }

    /// Joins the flags of one command line, as the program that reads them does.
    pub fn merged(mut self) -> Self {
        let mut merged: Vec<GateList> = Vec::new();
        for list in self.gates {
            let same = |known: &&mut GateList| {
                known.owner.program == list.owner.program && known.form == list.form
            };
            match merged.iter_mut().find(same) {
                Some(known) => known.append(list),
                None => merged.push(list),
            }
        }
        self.gates = merged;
        self
    }

    pub fn visit(&mut self, mut each: impl FnMut(&mut Site)) {
        for list in &mut self.gates {
            list.settings.iter_mut().for_each(|setting| each(&mut setting.site));
            list.emulation.iter_mut().for_each(|emulation| each(&mut emulation.site));
        }
        self.metrics.iter_mut().for_each(|metric| each(&mut metric.site));
        self.sightings.iter_mut().for_each(|sighting| each(&mut sighting.site));
        self.start_up.visit(each);
    }
}

impl From<GateList> for Usages {
    fn from(list: GateList) -> Self {
        Self { gates: vec![list], ..Self::default() }
    }
}

impl GateList {
    pub fn new(owner: Owner, form: Form) -> Self {
        Self {
            owner,
            form,
            settings: Vec::new(),
            emulation: None,
            open: false,
            handling: Handling::Strict,
        }
    }

    fn append(&mut self, later: Self) {
        let flags = self.settings.last().map_or(0, |setting| setting.flag + 1);
        let renumbered = |setting: Setting| Setting { flag: setting.flag + flags, ..setting };
        self.settings.extend(later.settings.into_iter().map(renumbered));
        self.emulation = later.emulation.or(self.emulation.take());
        self.open |= later.open;
    }
}

impl Setting {
    pub fn new(site: Site, name: &str, value: Value) -> Self {
        Self { site, name: name.to_owned(), prefix: None, value, flag: 0 }
    }
}

impl Value {
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(value) => Some(*value),
            _ => None,
        }
    }
}

impl MetricUse {
    pub fn is_foreign_to(&self, project: &Project) -> bool {
        let is_another_jobs = self.shared && self.owner.program == Program::Unlisted;
        self.owner.program.is_foreign_to(project) || is_another_jobs
    }

    pub fn new(span: Span, series: &str) -> Self {
        Self {
            site: Site::at(span),
            series: series.to_owned(),
            owner: Owner::UNKNOWN,
            shared: false,
            labels: Vec::new(),
            alternatives: Vec::new(),
            keep_list: None,
        }
    }
}

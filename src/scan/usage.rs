//! What scanners hand to rules: located uses of gates and metrics, not yet judged.

use super::document::{Document, GuardedField};
use super::invocation::{FEATURE_GATES, Invocation, Layer};
use super::keep_list::KeepList;
use super::owner::{Owner, Program};
use super::sighting::Sighting;
pub use super::site::Site;
use super::syntax::Text;
use super::syntax::tree::{Fault, MAX_DEPTH, MAX_VALUES};
use super::variables::Link;
use crate::input::span::Span;
use crate::model::{Minor, Project};

/// In one file. Each takes some fifty times the bytes that it can be written in.
pub const MAX_USAGES: usize = 100_000;

#[derive(Clone, Debug, Default)]
pub struct Usages {
    pub invocations: Vec<Invocation>,
    pub documents: Vec<Document>,
    pub guarded: Vec<GuardedField>,
    pub metrics: Vec<MetricUse>,
    /// Series that the text itself records, which outlive any metric of the same name.
    pub recorded: Vec<String>,
    pub sightings: Vec<Sighting>,
    pub gaps: Vec<Gap>,
    /// The variables that were followed to an assignment in this text.
    pub assigned: Vec<String>,
    /// The flags of programs that are no components, which the net leaves alone.
    pub foreign_flags: Vec<Span>,
    /// What looked like a command, and reads as English.
    pub sentences: Vec<Span>,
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
    pub layer: Layer,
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
    /// Those of them without which the selector matches nothing.
    pub required_labels: Vec<String>,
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
    /// The variable that hides it, which another file may assign.
    pub link: Option<Link>,
}

impl Usages {
    pub fn gap(offset: usize, reason: impl Into<String>) -> Self {
        Self {
            gaps: vec![Gap { offset, reason: reason.into(), refused: false, link: None }],
            ..Self::default()
        }
    }

    pub fn refusal(offset: usize, reason: String) -> Self {
        Self { gaps: vec![Gap { offset, reason, refused: true, link: None }], ..Self::default() }
    }

    pub fn gates(&self) -> impl Iterator<Item = &GateList> {
        self.invocations.iter().flat_map(|invocation| &invocation.gates)
    }

    pub fn gates_mut(&mut self) -> impl Iterator<Item = &mut GateList> {
        self.invocations.iter_mut().flat_map(|invocation| &mut invocation.gates)
    }

    /// The lists that are the project's, or may be.
    pub fn gates_of<'u>(&'u self, project: &'u Project) -> impl Iterator<Item = &'u GateList> {
        self.gates().filter(|list| !list.owner.program.is_foreign_to(project))
    }

    /// The series that are the project's, or may be.
    pub fn metrics_of<'u>(&'u self, project: &'u Project) -> impl Iterator<Item = &'u MetricUse> {
        self.metrics.iter().filter(|metric| !metric.is_foreign_to(project))
    }

    /// The flags of components. A list of gates is counted by its gates.
    pub fn flag_count(&self) -> usize {
        let flags = self.invocations.iter().filter(|it| it.owner.sure).flat_map(|it| &it.flags);
        flags.filter(|flag| flag.name != FEATURE_GATES).count()
    }

    pub fn guarded_of(&self, project: &Project) -> &[GuardedField] {
        if project.is_kubernetes() { &self.guarded } else { &[] }
    }

    pub fn is_empty(&self) -> bool {
        self.invocations.is_empty()
            && self.metrics.is_empty()
            && self.documents.is_empty()
            && self.guarded.is_empty()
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
        self.invocations.extend(other.invocations);
        self.metrics.extend(other.metrics);
        self.documents.extend(other.documents);
        self.guarded.extend(other.guarded);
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
            let optional = site.value.iter_mut().chain(&mut site.holder);
            optional.chain([&mut site.name, &mut site.entry]).for_each(relocate)
        });
        for gap in &mut self.gaps {
            gap.offset = outer(gap.offset);
        }
        self
    }

    /// Moves what was found in the string of a text to where that text is written.
    pub fn written_in(self, text: &Text) -> Self {
        let mut moved = self.relocated(|at| text.locate(at..at + 1).start);
        moved.visit(|site| site.route = text.route);
        moved
    }

    pub fn shifted(self, by: usize) -> Self {
        self.relocated(|offset| offset + by)
    }

    pub fn mark_conditional(&mut self, applies: impl Fn(usize) -> bool) {
        self.visit(|site| site.conditional |= applies(site.name.start));
    }

    pub fn visit(&mut self, mut each: impl FnMut(&mut Site)) {
        self.invocations.iter_mut().for_each(|invocation| invocation.visit(&mut each));
        for document in &mut self.documents {
            let items = document.api_version.iter_mut().chain(&mut document.fields);
            items.for_each(|item| each(&mut item.site));
        }
        self.guarded.iter_mut().for_each(|field| field.visit(&mut each));
        self.metrics.iter_mut().for_each(|metric| each(&mut metric.site));
        self.sightings.iter_mut().for_each(|sighting| each(&mut sighting.site));
    }
}

impl From<Fault> for Usages {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Invalid { offset, cause } => Self::gap(offset, cause),
            Fault::OverBudget { offset, reason } => Self::refusal(offset, reason),
            Fault::TooDeep(offset) => {
                Self::refusal(offset, format!("nested deeper than the limit of {MAX_DEPTH} levels"))
            }
            Fault::TooLarge(offset) => Self::gap(
                offset,
                format!(
                    "a document has more than the limit of {MAX_VALUES} values, \
                     so it is read by its names alone"
                ),
            ),
        }
    }
}

impl From<GateList> for Usages {
    fn from(list: GateList) -> Self {
        let part = Invocation::new(list.owner, Layer::Appends);
        Self { invocations: vec![Invocation { gates: Some(list), ..part }], ..Self::default() }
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
            layer: Layer::Merges,
        }
    }

    pub(super) fn append(&mut self, later: Self) {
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
            required_labels: Vec::new(),
            alternatives: Vec::new(),
            keep_list: None,
        }
    }
}

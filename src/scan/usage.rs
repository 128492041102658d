//! What scanners hand to rules: located uses of gates and metrics, not yet judged.

use std::ops::Range;

use super::owner::Owner;
use crate::model::Minor;

/// Byte offsets into the text that was scanned.
pub type Span = Range<usize>;

#[derive(Clone, Debug, Default)]
pub struct Usages {
    pub gates: Vec<GateList>,
    pub metrics: Vec<MetricUse>,
    /// Series that the text itself records, which outlive any metric of the same name.
    pub recorded: Vec<String>,
    pub gaps: Vec<Gap>,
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
    pub span: Span,
    pub name: String,
    /// The `kube` of `kube:Name=true`.
    pub prefix: Option<String>,
    pub value: Value,
    /// Which of the list's repeated flags holds it.
    pub flag: usize,
    /// Behind a condition that cannot be evaluated here.
    pub conditional: bool,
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
    pub span: Span,
    /// `None` when a variable or a template gives it.
    pub version: Option<Minor>,
    pub conditional: bool,
}

#[derive(Clone, Debug)]
pub struct MetricUse {
    pub span: Span,
    /// As written, with any `_bucket`, `_sum` or `_count`.
    pub series: String,
    /// Whom the selector names.
    pub owner: Owner,
    /// Many programs serve a metric of this name, and the selector names none of ours.
    pub shared: bool,
    /// The labels that it is selected, grouped or joined by.
    pub labels: Vec<String>,
    /// The series on the other side of an `or`.
    pub alternatives: Vec<String>,
    pub conditional: bool,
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

    pub fn is_empty(&self) -> bool {
        self.gates.is_empty()
            && self.metrics.is_empty()
            && self.recorded.is_empty()
            && self.gaps.is_empty()
    }

    pub fn extend(&mut self, other: Self) {
        self.gates.extend(other.gates);
        self.metrics.extend(other.metrics);
        self.recorded.extend(other.recorded);
        self.gaps.extend(other.gaps);
    }

    /// Moves every place from an embedded text into the text around it.
    pub fn relocated(mut self, outer: impl Fn(usize) -> usize) -> Self {
        self.visit(|span, _| {
            let start = outer(span.start);
            let end = if span.end > span.start { outer(span.end - 1) + 1 } else { start };
            *span = start..end.max(start);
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
        self.visit(|span, conditional| *conditional |= applies(span.start));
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

    pub fn visit(&mut self, mut each: impl FnMut(&mut Span, &mut bool)) {
        for list in &mut self.gates {
            for setting in &mut list.settings {
                each(&mut setting.span, &mut setting.conditional);
            }
            if let Some(emulation) = &mut list.emulation {
                each(&mut emulation.span, &mut emulation.conditional);
            }
        }
        for metric in &mut self.metrics {
            each(&mut metric.span, &mut metric.conditional);
        }
    }
}

impl From<GateList> for Usages {
    fn from(list: GateList) -> Self {
        Self { gates: vec![list], ..Self::default() }
    }
}

impl GateList {
    pub fn new(owner: Owner, form: Form) -> Self {
        Self { owner, form, settings: Vec::new(), emulation: None, open: false }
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
    pub fn new(span: Span, name: &str, value: Value) -> Self {
        Self { span, name: name.to_owned(), prefix: None, value, flag: 0, conditional: false }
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
    pub fn new(span: Span, series: &str) -> Self {
        Self {
            span,
            series: series.to_owned(),
            owner: Owner::UNKNOWN,
            shared: false,
            labels: Vec::new(),
            alternatives: Vec::new(),
            conditional: false,
        }
    }
}

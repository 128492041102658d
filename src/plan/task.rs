//! What one cluster has to do at one hop.

use super::api_move::ApiMove;
use super::hop::Hop;
use crate::check::{Finding, When};
use crate::model::{Basis, Kind, Minor};
use crate::query::diff::{Change, Difference};
use crate::query::row;

/// In the order of a ticket.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, strum::Display)]
#[serde(into = "String")]
pub enum TaskSection {
    #[strum(to_string = "Change in your files before this hop")]
    Before,
    #[strum(to_string = "Change in your files with this hop")]
    With,
    #[strum(to_string = "Change in your files after this hop")]
    After,
    #[strum(to_string = "Defaults that flip")]
    Flips,
    #[strum(to_string = "Removed gates")]
    RemovedGates,
    #[strum(to_string = "Locked gates")]
    LockedGates,
    #[strum(to_string = "Deprecated gates")]
    DeprecatedGates,
    #[strum(to_string = "APIs that gates need")]
    GateApis,
    #[strum(to_string = "Flags, admission plugins and API versions")]
    StartUp,
    #[strum(to_string = "Metric changes")]
    Metrics,
    #[strum(to_string = "Action required")]
    Actions,
    #[strum(to_string = "Other hazards")]
    Hazards,
}

row! {
    /// One line of a plan, for a spreadsheet.
    pub struct Task {
        project: String,
        from: Minor,
        to: Minor,
        section: TaskSection,
        kind: Option<Kind>,
        name: String,
        task: String,
        basis: Option<Basis>,
        pr_url: Option<String>,
        prerelease: bool,
        cluster: String,
        when: When,
        /// What the gate does, for a flip or a change of behaviour.
        summary: Option<String>,
    }
}

impl From<TaskSection> for String {
    fn from(section: TaskSection) -> Self {
        section.to_string()
    }
}

impl TaskSection {
    fn of_finding(finding: &Finding) -> Self {
        match finding.when {
            When::Before => Self::Before,
            When::With => Self::With,
            When::After => Self::After,
        }
    }

    fn of_change(row: &Difference) -> Self {
        match row.change {
            _ if row.kind.is_start_up() => Self::StartUp,
            _ if !row.kind.is_gate() => Self::Metrics,
            Change::Removed => Self::RemovedGates,
            Change::Locked => Self::LockedGates,
            _ => Self::DeprecatedGates,
        }
    }

    /// It is about the cluster's own files.
    pub fn is_own(self) -> bool {
        self <= Self::After
    }

    fn when(self) -> When {
        match self {
            Self::Before | Self::Actions | Self::Hazards => When::Before,
            Self::After | Self::DeprecatedGates => When::After,
            _ => When::With,
        }
    }
}

/// Section by section, the cluster's own items first.
pub fn tasks(hop: &Hop, cluster: &str) -> Vec<Task> {
    let task = |section: TaskSection, text| Task {
        project: hop.project.clone(),
        from: hop.from,
        to: hop.to,
        section,
        kind: None,
        name: String::new(),
        task: text,
        basis: None,
        pr_url: None,
        prerelease: hop.prerelease,
        cluster: cluster.to_owned(),
        when: section.when(),
        summary: None,
    };
    let about = |row: &Difference, section, text| Task {
        kind: Some(row.kind),
        name: row.name.clone(),
        basis: Some(row.basis),
        pr_url: row.pr_url.clone(),
        ..task(section, text)
    };
    let findings = hop.findings_of(cluster).map(|it| Task {
        kind: Some(it.kind),
        name: it.name.clone(),
        basis: Some(it.basis),
        summary: it.summary.clone(),
        ..task(TaskSection::of_finding(it), finding(it))
    });
    let flips = hop.flips.iter().filter(|it| it.is_unset_in(cluster));
    let flips = flips.map(|it| Task {
        summary: it.summary.clone(),
        ..about(&it.difference, TaskSection::Flips, it.words(hop.is_managed(cluster)))
    });
    let changes =
        hop.changes.iter().map(|row| match about(row, TaskSection::of_change(row), change(row)) {
            task if row.change == Change::Deprecated => Task { when: When::After, ..task },
            task => task,
        });
    let api_moves = hop.api_moves.iter().filter(|_| !hop.is_managed(cluster)).map(|it| Task {
        kind: Some(Kind::Gate),
        name: it.gate.clone(),
        ..task(TaskSection::GateApis, api_move(it))
    });
    let actions = hop
        .actions
        .iter()
        .map(|it| Task { pr_url: it.pr_url.clone(), ..task(TaskSection::Actions, it.words()) });
    let others = hop
        .hazards
        .iter()
        .filter(|it| hop.actions.iter().all(|action| action.pr != Some(it.hazard.pr)));
    let hazards = others.map(|it| Task {
        pr_url: it.pr_url.clone(),
        ..task(TaskSection::Hazards, it.hazard.line.to_owned())
    });
    let mut tasks: Vec<Task> = findings
        .chain(flips)
        .chain(changes)
        .chain(api_moves)
        .chain(actions)
        .chain(hazards)
        .collect();
    tasks.sort_by_key(|task| task.section);
    tasks
}

fn finding(finding: &Finding) -> String {
    let place = finding.place.location().map(|location| location + ": ").unwrap_or_default();
    format!("{}: {place}{}", finding.severity, finding.full_text().replace('\n', "; "))
}

pub(super) fn name(row: &Difference) -> String {
    let owner = row.component.as_deref().or((row.kind == Kind::KubeadmGate).then_some("kubeadm"));
    format!("{}{}", row.name, owner.map(|owner| format!(" ({owner})")).unwrap_or_default())
}

fn change(row: &Difference) -> String {
    let detail = match row.change {
        Change::Locked => format!(": {}", row.after),
        Change::Removed if row.feature_stays => "; the feature stays".to_owned(),
        Change::LabelsChanged | Change::DefaultChanged if row.before != row.after => {
            format!(": {} to {}", row.before, row.after)
        }
        _ => String::new(),
    };
    let hedge = if row.replacement_basis == Some(Basis::Inferred) { "probably " } else { "" };
    let instead =
        row.replacement.as_ref().map(|name| format!("; {hedge}use {name}")).unwrap_or_default();
    format!("{} {}{detail}{instead}", name(row), row.change.words())
}

fn api_move(ApiMove { gate, before, after, fails }: &ApiMove) -> String {
    let effect = if *fails { "kube-apiserver never gets ready" } else { "the gate does nothing" };
    format!(
        "{gate} needs {after} in place of {before}; where it is on, change --runtime-config, or {effect}"
    )
}

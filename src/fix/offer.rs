//! For each place with a finding, the fix that is on offer, and whether it is safe.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use anyhow::Result;

use super::change::{self, UNKNOWN_LAYOUT};
use super::edit::Edit;
use super::readers::side_effect;
use super::text::Change;
use crate::check::{Applicability, Finding, PlacedEdit, Remedy, Repair, When};
use crate::fleet::{Cluster, Fleet};
use crate::scan::usage::Site;
use crate::scan::{Scan, ScannedFile};

/// One fix, for the findings of all the clusters that ask for it.
pub struct Offer<'s> {
    pub file: &'s ScannedFile,
    /// Positions in the findings.
    pub findings: Vec<usize>,
    /// Or why it is left to the user.
    pub plan: Result<Plan, String>,
}

pub struct Plan {
    pub changes: Vec<Change>,
    pub edits: Vec<Edit>,
    /// How it changes behaviour.
    pub risk: Option<String>,
}

/// File by file, and from top to bottom.
pub fn offers<'s>(fleet: &Fleet, scan: &'s Scan, findings: &[Finding]) -> Result<Vec<Offer<'s>>> {
    let mut places: BTreeMap<(&str, usize), Vec<Vec<usize>>> = BTreeMap::new();
    for (index, finding) in findings.iter().enumerate() {
        let Some(path) = finding.place.path.as_deref() else { continue };
        let groups = places.entry((path, finding.site.name.start)).or_default();
        let is_same = |it: &Finding| it.fix.remedy == finding.fix.remedy && it.name == finding.name;
        match groups.iter_mut().find(|group| is_same(&findings[group[0]])) {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    let mut readers: HashMap<&str, (&ScannedFile, Vec<&Cluster>)> = HashMap::new();
    for (cluster, files) in fleet.with_files(scan) {
        for file in files {
            readers.entry(&file.path).or_insert((file, Vec::new())).1.push(cluster);
        }
    }
    let (mut offers, mut obstacles) = (Vec::new(), HashMap::new());
    for ((path, _), groups) in places {
        let Some((file, clusters)) = readers.get(path) else { continue };
        for group in groups {
            let asking: Vec<&Finding> = group.iter().map(|&index| &findings[index]).collect();
            if matches!(asking[0].fix.remedy, Remedy::Advice(_)) {
                continue;
            }
            let obstacle = obstacles.entry(path).or_insert_with(|| change::file_obstacle(file));
            let mut plan = plan(&asking, file, obstacle.as_deref());
            if let Ok(Plan { risk: risk @ None, .. }) = &mut plan {
                *risk = side_effect(fleet, &asking, clusters, file)?;
            }
            offers.push(Offer { file, findings: group, plan });
        }
    }
    Ok(offers)
}

fn plan(asking: &[&Finding], file: &ScannedFile, obstacle: Option<&str>) -> Result<Plan, String> {
    if let Some(waiting) = asking.iter().find(|it| it.when == When::After) {
        let is_alone = asking.iter().all(|it| it.when == When::After);
        let whose = if is_alone { String::new() } else { format!(" of {}", waiting.cluster) };
        return Err(format!("it waits until after the upgrade{whose}"));
    }
    if let Some(obstacle) = obstacle {
        return Err(obstacle.to_owned());
    }
    let changes = change::changes(asking[0], file)?;
    if asking.iter().any(|it| it.doubt.is_some()) {
        return Err("the finding has a doubt".to_owned());
    }
    let edits = change::edits(&file.text, &asking[0].site, &changes).ok_or(UNKNOWN_LAYOUT)?;
    Ok(Plan { changes, edits, risk: asking.iter().find_map(|it| risk(it)) })
}

fn risk(finding: &Finding) -> Option<String> {
    let fix = &finding.fix;
    let early = match fix.remedy {
        _ if finding.when != When::With => None,
        Remedy::Either(_) => Some("the series of the two names do not join up across the upgrade"),
        _ => Some("it is not right on the running version, so it must ship with the upgrade"),
    };
    let own = fix.reason.as_deref().filter(|_| fix.changes_behaviour);
    let parts: Vec<&str> = own.into_iter().chain(early).collect();
    (!parts.is_empty()).then(|| parts.join("; "))
}

/// Gives each finding its edits, or the reason for having none. `left` overrules the plan
/// for a path and a name.
pub fn annotate(
    fleet: &Fleet,
    scan: &Scan,
    findings: &mut [Finding],
    left: impl Fn(&str, &str) -> Option<String>,
) -> Result<()> {
    for offer in offers(fleet, scan, findings)? {
        let overruled = left(&offer.file.path, &findings[offer.findings[0]].name);
        let repair = Rc::new(match (&offer.plan, overruled) {
            (Err(reason), _) => Repair { fix_note: Some(reason.clone()), ..Repair::default() },
            (_, Some(reason)) => Repair { fix_note: Some(reason), ..Repair::default() },
            (Ok(plan), None) => Repair {
                applicability: Some(plan.applicability()),
                fix_note: plan.risk.clone(),
                edits: plan.edits.iter().map(|edit| placed(edit, offer.file)).collect(),
            },
        });
        offer.findings.iter().for_each(|&index| findings[index].repair = repair.clone());
    }
    Ok(())
}

impl Plan {
    pub fn applicability(&self) -> Applicability {
        if self.risk.is_some() { Applicability::Unsafe } else { Applicability::Safe }
    }
}

fn placed(Edit { span, text }: &Edit, file: &ScannedFile) -> PlacedEdit {
    let [(line, column), (end_line, end_column)] = [span.start, span.end].map(|at| {
        let place = file.place(&Site::at(at..at));
        (place.line.unwrap_or(1), place.column.unwrap_or(1))
    });
    let (start_byte, end_byte, text) = (span.start, span.end, text.clone());
    PlacedEdit { start_byte, end_byte, line, column, end_line, end_column, text }
}

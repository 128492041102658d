//! For each place with a finding, the fix that is on offer, and whether it is safe.

use std::collections::BTreeMap;
use std::rc::Rc;

use anyhow::Result;

use super::change::{self, UNKNOWN_LAYOUT};
use super::edit::Edit;
use super::readers::Readers;
use super::text::TextChange;
use crate::check::{Applicability, Finding, PlacedEdit, Remedy, Repair, When};
use crate::fleet::Fleet;
use crate::scan::usage::Site;
use crate::scan::{Content, Scan, ScannedFile};

/// One fix, for the findings of all the clusters that ask for it.
pub struct Offer<'s> {
    pub file: &'s ScannedFile,
    /// Positions in the findings.
    pub findings: Vec<usize>,
    /// Or why it is left to the user.
    pub plan: Result<EditPlan, String>,
}

pub struct EditPlan {
    pub changes: Vec<TextChange>,
    edits: Vec<PlacedEdit>,
    /// How it changes behaviour.
    pub risk: Option<String>,
}

/// File by file, and from top to bottom.
pub fn offers<'s>(
    fleet: &'s Fleet,
    scan: &'s Scan,
    findings: &[Finding],
) -> Result<Vec<Offer<'s>>> {
    let mut by_file: BTreeMap<&str, BTreeMap<usize, Vec<Vec<usize>>>> = BTreeMap::new();
    for (index, finding) in findings.iter().enumerate() {
        let Some(path) = finding.place.path.as_deref() else { continue };
        if matches!(finding.fix.remedy, Remedy::Advice(_)) {
            continue;
        }
        let groups = by_file.entry(path).or_default().entry(finding.site.name.start).or_default();
        let is_same = |it: &Finding| it.fix.remedy == finding.fix.remedy && it.name == finding.name;
        match groups.iter_mut().find(|group| is_same(&findings[group[0]])) {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    let readers = Readers::new(fleet, scan);
    let mut offers = Vec::new();
    for (path, places) in by_file {
        let Some(file) = readers.file(path) else { continue };
        let content = file.content()?;
        let obstacle = change::file_obstacle(file, &content.text);
        for group in places.into_values().flatten() {
            let asking: Vec<&Finding> = group.iter().map(|&index| &findings[index]).collect();
            let mut plan = plan(&asking, file, &content, obstacle.as_deref());
            if let Ok(EditPlan { risk: risk @ None, .. }) = &mut plan {
                *risk = readers.side_effect(path, &asking)?;
            }
            offers.push(Offer { file, findings: group, plan });
        }
    }
    Ok(offers)
}

fn plan(
    asking: &[&Finding],
    file: &ScannedFile,
    content: &Content,
    obstacle: Option<&str>,
) -> Result<EditPlan, String> {
    if let Some(waiting) = asking.iter().find(|it| it.when == When::After) {
        let is_alone = asking.iter().all(|it| it.when == When::After);
        let whose = if is_alone { String::new() } else { format!(" of {}", waiting.cluster) };
        return Err(format!("it waits until after the {}{whose}", waiting.fix.step()));
    }
    if let Some(obstacle) = obstacle {
        return Err(obstacle.to_owned());
    }
    let changes = change::changes(asking[0], file, &content.text)?;
    if asking.iter().any(|it| it.doubt.is_some()) {
        return Err("the finding has a doubt".to_owned());
    }
    let edits = change::edits(&content.text, &asking[0].site, &changes).ok_or(UNKNOWN_LAYOUT)?;
    let edits = edits.iter().map(|edit| placed(edit, content)).collect();
    Ok(EditPlan { changes, edits, risk: asking.iter().find_map(|it| risk(it)) })
}

fn risk(finding: &Finding) -> Option<String> {
    let (fix, step) = (&finding.fix, finding.fix.step());
    let early = match fix.remedy {
        _ if finding.when != When::With => None,
        Remedy::Either(_) => {
            Some(format!("the series of the two names do not join up across the {step}"))
        }
        _ => {
            Some(format!("it is not right on the running version, so it must ship with the {step}"))
        }
    };
    let own = if fix.changes_behaviour { fix.reason.as_deref() } else { None };
    let parts: Vec<&str> = own.into_iter().chain(early.as_deref()).collect();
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
                edits: plan.edits.clone(),
            },
        });
        offer.findings.iter().for_each(|&index| findings[index].repair = repair.clone());
    }
    Ok(())
}

impl EditPlan {
    pub fn applicability(&self) -> Applicability {
        if self.risk.is_some() { Applicability::Unsafe } else { Applicability::Safe }
    }
}

fn placed(Edit { span, text }: &Edit, content: &Content) -> PlacedEdit {
    let [(line, column), (end_line, end_column)] = [span.start, span.end].map(|at| {
        let place = content.place(&Site::at(at..at));
        (place.line.unwrap_or(1), place.column.unwrap_or(1))
    });
    let (start_byte, end_byte, text) = (span.start, span.end, text.clone());
    PlacedEdit { start_byte, end_byte, line, column, end_line, end_column, text }
}

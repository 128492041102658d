//! For each place with a finding, the fix that is proved, and whether it is safe.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use aho_corasick::AhoCorasick;
use anyhow::Result;
use regex::Regex;

use super::change::Editor;
use super::edit::Edit;
use super::mentions::{Mention, Mentions, searchable};
use super::proof::prove;
use super::proposal::Proposal;
use super::readers::Readers;
use super::references::References;
use super::tree::Tree;
use crate::check::{Applicability, Diagnosis, Finding, PlacedEdit, Proof, Remedy, Repair, When};
use crate::fleet::Fleet;
use crate::regexes::pattern;
use crate::scan::usage::Site;
use crate::scan::{Content, Scan, ScannedFile};

const MAX_FILE_BYTES: usize = 4 << 20;

/// SOPS signs even the values that it leaves in the clear, and Ignition may hold a file's hash.
static CHECKSUM: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u)mac"?[:=] ?"?ENC\[|\binline"?:(?su:.)*\bverification"?:"#));
/// A comment of ytt acts on the node below it, whichever that is.
static ANNOTATION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m-u)(?:^|\s)#@"));

/// One file's fixes, from top to bottom.
pub struct Offers<'o> {
    pub file: &'o ScannedFile,
    pub content: &'o Arc<Content>,
    pub tree: &'o Tree<'o>,
    pub all: Vec<Offer<'o>>,
}

/// One fix, for the findings of all the clusters that ask for it.
pub struct Offer<'o> {
    /// Positions in the findings.
    pub findings: &'o [usize],
    /// Or why it is left to the user.
    pub plan: Result<Plan<'o>, String>,
}

pub struct Plan<'o> {
    pub proposal: &'o Proposal,
    pub edits: &'o [Edit],
    /// How it may change behaviour.
    pub risk: Option<String>,
}

/// Hands over the offers file by file, so that one tree is in memory at a time.
pub fn offers(
    fleet: &Fleet,
    scan: &Scan,
    findings: &[Finding],
    mut take: impl FnMut(Offers),
) -> Result<()> {
    let by_file = grouped(findings);
    if by_file.is_empty() {
        return Ok(());
    }
    let names = by_file.values().flatten().flat_map(|group| names_at_stake(&findings[group[0]]));
    let names = AhoCorasick::new(BTreeSet::from_iter(names))?;
    let (readers, references) =
        (Readers::new(fleet, scan), References::new(&fleet.inputs, scan, names));
    for (path, groups) in by_file {
        let Some(file) = readers.file(path) else { continue };
        let content = &file.content()?;
        let obstacle = obstacle(file, &content.text);
        let text = if obstacle.is_some() { "" } else { &*content.text };
        let mut editor = Editor::new(file, text, &references);
        let asking = |group: &[usize]| Vec::from_iter(group.iter().map(|&at| &findings[at]));
        let proposals = Vec::from_iter(groups.iter().map(|group| match &obstacle {
            Some(obstacle) => Err(obstacle.clone()),
            None => propose(&asking(group), &mut editor, &references),
        }));
        let images = groups.iter().map(|group| editor.image_version(&findings[group[0]].site));
        let images = Vec::from_iter(images);
        let mut proved =
            prove(&editor.tree, &Vec::from_iter(proposals.iter().flatten())).into_iter();
        let mut all = Vec::new();
        for ((group, proposal), image) in groups.iter().zip(&proposals).zip(images) {
            let mut plan = proposal.as_ref().map_err(String::clone).and_then(|proposal| {
                let edits = proved.next().expect("each proposal has a result")?;
                let own = asking(group).into_iter().find_map(risk);
                Ok(Plan { proposal, edits, risk: own.or(proposal.risk.map(str::to_owned)) })
            });
            if let Ok(Plan { risk: risk @ None, .. }) = &mut plan {
                *risk = readers
                    .side_effect(path, &asking(group), image)?
                    .or_else(|| risk_of_renaming(&findings[group[0]], &references));
            }
            all.push(Offer { findings: group, plan });
        }
        take(Offers { file, content, tree: &editor.tree, all });
    }
    Ok(())
}

/// For each file, the positions of the findings that ask for the same fix at the same place.
fn grouped(findings: &[Finding]) -> BTreeMap<&str, Vec<Vec<usize>>> {
    let mut by_file: BTreeMap<&str, BTreeMap<usize, Vec<Vec<usize>>>> = BTreeMap::new();
    for (index, finding) in findings.iter().enumerate() {
        let is_editable = !matches!(finding.fix.remedy, Remedy::Advice(_));
        let path = finding.place.path.as_deref().filter(|path| !path.starts_with("cluster:"));
        let Some(path) = path.filter(|_| is_editable) else { continue };
        let groups = by_file.entry(path).or_default().entry(finding.site.name.start).or_default();
        let is_same = |it: &Finding| it.fix.remedy == finding.fix.remedy && it.name == finding.name;
        match groups.iter_mut().find(|group| is_same(&findings[group[0]])) {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    by_file
        .into_iter()
        .map(|(path, places)| (path, places.into_values().flatten().collect()))
        .collect()
}

/// Why no edit can be made to a file.
fn obstacle(file: &ScannedFile, text: &str) -> Option<String> {
    Some(if !file.is_utf8 {
        "the file is packed, or is not plain UTF-8".to_owned()
    } else if text.len() > MAX_FILE_BYTES {
        format!("the file is past the limit of {} MiB for fixing", MAX_FILE_BYTES >> 20)
    } else if text.contains('\r') && !text.contains('\n') {
        "the file's lines end in a lone carriage return".to_owned()
    } else if CHECKSUM.is_match(text) {
        "the file holds a checksum, which an edit would break".to_owned()
    } else if ANNOTATION.is_match(text) {
        "the file has ytt's annotations".to_owned()
    } else if file.path.contains(".tfstate") {
        "Terraform's state records settings, and does not make them".to_owned()
    } else {
        return None;
    })
}

fn propose(
    asking: &[&Finding],
    editor: &mut Editor,
    references: &References,
) -> Result<Proposal, String> {
    if let Some(waiting) = asking.iter().find(|it| it.when == When::After) {
        let is_alone = asking.iter().all(|it| it.when == When::After);
        let whose = if is_alone { String::new() } else { format!(" of {}", waiting.cluster) };
        return Err(format!("it waits until after the {}{whose}", waiting.fix.step()));
    } else if let Some(doubt) = asking.iter().find_map(|it| it.doubt.as_ref()) {
        return Err(format!("there is a doubt: {doubt}"));
    }
    let proposal = editor.propose(asking[0])?;
    let takes_name_away = matches!(asking[0].fix.remedy, Remedy::Delete | Remedy::Respell(_));
    match takes_name_away.then(|| mention(asking[0], references.mentions())).flatten() {
        Some(place) => Err(format!("{place} may depend on the name")),
        None => Ok(proposal),
    }
}

/// The names that other text may depend on.
fn names_at_stake(finding: &Finding) -> impl Iterator<Item = &str> {
    let successor = match &finding.fix.remedy {
        Remedy::Rename(new) => Some(&**new),
        _ => None,
    };
    successor.into_iter().chain([&*finding.name]).filter_map(searchable)
}

fn mention<'m>(finding: &Finding, mentions: &'m Mentions) -> Option<&'m str> {
    names_at_stake(finding).find_map(|name| mentions.place(Mention::Name, name))
}

/// Filters come in too many forms to read, so any text that tells the two names apart counts.
fn risk_of_renaming(finding: &Finding, references: &References) -> Option<String> {
    let Remedy::Rename(new) = &finding.fix.remedy else { return None };
    let mentions = references.mentions();
    let place = mention(finding, mentions).or(mentions.pattern_between(&finding.name, new))?;
    Some(format!("{place} may treat the two metrics differently"))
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
    let mut verdicts = Vec::new();
    offers(fleet, scan, findings, |Offers { file, content, all, .. }| {
        for Offer { findings: group, plan } in all {
            let proof = match &plan {
                Ok(Plan { risk: None, .. }) => Proof::Safe,
                Ok(Plan { risk: Some(reason), .. }) | Err(reason) => Proof::Failed(reason.clone()),
            };
            let repair = match left(&file.path, &findings[group[0]].name).map_or(plan, Err) {
                Err(reason) => Repair { fix_note: Some(reason), ..Repair::default() },
                Ok(plan) => Repair {
                    applicability: Some(plan.applicability()),
                    edits: plan.edits.iter().map(|edit| placed(edit, content)).collect(),
                    fix_note: plan.risk,
                },
            };
            verdicts.push((group.to_vec(), proof, Rc::new(repair)));
        }
    })?;
    for (group, proof, repair) in verdicts {
        // Clusters that shared a diagnosis still do.
        let mut proved: HashMap<*const Diagnosis, Rc<Diagnosis>> = HashMap::new();
        let old = Vec::from_iter(group.iter().map(|&at| findings[at].diagnosis.clone()));
        for (at, old) in group.into_iter().zip(&old) {
            findings[at].repair = repair.clone();
            if old.fix.is_idle_deletion() && old.doubt.is_none() {
                let new = || Rc::new(old.with_proof(&proof));
                findings[at].diagnosis = proved.entry(Rc::as_ptr(old)).or_insert_with(new).clone();
            }
        }
    }
    Ok(())
}

impl Plan<'_> {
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

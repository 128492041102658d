//! Makes the fixes in memory, pass after pass, and takes back those that bring a new finding.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::edit::way_back;
use super::offer::{Offer, Offers, Plan, annotate, offers};
use super::proposal::UNPROVED;
use super::{disk, proof, verify};
use crate::check::{Applicability, Finding, Fixed};
use crate::fleet::Fleet;
use crate::input::offsets::Offsets;
use crate::input::text::Decoded;
use crate::scan::usage::Site;
use crate::scan::{Content, Scan, ScannedFile, Scanner};

/// Of neighbours, a pass takes every other one. And one fix can uncover another, as a corrected
/// name does a lock.
const MAX_PASSES: usize = 32;

pub struct Rewritten {
    pub path: String,
    pub before: String,
    pub after: String,
}

pub struct Outcome {
    pub files: Vec<Rewritten>,
    pub fixed: Vec<Fixed>,
    /// What remains.
    pub findings: Vec<Finding>,
}

/// A file that the scan now holds in edited form.
struct Edited {
    original: ScannedFile,
    text: String,
    /// From each pass's text to the one before.
    ways_back: Vec<Offsets>,
    fixed: Vec<Done>,
}

struct Done {
    fixed: Fixed,
    /// Of the finding, in the text that it was fixed in.
    offset: usize,
    /// The gates or series that it brought into the file.
    written: Vec<String>,
}

/// What one pass made of a file.
struct Pass {
    before: Arc<Content>,
    /// `None` when no usage is left.
    file: Option<ScannedFile>,
    text: String,
    way_back: Offsets,
    fixed: Vec<Done>,
}

struct Rewriter<'r> {
    fleet: &'r Fleet,
    scanner: &'r Scanner,
    up_to: Applicability,
    edited: BTreeMap<String, Edited>,
    left: Left,
}

/// Why a whole file, or the fixes of one name in it, are left alone.
#[derive(Default)]
struct Left(HashMap<(String, Option<String>), String>);

impl Left {
    fn reason(&self, path: &str, name: &str) -> Option<&String> {
        [None, Some(name.to_owned())].into_iter().find_map(|it| self.0.get(&(path.to_owned(), it)))
    }
}

/// `original` are the findings of `scan`, which afterwards holds the edited files. Those reach the
/// disk only if `write` is set.
pub fn rewrite(
    fleet: &Fleet,
    scanner: &Scanner,
    scan: &mut Scan,
    original: &[Finding],
    up_to: Applicability,
    write: bool,
) -> Result<Outcome> {
    let mut rewriter =
        Rewriter { fleet, scanner, up_to, edited: BTreeMap::new(), left: Left::default() };
    // Each round but the last leaves something more alone, so the rounds end.
    loop {
        let known = rewriter.left.0.len();
        let findings = rewriter.run_passes(scan, original.to_vec())?;
        verify::gained(original, &findings).for_each(|gained| rewriter.blame(gained, scan));
        if rewriter.left.0.len() == known {
            break;
        }
        rewriter.restore(rewriter.edited.keys().cloned().collect(), scan);
    }
    if write {
        rewriter.write(scan);
    }
    let mut findings = fleet.judge(scan)?;
    annotate(fleet, scan, &mut findings, |path, name| rewriter.left.reason(path, name).cloned())?;
    let (mut files, mut fixed) = (Vec::new(), Vec::new());
    for (path, mut edited) in rewriter.edited {
        let before = edited.original.content()?;
        edited.fixed.sort_by_key(|done| done.offset);
        fixed.extend(edited.fixed.into_iter().map(|Done { fixed, offset, .. }| Fixed {
            line: before.place(&Site::at(offset..offset)).line,
            ..fixed
        }));
        files.push(Rewritten { path, before: before.text.clone(), after: edited.text });
    }
    Ok(Outcome { files, fixed, findings })
}

impl Rewriter<'_> {
    fn leave(&mut self, path: &str, reason: String) {
        self.left.0.entry((path.to_owned(), None)).or_insert(reason);
    }

    fn run_passes(&mut self, scan: &mut Scan, mut findings: Vec<Finding>) -> Result<Vec<Finding>> {
        for pass in 1.. {
            let mut results = Vec::new();
            offers(self.fleet, scan, &findings, |offers| {
                let wanted = self.wanted(&offers, &findings);
                if !wanted.is_empty() {
                    results.push((offers.file.path.clone(), self.edit(&offers, wanted, pass)));
                }
            })?;
            if results.is_empty() {
                break;
            }
            let mut passes = HashMap::new();
            for (path, result) in results {
                match result {
                    Ok(pass) => drop(passes.insert(path, pass)),
                    Err(error) => self.leave(&path, format!("{error:#}")),
                }
            }
            let files = std::mem::take(&mut scan.files).into_iter();
            scan.files.extend(files.filter_map(|file| match passes.remove(&file.path) {
                Some(pass) => self.accept(file, pass),
                None => Some(file),
            }));
            findings = self.fleet.judge(scan)?;
        }
        Ok(findings)
    }

    /// The fixes that can be made at once. The rest wait for a later pass.
    fn wanted<'o>(&self, offers: &'o Offers, findings: &'o [Finding]) -> Vec<Wanted<'o>> {
        let mut written = HashSet::new();
        let wanted = |offer: &'o Offer| {
            let finding = &findings[offer.findings[0]];
            let plan = offer.plan.as_ref().ok().filter(|it| it.applicability() <= self.up_to)?;
            let mut names = finding.fix.remedy.written_names().into_iter();
            let is_free = self.left.reason(&offers.file.path, &finding.name).is_none();
            (is_free && names.all(|name| written.insert((plan.proposal.collection, name))))
                .then_some((finding, plan))
        };
        let all = Vec::from_iter(offers.all.iter().filter_map(wanted));
        let groups = proof::apart(all.iter().map(|(_, plan)| &plan.proposal.reach));
        groups.first().into_iter().flatten().map(|at| all[*at]).collect()
    }

    fn edit(&self, offers: &Offers, mut wanted: Vec<Wanted>, pass: usize) -> Result<Pass> {
        let Offers { file, content, tree, .. } = *offers;
        ensure!(pass <= MAX_PASSES, "the fixes in this file do not settle");
        if !self.edited.contains_key(&file.path) {
            disk::require_replaceable(&file.path, &content.text)?;
        }
        // What is written is proved as a whole, too.
        let text = loop {
            wanted.first().context(UNPROVED)?;
            let chosen = Vec::from_iter(wanted.iter().map(|(_, plan)| (plan.proposal, plan.edits)));
            match proof::edited(tree, &chosen) {
                Some(text) => break text,
                None => wanted.truncate(wanted.len() / 2),
            }
        };
        let after = self.scanner.text(&file.path, Decoded::new(text.clone().into())?)?.files.pop();
        let changed = wanted.iter().map(|(finding, _)| finding.site.name.start).collect();
        if let Some(name) = verify::lost_usage(file, after.as_ref(), &changed) {
            bail!("the edit would disturb `{name}`");
        }
        let done = |(finding, plan): &Wanted| Done {
            fixed: Fixed {
                path: file.path.clone(),
                line: None,
                rule: finding.rule,
                name: finding.name.clone(),
                action: finding.fix.remedy.action(),
                changes: plan.risk.clone(),
            },
            offset: finding.site.name.start,
            written: finding.fix.remedy.written_names().into_iter().map(str::to_owned).collect(),
        };
        let way_back = way_back(tree.file, wanted.iter().flat_map(|(_, plan)| plan.edits));
        let fixed = wanted.iter().map(done).collect();
        Ok(Pass { before: content.clone(), file: after, text, way_back, fixed })
    }

    /// Returns what takes the file's place in the scan.
    fn accept(&mut self, mut original: ScannedFile, pass: Pass) -> Option<ScannedFile> {
        original.keep_in_memory(pass.before);
        let edited = self.edited.entry(original.path.clone()).or_insert(Edited {
            original,
            text: String::new(),
            ways_back: Vec::new(),
            fixed: Vec::new(),
        });
        for done in pass.fixed {
            let offset = edited.ways_back.iter().rfold(done.offset, |at, way| way.outer(at));
            edited.fixed.push(Done { offset, ..done });
        }
        edited.ways_back.push(pass.way_back);
        edited.text = pass.text;
        pass.file
    }

    fn restore(&mut self, paths: HashSet<String>, scan: &mut Scan) {
        scan.files.retain(|file| !paths.contains(&file.path));
        scan.files.extend(paths.iter().filter_map(|path| Some(self.edited.remove(path)?.original)));
    }

    /// Leaves the fix that wrote the gained finding's name; else its file; else its cluster's files.
    fn blame(&mut self, gained: &Finding, scan: &Scan) {
        let reason = format!("the edit would bring a new finding: {}", gained.message);
        let path = gained.place.path.clone().unwrap_or_default();
        if let Some(edited) = self.edited.get(&path) {
            let culprit = edited.fixed.iter().find(|it| it.written.contains(&gained.name));
            self.left.0.entry((path, culprit.map(|it| it.fixed.name.clone()))).or_insert(reason);
            return;
        }
        let clusters =
            self.fleet.with_files(scan).filter(|(it, _)| *gained.cluster == it.target.name);
        for file in clusters.flat_map(|(_, files)| files) {
            if self.edited.contains_key(&file.path) {
                self.leave(&file.path, reason.clone());
            }
        }
    }

    fn write(&mut self, scan: &mut Scan) {
        let failures = Vec::from_iter(self.edited.iter().filter_map(|(path, edited)| {
            let replace = |before: Arc<Content>| disk::replace(path, &before.text, &edited.text);
            Some((path.clone(), edited.original.content().and_then(replace).err()?))
        }));
        failures.iter().for_each(|(path, error)| self.leave(path, format!("{error:#}")));
        self.restore(failures.into_iter().map(|(path, _)| path).collect(), scan);
    }
}

type Wanted<'w> = (&'w Finding, &'w Plan<'w>);

//! Applies the fixes in memory, pass after pass, and takes back those that do harm.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::edit::{apply, follow};
use super::offer::{EditPlan, Offer, annotate, offers};
use super::{change, disk, verify};
use crate::check::{Applicability, Finding, Fixed};
use crate::fleet::Fleet;
use crate::input::text::Decoded;
use crate::scan::usage::Site;
use crate::scan::{Content, Scan, ScannedFile, Scanner};

/// One fix can uncover another, as a corrected name does a lock.
const MAX_PASSES: usize = 8;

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
    /// Each with the names that it wrote.
    fixed: Vec<(Fixed, Vec<String>)>,
}

/// What one pass made of a file.
struct Pass {
    before: Arc<Content>,
    /// `None` when no usage is left.
    file: Option<ScannedFile>,
    text: String,
    fixed: Vec<(Fixed, Vec<String>)>,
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
        let paths: Vec<String> = rewriter.edited.keys().cloned().collect();
        paths.iter().for_each(|path| rewriter.restore(path, scan));
    }
    if write {
        rewriter.write(scan);
    }
    let mut findings = fleet.judge(scan)?;
    annotate(fleet, scan, &mut findings, |path, name| rewriter.left.reason(path, name).cloned())?;
    let (mut files, mut fixed) = (Vec::new(), Vec::new());
    for (path, edited) in rewriter.edited {
        files.push(Rewritten {
            path,
            before: edited.original.content()?.text.clone(),
            after: edited.text,
        });
        fixed.extend(edited.fixed.into_iter().map(|(fixed, _)| fixed));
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
            for offers in
                offers(self.fleet, scan, &findings)?.chunk_by(|a, b| a.file.path == b.file.path)
            {
                let (file, wanted) = (offers[0].file, self.wanted(offers, &findings));
                if !wanted.is_empty() {
                    results.push((file.path.clone(), self.edit(file, &wanted, pass)));
                }
            }
            if results.is_empty() {
                break;
            }
            for (path, result) in results {
                match result {
                    Ok(pass) => self.accept(path, pass, scan),
                    Err(error) => self.leave(&path, format!("{error:#}")),
                }
            }
            findings = self.fleet.judge(scan)?;
        }
        Ok(findings)
    }

    fn wanted<'o>(
        &self,
        offers: &'o [Offer],
        findings: &'o [Finding],
    ) -> Vec<(&'o Finding, &'o EditPlan)> {
        let wanted = |offer: &'o Offer| {
            let finding = &findings[offer.findings[0]];
            let plan = offer.plan.as_ref().ok().filter(|it| it.applicability() <= self.up_to)?;
            self.left.reason(&offer.file.path, &finding.name).is_none().then_some((finding, plan))
        };
        offers.iter().filter_map(wanted).collect()
    }

    /// Each fix is worked out on the text that the one before left, which may have emptied its
    /// list. One whose place is gone or changed waits for the next pass.
    fn edit(
        &self,
        file: &ScannedFile,
        wanted: &[(&Finding, &EditPlan)],
        pass: usize,
    ) -> Result<Pass> {
        ensure!(pass <= MAX_PASSES, "the fixes in this file do not settle");
        let before = file.content()?;
        if !self.edited.contains_key(&file.path) {
            disk::require_replaceable(&file.path, &before.text)?;
        }
        let mut sites: Vec<Option<Site>> =
            wanted.iter().map(|(it, _)| Some(it.site.clone())).collect();
        let (mut text, mut fixed) = (before.text.clone(), Vec::new());
        for (index, (finding, plan)) in wanted.iter().enumerate() {
            let is_repeat = |(done, _): &(&Finding, &EditPlan)| done.site.name == finding.site.name;
            let site = sites[index].take();
            if wanted[..index].last().is_some_and(is_repeat) {
                continue;
            }
            let Some(edits) = site.and_then(|site| change::edits(&text, &site, &plan.changes))
            else {
                continue;
            };
            text = apply(&text, &edits);
            for site in &mut sites[index..] {
                *site = site.take().and_then(|site| {
                    let (name, entry) = (follow(&site.name, &edits)?, follow(&site.entry, &edits)?);
                    let value = site.value.as_ref().and_then(|value| follow(value, &edits));
                    Some(Site { name, entry, value, ..site })
                });
            }
            let actions: Vec<String> = plan.changes.iter().map(change::action).collect();
            let done = Fixed {
                path: file.path.clone(),
                line: finding.place.line,
                rule: finding.rule,
                name: finding.name.clone(),
                action: actions.join(", "),
                changes: plan.risk.clone(),
            };
            fixed.push((done, plan.changes.iter().filter_map(change::written_name).collect()));
        }
        Ok(Pass { file: self.rescan(file, [&before.text, &text], wanted)?, before, text, fixed })
    }

    fn rescan(
        &self,
        before: &ScannedFile,
        [old_text, text]: [&str; 2],
        wanted: &[(&Finding, &EditPlan)],
    ) -> Result<Option<ScannedFile>> {
        let path = &before.path;
        let scan = |text: &str| self.scanner.text(path, Decoded::new(text.as_bytes().to_vec())?);
        let mut after = scan(text)?;
        let parses = verify::parses(path, text) || !verify::parses(path, old_text);
        let is_whole =
            after.skipped.is_empty() || after.skipped.len() <= scan(old_text)?.skipped.len();
        ensure!(parses && is_whole, "the edited file would no longer parse");
        let was_fixed = |site: &Site| wanted.iter().any(|(it, _)| it.site.name == site.name);
        if let Some(name) = verify::lost_usage(before, after.files.first(), was_fixed) {
            bail!("the edit would disturb `{name}`");
        }
        Ok(after.files.pop())
    }

    fn accept(&mut self, path: String, Pass { before, file, text, fixed }: Pass, scan: &mut Scan) {
        let Some(mut original) = swap(scan, &path, file) else { return };
        original.keep_in_memory(before);
        let edited = self.edited.entry(path).or_insert(Edited {
            original,
            text: String::new(),
            fixed: Vec::new(),
        });
        edited.text = text;
        edited.fixed.extend(fixed);
    }

    fn restore(&mut self, path: &str, scan: &mut Scan) {
        if let Some(edited) = self.edited.remove(path) {
            swap(scan, path, Some(edited.original));
        }
    }

    /// Leaves the fix that wrote the gained finding's name; else its file; else its cluster's files.
    fn blame(&mut self, gained: &Finding, scan: &Scan) {
        let reason = format!("the edit would bring a new finding: {}", gained.message);
        let path = gained.place.path.clone().unwrap_or_default();
        if let Some(edited) = self.edited.get(&path) {
            let wrote_it = |written: &String| written.starts_with(&gained.name);
            let culprit = edited.fixed.iter().find(|(_, written)| written.iter().any(wrote_it));
            self.left.0.entry((path, culprit.map(|(it, _)| it.name.clone()))).or_insert(reason);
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
        let failures = self.edited.iter().filter_map(|(path, edited)| {
            let replace = |before: Arc<Content>| disk::replace(path, &before.text, &edited.text);
            Some((path.clone(), edited.original.content().and_then(replace).err()?))
        });
        for (path, error) in failures.collect::<Vec<_>>() {
            self.restore(&path, scan);
            self.leave(&path, format!("{error:#}"));
        }
    }
}

/// Puts `new` in the place of a file of the scan, and returns what was there.
fn swap(scan: &mut Scan, path: &str, new: Option<ScannedFile>) -> Option<ScannedFile> {
    let old = scan.files.iter().position(|it| it.path == path).map(|at| scan.files.remove(at));
    scan.files.extend(new);
    old
}

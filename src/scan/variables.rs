//! Follows a variable from the file that passes it to a component to the file that assigns it.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::installer::Holds;
use super::names::is_word_byte;
use super::owner::Owner;
use super::scanned::Scan;
use super::scanner::Scanner;
use super::syntax::detect::Language;
use crate::input::text::{self, Decoded, label};
use crate::input::walk::Entry;

/// In bytes. A larger file is not searched for assignments.
const MAX_SOURCE: u64 = 1 << 20;

/// A variable, and what it is to the program that gets it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Link {
    pub name: String,
    pub owner: Owner,
    pub holds: Holds,
}

impl Link {
    /// The places that look like `NAME=`, `NAME:`, `name: NAME` or `variable "NAME"`. The tree decides.
    pub(super) fn assignments<'t>(&'t self, text: &'t str) -> impl Iterator<Item = usize> + 't {
        text.match_indices(&self.name).map(|(at, _)| at).filter(|&at| {
            let (before, after) = (&text[..at], &text[at + self.name.len()..]);
            let is_whole = !before
                .bytes()
                .next_back()
                .is_some_and(|it| is_word_byte(it) || (it == b'{' && !after.starts_with(":=")));
            let is_assigned = after.trim_start_matches([' ', '+', '?', ':']).starts_with('=')
                || after.trim_start_matches('"').starts_with(": ");
            let label = before.trim_end_matches([' ', ':', '"']);
            let is_declared = ["variable", "name"].iter().any(|it| label.ends_with(it))
                && !after.bytes().next().is_some_and(is_word_byte);
            let line = before.bytes().rev().take(256).take_while(|byte| *byte != b'\n');
            let is_comment = line.filter(|byte| *byte != b' ').last() == Some(b'#');
            is_whole && !is_comment && (is_assigned || is_declared)
        })
    }
}

/// Scans again the nearest files that assign a variable which another file wants. Where there is
/// just one, the use is taken off the list of what was not read.
pub fn follow(files: &mut [(&Entry, &mut Scan)], scanner: &Scanner) -> Result<()> {
    let sources = sources(files);
    let (mut links, mut followed) = (BTreeMap::<usize, Vec<Link>>::new(), Vec::new());
    for (user, (entry, scan)) in files.iter().enumerate() {
        let Some(file) = scan.files.first().filter(|_| !scan.wanted.is_empty()) else { continue };
        let content = file.content()?;
        let closeness =
            |source: &usize| closeness(&files[*source].0.path, &entry.path, &content.text);
        for (link, unread) in &scan.wanted {
            let others = || sources.get(&link.name).into_iter().flatten().filter(|it| **it != user);
            let Some(best) = others().filter_map(closeness).max() else { continue };
            let nearest: Vec<&usize> = others().filter(|it| closeness(it) == Some(best)).collect();
            for known in nearest.iter().map(|source| **source) {
                let known = links.entry(known).or_default();
                known.extend((!known.contains(link)).then(|| link.clone()));
            }
            if let [only] = nearest[..] {
                followed.push((user, *only, link.name.clone(), unread.clone()));
            }
        }
    }
    for (source, links) in links {
        let (file, scan) = &mut files[source];
        **scan = scanner.text_with(
            &label(&file.path),
            Decoded::new(text::bytes(&file.path)?)?,
            &links,
        )?;
    }
    for (user, source, name, unread) in followed {
        if files[source].1.assigned.contains(&name) {
            files[user].1.skipped.retain(|skipped| skipped.reason != unread);
        }
    }
    Ok(())
}

/// For each variable that is wanted, the scripts, units and Terraform files that seem to assign it.
fn sources(files: &[(&Entry, &mut Scan)]) -> HashMap<String, Vec<usize>> {
    let wanted = files.iter().flat_map(|(_, scan)| &scan.wanted);
    let wanted: HashMap<&str, &Link> = wanted.map(|(link, _)| (link.name.as_str(), link)).collect();
    let assigned_in = |(index, (file, _)): (usize, &(&Entry, &mut Scan))| {
        let has_variables = Language::of_name(&label(&file.path))
            .is_none_or(|it| it.is_script() || it == Language::Hcl);
        let is_small =
            || file.path.metadata().is_ok_and(|it| it.is_file() && it.len() < MAX_SOURCE);
        let text =
            (!wanted.is_empty() && has_variables && is_small()).then(|| text::load(&file.path));
        let text = text.and_then(Result::ok).unwrap_or_default();
        let links = wanted.values().filter(|link| link.assignments(&text).next().is_some());
        Vec::from_iter(links.map(|link| (link.name.clone(), index)))
    };
    let mut sources: HashMap<String, Vec<usize>> = HashMap::new();
    for (name, index) in files.par_iter().enumerate().flat_map_iter(assigned_in).collect::<Vec<_>>()
    {
        sources.entry(name).or_default().push(index);
    }
    sources
}

/// How many folders the two share. `None` unless the source lies beside or above the user, or the
/// user names it, as `source` and `EnvironmentFile` do.
fn closeness(source: &Path, user: &Path, user_text: &str) -> Option<usize> {
    let is_near = source.parent().is_some_and(|folder| user.starts_with(folder));
    let named = format!("/{}", source.file_name()?.to_str()?);
    let shared = source.components().zip(user.components()).take_while(|(one, other)| one == other);
    (is_near || user_text.contains(&named)).then(|| shared.count())
}

//! Follows a variable from the file that passes it to a component to the file that assigns it.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::installer::Holds;
use super::names::is_word_byte;
use super::owner::Owner;
use super::scanned::Scan;
use super::scanner::Scanner;
use super::syntax::detect::Language;
use crate::input::text::{self, Decoded, is_stdin, label};
use crate::input::walk::Entry;

/// A variable, and what it is to the program that gets it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Link {
    pub name: String,
    pub owner: Owner,
    pub holds: Holds,
}

impl Link {
    /// The places that look like `NAME=`, `NAME :=` or `variable "NAME"`. The tree decides.
    pub(super) fn assignments<'t>(&'t self, text: &'t str) -> impl Iterator<Item = usize> + 't {
        text.match_indices(&self.name).map(|(at, _)| at).filter(|&at| {
            let (before, after) = (&text[..at], &text[at + self.name.len()..]);
            let is_whole = !before
                .bytes()
                .next_back()
                .is_some_and(|it| is_word_byte(it) || (it == b'{' && !after.starts_with(":=")));
            let sign = after.trim_start_matches([' ', '+', '?', ':']);
            let is_declared = before.ends_with("variable \"") && after.starts_with('"');
            let line = before.bytes().rev().take(256).take_while(|byte| *byte != b'\n');
            let is_comment = line.filter(|byte| *byte != b' ').last() == Some(b'#');
            is_whole && !is_comment && (sign.starts_with('=') || is_declared)
        })
    }
}

/// Scans again the nearest files that assign a variable which another file wants. Where there is
/// just one, the use is taken off the list of what was not read.
pub fn follow(files: &mut [(&Entry, &mut Scan)], scanner: &Scanner) -> Result<()> {
    let users: Vec<usize> =
        (0..files.len()).filter(|&index| !files[index].1.wanted.is_empty()).collect();
    let mut sources: HashMap<usize, Vec<usize>> = HashMap::new();
    for &user in &users {
        let Some(file) = files[user].1.files.first() else { continue };
        let (path, content) = (&files[user].0.path, file.content()?);
        let is_source =
            |&other: &usize| other != user && may_assign(&files[other].0.path, path, &content.text);
        sources.insert(user, (0..files.len()).filter(is_source).collect());
    }
    let mut candidates: Vec<usize> = sources.values().flatten().copied().collect();
    candidates.sort_unstable();
    candidates.dedup();
    let paths: Vec<_> = candidates.into_iter().map(|index| (index, &files[index].0.path)).collect();
    let load =
        |(index, path): (usize, &_)| Some((index, Decoded::new(text::bytes(path).ok()?).ok()?));
    let mut texts: HashMap<usize, Decoded> = paths
        .into_par_iter()
        .map(|(index, path)| (index, path.as_path()))
        .filter_map(load)
        .collect();

    let (mut links, mut followed) = (HashMap::<usize, Vec<Link>>::new(), Vec::new());
    for (&user, sources) in &sources {
        let shared = |index: &usize| shared_folders(&files[*index].0.path, &files[user].0.path);
        for (link, unread) in &files[user].1.wanted {
            let assigns = |index: &usize| {
                texts.get(index).is_some_and(|it| link.assignments(&it.text).next().is_some())
            };
            let mut assigning: Vec<usize> = sources.iter().copied().filter(assigns).collect();
            let nearest = assigning.iter().map(shared).max();
            assigning.retain(|index| Some(shared(index)) == nearest);
            assigning.iter().for_each(|index| links.entry(*index).or_default().push(link.clone()));
            if let [only] = assigning[..] {
                followed.push((user, only, link.name.clone(), unread.clone()));
            }
        }
    }
    for (index, mut links) in links {
        let Some(decoded) = texts.remove(&index) else { continue };
        links.sort_by_cached_key(|link| format!("{link:?}"));
        links.dedup();
        let (file, scan) = &mut files[index];
        **scan = scanner.text_with(&label(&file.path), decoded, &links)?;
    }
    for (user, source, name, unread) in followed {
        if files[source].1.assigned.contains(&name) {
            files[user].1.skipped.retain(|skipped| skipped.reason != unread);
        }
    }
    Ok(())
}

/// A script, a unit or a Terraform file that lies beside or above the user, or that the user names.
fn may_assign(source: &Path, user: &Path, user_text: &str) -> bool {
    let name = source.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let has_variables = matches!(
        Language::of_name(name),
        None | Some(Language::Shell | Language::Unit | Language::Hcl | Language::Script)
    );
    let is_near = || source.parent().is_some_and(|folder| user.starts_with(folder));
    has_variables
        && !is_stdin(source)
        && source.is_file()
        && (is_near() || user_text.contains(&format!("/{name}")))
}

fn shared_folders(one: &Path, other: &Path) -> usize {
    one.components().zip(other.components()).take_while(|(one, other)| one == other).count()
}

//! What a Markdown heading says about the lines under it.

use super::release_heading::ReleaseHeading;
use crate::model::sig_slug;

#[derive(Clone, Debug)]
pub struct Heading {
    pub level: usize,
    pub title: String,
    pub release: Option<ReleaseHeading>,
    lowercase: String,
}

impl Heading {
    pub fn parse(line: &str) -> Option<Self> {
        let rest = line.trim_start_matches('#');
        let level = line.len() - rest.len();
        if !(1..=6).contains(&level) || !rest.starts_with([' ', '\t']) {
            return None;
        }
        Some(Self::new(rest, level))
    }

    /// A line with `===` or `---` under it counts only as a release's heading, since as often
    /// it is a paragraph above a rule.
    pub fn underlined(line: &str, next: &str) -> Option<Self> {
        let is_rule = |mark| next.len() >= 3 && next.trim_end().bytes().all(|byte| byte == mark);
        let level = [b'=', b'-'].into_iter().position(is_rule)? + 1;
        let is_text = line.starts_with(|c: char| c.is_alphanumeric() || c == '[');
        is_text.then(|| Self::new(line, level)).filter(|heading| heading.release.is_some())
    }

    fn new(text: &str, level: usize) -> Self {
        let words: Vec<&str> = text.split_whitespace().collect();
        let title = words.join(" ").trim_matches(['*', '#', ' ', ':']).to_owned();
        let release = ReleaseHeading::parse(&title, level);
        Self { level, lowercase: title.to_lowercase(), title, release }
    }

    /// It names a version, with no product's name before it.
    pub fn is_plain_release(&self) -> bool {
        self.release.as_ref().is_some_and(|it| !it.has_product && !it.releases.is_empty())
    }

    pub fn announces_changes(&self) -> bool {
        self.starts_with(&["changes by kind", "changelog since", "changes since", "urgent upgrade"])
            || matches!(self.lowercase.as_str(), "changelog" | "change log")
    }

    pub fn demands_action(&self) -> bool {
        self.starts_with(&["urgent upgrade", "action required", "actions required"])
            || self.lowercase.ends_with("before upgrading")
    }

    /// Downloads and dependency lists. "Dependency" alone is a kind of change, with real notes.
    pub fn holds_no_notes(&self) -> bool {
        self.starts_with(&["downloads", "external dependenc", "previous releases included"])
            || self.lowercase.ends_with(" binaries")
            || self.lowercase.ends_with("dependency changes")
            || matches!(
                self.lowercase.as_str(),
                "dependencies" | "container images" | "source code" | "table of contents"
            )
    }

    /// A part of a dependency list, when it stands under one.
    pub fn divides_a_list(&self) -> bool {
        matches!(self.lowercase.as_str(), "added" | "changed" | "unchanged" | "removed")
    }

    pub fn sig(&self) -> Option<String> {
        let name = self.lowercase.strip_prefix("sig")?.strip_prefix([' ', '-'])?;
        let name = name.split('(').next()?;
        // "SIG Node" heads a SIG's notes; a longer title only mentions the SIG.
        (name.split_whitespace().count() <= 2).then(|| sig_slug(name))
    }

    fn starts_with(&self, openings: &[&str]) -> bool {
        openings.iter().any(|opening| self.lowercase.starts_with(opening))
    }
}

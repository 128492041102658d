//! Lines to sections of bullets and paragraphs.
//!
//! Real notes are indented too badly for a CommonMark parser, which would part
//! many of them from their pull request.

use super::heading::Heading;
use super::release_heading::{ReleaseHeading, date_line};
use super::trailer;
use crate::model::Release;

/// The blocks between one heading and the next.
#[derive(Debug, Default)]
pub struct Section {
    /// The release heading that it stands under, with its line.
    pub release: Option<(u32, ReleaseHeading)>,
    pub title: String,
    pub sig: Option<String>,
    pub action_required: bool,
    pub blocks: Vec<Block>,
}

/// A bullet without its sub-bullets, or a paragraph.
#[derive(Debug)]
pub struct Block {
    pub line: u32,
    pub indent: usize,
    pub is_bullet: bool,
    pub text: String,
}

#[derive(Default)]
struct Outliner {
    sections: Vec<Section>,
    current: Section,
    headings: Vec<Heading>,
    skips_section: bool,
    in_fence: bool,
    in_comment: bool,
    continues_block: bool,
    /// Under a bullet, numbered lines are part of its text.
    has_bullets: bool,
}

/// `own` is the release that the file's name gives.
pub fn sections(text: &str, own: Option<Release>) -> Vec<Section> {
    let lines: Vec<&str> = text.lines().map(str::trim_end).collect();
    let heading_at = |at: usize| {
        Heading::parse(lines[at]).or_else(|| Heading::underlined(lines[at], lines.get(at + 1)?))
    };
    let headings: Vec<Option<Heading>> = (0..lines.len()).map(heading_at).collect();
    let has_plain = headings.iter().flatten().any(Heading::is_plain_release);
    // "Go 1.22.1" is no release here beside bare version headings, or in another's file.
    let is_foreign = |heading: &mut ReleaseHeading| {
        let differs = |own: Release| heading.releases.iter().all(|it| it.minor != own.minor);
        heading.has_product && (has_plain || own.is_some_and(differs))
    };
    let mut outliner = Outliner::default();
    for ((line, mut heading), number) in
        lines.iter().zip(headings).zip(1..).skip(front_matter_lines(text))
    {
        heading.as_mut().and_then(|heading| heading.release.take_if(is_foreign));
        outliner.read(line, heading, number);
    }
    outliner.sections.push(outliner.current);
    outliner.sections
}

/// The release in the front matter's `title: Release 1.4`.
pub fn release_in_title(text: &str) -> Option<Release> {
    let mut front_matter = text.lines().take(front_matter_lines(text));
    let title = front_matter.find_map(|line| line.strip_prefix("title:"))?;
    match ReleaseHeading::parse(title.trim().trim_matches(['"', '\'']), 1)?.releases[..] {
        [release] => Some(release),
        _ => None,
    }
}

pub fn after_bullet(line: &str) -> Option<&str> {
    if let Some(rest) = line.strip_prefix(['•', '◦', '‣', '▪']) {
        return Some(rest.trim_start());
    }
    let rest = line.strip_prefix(['-', '*', '+'])?;
    rest.starts_with([' ', '\t']).then(|| rest.trim_start())
}

pub fn after_number(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let text = rest.strip_prefix(['.', ')']).filter(|text| text.starts_with([' ', '\t']))?;
    (1..=3).contains(&(line.len() - rest.len())).then(|| text.trim_start())
}

pub fn is_changes_since(line: &str) -> bool {
    line.starts_with("Changes since") && line.split_whitespace().count() == 3
}

impl Outliner {
    fn read(&mut self, line: &str, heading: Option<Heading>, number: u32) {
        let content = line.trim_start();
        // An author's unclosed fence or comment must not swallow the notes after it.
        if (self.in_fence || self.in_comment) && ends_any_block(heading.as_ref(), content) {
            (self.in_fence, self.in_comment) = (false, false);
        }
        if self.in_fence {
            self.in_fence = !content.contains("```");
            self.add_text(line, number);
        } else if self.in_comment || content.starts_with("<!--") {
            self.in_comment = !content.contains("-->");
        } else if let Some(heading) = heading {
            self.open_section(heading, number);
        } else if self.skips_section || is_furniture(content) || self.takes_date(content) {
            self.continues_block = false;
        } else if let Some(text) = after_bullet(content) {
            self.has_bullets |= content.len() == line.len();
            self.open_block(line, number, text, true);
        } else if !self.has_bullets
            && let Some(text) = after_number(content)
        {
            self.open_block(line, number, text, true);
        } else {
            self.in_fence = content.starts_with("```") && content.matches("```").count() == 1;
            self.add_text(line, number);
        }
    }

    /// Whether the line stands right under a release's heading, and only gives its date.
    fn takes_date(&mut self, line: &str) -> bool {
        let is_first = self.current.title.is_empty() && self.current.blocks.is_empty();
        match &mut self.current.release {
            Some((_, heading)) if is_first && heading.date.is_none() => {
                heading.date = date_line(line);
                heading.date.is_some()
            }
            _ => false,
        }
    }

    fn open_section(&mut self, heading: Heading, number: u32) {
        let release = heading.release.clone().map(|release| (number, release));
        self.skips_section =
            heading.holds_no_notes() || (self.skips_section && heading.divides_a_list());
        self.headings.retain(|outer| release.is_none() && outer.level < heading.level);
        let title = if release.is_some() { String::new() } else { heading.title.clone() };
        self.headings.push(heading);
        let section = Section {
            release: release.or_else(|| self.current.release.clone()),
            title,
            sig: self.headings.iter().rev().find_map(Heading::sig),
            action_required: self.headings.iter().any(Heading::demands_action),
            blocks: Vec::new(),
        };
        self.sections.push(std::mem::replace(&mut self.current, section));
        (self.continues_block, self.has_bullets) = (false, false);
    }

    fn open_block(&mut self, line: &str, number: u32, text: &str, is_bullet: bool) {
        let margin = line.chars().take_while(|c| c.is_whitespace());
        let indent = margin.map(|c| if c == '\t' { 4 } else { 1 }).sum();
        let mut block = Block { line: number, indent, is_bullet, text: String::new() };
        push_words(&mut block.text, text);
        self.current.blocks.push(block);
        self.continues_block = true;
    }

    fn add_text(&mut self, line: &str, number: u32) {
        match self.current.blocks.last_mut() {
            Some(block) if self.continues_block => {
                block.text.push('\n');
                push_words(&mut block.text, line);
            }
            _ => self.open_block(line, number, line, false),
        }
    }
}

/// Appends a line with single spaces between its words.
fn push_words(text: &mut String, line: &str) {
    let line = line.trim_ascii();
    if line.contains('\t') || line.contains("  ") {
        text.push_str(&line.split_ascii_whitespace().collect::<Vec<_>>().join(" "));
    } else {
        text.push_str(line);
    }
}

fn ends_any_block(heading: Option<&Heading>, content: &str) -> bool {
    heading.is_some_and(|heading| heading.level > 1 || heading.release.is_some())
        || trailer::split(content).pr.is_some()
}

fn front_matter_lines(text: &str) -> usize {
    let mut lines = text.lines().map(str::trim_end);
    let opens = lines.next() == Some("---")
        && lines.next().is_some_and(|line| line.contains(':') && after_bullet(line).is_none());
    if opens { lines.position(|line| line == "---").map_or(0, |index| index + 3) } else { 0 }
}

/// Blank lines, rules, download tables, tables of contents and lines of links.
fn is_furniture(content: &str) -> bool {
    let entry = after_bullet(content).unwrap_or(content);
    let is_contents = entry.starts_with('[') && entry.ends_with(')') && entry.contains("](#");
    let is_download = content.contains('|')
        && [".tar.gz](", " hash", "| architectures"].iter().any(|cell| content.contains(cell));
    let is_link_definition = content.starts_with('[')
        && content.split_once("]: ").is_some_and(|(_, target)| {
            target.starts_with(['h', '/', '.', '#', '<']) && !target.contains(' ')
        });
    content.chars().all(|c| "-=*_|: \t".contains(c))
        || is_contents
        || is_download
        || is_link_definition
        || content.starts_with("[Documentation](")
        || is_changes_since(content)
}

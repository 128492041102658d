//! Unrendered Helm, Jinja, ERB, ytt and Terraform templates. Tags are overwritten in place, so that the rest
//! parses and keeps its offsets, and the stretches behind conditions are remembered.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use serde_json::Value;

use super::condition::{self, Minors};
use crate::input::span::{Span, covers, joined};
use crate::regexes::pattern;
use crate::scan::usage::Usages;

/// Comments, a Go raw string, then tags proper. None may hold the start of another, so that a
/// stray opening costs little and swallows nothing.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\{\{-?\s*/\*(?:[^*{]|\*[^/]|\{[^{]|\{\{[^/]{3})*\*/\s*-?\}\}",
        r"|\{#[\s-](?:[^#{]|#[^}]|\{[^#])*#\}",
        r"|\{\{-?\s*`[^`]*`\s*-?\}\}",
        r#"|\{\{(?:[^{}"]|"[^"\n]*"|\{[^{}]*\})*\}\}"#,
        r"|\{%(?:[^%{]|%[^}]|\{[^%])*%\}",
        r"|%\{~?\s*(?:if|for|else|endif|endfor)[^{}]*\}",
        r"|<%[-=#\s](?:[^%<]|%[^>]|<[^%])*%>",
        r"|#@ (?:if |for |def |elif |else:|end(?-u:\b))[^\n]*",
    ))
});

static TEST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?s-u)^[{%<#@]{2}[-+~\s]*(?:else\s+)?(?:if|elif|elsif|unless|for|range|with)\b(?u:(.*?))[-+~%\s]*[}>]*$",
    )
});

/// More arms than these are not followed.
const MAX_ARMS: usize = 16;

/// Each is evaluated for every minor.
const MAX_VERSION_TESTS: usize = 200;

pub struct Template<'t> {
    text: Cow<'t, str>,
    branches: Vec<Branch<'t>>,
    /// Where a tag stands for whole lines, which may hold more settings.
    pub insertions: Vec<usize>,
}

/// One arm of an `if`, a `with` or a loop.
#[derive(Clone, Default)]
struct Branch<'t> {
    span: Span,
    /// `None` for an `else`, and for a block that has no condition.
    test: Option<&'t str>,
    /// The tests of the arms before it.
    earlier: Vec<&'t str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tag {
    Opens,
    /// Starts the next arm.
    Turns,
    Closes,
    /// Puts out nothing.
    Silent,
    /// Puts out the text between its backquotes.
    Verbatim,
    Value,
}

pub fn mask(text: &str) -> Template<'_> {
    let mut template =
        Template { text: Cow::Borrowed(text), branches: Vec::new(), insertions: Vec::new() };
    // Every tag has one of these, and the pattern is slow to compile.
    if memchr::memchr3(b'{', b'%', b'@', text.as_bytes()).is_none() {
        return template;
    }
    let mut masked = String::new();
    let mut open: Vec<Branch> = Vec::new();
    for found in TAG.find_iter(text) {
        masked.push_str(&text[masked.len()..found.start()]);
        let tag = classify(found.as_str());
        let test = || Some(TEST.captures(found.as_str())?.get(1)?.as_str());
        let mut earlier = Vec::new();
        if matches!(tag, Tag::Turns | Tag::Closes)
            && let Some(ended) = open.pop()
        {
            earlier.extend(ended.earlier.iter().copied().chain(ended.test).take(MAX_ARMS));
            template.branches.push(Branch { span: ended.span.start..found.end(), ..ended });
        }
        if matches!(tag, Tag::Opens | Tag::Turns) {
            open.push(Branch { span: found.range(), test: test(), earlier });
        }
        let cover = cover(tag, found.as_str(), &masked, &text[found.end()..]);
        let adds_lines = tag == Tag::Value && cover.starts_with(' ');
        template.insertions.extend(adds_lines.then_some(found.start()));
        masked.push_str(&cover);
    }
    if !masked.is_empty() {
        masked.push_str(&text[masked.len()..]);
        template.text = Cow::Owned(masked);
    }
    template
}

impl Template<'_> {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn has_tags(&self) -> bool {
        matches!(self.text, Cow::Owned(_))
    }

    /// The branches that test the version, each with the minors that never get it.
    pub fn absences(&self) -> Vec<(Span, Minors)> {
        let absence = |branch: &Branch| {
            let is_taken =
                |minor| branch.is_taken(|it| condition::holds_on(it, &Value::Null, minor));
            (branch.span.clone(), Minors::matching(|minor| is_taken(minor) == Some(false)))
        };
        self.branches
            .iter()
            .filter(|it| it.asks_version())
            .take(MAX_VERSION_TESTS)
            .map(absence)
            .collect()
    }

    /// Marks what the template makes uncertain: all that the chart's values do not put out.
    pub fn apply(&self, mut usages: Usages, values: &dyn Fn() -> Arc<Value>) -> Usages {
        let mut used = Vec::new();
        usages.visit(|site| used.push(site.name.start..site.name.start + 1));
        let used = joined(used);
        let holds =
            |test: &str| test.contains(".Values").then(|| condition::holds(test, &values()))?;
        let may_be_skipped = |branch: &&Branch| {
            if !branch.asks_version() {
                return branch.is_taken(holds) != Some(true);
            }
            let values = values();
            let is_unsure = |minor| {
                let is_taken =
                    |values| branch.is_taken(|it| condition::holds_on(it, values, minor));
                is_taken(&Value::Null) != Some(false) && is_taken(&values) != Some(true)
            };
            Minors::matching(is_unsure) != Minors::default()
        };
        let branches = self.branches.iter().filter(|branch| covers(&used, &branch.span));
        let unsure = joined(branches.filter(may_be_skipped).map(|it| it.span.clone()).collect());
        usages.mark_conditional(|offset| covers(&unsure, &(offset..offset)));
        let absences = self.absences();
        usages.visit(|site| {
            let around = absences.iter().filter(|(span, _)| span.contains(&site.name.start));
            site.absent_in = around.fold(site.absent_in, |all, (_, absent)| all.or(*absent));
        });
        usages.gates_mut().for_each(|list| list.open |= !self.insertions.is_empty());
        usages
    }
}

impl Branch<'_> {
    fn asks_version(&self) -> bool {
        self.test.iter().chain(&self.earlier).any(|test| test.contains(".Capabilities.KubeVersion"))
    }

    /// `None` when it depends on a test that `holds` cannot decide.
    fn is_taken(&self, holds: impl Fn(&str) -> Option<bool>) -> Option<bool> {
        let earlier = self.earlier.iter().map(|test| holds(test).map(|held| !held));
        let needs: Vec<Option<bool>> = earlier.chain(self.test.map(&holds)).collect();
        if needs.contains(&Some(false)) {
            Some(false)
        } else {
            (!needs.contains(&None)).then_some(true)
        }
    }
}

fn classify(tag: &str) -> Tag {
    let body = tag[2..].trim_start_matches(['-', '+', '~']).trim_start();
    let word = body.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or("");
    match word {
        _ if tag.starts_with("<%=") => Tag::Value,
        _ if tag.starts_with("{#") || tag.starts_with("<%#") || body.starts_with("/*") => {
            Tag::Silent
        }
        _ if body.starts_with('`') && tag.contains('"') => Tag::Verbatim,
        "if" | "unless" | "for" | "range" | "with" => Tag::Opens,
        "define" | "def" | "block" => Tag::Opens,
        "end" | "endif" | "endfor" | "endwith" | "endblock" => Tag::Closes,
        "else" | "elif" | "elsif" => Tag::Turns,
        _ if tag.starts_with("<%") && (body.contains(" do ") || body.contains(" do\n")) => {
            Tag::Opens
        }
        _ if !tag.starts_with("{{") || body.contains(":=") => Tag::Silent,
        _ => Tag::Value,
    }
}

/// What to write over a tag. A value becomes `$$$`, which every scanner takes for a variable.
/// Logic becomes blanks, or commas inside a word, where blanks would cut a list of gates short.
fn cover(tag: Tag, source: &str, before: &str, after: &str) -> String {
    if tag == Tag::Verbatim {
        let inside = source.find('`').map_or(0, |at| at + 1)..source.rfind('`').unwrap_or(0);
        if let Some(kept) = source.get(inside.clone()) {
            return " ".repeat(inside.start) + kept + &" ".repeat(source.len() - inside.end);
        }
    }
    let rest = after.trim_start_matches([' ', '\t']);
    let ends_line = rest.is_empty() || rest.starts_with('\n');
    let starts_line = || {
        let lead = before.bytes().rev().take(256).find(|byte| !matches!(byte, b' ' | b'\t'));
        lead.is_none_or(|byte| byte == b'\n')
    };
    let in_word = before.ends_with(|c: char| c.is_ascii_alphanumeric() || "=,$".contains(c));
    let (first, others) = match tag {
        Tag::Value if source.contains("indent") => (' ', " "),
        Tag::Value if (ends_line || rest.starts_with("{{")) && starts_line() => (' ', " "),
        Tag::Value => ('$', "$"),
        _ if before.ends_with('=') => ('$', ","),
        _ if in_word && !ends_line => (',', ","),
        _ => (' ', " "),
    };
    format!("{first}{}", others.repeat(source.len() - 1))
}

//! Unrendered Helm, Jinja and Terraform templates. Tags are overwritten in place, so that the rest
//! parses and keeps its offsets, and the stretches behind conditions are remembered.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::scan::mentions::pattern;
use crate::scan::usage::{Span, Usages};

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
    ))
});

pub struct Template<'t> {
    text: Cow<'t, str>,
    /// Sorted and apart.
    conditions: Vec<Span>,
    /// A tag stands for whole lines, which may hold more gates.
    adds_lines: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tag {
    Opens {
        conditional: bool,
    },
    Closes,
    /// Puts out nothing.
    Silent,
    /// Puts out the text between its backquotes.
    Verbatim,
    Value,
}

pub fn mask(text: &str) -> Template<'_> {
    let mut template =
        Template { text: Cow::Borrowed(text), conditions: Vec::new(), adds_lines: false };
    let mut masked = String::new();
    // For each open block, where the outermost condition around it starts.
    let mut blocks: Vec<Option<usize>> = Vec::new();
    for found in TAG.find_iter(text) {
        masked.push_str(&text[masked.len()..found.start()]);
        let tag = classify(found.as_str());
        let outer = blocks.last().copied().flatten();
        match tag {
            Tag::Opens { conditional } => blocks.push(outer.or(conditional.then(|| found.start()))),
            Tag::Closes => {
                blocks.pop();
                let ended = outer.filter(|_| blocks.last().copied().flatten().is_none());
                template.conditions.extend(ended.map(|start| start..found.end()));
            }
            _ => {}
        }
        let cover = cover(tag, found.as_str(), &masked, &text[found.end()..]);
        template.adds_lines |= tag == Tag::Value && cover.starts_with(' ');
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

    /// Marks what the template makes uncertain.
    pub fn apply(&self, mut usages: Usages) -> Usages {
        usages.mark_conditional(|offset| covers(&self.conditions, offset));
        for list in &mut usages.gates {
            list.open |= self.adds_lines;
        }
        usages
    }
}

/// True when one of the spans, which are sorted and apart, holds the offset.
pub fn covers(spans: &[Span], offset: usize) -> bool {
    let next = spans.partition_point(|span| span.end <= offset);
    spans.get(next).is_some_and(|span| span.contains(&offset))
}

fn classify(tag: &str) -> Tag {
    let body = tag[2..].trim_start_matches(['-', '+', '~']).trim_start();
    let word = body.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or("");
    match word {
        _ if tag.starts_with("{#") || body.starts_with("/*") => Tag::Silent,
        _ if body.starts_with('`') && tag.contains('"') => Tag::Verbatim,
        "if" | "for" | "range" | "with" => Tag::Opens { conditional: true },
        "define" | "block" => Tag::Opens { conditional: false },
        "end" | "endif" | "endfor" | "endwith" | "endblock" => Tag::Closes,
        "else" => Tag::Silent,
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

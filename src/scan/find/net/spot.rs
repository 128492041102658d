//! One place in a text, with what stands around it.

use std::sync::LazyLock;

use regex::Regex;

use crate::input::span::Span;
use crate::regexes::pattern;
use crate::scan::owner::context::Context;
use crate::scan::owner::{MatchBy, Program};
use crate::scan::syntax::detect::{Language, tests_version};
use crate::scan::syntax::nesting::{Nesting, OpenKey};

/// How many bytes to either side count as the same line, or the same object.
pub const REACH: usize = 1024;

static OBJECT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?i-u)\n---|\b(?:api_?version|kind|image|chart)[\\"']*[ \t]*(?::|=>?)[ \t\\"']*([\w./-]+)"#,
    )
});

static FILE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?-u)\b(?:path|dest|destination|filename)["']?[ \t]*[:=][ \t"']*([\w./-]+)"#)
});

static CONDITION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?-u)\b(?:if|elif|elsif|unless|when|case|mkIf|optional\w*)\b(?u:.*)")
});

#[derive(Clone, Copy)]
pub struct SourceFile<'t> {
    pub path: &'t str,
    pub text: &'t str,
    pub language: Option<Language>,
}

pub struct Spot<'s> {
    pub source: SourceFile<'s>,
    pub span: Span,
    pub nesting: &'s Nesting<'s>,
    /// The `a.` of `a.Name`.
    pub prefix: &'s str,
    /// The file's context.
    pub outer: Context<'s>,
}

impl SourceFile<'_> {
    pub fn is_code(self) -> bool {
        self.language == Some(Language::Code)
    }

    pub fn file_name(&self) -> &str {
        self.path.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

impl<'s> Spot<'s> {
    pub fn new<'t: 's>(
        source: SourceFile<'t>,
        nesting: &'s mut Nesting<'t>,
        span: Span,
        outer: Context<'s>,
    ) -> Self {
        let prefix = nesting.advance(span.start);
        Self { source, span, nesting, prefix, outer }
    }

    pub fn name(&self) -> &'s str {
        &self.source.text[self.span.clone()]
    }

    /// The text from `start` up to the name, as far as it is within reach.
    pub fn since(&self, start: usize) -> &'s str {
        let start = start.max(self.span.start.saturating_sub(REACH)).min(self.span.start);
        &self.source.text[self.source.text.ceil_char_boundary(start)..self.span.start]
    }

    /// The text from the name up to `end`, as far as it is within reach.
    pub fn until(&self, end: usize) -> &'s str {
        let end = end.min(self.span.end + REACH).max(self.span.end);
        &self.source.text[self.span.end..self.source.text.floor_char_boundary(end)]
    }

    /// The line up to the name.
    pub fn before(&self) -> &'s str {
        self.since(self.nesting.line.start)
    }

    /// The rest of the line.
    pub fn after(&self) -> &'s str {
        self.until(self.nesting.line.end)
    }

    /// Innermost first.
    pub fn headings(&self) -> impl Iterator<Item = &'s OpenKey<'s>> + Clone + use<'s> {
        self.nesting.headings.iter().rev()
    }

    /// Innermost first.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &'s str> + use<'s> {
        let keys = self.nesting.headings.iter().rev().map(|heading| heading.key);
        let prefix = self.prefix.trim_end_matches(['.', '/', '-']);
        std::iter::once(prefix).chain(keys).filter(|key| !key.is_empty())
    }

    /// The blocks around the name, innermost first, as far as they are within reach.
    pub fn blocks(&self) -> impl Iterator<Item = &'s str> + use<'_, 's> {
        let starts = self.headings().filter(|it| self.span.start <= it.start + 4 * REACH);
        starts.map(|heading| {
            &self.source.text[self.nesting.block(heading, self.span.end + 4 * REACH)]
        })
    }

    /// The file that an object around it writes, as in Ignition and cloud-init.
    pub fn written_file(&self) -> Option<&'s str> {
        self.blocks().take(6).find_map(|block| Some(FILE.captures(block)?.get(1)?.as_str()))
    }

    /// Whose settings stand here: by the file, the object, the keys, and last the line.
    pub fn context(&self) -> Context<'s> {
        let owners = self.outer.owners;
        let mut context = self.outer.owned_by(self.written_file().and_then(|it| owners.path(it)));
        for found in OBJECT.captures_iter(self.since(0)) {
            context = found.get(1).map_or(self.outer, |name| {
                let name = name.as_str();
                let by_kind = owners.whole(MatchBy::Kind, name).or_else(|| owners.executable(name));
                let by_group =
                    || owners.group(name.split('/').next()?).or_else(|| owners.outsider(name));
                context.owned_by(by_kind.or_else(by_group).map(Program::surely))
            });
        }
        let context = self.keys().rev().fold(context, Context::under_path);
        let is_separator = |c: char| c.is_whitespace() || "\"'=,;()[]{}".contains(c);
        let words = self.before().rsplit(is_separator).filter(|word| !word.starts_with('-'));
        let named = |word| owners.executable(word).or_else(|| owners.outsider(word));
        let on_line = || words.into_iter().find_map(named).map(Program::likely);
        if context.owner.sure { context } else { context.owned_by(on_line()) }
    }

    /// True under a line that tests a version.
    pub fn is_guarded(&self) -> bool {
        let tests = |line: &str| CONDITION.find(line).is_some_and(|it| tests_version(it.as_str()));
        self.nesting.openers().map(|line| &line[..line.floor_char_boundary(REACH)]).any(tests)
    }
}

//! The settings in what sed, jq, yq and Helm's `--set` are told to write. None of it is edited.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::{Reader, Scope};
use crate::regexes::pattern;
use crate::scan::invocation::Layer;
use crate::scan::syntax::detect::Language;
use crate::scan::syntax::{Text, tolerant};

/// The half of a `sed` substitution that is searched for, and the address of another command.
static SED_PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?:^|["' ;])(?:s/(?:[^/\\]|\\.)*/|s\|[^|]*\||s#[^#]*#|s@[^@]*@|/[^/]*/ ?(?:d|a|i|c)(?:["' ;\\]|$))"#,
    )
});

impl Reader<'_> {
    /// `a.b=1,c=2`, in which a comma of a value is escaped or stands in braces.
    pub(super) fn helm_values(&mut self, text: &Text, scope: Scope) {
        let (mut start, mut depth) = (0, 0);
        for (at, sign) in text.match_indices([',', '{', '}']).chain([(text.len(), "")]) {
            match sign {
                "{" => depth += 1,
                "}" => depth -= 1,
                "," if depth > 0 || text[..at].ends_with('\\') => {}
                _ => self.operand(
                    &text.part(std::mem::replace(&mut start, at + 1)..at).opaque().into(),
                    scope,
                ),
            }
        }
    }

    /// Reads what a script of `sed` puts in.
    pub(super) fn sed_script(&mut self, script: &Text, scope: Scope) {
        let mut searches = SED_PATTERN.find_iter(script).peekable();
        while let Some(search) = searches.next() {
            let rest =
                script.part(search.end()..searches.peek().map_or(script.len(), |it| it.start()));
            let delimiter = search.as_str().chars().next_back().filter(|it| "/|#@".contains(*it));
            let added = rest.part(0..delimiter.and_then(|it| rest.rfind(it)).unwrap_or(rest.len()));
            let added = added.trimmed(&['&', '\\', '1', ' ']);
            self.text(&added, None, scope.in_layer(Layer::Appends));
        }
    }

    /// Reads the assignments in a filter of `jq` or `yq`.
    pub(super) fn filter(&mut self, filter: &Text, scope: Scope) {
        let mut start = 0;
        for end in filter.match_indices(" | ").map(|(at, _)| at).chain([filter.len()]) {
            let step = filter.part(std::mem::replace(&mut start, end + 3).min(end)..end);
            if step.contains('=') && self.hints.has_settings(&step.span()) {
                let scope = Scope { language: Language::Braces, ..scope.in_layer(Layer::Appends) };
                self.tree(tolerant::parse(Language::Braces, &step), scope);
            }
        }
    }
}

/// Blanks what `sed` and `grep` look for in a line.
pub fn without_search_patterns(line: &str) -> Cow<'_, str> {
    let blank = |found: &regex::Captures| " ".repeat(found[0].len());
    match line.find("grep ") {
        _ if line.contains("sed ") || line.contains("sed\" ") => {
            SED_PATTERN.replace_all(line, blank)
        }
        Some(start) => {
            let end = ["&&", "||", ";", ")"].iter().filter_map(|it| line[start..].find(it)).min();
            let end = end.map_or(line.len(), |length| start + length);
            [&line[..start], &" ".repeat(end - start), &line[end..]].concat().into()
        }
        None => line.into(),
    }
}

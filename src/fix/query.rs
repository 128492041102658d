//! Where in a query `(new or old)` may stand for a series, and where in a regex `new|old` may.

use std::sync::LazyLock;

use regex::Regex;

use crate::input::span::Span;
use crate::regexes::pattern;
use crate::scan::syntax::promql::{QueryToken, TokenKind, Tokens};

const MAX_QUERY_BYTES: usize = 16 << 10;

static BUCKET: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)\b(?:le|quantile)\s*[=!]"));

/// These look at the selector itself, and take no expression in its place.
const NEED_A_SELECTOR: [&str; 5] =
    ["label_values", "metrics", "timestamp", "info", "absent_over_time"];
const MATCHING: [&str; 4] = ["on", "ignoring", "group_left", "group_right"];
const BEFORE_AN_OPERAND: [&str; 17] = [
    "(", ",", "+", "-", "*", "/", "%", "^", "<", ">", "==", "!=", "and", "or", "unless", "bool",
    "atan2",
];

struct Query<'q>(Vec<QueryToken<'q>>);

/// The operand that the series at `name` makes up, if the grammar takes any expression in
/// parentheses there. `or` takes no range, so for `rate(name[5m])` it is the whole call.
pub fn operand(query: &str, name: &Span) -> Option<Span> {
    let tokens =
        Query(Tokens::new(Some(query).filter(|it| it.len() <= MAX_QUERY_BYTES)?).collect());
    let at = tokens.0.iter().position(|it| it.kind == TokenKind::Word && it.start == name.start)?;
    let selected = tokens.past("{", "}", at + 1)?;
    let ranged = tokens.past("[", "]", selected)?;
    let (mut first, mut end) = (at, tokens.past_modifiers(ranged)?);
    if ranged > selected {
        (first, end) = tokens.call_around(first, end)?;
    }
    let function = tokens.opening(at).and_then(|open| open.checked_sub(1));
    let needs_selector = function.is_some_and(|it| NEED_A_SELECTOR.contains(&tokens.code(it)));
    let last = tokens.0.get(end - 1)?;
    let span = tokens.0[first].start..last.start + last.text.len();
    // A placeholder of a format string cannot be used twice.
    let has_placeholder =
        ["%s", "%d", "%v", "{}"].iter().any(|it| query[span.clone()].contains(it));
    let is_whole = tokens.starts_operand(first) && tokens.ends_operand(end);
    (is_whole && !needs_selector && !has_placeholder).then_some(span)
}

impl Query<'_> {
    /// Empty for a string, and past the end.
    fn code(&self, at: usize) -> &str {
        self.0.get(at).filter(|it| it.kind != TokenKind::Text).map_or("", |it| it.text)
    }

    fn is_word(&self, at: usize) -> bool {
        self.0.get(at).is_some_and(|it| it.kind == TokenKind::Word)
    }

    /// The position after the brackets that open at `at`, or `at` if none do.
    fn past(&self, open: &str, close: &str, at: usize) -> Option<usize> {
        if self.code(at) != open {
            return Some(at);
        }
        let mut depth = 0;
        let end = (at..self.0.len()).find(|at| {
            depth += i32::from(self.code(*at) == open) - i32::from(self.code(*at) == close);
            depth == 0
        });
        Some(end? + 1)
    }

    /// `offset -5m`, `@ 100` and `@ start()` belong to the selector.
    fn past_modifiers(&self, mut at: usize) -> Option<usize> {
        while self.code(at) == "@" || self.code(at).eq_ignore_ascii_case("offset") {
            let value = at + 1 + usize::from(self.code(at + 1) == "-");
            at = self.past("(", ")", self.is_word(value).then_some(value + 1)?)?;
        }
        Some(at)
    }

    /// The parenthesis that is open at `at`.
    fn opening(&self, at: usize) -> Option<usize> {
        let mut depth = 0;
        (0..at).rfind(|at| {
            depth += i32::from(self.code(*at) == ")") - i32::from(self.code(*at) == "(");
            depth < 0
        })
    }

    /// The call whose only other arguments are numbers.
    fn call_around(&self, first: usize, end: usize) -> Option<(usize, usize)> {
        let open = self.opening(first)?;
        let (function, close) = (open.checked_sub(1)?, self.past("(", ")", open)?);
        let is_number =
            |at: usize| self.code(at).starts_with(|c: char| c.is_ascii_digit() || c == ',');
        let name = self.code(function).to_lowercase();
        let is_keyword = BEFORE_AN_OPERAND.contains(&&*name) || MATCHING.contains(&&*name);
        let is_call = self.is_word(function) && !is_keyword;
        (is_call && (open + 1..first).chain(end..close - 1).all(is_number))
            .then_some((function, close))
    }

    /// A variable that follows may hold an `offset`, which parentheses do not take.
    fn ends_operand(&self, end: usize) -> bool {
        let next = self.code(end).to_lowercase();
        end == self.0.len()
            || matches!(&*next, ")" | "[")
            || next != "(" && BEFORE_AN_OPERAND.contains(&&*next)
    }

    /// After a bare `group_left`, a parenthesis would open its list of labels.
    fn starts_operand(&self, at: usize) -> bool {
        let Some(previous) = at.checked_sub(1) else { return true };
        let before = |at: usize| at.checked_sub(1).map(|at| self.code(at).to_lowercase());
        match &*self.code(previous).to_lowercase() {
            ")" => {
                self.opening(previous).and_then(before).is_some_and(|it| MATCHING.contains(&&*it))
            }
            "=" => before(previous).is_some_and(|it| it == "<" || it == ">"),
            other => BEFORE_AN_OPERAND.contains(&other),
        }
    }
}

/// Some vendors' languages name a series as SQL names a column.
pub fn is_sql(query: &str) -> bool {
    let first = query.split_whitespace().next().unwrap_or_default();
    ["select", "from"].iter().any(|it| first.eq_ignore_ascii_case(it))
}

/// A successor has the same labels, but another name and perhaps other buckets. Of a long text,
/// the part around the name is looked at.
pub fn relies_on_more_than_labels(query: &str, name: &Span, new: &str) -> bool {
    let start = query.floor_char_boundary(name.start.saturating_sub(MAX_QUERY_BYTES / 2));
    let near = &query[start..query.floor_char_boundary(start + MAX_QUERY_BYTES)];
    near.contains(new) || near.contains("__name__") || BUCKET.is_match(near)
}

/// Whether the name is all that stands between two bars of a regex, or its ends or parentheses.
pub fn is_alternative(regex: &str, name: &Span) -> bool {
    let (before, after) = (regex[..name.start].trim_end(), regex[name.end..].trim_start());
    let starts = before.is_empty() || before.ends_with(['|', '(']) || before.ends_with("(?:");
    starts && (after.is_empty() || after.starts_with(['|', ')']))
}

/// Outside parentheses, a bar would cut across the other labels that the regex matches.
pub fn is_in_group(regex: &str, name: &Span) -> bool {
    let rest = &regex[name.end..];
    rest.find(['(', ')', ';']).is_some_and(|at| rest[at..].starts_with(')'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_operand_is_whole_or_there_is_none() {
        for (query, expected) in [
            ("old", Some("old")),
            (r#"sum(old{a="}"} offset -1h @ end()) > 1"#, Some(r#"old{a="}"} offset -1h @ end()"#)),
            ("1 >= rate(old[$__interval])", Some("rate(old[$__interval])")),
            ("quantile_over_time(0.9, old[5m:1m])", Some("quantile_over_time(0.9, old[5m:1m])")),
            ("up / on(a) group_left(b) old", Some("old")),
            ("up / on(a) group_left old", None),
            ("up / on(a) group_left rate(old[5m])", None),
            ("old[5m]", None),
            ("up and (old[5m])", None),
            ("predict_linear(old[5m], scalar(up))", None),
            ("absent_over_time(old[5m])", None),
            ("label_values(old, job)", None),
            (r#"{__name__="old"}"#, None),
            (r#"old{a="%s"}"#, None),
            ("old{a=", None),
            ("see old", None),
            ("old ${shift}", None),
            ("old >= 1", Some("old")),
        ] {
            let start = query.find("old").unwrap();
            assert_eq!(
                operand(query, &(start..start + 3)).map(|it| &query[it]),
                expected,
                "{query}"
            );
        }
    }
}

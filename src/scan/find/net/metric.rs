//! A metric's name in any syntax: part of a query, or an item of a list, by what the text is.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::aside;
use super::spot::Spot;
use super::verdict::Meaning;
use crate::input::span::Span;
use crate::regexes::pattern;
use crate::scan::find::promql;
use crate::scan::keep_list::KeepList;
use crate::scan::owner::words::words;
use crate::scan::sighting::Aside;
use crate::scan::usage::{MetricUse, Usages};

/// Words in a key.
const DROPS: &str = "drop drops dropped droplist exclude excludes excluded exclusions deny denied \
    denylist blacklist blocklist ignore ignored disable disabled skip remove omit namedrop \
    fielddrop fieldexclude";
const KEEPS: &str = "keep keeplist include includes included inclusions allow allowed allowlist \
    whitelist except namepass fieldpass fieldinclude";
const QUERIES: &str = "expr expression expressions query queries promql";

/// The last words of a key.
const LISTS: [&str; 6] =
    ["metrics", "metric", "metricnames", "metricname", "metriclist", "metricselectors"];

static CALL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?-u)\b(?:sum|avg|min|max|count|group|topk|bottomk|quantile|i?rate|increase|i?delta|deriv",
        r"|changes|resets|absent|scalar|label_\w+|histogram_\w+|\w+_over_time|predict_linear)",
        r"\s*(?:\(|by\b|without\b)|__name__",
    ))
});

/// After a series: a selector, a range, or an operator and an operand.
static OPERATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?-u)^(?:\{|\[[\d$%{]|%7B|%5B|\s*(?:[<>]=?|[=!]=)\s*[\d$]|\s+(?:[*/+-]|or|and|unless|offset)\s+[\w(])",
    )
});

/// A selector's matcher whose value is still open.
static MATCHER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?:[\w:]\{|\{__)(?:[^{}]*,)?\s*(\w+)\s*(=~|!~|!=|=)\s*\\*["'][^"']*$"#)
});

static SAMPLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:\{.*\})?[ \t]+(?:[-+]?[0-9][0-9.e+-]*|NaN)(?:[ \t]+[0-9]+)?[ \t]*$")
});

static ACTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i-u)\baction[\\"']*[ \t]*[:=]+[ \t\\"']*(\w+)"#));

static LISTED_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)\w+_(?:\w|\.?[*+])*"));

/// What the blocks that hold many names say, by where they start.
#[derive(Default)]
pub struct MetricJudge {
    actions: HashMap<usize, Option<String>>,
    lists: HashMap<usize, KeepList>,
}

impl MetricJudge {
    pub fn judge(&mut self, spot: &Spot, series: &str) -> Meaning {
        if let Some(reason) = by_neighbours(spot).or_else(|| aside::by_keys(spot)) {
            return Meaning::Aside(reason);
        }
        let query = query_around(spot);
        let is_under_query = spot.keys().take(2).any(|key| has_word(key, QUERIES));
        let is_selected = OPERATION.is_match(spot.after());
        let is_query = is_selected || CALL.is_match(&spot.source.text[query.clone()]);
        let action = self.action(spot);
        // A query under `disabled` or `skip` is still a query.
        let keys =
            spot.keys().take(if is_query { 0 } else { 4 }).take_while(|key| *key != "except");
        // What a collector's filter matches by a condition, it drops.
        let is_filtered =
            spot.before().contains("name ==") && spot.keys().any(|key| key.starts_with("filter"));
        if is_filtered
            || action.as_ref().is_some_and(|action| action.starts_with("drop"))
            || keys.chain(list_file(spot)).any(|key| has_word(key, DROPS))
        {
            return Meaning::Aside(Aside::Dropped);
        }
        let is_argument = is_query && spot.before().ends_with('(');
        if !is_selected && !is_argument && aside::is_sentence(spot) {
            return Meaning::Aside(Aside::Prose);
        }
        let usage =
            match self.keep_list(spot, action.is_some_and(|action| action.starts_with("keep"))) {
                keep_list @ Some(_) if !is_query => {
                    Some(MetricUse { keep_list, ..MetricUse::new(spot.span.clone(), series) })
                }
                _ if is_query || is_under_query => selected(spot, query, series),
                _ => None,
            };
        usage.map_or(Meaning::Unclaimed, |usage| {
            Meaning::Usage(Box::new(Usages { metrics: vec![usage], ..Usages::default() }))
        })
    }

    /// The `action` of the rule whose `regex` holds the name.
    fn action(&mut self, spot: &Spot) -> Option<String> {
        let mut outwards = spot
            .headings()
            .skip_while(|it| !["regex", "if"].iter().any(|key| it.key.eq_ignore_ascii_case(key)));
        let rule = outwards.nth(1)?;
        let read = || {
            let block = &spot.source.text[spot.nesting.block(rule, usize::MAX)];
            Some(ACTION.captures(block)?[1].to_ascii_lowercase())
        };
        self.actions.entry(rule.start).or_insert_with(read).clone()
    }

    fn keep_list(&mut self, spot: &Spot, is_kept: bool) -> Option<KeepList> {
        let keeps = |key: &str| has_word(key, KEEPS) || is_list(key) || (is_kept && key == "regex");
        let heading =
            spot.headings().filter(|it| !it.key.is_empty()).take(4).find(|it| keeps(it.key));
        if heading.is_none() && !list_file(spot).any(|name| has_word(name, KEEPS)) {
            return None;
        }
        let read = || {
            let text = spot.source.text;
            let block = heading.map_or(text, |it| &text[spot.nesting.block(it, usize::MAX)]);
            let code = block.lines().filter_map(|line| line.split('#').next());
            let names = code.flat_map(|line| LISTED_NAME.find_iter(line));
            names.map(|name| name.as_str().replace('.', "").replace('+', "*")).collect()
        };
        Some(self.lists.entry(heading.map_or(0, |it| it.start)).or_insert_with(read).clone())
    }
}

/// What the characters right beside the name say.
fn by_neighbours(spot: &Spot) -> Option<Aside> {
    let (before, after) = (spot.before(), spot.after());
    let is_letter = |c: char| c.is_ascii_alphabetic() || c == '_';
    // Datadog writes `avg:name`, and a key needs no blank after its colon.
    let level = before.strip_suffix(':').and_then(|it| it.rsplit(|c| !is_letter(c)).next());
    let is_level =
        |it: &str| !["", "avg", "sum", "min", "max"].contains(&it) && !speaks_of_metrics(it);
    let is_renamed = spot.keys().next().is_some_and(|key| {
        spot.outer.names.kind(key).is_some()
            && before.trim_end_matches([' ', '"', '\'']).ends_with(':')
    });
    if level.is_some_and(is_level)
        || after.strip_prefix(':').is_some_and(|it| it.starts_with(is_letter))
        || is_renamed
    {
        return Some(Aside::Recorded);
    }
    // `label_replace(x, "__name__", "name", …)` makes a series.
    if before
        .trim_end_matches([' ', '"', '\\'])
        .strip_suffix(',')
        .is_some_and(|it| it.trim_end_matches(['"', '\\']).ends_with("__name__"))
        && before.contains("label_replace")
    {
        return Some(Aside::Recorded);
    }
    if before.trim().is_empty() && SAMPLE.is_match(after) {
        return Some(Aside::Sample);
    }
    let matcher = before.contains('{').then(|| MATCHER.captures(before))??;
    match (matcher[1].ends_with("name__"), matcher[2].starts_with('!')) {
        (true, true) => Some(Aside::Dropped),
        (true, false) => None,
        (false, _) => Some(Aside::LabelValue),
    }
}

/// The string that holds the name, or else the value of its key, up to any quote outside braces.
fn query_around(spot: &Spot) -> Span {
    let text = spot.source.text;
    let is_key = |start: usize| {
        text[..start].ends_with([':', '=']) && text[start..].starts_with([' ', '\n'])
    };
    let heading = spot.headings().find(|it| !it.key.is_empty() && is_key(it.start));
    let value = heading.map_or(spot.nesting.line.clone(), |it| {
        spot.nesting.block(it, spot.span.end + super::spot::REACH)
    });
    let (before, after) = (spot.since(value.start), spot.until(value.end));
    let reach = |bytes: &mut dyn Iterator<Item = u8>, opens: u8, closes: u8| {
        let mut depth = 0_u32;
        let is_inside = |byte: &u8| {
            depth = (depth + u32::from(*byte == opens)).saturating_sub(u32::from(*byte == closes));
            depth > 0 || !b"\"'`".contains(byte)
        };
        bytes.take_while(is_inside).count()
    };
    let start = spot.span.start - reach(&mut before.bytes().rev(), b'}', b'{');
    let named = before.rfind("{__name__").filter(|at| !before[*at..].contains('}'));
    match named {
        Some(at) => {
            spot.span.start - (before.len() - at)..spot.span.end + after.find('}').unwrap_or(0)
        }
        None => start..spot.span.end + reach(&mut after.bytes(), b'{', b'}'),
    }
}

/// The usage as the PromQL finder sees it, with its labels, its job and its alternatives.
fn selected(spot: &Spot, query: Span, series: &str) -> Option<MetricUse> {
    let unescaped = spot.source.text[query.clone()].replace("\\n", " \n").replace('\\', " ");
    let found = promql::scan(&unescaped, spot.outer.owners).shifted(query.start).metrics;
    found.into_iter().find(|usage| usage.site.name == spot.span && usage.series == series)
}

/// The names of a file that is nothing but a list, and of its folder.
fn list_file<'s>(spot: &Spot<'s>) -> impl Iterator<Item = &'s str> {
    let is_bare = spot.keys().next().is_none()
        && spot.before().trim_matches([' ', '-', '"', '\'']).is_empty();
    spot.source.path.rsplit(['/', '\\']).take(if is_bare { 2 } else { 0 })
}

fn speaks_of_metrics(key: &str) -> bool {
    has_word(key, QUERIES) || has_word(key, KEEPS) || is_list(key)
}

fn is_list(key: &str) -> bool {
    let words = words(key);
    (1..=words.len().min(2))
        .any(|count| LISTS.contains(&words[words.len() - count..].concat().as_str()))
}

fn has_word(key: &str, list: &str) -> bool {
    let mut words = words(key);
    words.extend(words.windows(2).map(<[String]>::concat).collect::<Vec<_>>());
    list.split_whitespace().any(|listed| words.iter().any(|word| word == listed))
}

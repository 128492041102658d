//! A gate's name in any syntax. Many are ordinary words, so it counts only near a mention of gates.

use std::sync::LazyLock;

use regex::Regex;

use super::aside;
use super::spot::{REACH, SourceFile, Spot};
use super::verdict::Meaning;
use crate::input::span::Span;
use crate::regexes::pattern;
use crate::scan::hints::COMPONENT;
use crate::scan::owner::words::{squash, words};
use crate::scan::owner::{Owner, Program};
use crate::scan::sighting::Aside;
use crate::scan::site::Site;
use crate::scan::usage::{Form, GateList, Setting, Value};
use crate::scan::vocabulary::WORDS;

/// How many lines from a mention, or from another gate, still count as near.
const NEAR_LINES: usize = 10;

static MENTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?-u)(?i:feature[-_ .]?gate|(?:\b|_)gates?(?:\b|_))|[a-z]Gates?(?:\b|[A-Z])|\bgates?[A-Z]",
    )
});

static FEATURES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i-u)feature(?:s|[-_]?flags)["']?[ \t]*[:={\]]"#));

/// End-to-end tests are picked by labels that are named after gates: `[Feature:Name]`.
static TEST_LABEL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"Feature(?:Gate)?:(?:\(?[A-Za-z0-9|]*| ?[a-zA-Z]+ (?:\{[^{}]*)?)$"));

/// From the end of a name to a boolean: after an operator, or in the next field of an object.
static VALUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"(?i-u)^(?:[\\"'`\])]*[ \t]*(?::=|=>|->|[:=,>]|[ \t]|%3[ad])"#,
        r#"|[\\"']*(?:</\w+>)?[,;\s]+[\\"'<]*(?:enabled?|value|state)[\\"']*[ \t]*(?:=>|[:=>]))"#,
        r#"[ \t]*(?:(?:lib\.)?mk\w+[ \t]+|[\w.]+\(|bool[ \t]*\|[ \t]*)?[\\"'$*]*(true|false)\b"#,
    ))
});

pub struct GateJudge<'t> {
    text: &'t str,
    is_named_after_gates: bool,
    /// Whether the text mentions gates at all.
    mentions_gates: Option<bool>,
    /// The end of the last name that counted.
    last: Option<usize>,
}

impl<'t> GateJudge<'t> {
    pub fn new(source: SourceFile<'t>) -> Self {
        let name = source.file_name().to_ascii_lowercase();
        let is_named_after_gates = (name.contains("gates") && MENTION.is_match(&name))
            || source.path.rsplit(['/', '\\']).nth(1).is_some_and(holds_gates);
        Self { text: source.text, is_named_after_gates, mentions_gates: None, last: None }
    }

    /// In a text that never speaks of gates, only a long name with a boolean can be one, or a
    /// component's feature.
    pub fn may_count(&mut self, span: &Span) -> bool {
        self.is_named_after_gates
            || *self.mentions_gates.get_or_insert_with(|| MENTION.is_match(self.text))
            || is_components_feature(self.text, span)
            || (words(&self.text[span.clone()]).len() >= 4 && value(self.text, span).is_some())
    }

    pub fn judge(&mut self, spot: &Spot) -> Meaning {
        let value = value(self.text, &spot.span);
        let is_listed = spot.keys().take(6).any(holds_gates);
        if let Some(reason) = self.aside(spot, is_listed, value.is_some()) {
            return Meaning::Aside(reason);
        }
        self.last = Some(spot.span.end);
        let is_item = spot.headings().take_while(|it| !holds_gates(it.key)).any(|it| it.is_list());
        if value.is_none() && !(is_listed && is_item && !spot.source.is_code()) {
            return Meaning::Unclaimed;
        }
        // Away from a key for gates, it is not shown that a component gets the setting.
        let owner = Some(spot.context().owner)
            .filter(|owner| is_listed || matches!(owner.program, Program::Project(_)));
        let span = value.as_ref().map(|(span, _)| span.clone());
        let entry = spot.span.start..span.as_ref().map_or(spot.span.end, |span| span.end);
        let site = Site { value: span, entry, loose: true, ..Site::at(spot.span.clone()) };
        let value = value.map_or(Value::Unknown, |(_, value)| Value::Bool(value));
        let settings = vec![Setting::new(site, spot.name(), value)];
        let list = GateList::new(owner.unwrap_or(Owner::UNKNOWN), Form::Map);
        Meaning::Usage(Box::new(GateList { settings, open: true, ..list }.into()))
    }

    fn aside(&self, spot: &Spot, is_listed: bool, has_value: bool) -> Option<Aside> {
        if let Some(reason) = aside::by_surroundings(spot) {
            return Some(reason);
        }
        if !(has_value && is_listed) && aside::is_sentence(spot) {
            return Some(Aside::Prose);
        }
        if !has_value && TEST_LABEL.is_match(spot.before()) {
            return Some(Aside::LabelValue);
        }
        if !has_value && spot.keys().next() == Some("properties") {
            return Some(Aside::Schema);
        }
        let means_other =
            |key: &str| WORDS.keys.other_meanings.ends(key) || key.contains("dmission");
        let nearest = spot.keys().take(3).find(|key| means_other(key) || MENTION.is_match(key));
        let is_identifier = spot.source.is_code() && spot.nesting.quote().is_none();
        let is_long = has_value && words(spot.name()).len() >= 4;
        let counts = match nearest {
            Some(key) if !MENTION.is_match(key) => false,
            _ if is_identifier => is_listed,
            _ if !has_value && is_another_keys_value(spot) => false,
            _ => is_long || self.is_near(spot) || is_components_feature(self.text, &spot.span),
        };
        (!counts).then_some(Aside::OtherMeaning)
    }

    fn is_near(&self, spot: &Spot) -> bool {
        let (before, after) = (spot.since(0), spot.until(usize::MAX));
        let start = before.rmatch_indices('\n').nth(NEAR_LINES).map_or(0, |(at, _)| at);
        let end = after.match_indices('\n').nth(NEAR_LINES).map_or(after.len(), |(at, _)| at);
        // A document of its own is not near.
        let before = before[start..].rsplit("\n---\n").next().unwrap_or_default();
        let after = after[..end].split("\n---\n").next().unwrap_or_default();
        self.is_named_after_gates
            || self.last.is_some_and(|last| last + before.len().min(REACH / 8) >= spot.span.start)
            || spot.keys().chain([before, after]).any(|text| MENTION.is_match(text))
    }
}

/// `profile: AppArmor`, where nothing nearby refers to `profile` or speaks of gates above it.
fn is_another_keys_value(spot: &Spot) -> bool {
    let Some(key) = spot.keys().next() else { return false };
    let is_whole_value = spot
        .before()
        .trim_matches([' ', '-', '"'])
        .strip_prefix(key)
        .is_some_and(|it| it.trim_matches('"') == ":");
    let near = [spot.since(0), spot.until(usize::MAX)];
    is_whole_value
        && !["name", "value", "key", "id", "default"].contains(&key)
        && !spot
            .keys()
            .any(|key| MENTION.is_match(key) || key.to_ascii_lowercase().contains("feature"))
        && near.iter().map(|text| text.matches(key).count()).sum::<usize>() == 1
}

/// True right after the word "features", in the settings of a component.
fn is_components_feature(text: &str, name: &Span) -> bool {
    let start = |reach: usize| text.ceil_char_boundary(name.start.saturating_sub(reach));
    FEATURES.is_match(&text[start(REACH / 8)..name.start])
        && COMPONENT
            .is_match(&text[start(REACH / 2)..text.floor_char_boundary(name.end + REACH / 2)])
}

fn holds_gates(key: &str) -> bool {
    let key = squash(key);
    ["featuregates", "featuregate"].iter().any(|ending| key.ends_with(ending))
}

fn value(text: &str, name: &Span) -> Option<(Span, bool)> {
    let found =
        VALUE.captures(&text[name.end..text.floor_char_boundary(name.end + REACH / 8)])?.get(1)?;
    Some((name.end + found.start()..name.end + found.end(), found.len() == "true".len()))
}

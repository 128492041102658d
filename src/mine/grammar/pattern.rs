//! The small language in which rules give their phrasings. docs/mining.md describes it.

use std::ops::Range;

use super::group::Group;
use super::shape::Shape;
use super::word::{Class, Token, stem};
use crate::model::Stage;

const LONGEST_NOUN_GAP: usize = 6;
const LONGEST_GAP: usize = 16;

#[derive(Debug)]
pub struct Pattern(Vec<Element>);

#[derive(Debug)]
enum Element {
    Start,
    End,
    Word(Alternatives),
    Optional(Alternatives),
    NotBefore(Alternatives),
    NotBeforeNoun,
    NotBeforeFiles,
    Stage,
    Program,
    UnknownWord,
    Subject(Option<Shape>),
    Successor,
    NounGap,
    Gap,
}

/// Words to match in any inflection, and participles to match as they stand.
#[derive(Debug)]
struct Alternatives {
    stems: Vec<&'static str>,
    exact: Vec<&'static str>,
}

#[derive(Clone, Debug, Default)]
pub struct Match {
    pub span: Range<usize>,
    pub subject: Option<usize>,
    pub successor: Option<usize>,
    pub stage: Option<Stage>,
    value: Option<bool>,
    is_negated: bool,
}

impl Match {
    /// On or off, by the last such word that the pattern spells out, and any "no" or "not".
    pub fn value(&self) -> Option<bool> {
        self.value.map(|value| value != self.is_negated)
    }
}

impl Alternatives {
    fn new(text: &'static str) -> Self {
        let is_participle = |word: &&str| word.ends_with("ed") || word.ends_with("ing");
        let (exact, bases): (Vec<_>, Vec<_>) = text.split('|').partition(is_participle);
        Self { stems: bases.into_iter().map(stem).collect(), exact }
    }

    fn accepts(&self, token: &Token) -> bool {
        token.group().is_none()
            && (self.stems.contains(&token.stem()) || self.exact.contains(&&*token.word))
    }
}

impl Element {
    fn new(text: &'static str) -> Self {
        match text {
            "^" => Self::Start,
            "$" => Self::End,
            ".." => Self::NounGap,
            "..." => Self::Gap,
            "STAGE" => Self::Stage,
            "WORD" => Self::UnknownWord,
            "PROGRAM" => Self::Program,
            "NAME" => Self::Subject(None),
            "GATE" => Self::Subject(Some(Shape::Gate)),
            "METRIC" => Self::Subject(Some(Shape::Metric)),
            "NEW" => Self::Successor,
            "VALUE" => Self::Word(Alternatives::new("on|off|true|false|enabled|disabled")),
            "!FILES" => Self::NotBeforeFiles,
            "!NOUN" => Self::NotBeforeNoun,
            _ => match (text.strip_prefix('!'), text.strip_suffix('?')) {
                (Some(words), _) => Self::NotBefore(Alternatives::new(words)),
                (_, Some(words)) => Self::Optional(Alternatives::new(words)),
                _ => Self::Word(Alternatives::new(text)),
            },
        }
    }

    /// Whether it takes this one token, noting what it learns in `found`.
    fn takes(&self, token: &Token, groups: &[Group], found: &mut Match) -> bool {
        match (self, token.class) {
            (Self::Word(choice) | Self::Optional(choice), class) if choice.accepts(token) => {
                found.value = token.value().or(found.value);
                found.is_negated |= class == Class::Negation;
            }
            (Self::UnknownWord, Class::Other) => {}
            (Self::Program, _) => return token.is_program(),
            (Self::Stage, Class::Stage(stage)) => found.stage = Some(stage),
            (Self::Successor, Class::Names(group)) => found.successor = Some(group),
            (Self::Subject(shape), Class::Names(group))
                if shape.is_none_or(|shape| shape == groups[group].shape) =>
            {
                found.subject = Some(group);
            }
            _ => return false,
        }
        true
    }
}

impl Pattern {
    pub fn new(text: &'static str) -> Self {
        Self(text.split_whitespace().map(Element::new).collect())
    }

    /// The stems of which a match must hold one: those of the pattern's rarest-looking word.
    pub fn keys(&self) -> Option<Vec<&'static str>> {
        let choices = self.0.iter().filter_map(|element| match element {
            Element::Word(choice) => Some(choice),
            _ => None,
        });
        let words = choices.map(|it| {
            it.stems.iter().copied().chain(it.exact.iter().map(|it| stem(it))).collect::<Vec<_>>()
        });
        words.max_by_key(|words| words.iter().map(|word| word.len()).min())
    }

    pub fn matches(&self, tokens: &[Token], groups: &[Group]) -> impl Iterator<Item = Match> {
        let anchored = matches!(self.0.first(), Some(Element::Start));
        let elements = &self.0[usize::from(anchored)..];
        let first_word = tokens
            .iter()
            .position(|it| it.class != Class::Filler || it.is("always|unconditionally"));
        let starts = if anchored { 0..first_word.map_or(0, |at| at + 1) } else { 0..tokens.len() };
        starts.filter_map(move |start| {
            let mut found = Match::default();
            let (first, rest) = elements.split_first()?;
            first.takes(&tokens[start], groups, &mut found).then_some(())?;
            found.span = start..advance(rest, tokens, start + 1, groups, &mut found)?;
            Some(found)
        })
    }
}

/// Whether the noun phrase that opens the tokens is of files that only set or describe a name.
fn names_files(tokens: &[Token]) -> bool {
    let files = "chart|helm|manifest|yaml|config|configuration|configmap|file|template|value|doc|\
        documentation|readme|example|sample|test|script|dashboard|alert";
    tokens.iter().take_while(|it| it.describes()).any(|it| it.inflects(files))
}

/// Where the elements end, if they match from `at`.
fn advance(
    elements: &[Element],
    tokens: &[Token],
    at: usize,
    groups: &[Group],
    found: &mut Match,
) -> Option<usize> {
    let Some((element, rest)) = elements.split_first() else { return Some(at) };
    let ahead = &tokens[at..];
    let fillers = ahead.iter().take_while(|token| token.class == Class::Filler).count();
    let gap = |limit, test: fn(&Token) -> bool| {
        ahead.iter().take(limit).take_while(|it| test(it)).count()
    };
    let skippable = match element {
        Element::End => return (fillers == ahead.len()).then_some(at),
        Element::NotBefore(choice)
            if ahead.iter().take(fillers + 1).any(|it| choice.accepts(it)) =>
        {
            return None;
        }
        Element::NotBeforeNoun if ahead.first().is_some_and(Token::is_noun_after_name) => {
            return None;
        }
        Element::NotBeforeFiles if names_files(ahead) => return None,
        Element::NotBefore(_)
        | Element::NotBeforeNoun
        | Element::NotBeforeFiles
        | Element::Start => 0,
        Element::NounGap => gap(LONGEST_NOUN_GAP, |token| token.describes() || token.word == "and"),
        Element::Gap => gap(LONGEST_GAP, |token| token.group().is_none()),
        _ => {
            let taken =
                ahead.iter().take(fillers + 1).position(|it| element.takes(it, groups, found));
            let end =
                taken.and_then(|skipped| advance(rest, tokens, at + skipped + 1, groups, found));
            if end.is_some() || !matches!(element, Element::Optional(_)) {
                return end;
            }
            0
        }
    };
    (0..=skippable).find_map(|skipped| advance(rest, tokens, at + skipped, groups, found))
}

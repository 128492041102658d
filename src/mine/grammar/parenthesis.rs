//! Lifts parentheses out of a sentence, and joins the lists that they interrupted.

use super::group::Group;
use super::shape::{Head, head};
use super::word::{Class, Token};

/// Each join copies the names so far, so a longer list stays in pieces.
const LONGEST_JOINED: usize = 100;

pub struct Parenthesis<'a> {
    /// How many tokens of the sentence come before it.
    pub position: usize,
    /// The names next to it.
    pub beside: Option<usize>,
    pub tokens: Vec<Token<'a>>,
}

/// The sentence without its parentheses, and those.
pub fn lift<'a>(
    sentence: Vec<Token<'a>>,
    groups: &mut Vec<Group<'a>>,
) -> (Vec<Token<'a>>, Vec<Parenthesis<'a>>) {
    let (mut main, mut lifted) = (Vec::with_capacity(sentence.len()), Vec::new());
    let mut rest = sentence.into_iter();
    while let Some(token) = rest.next() {
        if token.word != "(" {
            main.extend((token.word != ")").then_some(token));
        } else if rest.as_slice().iter().any(|it| it.word == ")") {
            let inner = rest.by_ref().take_while(|it| it.word != ")");
            lifted.extend(set_aside(inner.filter(|it| it.word != "(").collect(), &mut main));
        } else {
            // It runs on into the next sentence, so it is no mere aside.
            main.push(Token::new(";", false));
        }
    }
    for parenthesis in &mut lifted {
        let (before, after) = main.split_at(parenthesis.position.min(main.len()));
        parenthesis.beside = before.last().into_iter().chain(after.first()).find_map(Token::group);
    }
    join_lists(&mut main, &mut lifted, groups);
    (main, lifted)
}

/// A parenthesis that only gives names stays: "the following metrics (`a`, `b`)".
fn set_aside<'a>(tokens: Vec<Token<'a>>, main: &mut Vec<Token<'a>>) -> Option<Parenthesis<'a>> {
    let is_attribute = |it: &Token| matches!(it.class, Class::Filler | Class::Stage(_));
    let mut tokens: Vec<Token> = tokens.into_iter().skip_while(|it| it.is("=|aka")).collect();
    // "(default: false)" is one clause.
    tokens.dedup_by(|next, previous| next.word == ":" && previous.inflects("default"));
    match tokens.split_last() {
        Some((last, rest)) if last.group().is_some() && rest.iter().all(is_attribute) => {
            main.pop_if(|noun| noun.group().is_some() && head(noun).is_some());
            main.extend(tokens);
            None
        }
        _ => Some(Parenthesis { position: main.len(), beside: None, tokens }),
    }
}

fn join_lists<'a>(main: &mut Vec<Token>, lifted: &mut [Parenthesis], groups: &mut Vec<Group<'a>>) {
    let mut at = 0;
    while at < main.len() {
        let Some((next, group)) = joined(main, at, groups) else {
            at += 1;
            continue;
        };
        main[at].class = Class::Names(groups.len());
        groups.push(group);
        main.drain(at + 1..=next);
        for later in lifted.iter_mut().filter(|it| it.position > at + 1) {
            later.position = later.position.saturating_sub(next - at).max(at + 1);
        }
    }
}

/// "The `A` gate and the `B` gate" as one group, and where its second half is.
fn joined<'a>(main: &[Token], at: usize, groups: &[Group<'a>]) -> Option<(usize, Group<'a>)> {
    let first = &groups[main[at].group()?];
    // Stages between the names are the news in "added alpha `A` and beta `B`", but not here.
    let is_retiring = main[..at].iter().any(|it| it.inflects("remove|drop"));
    let is_joint = |it: &&Token| {
        it.is(",|and|the|a|an|with") || is_retiring && it.is("alpha|beta|ga|deprecated")
    };
    let joints = main[at + 1..].iter().take_while(is_joint);
    let next = at + 1 + joints.clone().count();
    let second = &groups[main.get(next)?.group()?];
    if first.shape != second.shape || !first.is_named || !second.is_named {
        return None;
    }
    if !joints.clone().any(|it| it.is(",|and")) {
        // "The `A` feature with feature gate `B`" is one thing, and `B` is its name.
        let is_alias = first.head == Head::Feature && second.head == Head::Explicit;
        let is_replacing = main[..at].iter().any(|it| it.inflects("replace"));
        return (is_alias && !is_replacing).then(|| (next, second.clone()));
    }
    let has_own_verb = main.get(next + 1).is_some_and(Token::is_verb)
        && main[..at].iter().any(|it| it.is_verb() || it.class == Class::Preposition);
    (!has_own_verb && first.names.len() + second.names.len() <= LONGEST_JOINED).then(|| {
        let names = [first.names.as_slice(), &second.names].concat();
        (next, Group { names, head: first.head.max(second.head), ..*first })
    })
}

//! Where one clause ends and the next begins.

use super::word::{Class, Token};

/// Whether the token only links a clause to the one before.
pub fn is_joint(token: &Token) -> bool {
    match token.class {
        Class::Conjunction | Class::Relative | Class::Subordinator => true,
        Class::Punctuation => token.is(",|;|:|-"),
        _ => false,
    }
}

/// Splits a sentence into clauses. A linking word such as "and" goes with the clause after it.
pub fn split<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let mut parts = Vec::new();
    let mut start = 0;
    for at in 1..tokens.len() {
        let clause = &tokens[start..at];
        if opens_clause(clause, &tokens[at..]) && !clause.iter().all(is_joint) {
            parts.push(clause);
            start = at;
        }
    }
    parts.extend((start < tokens.len()).then(|| &tokens[start..]));
    parts
}

fn opens_clause(clause: &[Token], rest: &[Token]) -> bool {
    match rest[0].class {
        Class::Punctuation if is_terse(clause, rest) => false,
        Class::Relative | Class::Condition | Class::Subordinator => true,
        Class::Punctuation if rest.get(1).is_some_and(|it| it.is("along|together")) => false,
        Class::Punctuation => is_joint(&rest[0]) && !parts_adjectives(clause, rest),
        Class::Conjunction => joins_clauses(clause, rest) && !parts_adjectives(clause, rest),
        Class::Auxiliary | Class::Modal => ends_relative_clause(clause),
        Class::Preposition => {
            rest[0].is("as|since") && rest.get(1).is_some_and(|next| next.is("it|they|we"))
        }
        _ => false,
    }
}

/// The colon of "Beta: `X`", of "`X`: beta" and of YAML's `X: false`.
fn is_terse(clause: &[Token], rest: &[Token]) -> bool {
    let mut words = clause.iter().filter(|it| !is_joint(it) && it.class != Class::Filler);
    let mut ahead = rest[1..].iter().filter(|it| it.class != Class::Filler);
    let (Some(only), None, Some(next)) = (words.next(), words.next(), ahead.next()) else {
        return false;
    };
    let is_pair = |value: &Token, names: &Token| {
        (value.is_stage() || value.is("false")) && names.group().is_some()
    };
    rest[0].is(":|-")
        && (is_pair(only, next) || is_pair(next, only))
        && ahead.next().is_none_or(is_joint)
}

/// "Removed the deprecated and unused gate".
fn parts_adjectives(clause: &[Token], rest: &[Token]) -> bool {
    let [.., article, adjective] = clause else { return false };
    let is_adjective = adjective.describes() && adjective.class != Class::Other;
    (adjective.is("unused|obsolete|new") || is_adjective && article.is("the|a|an|removed|remove"))
        && rest.get(1).is_some_and(Token::describes)
}

/// Whether the "and" that opens `rest` joins clauses, and not nouns.
fn joins_clauses(clause: &[Token], rest: &[Token]) -> bool {
    let Some(next) = rest[1..].iter().position(|it| it.class != Class::Filler) else {
        return false;
    };
    let ahead = &rest[1 + next..];
    let has_verb = clause.iter().any(Token::is_verb);
    match ahead[0].class {
        Class::Names(_) => {
            ahead.get(1).is_some_and(|it| it.is("to") || has_verb && (it.is_verb() || it.is("now")))
        }
        Class::Other if !ahead[0].inflects("default|set") => {
            has_verb && ahead.iter().take(5).any(|it| it.class == Class::Auxiliary)
        }
        _ => true,
    }
}

/// "The gate that went GA in v1.2 has been removed": the main verb follows with no comma.
fn ends_relative_clause(clause: &[Token]) -> bool {
    let first_word = clause.iter().find(|it| !is_joint(it) && it.class != Class::Filler);
    let could_end =
        |it: &Token| matches!(it.class, Class::Version(_) | Class::Stage(_) | Class::Verb);
    clause.last().is_some_and(could_end)
        && clause.iter().take(2).any(|it| it.is("that|which|and"))
        && first_word.is_some_and(Token::is_verb)
}

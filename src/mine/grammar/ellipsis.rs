//! Gives the verb back to an item of a list: "Removed the flag, the field, and the `X` gate".

use super::clause::{Clause, Role};
use super::group::Group;
use super::shape::Head;
use super::word::{Class, Token};

/// `heading` stands above the note, as "Removed" does in Keep a Changelog.
pub fn restore_verbs(clauses: &mut [Clause], groups: &[Group], heading: &str) {
    let mut governing = heading_verb(heading);
    // A lead-in that says "these metrics" has its list already.
    let (mut is_lead_in, mut has_names) = (false, false);
    for at in 0..clauses.len() {
        if at > 0 && clauses[at].sentence != clauses[at - 1].sentence && (!is_lead_in || has_names)
        {
            governing = None;
        }
        let is_last = clauses.get(at + 1).is_none_or(|it| it.sentence != clauses[at].sentence);
        let clause = &mut clauses[at];
        let is_verb = |it: &Token| it.is_verb() && !it.is("deprecated|locked");
        let opens_with_verb = clause.tokens.first().is_some_and(Token::is_verb);
        if clause.role == Role::Aside {
            continue;
        } else if clause.role == Role::Hypothetical {
            (governing, is_lead_in) = (None, false);
        } else if opens_with_verb || clause.tokens.iter().any(is_verb) {
            governing = listing_verb(&clause.tokens);
            has_names = clause.tokens.iter().any(|it| it.group().is_some());
            is_lead_in = clause.tokens.iter().any(|it| it.is("following|these"));
        } else if clause.tokens.is_empty() {
            // Names alone after a colon: the clause before them leads in to a list.
            is_lead_in |= is_last;
        } else if let Some(verb) = governing
            && is_item(&clause.tokens, groups)
        {
            clause.tokens.insert(0, Token::new(verb, false));
        }
    }
}

fn heading_verb(heading: &str) -> Option<&'static str> {
    let heading = heading.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    let (first, rest) = heading.split_once(' ').unwrap_or((&heading, ""));
    let verb = match first {
        "added" | "additions" | "new" => "added",
        "removed" | "removals" => "removed",
        "deprecated" | "deprecations" => "deprecated",
        _ => return None,
    };
    matches!(rest, "" | "features" | "feature gates" | "metrics").then_some(verb)
}

/// The verb of "removed these" and "the following are now deprecated". What is removed "from"
/// something goes on with a list of places.
fn listing_verb(tokens: &[Token]) -> Option<&'static str> {
    let at = tokens.iter().position(|it| it.class == Class::Verb)?;
    let (before, after) = (&tokens[..at], &tokens[at + 1..]);
    let is_active = before.iter().all(|it| it.class == Class::Filler);
    let is_passive = before.iter().any(|it| it.is("following|these"))
        && !before.iter().any(|it| matches!(it.class, Class::Modal | Class::Negation));
    let has_other_list = after.iter().any(|it| {
        it.class == Class::Preposition && !it.is("for|of") || matches!(it.class, Class::Version(_))
    });
    let verbs = [("remove|drop|delete", "removed"), ("deprecate", "deprecated")];
    let (_, verb) = verbs.into_iter().find(|(words, _)| tokens[at].inflects(words))?;
    ((is_active || is_passive) && !has_other_list).then_some(verb)
}

/// A noun phrase that calls its names gates or metrics, and says nothing more.
fn is_item(tokens: &[Token], groups: &[Group]) -> bool {
    let is_called = |token: &Token| {
        token.group().is_some_and(|it| groups[it].head == Head::Explicit && groups[it].is_named)
    };
    let Some(at) = tokens.iter().position(is_called) else { return false };
    tokens[..at].iter().all(|it| it.describes() || it.is("and"))
        && tokens.get(at + 1).is_none_or(|it| it.is("and|for"))
}

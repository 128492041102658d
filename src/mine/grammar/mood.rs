//! Whether a clause says that something happens in this release.

use std::ops::Range;

use super::clause::{Clause, Role};
use super::word::{Class, Token};
use crate::model::Minor;

/// Strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mood {
    Asserted,
    /// So in some cases: "is deleted when the pod is gone".
    Qualified,
    /// True now, but not said to be news: "which is beta", "remains off by default".
    Described,
    /// "Will be on by default", with no date.
    Expected,
    /// A condition, a purpose or advice: "when the alpha gate is on", "please remove it".
    Supposed,
    /// Denied, planned, or dated to another release.
    Excluded,
}

const PLANS_AND_MISTAKES: &str = "plan|soon|eventually|intend|expect|prepare|preparation|\
    previously|originally|formerly|accidentally|mistakenly|incorrectly|unintentionally|revert|\
    postpone|yet|stop";
/// A date more words after its verb than this belongs to something else.
const FARTHEST_DATE: usize = 9;
const OTHER_TIMES: &str =
    "future|next|later|upcoming|subsequent|following|previous|prior|earlier|ago|last|past";

/// The mood of the words at `span` in one of a note's clauses.
pub fn mood(clauses: &[Clause], index: usize, span: &Range<usize>, release: Minor) -> Mood {
    let clause = &clauses[index];
    if is_dated_elsewhere(clauses, index, span, release) || is_bygone(&clause.tokens[..span.end]) {
        return Mood::Excluded;
    }
    let is_news = clause.tokens[..span.end].iter().any(|token| token.word == "now");
    let of_role = match clause.role {
        Role::Hypothetical => Mood::Supposed,
        Role::Aside if !is_news => Mood::Described,
        _ => Mood::Asserted,
    };
    let continued = std::iter::successors(clause.continues, |&index| clauses[index].continues);
    let shared = continued.take(4).map(|index| shared_mood(&clauses[index], release));
    let own = of_words(&clause.tokens[..span.start], is_news).max(of_place(clauses, index, span));
    shared.fold(of_role.max(own), Mood::max)
}

fn is_bygone(tokens: &[Token]) -> bool {
    let has = |phrase: &[&str]| {
        tokens.windows(phrase.len()).any(|words| words.iter().map(|it| &it.written).eq(phrase))
    };
    has(&["used", "to", "be"]) || has(&["had", "been"])
}

fn of_words(before: &[Token], is_news: bool) -> Mood {
    let of_word = |token: &Token| match token.class {
        Class::Modal if token.word == "will" && is_news => Mood::Asserted,
        Class::Modal if token.word == "will" => Mood::Expected,
        Class::Modal if !token.is("would|cannot") => Mood::Supposed,
        Class::Modal | Class::Negation => Mood::Excluded,
        Class::Names(_) => Mood::Asserted,
        _ if token.inflects(PLANS_AND_MISTAKES) || token.is("going|scheduled") => Mood::Excluded,
        _ if token.inflects("please|you|need|recommend") => Mood::Supposed,
        _ => Mood::Asserted,
    };
    before.iter().map(of_word).max().unwrap_or(Mood::Asserted)
}

fn of_place(clauses: &[Clause], index: usize, span: &Range<usize>) -> Mood {
    let (clause, tokens) = (&clauses[index], &clauses[index].tokens);
    let is_purpose = tokens[span.start].is_verb()
        && tokens[..span.start].last().is_some_and(|it| it.is("to|for|of|without"));
    // "Such as enabling the gate" is something that a user may do; setting its default is not.
    let is_activity = span.start == 0
        && tokens[0].is("enabling|disabling")
        && index > 0
        && !tokens[span.clone()].iter().any(|it| it.is("default"));
    let next = clauses.get(index + 1).filter(|next| next.sentence == clause.sentence);
    // "Removed the link between the flag and the `X` gate" removes neither.
    let is_about = tokens[span.start].inflects("remove|drop|delete")
        && tokens[span.clone()].iter().any(|it| it.is("between|about|regarding|from|on|in|to"))
        && tokens[span.clone()].iter().any(|it| it.is("and|along|together|well"));
    if is_no_new_default(tokens, span.start) || is_about || is_for_some_case(clauses, index, span) {
        Mood::Excluded
    } else if is_purpose
        || is_activity
        || (span.start == 0 && is_instruction(clauses, index))
        || (tokens[span.start].is("by") && !is_means_of_a_fix(clauses, index, span.start))
    {
        Mood::Supposed
    } else if tokens[..span.end].iter().any(|it| it.inflects("still|already|remain|stay|currently"))
    {
        Mood::Described
    } else if next
        .and_then(|next| next.tokens.first())
        .is_some_and(|it| it.is("if|when|unless|once|while"))
    {
        Mood::Qualified
    } else {
        Mood::Asserted
    }
}

/// "Always enabled on Windows" and "for static pods, it is always on" lock nothing.
fn is_for_some_case(clauses: &[Clause], index: usize, span: &Range<usize>) -> bool {
    let limits = |phrase: &[Token]| {
        let is_general = |it: &Token| {
            matches!(it.class, Class::Version(_) | Class::Stage(_)) || it.is("all|every|this")
        };
        phrase.first().is_some_and(|it| it.is("for|on|in|with|under|during|inside"))
            && phrase.len() > 1
            && !phrase.iter().take(3).any(is_general)
    };
    let Clause { tokens, sentence, .. } = &clauses[index];
    let opening = clauses[..index].last().filter(|it| it.sentence == *sentence);
    tokens[span.clone()].iter().any(|it| it.is("always|unconditionally|permanently"))
        && (limits(&tokens[span.end..])
            || limits(tokens)
            || opening.is_some_and(|it| limits(&it.tokens)))
}

/// "Fixed a stall by disabling", unlike "a stall caused by disabling" and "opt out by disabling".
fn is_means_of_a_fix(clauses: &[Clause], index: usize, by: usize) -> bool {
    let is_repair = |token: &Token| token.inflects("fix|resolve|mitigate|address|avoid|prevent");
    let sentence = clauses[..=index].iter().filter(|it| it.sentence == clauses[index].sentence);
    let mut openers =
        sentence.filter_map(|it| it.tokens.iter().find(|it| it.class != Class::Filler));
    let is_cause = clauses[index].tokens[..by].last().is_some_and(|it| it.word.ends_with("ed"));
    !is_cause && openers.any(is_repair)
}

/// The value in "from on by default" is the old one, and in "locked to on by default" the lock's.
fn is_no_new_default(tokens: &[Token], at: usize) -> bool {
    let [earlier @ .., last] = &tokens[..at] else { return false };
    tokens[at].is("enabled|disabled|on|off|true|false")
        && (last.is("from") || (last.is("to") && earlier.iter().any(|it| it.inflects("lock"))))
}

/// Many notes tell changes in the imperative. In one that does not, it addresses the reader.
fn is_instruction(clauses: &[Clause], index: usize) -> bool {
    let is_imperative = |clause: &Clause| {
        let verb = clause.tokens.first().filter(|it| it.class == Class::Verb);
        verb.is_some_and(|it| !["ed", "s", "ing"].iter().any(|ending| it.word.ends_with(ending)))
    };
    let opening = || clauses.iter().take_while(|it| it.sentence == 0).take(8);
    clauses[index].sentence > 0
        && clauses[index].tokens[0].is("remove|delete|drop|enable|disable|turn|set|replace|switch")
        && opening().any(|it| it.tokens.iter().any(Token::is_verb))
        && !opening().any(is_imperative)
}

/// What "will be locked" passes on to "and removed", and "was beta in 1.2" to "but off".
fn shared_mood(clause: &Clause, release: Minor) -> Mood {
    let tokens = &clause.tokens;
    let verb = tokens.iter().position(|token| token.class == Class::Verb).unwrap_or(0);
    // After "removed the flag deprecated in 1.2", the date is not the clause's own.
    let has_subject = verb > 0;
    let undoes = tokens.first().is_some_and(|it| it.inflects("revert"));
    if undoes || (has_subject && names_other_time(tokens, release)) {
        Mood::Excluded
    } else if tokens[..verb].iter().any(|it| it.is("will|would|should|may|might|must|can|please")) {
        of_words(&tokens[..verb], false)
    } else {
        Mood::Asserted
    }
}

fn is_dated_elsewhere(
    clauses: &[Clause],
    index: usize,
    span: &Range<usize>,
    release: Minor,
) -> bool {
    let tokens = &clauses[index].tokens;
    // In "removed the gate deprecated in 1.20", the date is that of the other verb.
    let is_other_event =
        |it: &Token| it.is("deprecated|introduced|added|graduated|promoted|ga|locked");
    let after = tokens[span.end..].iter().take(FARTHEST_DATE).take_while(|it| !is_other_event(it));
    let own = &tokens[span.start..span.end + after.count()];
    let before = tokens[..span.start].split(is_other_event).next().unwrap_or_default();
    let previous = clauses[..index].last().filter(|it| it.sentence == clauses[index].sentence);
    let opens_with_date = previous.is_some_and(|previous| match previous.tokens.as_slice() {
        [only] => only.is("previously|originally"),
        words @ [first, ..] if words.len() <= 6 => {
            (first.class == Class::Preposition || first.is("starting|prior"))
                && names_other_time(words, release)
        }
        _ => false,
    });
    opens_with_date || names_other_time(before, release) || names_other_time(own, release)
}

fn names_other_time(tokens: &[Token], release: Minor) -> bool {
    tokens.iter().enumerate().any(|(at, token)| match token.class {
        Class::Version(version) => {
            let previous =
                tokens[..at].iter().rfind(|it| !it.is("kubernetes|k8s|release|version|the"));
            let is_date =
                previous.is_some_and(|it| it.is("in|since|of|from|with|at|by|on|starting|until"));
            is_date && version.major == release.major && version != release
        }
        _ => {
            let near = &tokens[at.saturating_sub(2)..tokens.len().min(at + 2)];
            token.inflects("release|version|future|year")
                && near.iter().any(|it| it.is(OTHER_TIMES))
        }
    })
}

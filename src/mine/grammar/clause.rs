//! Sentences to clauses, each with the names that it speaks of.

use super::boundary::{is_joint, split};
use super::group::Group;
use super::lexer::Sentence;
use super::parenthesis::{self, Parenthesis};
use super::respectively;
use super::word::{Class, Token};

#[derive(Debug)]
pub struct Clause<'a> {
    pub tokens: Vec<Token<'a>>,
    pub sentence: usize,
    pub role: Role,
    /// What a verb that opens the clause speaks of.
    pub inherited: Topic,
    /// The clause that this one continues with "and" or "but", and shares its tense with.
    pub continues: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Main,
    /// A relative clause or a parenthesis.
    Aside,
    /// A condition or a purpose, what depends on one, or the account of a bug.
    Hypothetical,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Names(usize),
    /// Something that is no gate or metric, or is named only in prose.
    Prose,
}

impl Clause<'_> {
    /// What the verb at `at` speaks of.
    pub fn subject(&self, at: usize) -> Topic {
        let before = &self.tokens[..at];
        let is_noun = |token: &Token| {
            matches!(token.class, Class::Other | Class::Names(_))
                && !token.is("longer|default|new|value")
        };
        match focus(before) {
            Some(names) if self.is_subject(names, at) => {
                before[names].group().map_or(Topic::Prose, Topic::Names)
            }
            _ if before.iter().any(is_noun) => Topic::Prose,
            _ if self.role == Role::Main && self.has_prose_object(at) => Topic::Prose,
            _ => self.inherited,
        }
    }

    /// In "the gate for cloud providers is removed" the names are the subject. In "the gate
    /// ensures pages are removed" and "fixed the metric being dropped" they are not.
    fn is_subject(&self, names: usize, verb: usize) -> bool {
        let mut in_phrase = false;
        for token in &self.tokens[names + 1..verb] {
            match token.class {
                Class::Preposition | Class::Conjunction => in_phrase = true,
                Class::Verb if !token.word.ends_with("ed") => in_phrase = false,
                Class::Other if !in_phrase && token.is_noun_after_name() => return false,
                _ => {}
            }
        }
        self.tokens[verb].written != "being" || !self.tokens[..names].iter().any(Token::is_verb)
    }

    /// What a following clause without a subject speaks of; `None` leaves that as it was.
    fn topic(&self, is_apposition: bool) -> Option<Topic> {
        let opener = self.tokens.iter().find(|token| token.class != Class::Filler)?;
        match (self.tokens.iter().position(Token::is_verb), focus(&self.tokens)) {
            _ if self.role == Role::Hypothetical => None,
            (Some(verb), _) if self.role == Role::Aside => Some(self.subject(verb)),
            (_, Some(names)) => self.tokens[names].group().map(Topic::Names),
            (Some(verb), None) => Some(self.subject(verb)),
            (None, None) => {
                (opener.class == Class::Other && !is_apposition).then_some(Topic::Prose)
            }
        }
    }

    fn has_prose_object(&self, verb: usize) -> bool {
        let next = self.tokens[verb + 1..].iter().find(|token| token.class != Class::Filler);
        self.tokens[verb].class == Class::Verb
            && next.is_some_and(|it| it.class == Class::Other && !it.is("default|true|false"))
    }
}

/// The position of the names that a clause is about. Those in "a test for `X`" are not.
fn focus(tokens: &[Token]) -> Option<usize> {
    let is_free = |at: &usize| {
        let is_particle = *at > 0 && tokens[at - 1].inflects("turn|switch");
        let is_date = tokens[*at..].iter().take(3).any(|it| matches!(it.class, Class::Version(_)));
        tokens[*at].class != Class::Preposition || is_particle || is_date
    };
    (0..tokens.len()).take_while(is_free).find(|&at| tokens[at].group().is_some())
}

pub fn clauses<'a>(sentences: Vec<Sentence<'a>>, groups: &mut Vec<Group<'a>>) -> Vec<Clause<'a>> {
    let mut builder = ClauseBuilder { clauses: Vec::new(), sentence: 0, carried: Topic::Prose };
    for sentence in sentences {
        let (main, parentheses) = parenthesis::lift(sentence.tokens, groups);
        match respectively::unfold(&main, groups) {
            // Nothing tells which of the names a parenthesis is about.
            Some(each) => each.iter().for_each(|one| builder.add_sentence(one, &[])),
            None => builder.add_sentence(&main, &parentheses),
        }
        builder.sentence += 1;
    }
    builder.clauses
}

struct ClauseBuilder<'a> {
    clauses: Vec<Clause<'a>>,
    sentence: usize,
    /// What "it" would mean.
    carried: Topic,
}

impl<'a> ClauseBuilder<'a> {
    fn add_sentence(&mut self, main: &[Token<'a>], parentheses: &[Parenthesis<'a>]) {
        let mut parentheses = parentheses.iter().peekable();
        let mut previous: Option<usize> = None;
        let mut end = 0;
        for tokens in split(main) {
            let before = &main[..end];
            end += tokens.len();
            let role = role(before, tokens, previous.map(|it| self.clauses[it].role));
            previous = Some(self.add(tokens, role, self.inherited(before, tokens), previous));
            // A condition's names do not become the topic, except of its own parentheses.
            let own = match role {
                Role::Hypothetical => tokens.iter().rev().find_map(Token::group),
                _ => None,
            };
            while let Some(parenthesis) = parentheses.next_if(|it| it.position <= end) {
                self.add_parenthesis(parenthesis, own);
            }
        }
        parentheses.for_each(|parenthesis| self.add_parenthesis(parenthesis, None));
    }

    fn inherited(&self, before: &[Token], tokens: &[Token]) -> Topic {
        let is_relative = tokens.iter().take(2).any(|it| it.class == Class::Relative);
        match before.last().map(|antecedent| antecedent.class) {
            Some(Class::Names(group)) if is_relative => Topic::Names(group),
            Some(class) if !is_relative || matches!(class, Class::Stage(_)) => self.carried,
            _ => Topic::Prose,
        }
    }

    fn add_parenthesis(&mut self, parenthesis: &Parenthesis<'a>, nearby: Option<usize>) {
        let outer = self.carried;
        self.carried = parenthesis.beside.or(nearby).map_or(outer, Topic::Names);
        let mut previous = None;
        for tokens in split(&parenthesis.tokens) {
            let is_condition = tokens.iter().take(2).any(|it| it.class == Class::Condition);
            let role = if is_condition { Role::Hypothetical } else { Role::Aside };
            previous = Some(self.add(tokens, role, self.carried, previous));
        }
        self.carried = outer;
    }

    fn add(
        &mut self,
        part: &[Token<'a>],
        role: Role,
        inherited: Topic,
        previous: Option<usize>,
    ) -> usize {
        let (joints, words) = part.split_at(part.iter().take_while(|it| is_joint(it)).count());
        let mut tokens = words.to_vec();
        for token in tokens.iter_mut().filter(|token| token.class == Class::Pronoun) {
            token.class = match self.carried {
                Topic::Names(group) => Class::Names(group),
                Topic::Prose => Class::Other,
            };
        }
        let has_tense = |it: &Token| {
            it.class == Class::Modal
                || it.class == Class::Auxiliary && it.written != "be"
                || it.word == "now"
        };
        let is_coordinated = joints.iter().any(|it| it.class == Class::Conjunction);
        let continues =
            if is_coordinated && !words.iter().any(has_tense) { previous } else { None };
        let clause = Clause { tokens, sentence: self.sentence, role, inherited, continues };
        // A noun after a mere comma renames the topic: "`Foo`, a cache for lists, is now GA".
        let is_apposition =
            role == Role::Aside || (previous.is_some() && joints.iter().all(|it| it.is(",|or")));
        self.carried = clause.topic(is_apposition).unwrap_or(self.carried);
        self.clauses.push(clause);
        self.clauses.len() - 1
    }
}

fn role(before: &[Token], tokens: &[Token], previous: Option<Role>) -> Role {
    let joints = || tokens.iter().take_while(|it| is_joint(it) || it.class == Class::Condition);
    let is_stop = |token: &Token| token.class == Class::Punctuation && token.is(";|:");
    let since_stop = if joints().any(is_stop) { None } else { before.rsplit(is_stop).next() };
    let opener = since_stop.unwrap_or_default().iter().find(|it| it.class != Class::Filler);
    let opens_with = |words| opener.is_some_and(|it| it.inflects(words));
    let is_relative = joints().any(|it| it.class == Class::Relative) && !opens_with("note");
    // "To try it, enable the gate" is advice; "To save memory, the gate is removed" is not.
    let is_advice = (opens_with("to") && !tokens.iter().any(|it| it.class == Class::Auxiliary))
        || (opens_with("for") && tokens.iter().take(2).any(|it| it.is("enable|disable|turn")));
    let is_condition =
        joints().chain(opener.filter(|it| !it.is("after"))).any(|it| it.class == Class::Condition);
    // "This fix is behind a gate" is no account of a bug.
    let tells_of_bug = opens_with("fix|resolve")
        && !since_stop.unwrap_or_default().first().is_some_and(|it| it.is("this|the"));
    if is_condition || is_advice || (is_relative && tells_of_bug) {
        Role::Hypothetical
    } else if is_relative || joints().any(|it| it.word == "because") {
        Role::Aside
    } else if let Some(previous) = previous
        && tokens[0].class == Class::Conjunction
    {
        previous
    } else {
        Role::Main
    }
}

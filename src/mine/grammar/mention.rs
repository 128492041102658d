//! Finds the gates and metrics in a sentence, and folds each list of them into one token.

use std::ops::Range;

use super::group::{Group, Vocabulary};
use super::lexer::Sentence;
use super::reference::References;
use super::run::{LABEL_NOUNS, Run};
use super::shape::{Head, Shape, has_metric_ending, head, may_be_gate, shape};
use super::word::{Class, Token};

/// With one of these nouns, a gate's name means the thing that the gate is named after.
const NAMESAKES: &str = "api|field|plugin|type|kind|resource|condition|annotation|object|policy|\
    controller|option|struct|interface|name|scope";
/// In "removed the `X` gate check", it is the check that goes, and not the gate.
const ABOUT_A_GATE: &str =
    "check|reference|guard|test|documentation|description|usage|label|attribute";

pub struct MentionFinder<'a, 'v> {
    vocabulary: &'v dyn Vocabulary,
    about_metrics: bool,
    pub references: References<'a>,
}

impl<'a, 'v> MentionFinder<'a, 'v> {
    pub fn new(vocabulary: &'v dyn Vocabulary, about_metrics: bool) -> Self {
        Self { vocabulary, about_metrics, references: References::default() }
    }

    pub fn fold(&mut self, sentence: &mut Sentence<'a>) {
        let tokens = &mut sentence.tokens;
        let starts_with_name = tokens.iter().take(2).any(|it| self.shape(it).is_some());
        self.references.enter(sentence.opens, starts_with_name);
        let mut at = 0;
        while at < tokens.len() {
            let Some(run) = self.run(tokens, at) else {
                at += 1;
                continue;
            };
            let name = at;
            at = tokens.len() - run.after.len();
            if let Some((span, group)) = self.judge(run, at) {
                at = fold_span(tokens, span, name, group);
            }
        }
        self.references.leave(tokens);
    }

    /// Only the vocabulary can tell a gate such as `Sysctls` from any other word.
    fn shape(&self, token: &Token) -> Option<Shape> {
        let is_plain_gate = || {
            token.class == Class::Other
                && token.written.contains(|c: char| c.is_ascii_uppercase() || c == '.' || c == '-')
                && self.vocabulary.knows(Shape::Gate, token.written)
        };
        shape(token).or_else(|| is_plain_gate().then_some(Shape::Gate))
    }

    fn run<'t>(&self, tokens: &'t [Token<'a>], start: usize) -> Option<Run<'t, 'a>> {
        let is_loose = may_be_gate(&tokens[start]);
        let shape = self
            .shape(&tokens[start])
            .or(is_loose.then_some(Shape::Gate))
            .or_else(|| is_one_word_gate(tokens, start).then_some(Shape::Gate))?;
        let (before, mut names) = (&tokens[..start], vec![tokens[start].written]);
        let mut after = &tokens[start + 1..];
        loop {
            let joints = after.iter().take_while(|it| it.is(",|and|or|&")).count();
            let is_joined = joints > 0 || shape == Shape::Metric || tokens[start].quoted;
            // "Removed `A`, and `B` is now beta".
            let is_subject = |next: &Token| matches!(next.written, "is" | "was" | "has");
            let opens_clause =
                after.get(joints + 1).is_some_and(is_subject) && before.iter().any(Token::is_verb);
            let is_alike = |next: &Token| match may_be_gate(next) {
                true => is_loose && next.written.contains('.') == names[0].contains('.'),
                false => !is_loose && self.shape(next) == Some(shape),
            };
            match after.get(joints) {
                Some(next) if is_joined && !opens_clause && is_alike(next) => {
                    names.push(next.written);
                    after = &after[joints + 1..];
                }
                _ => return Some(Run { shape, is_loose, names, before, after }),
            }
        }
    }

    /// The run's span with its heads, and its group, if it does name gates or metrics.
    fn judge(&mut self, run: Run<'_, 'a>, end: usize) -> Option<(Range<usize>, usize)> {
        let (leading, trailing) = (run.head_before(), run.head_after());
        let marked = leading.iter().chain(&trailing).map(|&(_, head)| head).max();
        let listed = self.references.expects(run.shape, run.before);
        let told = marked.max(listed).max(self.head_by_role(&run));
        let told = if told == Some(Head::Feature) && is_set_by_gate(&run) {
            Some(Head::Explicit)
        } else {
            told
        };
        let head = told.or_else(|| self.is_bare_name(&run).then_some(Head::Bare))?;
        let is_unknown = |name: &&str| !self.vocabulary.knows(Shape::Gate, name);
        if run.is_loose && head < Head::Explicit && run.names.iter().all(is_unknown) {
            return None;
        }
        let taken = trailing.map_or(0, |(length, _)| length);
        let is_something_else = match run.shape {
            Shape::Gate => run.after.get(taken).is_some_and(|next| next.inflects(ABOUT_A_GATE)),
            Shape::Metric => {
                marked.is_none()
                    && (run.is_label() || run.is_new_label())
                    && !self.is_metric(&run, false)
            }
        };
        if is_something_else || run.is_sample() {
            return None;
        }
        let span = run.before.len() - leading.map_or(0, |(length, _)| length)..end + taken;
        let group = Group { shape: run.shape, head, names: run.names, is_named: true };
        Some((span, self.references.add(group, listed.is_some())))
    }

    /// Tells a gate or metric by what it does: it guards something, or replaces one.
    fn head_by_role(&self, run: &Run) -> Option<Head> {
        if run.after.first().is_some_and(Token::is_noun_after_name) {
            return None;
        }
        if matches!(run.before, [.., verb, by] if verb.is("gated") && by.is("by|behind")) {
            return (run.shape == Shape::Gate).then_some(Head::Explicit);
        }
        let (old, is_renamed) = run.predecessor()?;
        let old = self.references.group(old);
        let is_of_labels = run.before.iter().any(|it| it.inflects(LABEL_NOUNS));
        let is_alike = old.shape == run.shape && old.head == Head::Explicit && !is_of_labels;
        is_alike.then_some(if is_renamed { Head::Explicit } else { Head::Bare })
    }

    fn is_metric(&self, run: &Run, may_be_short: bool) -> bool {
        run.names.iter().any(|name| {
            (has_metric_ending(name) && (may_be_short || name.matches('_').count() > 1))
                || self.vocabulary.knows(Shape::Metric, name)
        })
    }

    fn is_bare_name(&self, run: &Run) -> bool {
        if run.shape == Shape::Metric {
            let is_long = run.names.iter().any(|name| name.matches('_').count() > 1);
            let is_argument = run.before.last().is_none_or(|it| it.is_verb() || it.is("->"));
            return self.is_metric(run, self.about_metrics)
                || (self.about_metrics && (is_long || is_argument));
        }
        let is_noun = |next: &Token| next.class == Class::Other && !next.inflects("default");
        let is_namesake = run.after.first().is_some_and(is_noun)
            || run.before.last().is_some_and(|previous| previous.inflects(NAMESAKES));
        let known = run.names.iter().filter(|name| self.vocabulary.knows(Shape::Gate, name));
        !is_namesake && (known.count() * 2 >= run.names.len() || run.graduates())
    }
}

/// "Enable the `oilCan` feature in the feature gates", with no other name that could be the gate.
fn is_set_by_gate(run: &Run) -> bool {
    let Some(gate) = run.after.iter().position(|it| it.is("gate|gates")) else { return false };
    let is_name = |token: &Token| shape(token).is_some() || may_be_gate(token);
    run.before.iter().any(|it| it.inflects("enable|disable"))
        && !run.after.iter().take(gate + 2).any(is_name)
}

/// A plain word that the text calls a gate, or that graduates and is locked as only a gate is.
fn is_one_word_gate(tokens: &[Token], at: usize) -> bool {
    let (token, before, after) = (&tokens[at], &tokens[..at], &tokens[at + 1..]);
    let is_word = matches!(token.written.as_bytes(), [b'A'..=b'Z', rest @ ..]
        if rest.len() > 1 && rest.iter().all(u8::is_ascii_lowercase));
    let is_called =
        || token.quoted && before.last().into_iter().chain(after.first()).any(|it| it.is("gate"));
    let is_locked = || {
        at == 0
            && after.first().is_some_and(|it| it.inflects("graduate"))
            && after.iter().any(|it| it.is("unconditionally|locked"))
    };
    is_word
        && token.class == Class::Other
        && !token.is("true|false")
        && head(token).is_none()
        && (is_called() || is_locked())
}

/// Turns "`X` alpha feature gate" into "alpha" and one token. Returns the position after it.
fn fold_span(tokens: &mut Vec<Token>, span: Range<usize>, name: usize, group: usize) -> usize {
    let stages = tokens[span.clone()].iter().filter(|it| it.is_stage());
    let mut folded: Vec<Token> = stages.cloned().collect();
    let mut token = tokens[name].clone();
    token.class = Class::Names(group);
    folded.push(token);
    let next = span.start + folded.len();
    tokens.splice(span, folded);
    next
}

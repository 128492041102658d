//! A note as sentences, in which each list of gates or metrics is one token.

use super::group::{Group, Vocabulary};
use super::lexer::{self, Opening, Sentence};
use super::mention::MentionFinder;
use super::shape::{Shape, head_of, shape};
use super::word::{Class, Token};

#[derive(Debug)]
pub struct Passage<'a> {
    pub sentences: Vec<Sentence<'a>>,
    pub groups: Vec<Group<'a>>,
}

impl<'a> Passage<'a> {
    /// `heading` leads in to a note that is only a list of names.
    pub fn new(heading: &'a str, text: &'a str, vocabulary: &dyn Vocabulary) -> Self {
        let mut sentences = lexer::sentences(text);
        // In "`featuregate`: added `Registry`" it is the package that changed.
        if let Some(Sentence { tokens, .. }) = sentences.first_mut()
            && matches!(&tokens[..], [scope, colon, ..] if scope.quoted && scope.is("gate|gates") && colon.is(":"))
        {
            tokens.drain(..2);
        }
        if sentences.first().is_some_and(is_bare_list) {
            sentences[0].opens = Opening::Item;
            sentences.splice(..0, lexer::sentences(heading));
        }
        let mut tokens = sentences.iter().flat_map(|sentence| &sentence.tokens);
        let about_metrics = tokens.any(|token| head_of(token, Shape::Metric).is_some());
        let mut finder = MentionFinder::new(vocabulary, about_metrics);
        sentences.iter_mut().for_each(|sentence| finder.fold(sentence));
        let groups = finder.references.resolve(&mut sentences);
        Self { sentences, groups }
    }
}

fn is_bare_list(sentence: &Sentence) -> bool {
    let is_part = |token: &Token| shape(token).is_some() || token.class == Class::Punctuation;
    sentence.tokens.iter().all(is_part)
}

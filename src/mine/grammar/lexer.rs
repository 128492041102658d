//! A note's Markdown to sentences of tokens.

use super::markup::{
    ARROWS, after_marker, is_capitalised, is_mapping, items, markup_length, selector_length,
    word_length,
};
use super::word::{Class, Token};

/// Matching costs more than linear time in a sentence, so a longer one is read in pieces.
const LONGEST_SENTENCE: usize = 300;

#[derive(Debug, Default)]
pub struct Sentence<'a> {
    pub tokens: Vec<Token<'a>>,
    pub opens: Opening,
}

/// The block of the note, such as a paragraph, that a sentence opens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Opening {
    #[default]
    Paragraph,
    Item,
    Nothing,
}

#[derive(Default)]
struct Lexer<'a> {
    sentences: Vec<Sentence<'a>>,
    current: Sentence<'a>,
    /// Inside backticks, and inside a pair that holds just one word.
    quoted: bool,
    quoted_alone: bool,
}

pub fn sentences(text: &str) -> Vec<Sentence<'_>> {
    let mut lexer = Lexer::default();
    // Some notes reach the changelog with their line breaks escaped.
    for line in text.lines().flat_map(|line| line.split("\\n")) {
        items(line).for_each(|item| lexer.read_line(item.trim()));
    }
    lexer.end_sentence(Opening::Nothing);
    lexer.sentences
}

impl<'a> Lexer<'a> {
    fn read_line(&mut self, line: &'a str) {
        (self.quoted, self.quoted_alone) = (false, false);
        let mut rest =
            std::iter::successors(Some(line), |it| after_marker(it)).last().unwrap_or(line);
        // Some releases put a bullet before every line of a note, even in mid-sentence.
        let is_unfinished =
            self.current.tokens.last().is_some_and(|last| last.is("and|the|a|of|is|are|as"));
        if (rest.len() < line.len() && !is_unfinished) || is_mapping(line) {
            self.end_sentence(Opening::Item);
        } else if line.is_empty() {
            self.end_sentence(Opening::Paragraph);
        } else if self.starts_sentence(line) {
            self.end_sentence(Opening::Nothing);
        }
        while !rest.is_empty() {
            rest = rest[self.read_token(rest)..].trim_ascii_start();
        }
    }

    /// A capitalised word at the start of a line, after a line that could have ended.
    fn starts_sentence(&self, line: &str) -> bool {
        let word = line.split(' ').next().unwrap_or(line);
        let capitalised = word.starts_with(|c: char| c.is_ascii_uppercase())
            && word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
        let could_end = |token: &Token| {
            matches!(token.class, Class::Other | Class::Stage(_) | Class::Version(_) | Class::Verb)
                || token.word == ")"
        };
        capitalised && self.current.tokens.last().is_some_and(could_end)
    }

    /// Returns how many bytes it took.
    fn read_token(&mut self, rest: &'a str) -> usize {
        if let Some(length) = markup_length(rest) {
            return length;
        }
        if rest.starts_with(char::is_alphanumeric) {
            return self.read_word(rest);
        }
        let first = rest.chars().next().unwrap_or(' ');
        let arrow =
            ARROWS.iter().find(|&arrow| arrow.starts_with(first) && rest.starts_with(arrow));
        let length = arrow.map_or(first.len_utf8(), |arrow| arrow.len());
        let ends_word = || !rest[length..].starts_with(char::is_alphanumeric);
        match first {
            _ if arrow.is_some() => self.push("->"),
            _ if first == '_' || rest.starts_with("--") => {
                return self.read_word(rest);
            }
            '`' => {
                self.quoted = !self.quoted;
                let end = rest[1..].find(['`', ' ']);
                self.quoted_alone = self.quoted
                    && end.is_some_and(|at| rest[1 + at..].trim_start().starts_with('`'));
            }
            '.' | '!' | '?' if !self.quoted && (ends_word() || is_capitalised(&rest[1..])) => {
                self.end_sentence(Opening::Nothing);
            }
            '.' | '/' if !ends_word() => return self.read_word(rest),
            ',' | ';' | ':' | '(' | ')' | '=' | '&' => self.push(&rest[..1]),
            '/' => self.push(","),
            '-' | '–' | '—' if ends_word() => self.push("-"),
            // `--feature-gates=-mill.oilCan` says what `mill.oilCan=false` does.
            '-' if self.follows_gate_flag() => {
                let name = self.read_word(&rest[length..]);
                ["=", "false"].into_iter().for_each(|word| self.push(word));
                return length + name;
            }
            _ => {}
        }
        length
    }

    fn read_word(&mut self, rest: &'a str) -> usize {
        let length = word_length(rest, self.quoted);
        let word = &rest[..length];
        let is_compound = || !word.starts_with('-') && !word.contains(['.', '/', '_']);
        if word.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            self.push(word);
        } else if is_compound() && (!self.quoted || word.starts_with("feature-")) {
            word.split('-').filter(|part| !part.is_empty()).for_each(|part| self.push(part));
        } else if self.is_gate_list(word, &rest[length..]) {
            word.split('/').flat_map(|part| [",", part]).skip(1).for_each(|part| self.push(part));
        } else {
            let emphasised = word.strip_prefix('_').and_then(|word| word.strip_suffix('_'));
            self.push(emphasised.unwrap_or(word));
        }
        let is_abbreviation =
            matches!(word, "e.g" | "i.e" | "vs") && rest[length..].starts_with('.');
        length + usize::from(is_abbreviation) + selector_length(word, &rest[length..])
    }

    fn follows_gate_flag(&self) -> bool {
        let mut earlier = self.current.tokens.iter().rev().skip_while(|token| token.is("="));
        earlier.next().is_some_and(|flag| flag.is("--feature-gates"))
    }

    /// "The feature gates Foo/Bar".
    fn is_gate_list(&self, word: &str, after: &str) -> bool {
        let follows_head = self.current.tokens.last().is_some_and(|last| last.is("gates"));
        word.contains('/') && (follows_head || after.starts_with(" feature gates"))
    }

    fn push(&mut self, written: &'a str) {
        let tokens = &mut self.current.tokens;
        if let Some(pronoun) = written.strip_suffix("'s").or(written.strip_suffix("’s"))
            && pronoun.eq_ignore_ascii_case("it")
        {
            return tokens.extend([Token::new(pronoun, false), Token::new("is", false)]);
        }
        let mut token = Token::new(written, self.quoted_alone);
        // After a comma, "while" draws a contrast and sets no condition.
        if token.word == "while" && tokens.last().is_some_and(|last| last.word == ",") {
            token.class = Class::Subordinator;
        }
        match tokens.last_mut().and_then(|last| Some((compound(last, &token)?, last))) {
            Some((word, last)) => *last = Token::meaning(last.written, word.into(), false),
            None => tokens.push(token),
        }
        if tokens.len() >= LONGEST_SENTENCE {
            self.end_sentence(Opening::Nothing);
        }
    }

    fn end_sentence(&mut self, next: Opening) {
        if !self.current.tokens.is_empty() {
            let fresh = Sentence { tokens: Vec::with_capacity(32), opens: next };
            self.sentences.push(std::mem::replace(&mut self.current, fresh));
        } else if next != Opening::Nothing {
            self.current.opens = next;
        }
    }
}

/// The one word that two stand for.
fn compound(first: &Token, second: &Token) -> Option<&'static str> {
    Some(match (&*first.word, &*second.word) {
        ("feature" | "features", "gate" | "flag" | "toggle") => "gate",
        ("feature" | "features", "gates" | "flags") => "gates",
        ("general" | "generally", "availability" | "available") | ("ga", "ed") => "ga",
        ("can", "not") => "cannot",
        _ => return None,
    })
}

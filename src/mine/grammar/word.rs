//! Tokens, and the classes of word that give a sentence its structure.

use std::borrow::Cow;

use crate::model::{Minor, Stage};

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub written: &'a str,
    /// Lower case, with one spelling for synonyms: `be` for `was`, `ga` for `stable`.
    pub word: Cow<'a, str>,
    stem_length: usize,
    pub class: Class,
    /// Alone in backticks.
    pub quoted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Gates or metrics: an index into the passage's groups.
    Names(usize),
    Stage(Stage),
    Version(Minor),
    /// Articles and adverbs, which patterns step over.
    Filler,
    Preposition,
    Auxiliary,
    Modal,
    Negation,
    Conjunction,
    Condition,
    Subordinator,
    Relative,
    Pronoun,
    Verb,
    Punctuation,
    /// Mostly nouns and adjectives.
    Other,
}

impl<'a> Token<'a> {
    pub fn new(written: &'a str, quoted: bool) -> Self {
        let word = match written.bytes().any(|byte| byte.is_ascii_uppercase()) {
            true => Cow::Owned(written.to_ascii_lowercase()),
            false => Cow::Borrowed(written),
        };
        let usual = synonym(&word).or_else(|| mended(&word));
        Self::meaning(written, usual.map_or(word, Cow::Borrowed), quoted)
    }

    pub fn meaning(written: &'a str, word: Cow<'a, str>, quoted: bool) -> Self {
        let stem = stem(&word);
        // In backticks, `migrated` is a field and no verb.
        let may_be_verb = !quoted || matches!(&*word, "enabled" | "disabled");
        let class = match closed_class(&word) {
            Some(class) => class,
            None if may_be_verb && is_verb(stem) => Class::Verb,
            None => version(&word).map_or(Class::Other, Class::Version),
        };
        Self { written, stem_length: stem.len(), word, class, quoted }
    }

    pub fn stem(&self) -> &str {
        &self.word[..self.stem_length]
    }

    /// Whether it is one of the words, which are parted by `|`.
    pub fn is(&self, words: &str) -> bool {
        words.as_bytes().split(|&byte| byte == b'|').any(|word| word == self.word.as_bytes())
    }

    /// Whether it is any inflection of one of the words.
    pub fn inflects(&self, words: &str) -> bool {
        let own = self.stem();
        let opening = &own.as_bytes()[..own.len().min(1)];
        let candidates =
            words.as_bytes().split(|&byte| byte == b'|').filter(|word| word.starts_with(opening));
        candidates.filter_map(|word| str::from_utf8(word).ok()).any(|word| stem(word) == own)
    }

    pub fn group(&self) -> Option<usize> {
        match self.class {
            Class::Names(group) => Some(group),
            _ => None,
        }
    }

    /// Whether the word means on or off.
    pub fn value(&self) -> Option<bool> {
        let is_on = self.inflects("on|true|enable|active");
        (is_on || self.inflects("off|false|disable|inactive")).then_some(is_on)
    }

    pub fn is_stage(&self) -> bool {
        matches!(self.class, Class::Stage(_))
    }

    pub fn is_verb(&self) -> bool {
        matches!(self.class, Class::Verb | Class::Auxiliary | Class::Modal)
    }

    /// Whether, after a name, it makes the phrase one about something else.
    pub fn is_noun_after_name(&self) -> bool {
        self.class == Class::Other
            && !self.word.ends_with("ed")
            && !self.word.ends_with("ly")
            && !self.inflects("feature|gate|flag|option|itself|name|default|longer|too|altogether")
    }

    /// Whether it names a program, as `kube-scheduler` and "the agent" do.
    pub fn is_program(&self) -> bool {
        let programs = "kubelet kubeadm apiserver server scheduler manager controller proxy operator \
            agent daemon binary codebase code kubernetes release";
        let last = self.word.rsplit('-').next().unwrap_or(&self.word);
        self.group().is_none() && programs.split(' ').any(|program| program == last)
    }

    /// Whether it can stand inside a noun phrase.
    pub fn describes(&self) -> bool {
        matches!(self.class, Class::Other | Class::Filler | Class::Stage(_))
            || self.is("deprecated|locked|graduated|unused|following")
    }
}

/// What the inflections of a word share: `remov` for `remove`, `removes` and `removing`.
pub fn stem(word: &str) -> &str {
    let ending = match word.as_bytes() {
        [_, _, _, .., b'i', b'n', b'g'] => 3,
        [_, _, _, .., b'e', b'd' | b's'] => 2,
        [_, _, _, .., b'e' | b's'] => 1,
        _ => 0,
    };
    let word = &word[..word.len() - ending];
    match word.as_bytes() {
        [_, _, .., a, b] if a == b && a.is_ascii_alphabetic() => &word[..word.len() - 1],
        _ => word,
    }
}

/// The word of change that this one misspells. No English word is one slip from any of these.
fn mended(word: &str) -> Option<&'static str> {
    let key = match word.get(..2)? {
        "en" => "enabled",
        "di" => "disabled",
        "gr" => "graduated",
        "de" if word.len() < 9 => "default",
        "de" => "deprecated",
        "fe" => "feature",
        _ => return None,
    };
    let is_close = word.len().abs_diff(key.len()) <= 1 && !word.starts_with(stem(key));
    (is_close && strsim::osa_distance(word, key) == 1).then_some(key)
}

fn synonym(word: &str) -> Option<&'static str> {
    Some(match word {
        "is" | "are" | "was" | "were" | "been" | "being" => "be",
        "has" | "had" | "got" | "gets" => "have",
        "stable" | "gaed" | "ga'ed" | "ga'd" | "stable/ga" | "ga/stable" => "ga",
        "featuregate" | "feature.gate" | "fg" => "gate",
        "featuregates" => "gates",
        "can't" => "cannot",
        "favour" => "favor",
        "stabilise" | "stabilised" | "stabilises" => "stabilize",
        "went" | "goes" => "go",
        "became" => "become",
        "made" => "make",
        other if other.ends_with("n't") => "not",
        _ => return None,
    })
}

fn closed_class(word: &str) -> Option<Class> {
    Some(match word {
        "alpha" => Class::Stage(Stage::Alpha),
        "beta" => Class::Stage(Stage::Beta),
        "ga" => Class::Stage(Stage::Ga),
        "the" | "a" | "an" | "now" | "also" | "both" | "its" | "their" | "this" | "these"
        | "those" | "again" | "therefore" | "thus" | "hence" | "then" | "additionally"
        | "finally" | "completely" | "entirely" | "fully" | "officially" | "formally"
        | "currently" | "still" | "already" | "previously" | "explicitly" | "henceforth"
        | "always" | "unconditionally" | "permanently" | "temporarily" | "newly" | "back"
        | "all" | "effectively" | "consequently" | "we" | "re" => Class::Filler,
        "to" | "of" | "for" | "in" | "into" | "on" | "off" | "from" | "with" | "without" | "by"
        | "at" | "as" | "via" | "behind" | "under" | "about" | "through" | "using" | "since"
        | "during" | "within" | "instead" | "than" | "like" | "between" | "per" | "over"
        | "alongside" | "against" | "including" | "across" | "due" | "unlike" | "except"
        | "despite" => Class::Preposition,
        "be" | "have" | "do" | "does" | "did" => Class::Auxiliary,
        "will" | "would" | "shall" | "should" | "must" | "may" | "might" | "can" | "could"
        | "cannot" => Class::Modal,
        "not" | "never" | "no" | "nor" => Class::Negation,
        "and" | "or" | "but" | "&" => Class::Conjunction,
        "if" | "when" | "whenever" | "unless" | "until" | "once" | "while" | "before" | "after"
        | "whether" | "assuming" => Class::Condition,
        "because" | "so" | "although" | "though" | "however" | "whereas" | "how" => {
            Class::Subordinator
        }
        "which" | "that" | "where" | "whose" => Class::Relative,
        "it" | "they" | "them" => Class::Pronoun,
        "," | ";" | ":" | "-" | "(" | ")" | "=" | "->" => Class::Punctuation,
        _ => return None,
    })
}

#[rustfmt::skip]
fn is_verb(stem: &str) -> bool {
    matches!(stem,
        "add" | "introduc" | "implement" | "expos" | "emit" | "publish" | "graduat" | "promot"
        | "demot" | "mov" | "bump" | "reach" | "becom" | "go" | "deprecat" | "remov" | "drop"
        | "delet" | "renam" | "replac" | "revert" | "lock" | "unlock" | "enabl" | "disabl"
        | "turn" | "switch" | "flip" | "mark" | "mak" | "remain" | "stay" | "allow" | "requir"
        | "use" | "fix" | "chang" | "provid" | "caus" | "mean" | "let" | "start" | "stop"
        | "hid" | "supersed" | "enter" | "advanc" | "migrat" | "retir" | "upgrad" | "downgrad"
    )
}

fn version(word: &str) -> Option<Minor> {
    let digits = word.strip_prefix('v').unwrap_or(word);
    let is_numeric = digits.starts_with(|c: char| c.is_ascii_digit()) && digits.contains('.');
    is_numeric.then(|| digits.parse().ok())?
}

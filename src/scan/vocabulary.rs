//! The word lists of `data/words.toml`, which says what each is for.

use std::sync::LazyLock;

use serde::Deserialize;

use super::owner::words::words;

pub static WORDS: LazyLock<Vocabulary> = LazyLock::new(|| {
    toml::from_str(include_str!("../../data/words.toml")).expect("a test reads data/words.toml")
});

#[derive(Deserialize)]
pub struct Vocabulary {
    pub names: NameWords,
    pub keys: KeyWords,
    pub programs: ProgramWords,
    pub text: TextWords,
}

#[derive(Deserialize)]
pub struct NameWords {
    pub arguments: WordList,
    pub settings: WordList,
    pub qualifiers: WordList,
    pub component_endings: WordList,
    pub filler: WordList,
    /// How a key ends, and the flag that is made from it.
    pub flags: Vec<(String, String)>,
}

#[derive(Deserialize)]
pub struct KeyWords {
    pub queries: WordList,
    pub packages: WordList,
    pub files: WordList,
    pub secrets: WordList,
    pub paths: WordList,
    pub conditions: WordList,
    pub prose: WordList,
    pub captions: WordList,
    pub searches: WordList,
    pub comparisons: WordList,
    pub recordings: WordList,
    pub generated: WordList,
    pub schemas: WordList,
    pub samples: WordList,
    pub other_meanings: WordList,
}

#[derive(Deserialize)]
pub struct ProgramWords {
    pub wrappers: WordList,
    pub declarers: WordList,
    pub container_runners: WordList,
    pub managers: WordList,
    pub searchers: WordList,
    pub printers: WordList,
    pub editors: WordList,
    pub setters: WordList,
    pub joining_functions: WordList,
}

#[derive(Deserialize)]
pub struct TextWords {
    pub sentence: WordList,
}

/// Written with blanks between the words.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "String")]
pub struct WordList(Vec<String>);

impl From<String> for WordList {
    fn from(list: String) -> Self {
        Self(list.split_whitespace().map(str::to_owned).collect())
    }
}

impl WordList {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// In any letter case.
    pub fn has(&self, word: &str) -> bool {
        self.iter().any(|known| known.eq_ignore_ascii_case(word))
    }

    /// True when the whole name or its last word is listed: `desc` fits `short_desc`.
    pub fn ends(&self, name: &str) -> bool {
        let words = words(name);
        words.last().is_some_and(|last| self.has(last)) || self.has(&words.concat())
    }
}

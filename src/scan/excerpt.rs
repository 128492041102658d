//! The line of a finding, fit for a public log. No list of what secrets look like is complete, so
//! this lists what cannot be one, and masks all the rest.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::regexes::pattern;

const MASK: &str = "***";
/// How many bytes of a long line are looked at on each side of a usage.
const MARGIN: usize = 100;
/// What stands between words. It is shown, except between two masked ones.
const PUNCTUATION: &str = " \t\"'\\,;=:()[]{}";

/// Each counts only at the start of a word, and the part in the group is shown.
const HARMLESS: [&str; 8] = [
    r#"(--[a-z][a-z0-9_-]*)(?:[= "',\]]|$)"#,
    r#"([\w.-]*(?i:feature[_-]?gate)[\w.-]*)"#,
    r#"((?:(?:kube:)?[\w-]+\\?["']? ?[=:] ?\\?["']?)?(?i:true|false))(?:[ "',;)}\]\\]|$)"#,
    // Keys: in JSON, of a variable, and of a label.
    r#"([A-Za-z_][\w./-]*)\\?" ?:"#,
    r"([A-Z]+_[A-Z0-9_]+)=(?u:[^=])",
    r#"([a-z_]+(?:=~|!~|!=|=))\\?"(?u:[^ ,])"#,
    r"(sum|min|max|avg|count|i?rate|increase|absent|histogram_quantile|by|without|on|or|and) ?\(",
    r"([0-9]{1,3}[smhdw])\]",
];

static HARMLESS_WORD: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!("(?-u)^(?:{})", HARMLESS.join("|"))));

/// A list's dash, and the key that the line starts with.
static LEAD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)^[ \t]*(?:- +)*(?:[A-Za-z_][\w./-]*(?:: | = ))?"));

/// A usage and the text on each side of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Excerpt {
    text: String,
    usage: Range<usize>,
    starts_line: bool,
    is_encoded: bool,
}

impl Excerpt {
    /// `usage` is a range of `line`.
    pub(super) fn new(line: &str, usage: Range<usize>, is_encoded: bool) -> Self {
        let end = line.ceil_char_boundary(usage.end.clamp(usage.start, usage.start + 2 * MARGIN));
        let from = line.ceil_char_boundary(usage.start.saturating_sub(MARGIN));
        let to = line.ceil_char_boundary(end + MARGIN);
        let text = line[from..end].to_owned() + line[end..to].trim_end();
        Self { text, usage: usage.start - from..end - from, starts_line: from == 0, is_encoded }
    }

    /// How many characters the usage takes up in the file.
    pub fn width(&self) -> u32 {
        self.text[self.usage.clone()].chars().count() as u32
    }

    /// What comes before the usage, the usage, and what comes after. `program` is the name of
    /// what reads it, which is no secret.
    pub fn masked(&self, program: &str) -> [String; 3] {
        let (before, rest) = self.text.split_at(self.usage.start);
        let (usage, after) = rest.split_at(self.usage.len());
        let lead = match LEAD.find(before) {
            Some(lead) if self.starts_line => lead.as_str(),
            _ => "",
        };
        let usage = if self.is_encoded {
            MASK.to_owned()
        } else if usage.contains([' ', '\t', '=', '"', '\'', '@']) {
            // A usage that could not be placed exactly covers more than its name.
            mask(usage, true, program)
        } else {
            usage.to_owned()
        };
        let before = lead.to_owned() + &mask(&before[lead.len()..], self.starts_line, program);
        [before, usage, mask(after, false, program)]
    }
}

fn mask(text: &str, starts_word: bool, program: &str) -> String {
    let is_punctuation = |c: char| PUNCTUATION.contains(c);
    let mut shown = String::new();
    let mut show = |between: &str, word: &str| {
        let secret = between.trim_matches(is_punctuation);
        shown +=
            &if secret.is_empty() { between.into() } else { between.replacen(secret, MASK, 1) };
        shown += word;
    };
    let (mut done, mut may_start) = (0, starts_word);
    for (at, c) in text.char_indices() {
        if may_start
            && at >= done
            && let Some(length) = harmless_length(&text[at..], program)
        {
            show(&text[done..at], &text[at..at + length]);
            done = at + length;
        }
        may_start = is_punctuation(c);
    }
    show(&text[done..], "");
    shown
}

fn harmless_length(text: &str, program: &str) -> Option<usize> {
    if !program.is_empty()
        && text.strip_prefix(program).is_some_and(|rest| rest.starts_with([' ', '"', '\'']))
    {
        return Some(program.len());
    }
    Some(HARMLESS_WORD.captures(text)?.iter().skip(1).flatten().next()?.end())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(line: &str, name: &str) -> String {
        let start = line.find(name).unwrap();
        Excerpt::new(line, start..start + name.len(), false).masked("kubelet").concat()
    }

    #[test]
    fn a_line_of_nothing_but_settings_is_whole() {
        for line in [
            "kubelet --feature-gates=kube:Other=false,Old=true \\",
            "    - --feature-gates=Old=true",
            "  Old: false",
            r#"{"featureGates": {"Old": true, "Other": "false"}}"#,
            "  expr: sum(rate(Old[5m]))",
        ] {
            assert_eq!(shown(line, "Old"), line);
        }
    }

    #[test]
    fn other_values_are_masked_and_their_keys_stay() {
        for (line, expected) in [
            (
                "DB_PASSWORD=abc kubelet --token 'x y' --feature-gates=Old=true --url=https://u:p@h",
                "DB_PASSWORD=*** kubelet --token '***' --feature-gates=Old=true --url=***",
            ),
            (r#"{"key":"a\"b","Old":true} # was xyz"#, r#"{"key":"***","Old":true} ***"#),
            (r#"expr: Old{token="abc"}"#, r#"expr: Old{token="***"}"#),
        ] {
            assert_eq!(shown(line, "Old"), expected);
        }
    }

    #[test]
    fn no_part_of_a_secret_shows_wherever_a_long_line_is_cut() {
        let secrets =
            ["zq9", "zq,zq=zq", "zq: zq", "zq(zq)", "zqZQ==", "zq--zq", "é'zq zq", "ZQ=zq"];
        for (secret, padding) in secrets.iter().flat_map(|it| (0..110).map(move |n| (it, n))) {
            let gap = " ".repeat(padding);
            for before in ["run -p", "run --pass=", "run --pass ", "auth: \"", "url=https://u:"] {
                let line = format!("{before}{secret}{gap} Old=true {gap}{before}{secret}");
                assert!(!shown(&line, "Old").to_lowercase().contains("zq"), "{line}");
            }
        }
    }

    #[test]
    fn encoded_text_and_an_inexact_usage_are_masked_too() {
        assert_eq!(Excerpt::new("config: YWJj", 8..12, true).masked("").concat(), "config: ***");
        assert_eq!(
            Excerpt::new("Old=true --key=abc", 0..18, false).masked("").concat(),
            "Old=true --key=***"
        );
    }
}

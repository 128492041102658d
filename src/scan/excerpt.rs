//! The line of a finding, fit for a public log. No list of what secrets look like is complete, so
//! this lists what is harmless, and masks all the rest.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::owner::words::words;
use super::site::Site;
use super::vocabulary::WORDS;
use crate::input::span::Span;
use crate::regexes::pattern;

const MASK: &str = "***";
/// How many bytes of a long line are looked at on each side of a usage.
const MARGIN: usize = 100;
/// What stands between words. It is shown, except between two masked ones.
const PUNCTUATION: &str = " \t\"'\\,;=:()[]{}";

/// Each counts at the start of any word, and the part in the group is shown.
const NAMES: [&str; 9] = [
    r#"(--[a-z][a-z0-9_-]*)(?:[= "',\]]|$)"#,
    r#"([\w.-]*(?i:feature[_-]?gate)[\w.-]*)"#,
    r#"((?:(?:kube:)?[\w./-]+\\?["']? ?[=:] ?\\?["']?)?(?i:true|false))(?:[ "',;)}\]\\]|$)"#,
    // Keys in JSON, variables, labels, and metrics before their selector or range.
    r#"([A-Za-z_][\w./-]*)\\?" ?:"#,
    r"([A-Z]+_[A-Z0-9_]+)=(?u:[^=])",
    r#"([a-z_]+(?:=~|!~|!=|=))\\?"(?u:[^ ,]|$)"#,
    r"([a-z]+(?:_[a-z]+){2,})[{\[]",
    r"((?:(?:sum|min|max|avg|count) )?(?:by|without|on|ignoring) ?\([a-z_, ]*\))",
    r"(sum|min|max|avg|count|i?rate|increase|absent|histogram_quantile|or|and) ?\(",
];

/// Whole words that are shown right after something that is shown, unless that names a secret.
const VALUES: [&str; 6] = [
    r"-?[0-9]{1,5}0*(?:\.[0-9]{1,4})?(?:[KMGT]i?|%)?",
    r"(?:[0-9]{1,4}(?:ms|[smhdw]))+",
    r"v?[0-9]\.[0-9]{1,2}\.[0-9]{1,2}",
    r"[a-z0-9.]+/v[0-9](?:(?:alpha|beta)[0-9])?",
    r"/(?:etc|var|run|usr|opt|bin)/[a-z0-9./_-]*",
    r"[-+*/<>]|and|or|unless",
];

static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?-u)^(?:{})", NAMES.join("|"))));
static VALUE: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!("(?-u)^(?:{})$", VALUES.join("|"))));

/// A list's dash, and the key that the line starts with.
static LEAD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)^[ \t]*(?:- +)*(?:[A-Za-z_][\w./-]*(?:: | *= *))?"));

/// A usage and the text on each side of it. The ranges are of `text`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Excerpt {
    text: String,
    usage: Range<usize>,
    /// The usage with its prefix and its value, or a metric's selector.
    own: Range<usize>,
    /// The list that a gate or a plugin is in.
    list: Range<usize>,
    starts_line: bool,
    is_encoded: bool,
}

/// Goes through an excerpt from left to right.
struct Masker<'e> {
    excerpt: &'e Excerpt,
    program: &'e str,
    /// Nothing has been masked since the last word that was shown.
    follows_shown: bool,
    /// The last name was like `--token`.
    expects_secret: bool,
}

impl Excerpt {
    /// `line` and the site's spans are of `file`.
    pub(super) fn new(file: &str, line: Span, site: &Site) -> Self {
        let start = file.floor_char_boundary(site.name.start).max(line.start);
        let boundary =
            |at: usize| file.ceil_char_boundary(at.clamp(line.start, line.end.max(start)));
        let end = boundary(site.name.end.clamp(start, start + 2 * MARGIN));
        let from = boundary(start.saturating_sub(MARGIN));
        let text = file[from..end].to_owned() + file[end..boundary(end + MARGIN)].trim_end();
        let inside = |at: usize| text.ceil_char_boundary(at.saturating_sub(from));
        let within = |span: &Span| inside(span.start)..inside(span.end);
        let usage = start - from..end - from;
        let selector = text[usage.end..].strip_prefix('{').and_then(|rest| rest.find('}'));
        let selector = selector.map(|length| usage.end..usage.end + 1 + length);
        let is_capitalised = text[usage.clone()].starts_with(char::is_uppercase);
        let entry = Some(within(&site.entry)).filter(|entry| *entry != usage);
        let own = selector.or(entry).or(site.value.as_ref().map(within));
        // A URL may hold a password or a signature.
        let is_plain = |own: &Range<usize>| !text[own.clone()].contains(['@', '?']);
        Self {
            own: own
                .filter(is_plain)
                .filter(|_| is_exact(&text[usage.clone()]))
                .unwrap_or_default(),
            list: site.holder.as_ref().filter(|_| is_capitalised).map(within).unwrap_or_default(),
            usage,
            starts_line: from == line.start,
            is_encoded: site.encoded,
            text,
        }
    }

    /// How many characters the usage takes up in the file.
    pub fn width(&self) -> u32 {
        self.text[self.usage.clone()].chars().count() as u32
    }

    /// What comes before the usage, the usage, and what comes after. `program` is the name of
    /// what reads it, which is no secret.
    pub fn masked(&self, program: &str) -> [String; 3] {
        let lead = match LEAD.find(&self.text[..self.usage.start]) {
            Some(lead) if self.starts_line => lead.as_str(),
            _ => "",
        };
        let mut masker = Masker {
            excerpt: self,
            program,
            follows_shown: !lead.trim().is_empty(),
            expects_secret: names_secret(lead),
        };
        let before = lead.to_owned() + &masker.mask(lead.len()..self.usage.start, self.starts_line);
        let usage = &self.text[self.usage.clone()];
        let usage = if self.is_encoded {
            masker.follows_shown = false;
            MASK.to_owned()
        } else if !is_exact(usage) {
            masker.mask(self.usage.clone(), true)
        } else {
            // `LegacyServiceAccountToken` is a gate, and holds no token.
            masker.expects_secret = names_secret(usage) && self.list.is_empty();
            masker.follows_shown = true;
            usage.to_owned()
        };
        [before, usage, masker.mask(self.usage.end..self.text.len(), false)]
    }
}

impl Masker<'_> {
    fn mask(&mut self, part: Range<usize>, starts_word: bool) -> String {
        let text = &self.excerpt.text;
        let mut shown = String::new();
        let mut show = |between: &str, word: &str| {
            let secret = between.trim_matches(is_punctuation);
            shown +=
                &if secret.is_empty() { between.into() } else { between.replacen(secret, MASK, 1) };
            shown += word;
        };
        let (mut done, mut may_start) = (part.start, starts_word);
        for (at, c) in text[part.clone()].char_indices().map(|(at, c)| (part.start + at, c)) {
            if at >= done && !is_punctuation(c) {
                let length = may_start.then(|| self.harmless_length(at..part.end)).flatten();
                self.follows_shown = length.is_some();
                if let Some(length) = length {
                    show(&text[done..at], &text[at..at + length]);
                    done = at + length;
                }
            }
            may_start = is_punctuation(c);
        }
        show(&text[done..part.end], "");
        shown
    }

    /// How much of the start of `rest` may be shown.
    fn harmless_length(&mut self, rest: Range<usize>) -> Option<usize> {
        let Excerpt { text, own, list, is_encoded, .. } = self.excerpt;
        let (at, text) = (rest.start, &text[rest]);
        if let Some(name) = NAME.captures(text).and_then(|it| it.iter().skip(1).flatten().next()) {
            self.expects_secret = names_secret(name.as_str());
            return Some(name.end());
        }
        let word = text.split(is_punctuation).next()?;
        if word == self.program {
            return Some(word.len());
        }
        let is_own_value = own.contains(&at) && !looks_random(word);
        let is_listed_name = list.contains(&at)
            && word.starts_with(char::is_uppercase)
            && word.chars().all(|c| c.is_ascii_alphabetic());
        let is_harmless = is_own_value || self.follows_shown && VALUE.is_match(word);
        let is_shown = !is_encoded && !self.expects_secret && (is_harmless || is_listed_name);
        let is_key = text[word.len()..].starts_with(['=', ':']);
        self.expects_secret |= is_key && names_secret(word);
        is_shown.then_some(word.len())
    }
}

/// A usage that could not be placed exactly covers more than its name.
fn is_exact(usage: &str) -> bool {
    !usage.contains([' ', '\t', '=', '"', '\'', '@'])
}

fn is_punctuation(c: char) -> bool {
    PUNCTUATION.contains(c)
}

/// True for `--token` and `dbPassword`, and false for `--token-auth-file`.
fn names_secret(name: &str) -> bool {
    let words = words(name);
    let is_secret = |word: &String| WORDS.keys.secrets.iter().any(|it| word.contains(it));
    words.iter().any(is_secret) && !words.last().is_some_and(|last| WORDS.keys.paths.has(last))
}

/// Keys and tokens have a long run of letters mixed with digits.
fn looks_random(word: &str) -> bool {
    let is_mixed = |run: &str| run.contains(char::is_numeric) && run.contains(char::is_alphabetic);
    word.split(|c: char| !c.is_alphanumeric()).any(|run| run.len() > 12 && is_mixed(run))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(line: &str, name: &str) -> String {
        let start = line.find(name).unwrap();
        whole(line, &Site::at(start..start + name.len()))
    }

    fn whole(line: &str, site: &Site) -> String {
        Excerpt::new(line, 0..line.len(), site).masked("kubelet").concat()
    }

    #[test]
    fn a_line_of_nothing_but_settings_is_whole() {
        for line in [
            "kubelet --feature-gates=kube:Other=false,Old=true \\",
            "    - --feature-gates=Old=true",
            "  Old: false",
            r#"{"featureGates": {"Old": true, "Other": "false"}}"#,
            "  expr: sum(rate(Old[5m]))",
            r#"  expr: sum by (type, le) (rate(Old{job="etcd"}[1h30m])) > 0.5"#,
            "kubelet --v=2 --config /etc/kubelet.yaml --sync-frequency=30s --feature-gates=Old=true",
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
            (
                "kubelet --password='12 34' -p 56 Old --pin 78",
                "kubelet --password='*** Old --pin ***",
            ),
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
        assert_eq!(
            whole("config: YWJj", &Site { encoded: true, ..Site::at(8..12) }),
            "config: ***"
        );
        assert_eq!(whole("Old=true --key=abc", &Site::at(0..18)), "Old=true --key=***");
    }
}

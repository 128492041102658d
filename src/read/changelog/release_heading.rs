//! The headings that open a release's notes: `## [1.4.0] - 2024-01-31`, `# Release v1.4`.

use std::sync::LazyLock;

use chrono::NaiveDate;
use regex::Regex;

use crate::model::Release;
use crate::regexes::pattern;

/// What may stand before the version. "Since" and "downloads" may not.
const OPENING_WORDS: &str =
    "release releases version final patch minor major notes changelog changes for in of what's new";
/// What may follow it with no punctuation between.
const CLOSING_WORDS: &str = "release released notes changelog alpha beta stable lts tbd unreleased";
const UNRELEASED_WORDS: &str = "unreleased tbd tbc upcoming next vnext pending main master head";
const LONGEST_TITLE: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReleaseHeading {
    /// None under "Unreleased", and two under `v1.65.0/v0.159.0`.
    pub releases: Vec<Release>,
    pub date: Option<NaiveDate>,
    /// A name comes first, which may be the project's or, as in "Go 1.22.1", another's.
    pub has_product: bool,
}

static LINK_TARGET: LazyLock<Regex> = LazyLock::new(|| pattern(r"\]\([^)]*\)|<[^>]*>"));
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i-u)\b(?:(?<iso>[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2})",
        r"|(?:(?<early>[0-9]{1,2})(?:st|nd|rd|th)? )?",
        r"(?<month>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?",
        r"(?: (?<late>[0-9]{1,2})(?:st|nd|rd|th)?)?,? (?<year>[0-9]{4}))\b"
    ))
});

impl ReleaseHeading {
    pub fn parse(title: &str, level: usize) -> Option<Self> {
        if level > 3 || title.len() > LONGEST_TITLE {
            return None;
        }
        if !title.contains(|c: char| c.is_ascii_digit()) {
            return unreleased(title, level);
        }
        let title = LINK_TARGET.replace_all(title, "").replace(['[', ']', '`', '*'], "");
        let date = DATE.captures(&title).and_then(|found| date(&found));
        let title = DATE.replace_all(&title, "-").to_lowercase().replace('’', "'");
        let spaced = ["/", ",", ":", "(", ")"]
            .iter()
            .fold(title, |text, mark| text.replace(mark, &format!(" {mark} ")));
        let words: Vec<&str> = spaced.split_whitespace().collect();
        let Some(at) = words.iter().position(|word| word.parse::<Release>().is_ok()) else {
            return unreleased(&spaced, level);
        };
        let (tag, mut after) = (words[at], &words[at + 1..]);
        let mut releases = vec![tag.parse::<Release>().ok()?];
        while let ["/" | "," | "&" | "and", next, rest @ ..] = after
            && let Ok(release) = next.parse()
        {
            releases.push(release);
            after = rest;
        }
        let before: Vec<&str> = words[..at].iter().copied().filter(|it| is_word(it)).collect();
        let strangers = before.iter().filter(|word| !is_one_of(OPENING_WORDS, word)).count();
        let has_product = strangers == 1 && !is_one_of(OPENING_WORDS, before[0]);
        let closing = || after.iter().take_while(|word| is_word(word));
        let is_full = tag.matches('.').count() >= 2;
        let is_tag = is_full
            || tag.starts_with('v')
            || before.is_empty()
            || before.iter().chain(closing()).any(|word| is_one_of("release version", word));
        let fits = is_tag
            && strangers == usize::from(has_product)
            && closing().all(|word| is_one_of(CLOSING_WORDS, word))
            && (level <= 2 || (is_full && before.is_empty()))
            // "1.2 - Installing" is a numbered section.
            && (is_full || tag.starts_with('v') || date.is_some() || closing().count() == after.len());
        if after.iter().any(|word| is_one_of("tbd tbc unreleased upcoming", word)) {
            releases.iter_mut().for_each(|release| *release = release.unfinished());
        }
        fits.then_some(Self { releases, date, has_product })
    }
}

/// The date of a line that gives nothing else: "Released: 2024-01-31", "_January 31, 2024_".
pub fn date_line(line: &str) -> Option<NaiveDate> {
    let line = Some(line).filter(|line| line.len() < 60)?.replace('_', " ");
    let found = DATE.captures(&line)?;
    let rest = DATE.replace(&line, "").to_lowercase();
    let mut words = rest.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    if words.all(|word| is_one_of("release released date on", word)) { date(&found) } else { None }
}

fn unreleased(title: &str, level: usize) -> Option<ReleaseHeading> {
    if level > 2 {
        return None;
    }
    let title = title.split("](").next().unwrap_or(title).to_lowercase();
    let words = || title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_unreleased = |word: &str| is_one_of(UNRELEASED_WORDS, word);
    let fits = words().next().is_some_and(is_unreleased)
        && words().all(|word| is_unreleased(word) || is_one_of("release version", word))
        || words().next() == Some("unreleased");
    fits.then_some(ReleaseHeading { releases: Vec::new(), date: None, has_product: false })
}

/// 01/02/2024 could be either of two days, so it is no date here.
fn date(found: &regex::Captures) -> Option<NaiveDate> {
    if let Some(iso) = found.name("iso") {
        return NaiveDate::parse_from_str(&iso.as_str().replace(['/', '.'], "-"), "%F").ok();
    }
    let day = found.name("early").or(found.name("late"))?.as_str();
    let text = format!("{day} {} {}", &found["month"], &found["year"]);
    NaiveDate::parse_from_str(&text, "%d %b %Y").ok()
}

fn is_word(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
}

fn is_one_of(words: &str, word: &str) -> bool {
    words.split(' ').any(|it| it == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(title: &str) -> String {
        let Some(heading) = ReleaseHeading::parse(title, 2) else { return "-".to_owned() };
        let releases = heading.releases.iter().map(Release::to_string);
        releases.chain(heading.date.map(|date| date.to_string())).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn reads_the_common_conventions() {
        for (title, expected) in [
            ("[1.4.0] - 2024-01-31", "v1.4.0 2024-01-31"),
            ("[v1.4.0](https://example.com/v1.3.0...v1.4.0) (2024/1/31)", "v1.4.0 2024-01-31"),
            ("1.4.0 / 2024.01.31", "v1.4.0 2024-01-31"),
            ("Version 1.4 (January 31st, 2024)", "v1.4.0 2024-01-31"),
            ("v1.4.0 31 Jan 2024", "v1.4.0 2024-01-31"),
            ("v1.4.0 - 01/02/2024", "v1.4.0"),
            ("🎉 Final Release `v1.4.0`", "v1.4.0"),
            ("`v1.4.1`: Changes since `v1.4.0`", "v1.4.1"),
            ("v0.4.0 Beta", "v0.4.0"),
            ("Mill 1.4 Release Notes", "v1.4.0"),
            ("v1.5.0/v0.99.0", "v1.5.0 v0.99.0"),
            ("v2.0.0 (TBD)", "v2.0.0-alpha"),
            ("[Unreleased](https://example.com/v1.4.0...HEAD)", ""),
            ("Next release", ""),
        ] {
            assert_eq!(read(title), expected, "{title}");
        }
    }

    #[test]
    fn leaves_other_headings() {
        for title in [
            "Changelog since v1.3.0",
            "Downloads for v1.4.0-rc.1 and more",
            "Support for Kubernetes 1.22",
            "v1.4.0 breaks the mill",
            "1.2 Installing",
            "1.2 - Installing",
            "Next steps",
        ] {
            assert_eq!(read(title), "-", "{title}");
        }
    }
}

//! Flags, admission plugins and API versions in any syntax. Other programs have flags too, so one
//! counts only if its name is long, and a component is named on its line or right above.

use std::sync::LazyLock;

use regex::Regex;

use super::spot::SourceFile;
use crate::input::span::{Span, covers, joined};
use crate::input::text::line_before;
use crate::model::{Kind, Subject};
use crate::regexes::pattern;
use crate::scan::hints::COMPONENT;
use crate::scan::owner::context::Context;

/// How many bytes after a telling word a name still counts.
const NEAR: usize = 600;

static FLAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)[a-z][a-z0-9]*(?:-[a-z0-9]+){2,}"));

static ADMISSION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u)admission[-_ ]?(?:plugin|control)"));

static PLUGIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)[A-Z][a-z]+[A-Z][A-Za-z]+"));

static RUNTIME_CONFIG: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)runtime[-_ ]?config"));

static API: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)[a-z][a-z0-9.]*/v[0-9]+(?:alpha|beta)[0-9]+"));

/// The known names that no reader has claimed.
pub fn names(source: SourceFile, claimed: &[Span], context: Context) -> Vec<(Span, Subject)> {
    let (text, mut found) = (source.text, Vec::new());
    // `cloud-controller-manager` has many of kube-controller-manager's flags.
    let names_another =
        |name: &str| context.owners.mentioned(name).is_some_and(|it| !it.is_kubernetes());
    let is_ours = |word: &regex::Match| {
        let start =
            text[..word.start()].trim_end_matches(|c: char| c.is_alphanumeric() || c == '-').len();
        !names_another(
            &text[start.max(text.floor_char_boundary(word.start().saturating_sub(NEAR)))
                ..word.end()],
        )
    };
    let kinds = [
        (Kind::Flag, &COMPONENT, &FLAG),
        (Kind::AdmissionPlugin, &ADMISSION, &PLUGIN),
        (Kind::Api, &RUNTIME_CONFIG, &API),
    ];
    for (kind, telling_word, name) in kinds {
        let reach = |word: regex::Match| {
            let own_line = line_before(text, word.start(), NEAR);
            word.start() - own_line.len()..text.ceil_char_boundary(word.end() + NEAR)
        };
        let mut near = joined(telling_word.find_iter(text).filter(is_ours).map(reach).collect());
        if telling_word.is_match(source.file_name()) && !names_another(source.file_name()) {
            near = vec![Span { start: 0, end: text.len() }];
        }
        for near in near {
            for name in name.find_iter(&text[near.clone()]) {
                let span = near.start + name.start()..near.start + name.end();
                let subject = context.names.start_up(kind, name.as_str());
                let counts = !covers(claimed, &span) && stands_alone(text, &span);
                found.extend(subject.filter(|_| counts).map(|subject| (span, subject)));
            }
        }
    }
    found
}

/// False for a part of a path or of a longer name, and for a manifest's `apiVersion`.
fn stands_alone(text: &str, span: &Span) -> bool {
    let before = text[..span.start].trim_end_matches("--");
    let is_joined = |c: char| c.is_alphanumeric() || "/_-".contains(c);
    let key = before.trim_end_matches([' ', ':', '=', '"', '\'']);
    !before.ends_with(is_joined)
        && !text[span.end..].starts_with(is_joined)
        && !key.ends_with("apiVersion")
}

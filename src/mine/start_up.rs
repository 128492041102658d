//! Removals and deprecations of flags, admission plugins and API versions.
//!
//! Only names that a table has are looked for, since notes tell of many programs' flags. Each run
//! of names becomes one mark, and a sentence counts when the mark is what its verb is about.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::api_name;
use crate::model::upstream::{API_SERVER, COMPONENTS, KUBEADM};
use crate::model::{
    Claim, Confidence, Document, Event, EventClaim, Kind, Minor, Note, Release, Statement, Subject,
};
use crate::regexes::pattern;

/// The marks are from the first private-use plane; each one's offset is the number of its run.
const FIRST_MARK: u32 = 0xF_0000;

/// Words that may stand between a verb and its names without changing what is meant.
const FILLER: &str = r"(?:(?:the|a|all|these|following|and|previously|already|now|(?:long-)?deprecated|unused|dead|obsolete|legacy|hidden|no-op|non-functional|alpha|beta|experimental|insecure|klog|cadvisor|command|line|command-line|cli|flags?|options?|arguments?|parameters?|admission|plug-?ins?|controllers?|manager|api|apis|versions?|component|config|configuration|file|release|kube\w*(?:-\w+)*(?:'s)?|api-?server(?:'s)?|server's|address|dockershim|related|scheduler|controller-manager) )*";

/// Each rule's name, and its pattern. `VERB` is the rule's event as a participle.
const RULES: [(&str, &str); 6] = [
    // Removed the deprecated --a flag from the kubelet.
    (
        "setting-object",
        r"(?:^|: )(?:we )?(?:VERB|IMPERATIVE) (?:support for )?FILLER(?:: )?(?<run>MARK) FILLERCLOSE",
    ),
    // Added the v1beta1 API and removed the v1alpha1 API. "And deprecated" may be an adjective.
    (
        "setting-also",
        r" (?:and|also|additionally ,) (?:removed|dropped) (?:support for )?FILLER(?<run>MARK) FILLERCLOSE",
    ),
    // Removed the Foo feature gate and the Bar admission plugin.
    (
        "setting-joined",
        r"(?:^|: )(?:VERB|IMPERATIVE) FILLER[^ ]+ FILLER(?:feature )?(?:gates?|apis?|plugins?|flags?) (?:, )?(?:and|along with|together with|as well as) FILLER(?<run>MARK) FILLERCLOSE",
    ),
    // The --a flag, deprecated in v1.20, has been removed.
    (
        "setting-subject",
        r"(?:^|[:;,] )(?:support for )?FILLER(?<run>MARK) FILLER(?:(?:of|for|in|from|on) FILLER)?(?:, [^,MARKS]*, )?(?:(?:is|are|was|were|has|have) [^,MARKS]*and )?BEEN(?:deprecated and )?VERB (?<rest>.*)",
    ),
    // These flags are no longer accepted: --a, --b.
    (
        "setting-list",
        r"(?:^|: )FILLER(?:flags|plugins) FILLER(?:(?:of|for|in|from) FILLER)?BEEN VERB (?<rest>[^:MARKS]*: |along with [a-z]+ )(?<run>MARK)",
    ),
    // Marked the --a flag as deprecated.
    ("setting-marked", r"(?:^|: )mark(?:ed|s)? FILLER(?<run>MARK) FILLER(?:as )?VERB "),
];

/// Each event with its participles, and with the verbs that a note may open with.
const VERBS: [(Event, &str, &str); 2] = [
    (Event::Removed, "removed|dropped|deleted|no longer accepted", "removes?|drops?|deletes?"),
    (Event::Deprecated, "deprecated", "deprecates?"),
];

/// What may follow a verb's object, so that "removed the --a flag default" does not count.
const CLOSE: &str =
    r"(?:$|[,;:]|(?:from|in|for|of|on|which|that|as|because|since|entirely|and|along|together) )";

const BEEN: &str =
    r"(?:is|are|was|were|has|have) (?:(?:now|also|been|finally|officially|marked|as) )*";

static PATTERNS: LazyLock<Vec<(&str, Event, Regex)>> = LazyLock::new(|| {
    let compile = |rule: &str, participles: &str, imperatives: &str| {
        let expression = rule
            .replace("FILLER", FILLER)
            .replace("CLOSE", CLOSE)
            .replace("BEEN ", BEEN)
            .replace("BEEN", BEEN)
            .replace("VERB", &format!("(?:{participles})"))
            .replace("IMPERATIVE", &format!("(?<imperative>{imperatives})"))
            .replace("MARKS", r"\x{F0000}-\x{FFFFD}")
            .replace("MARK", r"[\x{F0000}-\x{FFFFD}]")
            .replace(r"\w", "[a-z]");
        pattern(&expression)
    };
    let of_rule = |(name, rule): (&'static str, &'static str)| {
        // A rule that spells out its verbs is about removals.
        let verbs =
            VERBS.into_iter().filter(move |it| it.0 == Event::Removed || rule.contains("VERB"));
        verbs.map(move |(event, a, b)| (name, event, compile(rule, a, b)))
    };
    RULES.into_iter().flat_map(of_rule).collect()
});

pub struct StartUpMiner {
    /// A flag of one name may belong to several components.
    by_name: HashMap<String, Vec<Subject>>,
}

/// A sentence in lower case, with a space after every word, mark and sign.
struct MarkedSentence<'m> {
    text: String,
    runs: Vec<Vec<&'m [Subject]>>,
}

impl StartUpMiner {
    pub fn new<'s>(documents: impl Iterator<Item = &'s Document>) -> Self {
        let tables = documents.filter(|document| document.source.lists_start_up());
        Self::of(tables.flat_map(|table| &table.claims).map(|claim| &claim.subject))
    }

    pub(super) fn of<'s>(known: impl IntoIterator<Item = &'s Subject>) -> Self {
        let mut by_name: HashMap<String, Vec<Subject>> = HashMap::new();
        for subject in known {
            let namesakes = by_name.entry(subject.name.clone()).or_default();
            if let Err(position) = namesakes.binary_search(subject) {
                namesakes.insert(position, subject.clone());
            }
        }
        Self { by_name }
    }

    pub fn claims(&self, release: Release, note: &Note) -> Vec<Claim> {
        static CHANGE: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?i-u)remov|drop|delet|deprecat|no longer accepted"));
        static NAMED: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?i-u)--[a-z]|flag|admission|/v\d|v\d+(?:alpha|beta)"));
        if self.by_name.is_empty() || !CHANGE.is_match(&note.text) || !NAMED.is_match(&note.text) {
            return Vec::new();
        }
        let mut claims: Vec<Claim> = Vec::new();
        for (index, written) in sentences(&note.text).iter().enumerate() {
            if !CHANGE.is_match(written) {
                continue;
            }
            let sentence = self.read(written, &note.text);
            if sentence.runs.is_empty() {
                continue;
            }
            let may_say =
                |event: Event| event != Event::Deprecated || sentence.text.contains("deprecat");
            for (rule, event, regex) in PATTERNS.iter().filter(|(_, event, _)| may_say(*event)) {
                let found = regex.captures_iter(&sentence.text);
                let news = found.filter(|found| is_news(found, index, release.minor));
                let names = news.flat_map(|found| sentence.run(&found["run"]));
                for subject in names.flat_map(|namesakes| meant(namesakes, written, &note.text)) {
                    let told = EventClaim {
                        event: *event,
                        pr: note.pr,
                        sigs: note.sigs.clone(),
                        rule: (*rule).to_owned(),
                        confidence: confidence(subject, *event),
                        replacement: None,
                    };
                    let repeats = |known: &Claim| {
                        known.subject == *subject
                            && known.event().is_some_and(|it| it.event == *event)
                    };
                    if !claims.iter().any(repeats) {
                        let says = Statement::Event(told);
                        claims.push(Claim::new(subject.clone(), Some(release), note.line, says));
                    }
                }
            }
        }
        claims
    }

    fn read(&self, written: &str, note: &str) -> MarkedSentence<'_> {
        static ASIDE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\([^()]*\)"));
        static WORD: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?-u)[\w-]+(?:[./'=][\w-]+)*|[,;:]"));
        let lower = written.to_ascii_lowercase();
        let plain = ASIDE.replace_all(written, " ");
        let mut sentence = MarkedSentence { text: String::new(), runs: Vec::new() };
        // Where the last run's mark ends, while only commas and "and" have followed it.
        let mut run_end = None;
        let mut is_after_api = false;
        for word in WORD.find_iter(&plain).map(|word| word.as_str()).filter(|word| *word != "-") {
            let named = self.named(word, &lower).or_else(|| self.versioned(word, written, note));
            let follows_api = std::mem::replace(
                &mut is_after_api,
                named.is_some_and(|it| it[0].kind == Kind::Api),
            );
            match (named, run_end) {
                (Some(subjects), Some(end)) => {
                    sentence.text.truncate(end);
                    sentence.runs.last_mut().into_iter().for_each(|run| run.push(subjects));
                }
                (Some(subjects), None) => {
                    sentence.text.extend(char::from_u32(FIRST_MARK + sentence.runs.len() as u32));
                    sentence.text.push(' ');
                    sentence.runs.push(vec![subjects]);
                    run_end = Some(sentence.text.len());
                }
                // The kind in "the `a.k8s.io/v1alpha1` Workload API".
                (None, _)
                    if follows_api && word.starts_with(char::is_uppercase) && word != "API" => {}
                // A flag that no table has, such as one for Windows, does not end a list.
                (None, _) if word.starts_with("--") && !word.contains('=') => {}
                (None, _) => {
                    sentence.text += &(word.to_ascii_lowercase() + " ");
                    if !matches!(word, "," | "and") {
                        run_end = None;
                    }
                }
            }
        }
        sentence
    }

    /// The one API that a version without its group can mean.
    fn versioned(&self, word: &str, sentence: &str, note: &str) -> Option<&[Subject]> {
        if !api_name::is_short_version(word) {
            return None;
        }
        let apis = self.by_name.values().filter(|it| it[0].kind == Kind::Api);
        let mut meant = apis.filter(|it| api_name::can_mean(word, sentence, note, &it[0]));
        meant.next().filter(|_| meant.next().is_none()).map(Vec::as_slice)
    }

    fn named(&self, word: &str, sentence: &str) -> Option<&[Subject]> {
        let is_bare_flag =
            word.contains('-') && !word.starts_with('-') && sentence.contains("flag");
        let bare_flag = || if is_bare_flag { self.by_name.get(&format!("--{word}")) } else { None };
        let subjects = self.by_name.get(word).or_else(bare_flag)?;
        let fits = match subjects[0].kind {
            Kind::AdmissionPlugin => sentence.contains("admission"),
            Kind::Api => word.contains('/'),
            Kind::Flag => true,
            _ => false,
        };
        fits.then_some(subjects)
    }
}

impl<'m> MarkedSentence<'m> {
    fn run(&self, mark: &str) -> Vec<&'m [Subject]> {
        let number = mark.chars().next().map_or(0, |mark| u32::from(mark) - FIRST_MARK);
        self.runs.get(number as usize).cloned().unwrap_or_default()
    }
}

/// A bullet ends a sentence, unless it is one of a list of flags.
fn sentences(text: &str) -> Vec<String> {
    static LISTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"([:`,])\s*\n\s*[-*]\s+(`?--)"));
    static END: LazyLock<Regex> = LazyLock::new(|| pattern(r"\.\s+|\n\s*(?:[-*]\s|\n)"));
    END.split(&LISTED.replace_all(text, "$1 $2")).map(str::to_owned).collect()
}

/// False for advice ("Remove `--a` from your units") and for history ("was removed in v1.20").
fn is_news(found: &Captures, sentence: usize, release: Minor) -> bool {
    let is_order = found.name("imperative").is_some() && sentence > 0;
    let mut rest = found.name("rest").map_or("", |rest| rest.as_str()).split(' ');
    let is_dated = matches!(rest.next(), Some("in" | "since"));
    let date = rest.take(2).find_map(|word| word.parse::<Minor>().ok());
    !is_order && (!is_dated || date.is_none_or(|date| date == release))
}

/// Whose flag it is: of the components that the sentence names, else the note, else its only one.
fn meant<'s>(namesakes: &'s [Subject], sentence: &str, note: &str) -> Vec<&'s Subject> {
    static OTHER_PROGRAM: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(r"(?i-u){KUBEADM}|kubectl|cloud[- ]controller|etcd |e2e|-gen\b|kube-up"))
    });
    if namesakes[0].kind != Kind::Flag {
        // "Dropped support for policy/v1beta1 in kubectl" says nothing of the server.
        return namesakes.iter().filter(|_| !sentence.contains("kubectl")).collect();
    }
    let opening = note.split([':', ' ']).next().unwrap_or_default();
    let named = [sentence, note].map(components).into_iter().find(|named| !named.is_empty());
    match named {
        _ if OTHER_PROGRAM.is_match(opening) => Vec::new(),
        Some(named) => namesakes.iter().filter(|it| named.contains(&&*it.component)).collect(),
        None if namesakes.len() == 1 && !OTHER_PROGRAM.is_match(note) => vec![&namesakes[0]],
        None => Vec::new(),
    }
}

/// The components that a text names outside of flags. "Proxy" alone is too common a word.
fn components(text: &str) -> Vec<&'static str> {
    let words = text.split_whitespace().filter(|word| !word.contains("--"));
    let letters = words.flat_map(str::chars).filter(char::is_ascii_alphabetic);
    let squashed = letters.collect::<String>().to_ascii_lowercase().replace("cloudcontroller", "");
    let is_named = |component: &&str| {
        let short = component.strip_prefix("kube-").filter(|short| *short != "proxy");
        squashed.contains(&short.unwrap_or(component).replace('-', ""))
    };
    COMPONENTS.into_iter().filter(is_named).collect()
}

/// kube-apiserver stops serving a version long before `--runtime-config` stops accepting it.
fn confidence(subject: &Subject, event: Event) -> Confidence {
    let is_served = subject.kind == Kind::Api && subject.component == API_SERVER;
    if is_served && event == Event::Removed { Confidence::Doubtful } else { Confidence::Confident }
}

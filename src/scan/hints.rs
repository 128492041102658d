//! The cheap search that keeps most files, and most of any file, away from the parsers.

use std::sync::LazyLock;

use regex::Regex;

use super::installer::{INSTALLERS, Installers};
use super::object_hints;
use super::vocabulary::WORDS;
use crate::input::span::Span;
use crate::model::ObjectFields;
use crate::regexes::pattern;

/// The name of a flag, key or variable that holds gates or an emulated version.
pub static GATE_WORD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u)feature(?:[-_]?gates|_enabled\{)|emulated[-_]?version"));

pub static COMPONENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i-u)kube(?:let|adm|[-_]?(?:api|proxy|scheduler|controller))|api[-_]?server",
        r#"|controller[-_]?manager|(?:scheduler|proxy)"? ?[:=]"#
    ))
});

static QUERY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?-u)(?:[Ee]xpr|[Qq]uery|promql|promQL|match\[\])[\\"' \t]*[:=]|__name__"#)
});

/// A flag, a key that holds flags, a component with an argument, or a configuration file.
static START_UP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"(?-u)--[a-z][a-z=]|(?:[Aa]rg(?:s|uments)?|ARGS|[Ff]lags)(?:[\\"' +]*(?m:[:=/{]|$)|",)"#,
        r#"|(?:kubelet|apiserver|manager|scheduler|proxy)"? +[\\\s"]*[$-]"#,
        r#"|kube(?:let|-[a-z-]+)"?,?\s+(?:- )?"?(?:\$|\{\{)"#,
        r"|[Aa]dmission[-_]?(?:[Pp]lugins|[Cc]ontrol)|[Ee]xtra_?[Cc]onfig|kubelet_?[Cc]onfig|[Rr]untime[-_]?[Cc]onfig",
        r"|Kube(?:let|Proxy|Scheduler)Config|kubeadm\.k8s\.io/|CredentialProviderConfig|apiserver(?:\.config)?\.k8s\.io/",
    ))
});

/// Sorted offsets of the places in a file that are worth reading.
#[derive(Clone, Default)]
pub struct Hints {
    settings: Vec<usize>,
    queries: Vec<usize>,
    /// Keys that may be guarded fields of a manifest.
    objects: Vec<usize>,
}

impl Hints {
    pub fn find(path: &str, text: &str, installers: &Installers) -> Self {
        let starts = |hint: &Regex| Vec::from_iter(hint.find_iter(text).map(|it| it.start()));
        let mut settings = starts(&GATE_WORD);
        settings.extend(installers.hint.iter().flat_map(starts));
        // Every program has flags, so they count only in a file that speaks of Kubernetes.
        if !settings.is_empty() || COMPONENT.is_match(path) || COMPONENT.is_match(text) {
            settings.extend(starts(&START_UP));
            settings
                .extend(installers.paths_of_plain_values(text).flat_map(|it| keys_at(it, text)));
        }
        settings.sort_unstable();
        Self { settings, queries: starts(&QUERY), objects: Vec::new() }
    }

    pub fn with_objects(self, text: &str, fields: &ObjectFields) -> Self {
        Self { objects: object_hints::find(text, fields), ..self }
    }

    pub fn has_objects(&self, span: &Span) -> bool {
        has_any(&self.objects, span)
    }

    pub fn add_settings(&mut self, offsets: impl Iterator<Item = usize>) {
        self.settings.extend(offsets);
        self.settings.sort_unstable();
    }

    pub fn has_settings(&self, span: &Span) -> bool {
        has_any(&self.settings, span)
    }

    pub fn has_queries(&self, span: &Span) -> bool {
        has_any(&self.queries, span)
    }

    pub fn has_any(&self, span: &Span) -> bool {
        self.has_settings(span) || self.has_queries(span) || self.has_objects(span)
    }
}

/// Where the last key of a path such as `spec/kubelet/config` follows the others.
fn keys_at(path: &str, text: &str) -> Vec<usize> {
    let places = |key, from: usize| {
        let is_key = move |at: &usize| {
            text[at + str::len(key)..]
                .trim_start_matches(['"', '\'', '\\', ' '])
                .starts_with([':', '='])
        };
        memchr::memmem::find_iter(&text.as_bytes()[from..], key)
            .map(move |at| from + at)
            .filter(is_key)
    };
    let (above, last) = path.rsplit_once('/').unwrap_or(("", path));
    let start = above.split_terminator('/').try_fold(0, |from, key| places(key, from).next());
    start.into_iter().flat_map(|from| places(last, from)).collect()
}

/// Has another core compile what every scan needs, while this one opens the facts.
pub fn prepare() {
    rayon::spawn(|| {
        LazyLock::force(&INSTALLERS);
        LazyLock::force(&WORDS);
        for hint in [&GATE_WORD, &COMPONENT, &START_UP, &QUERY] {
            LazyLock::force(hint);
        }
    });
}

/// True when one of the sorted offsets lies in the span.
pub fn has_any(offsets: &[usize], span: &Span) -> bool {
    offsets.get(offsets.partition_point(|at| *at < span.start)).is_some_and(|at| *at < span.end)
}

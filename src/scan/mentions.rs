//! The cheap test that keeps most files, and most of any file, away from the parsers.

use std::sync::LazyLock;

use regex::Regex;

use crate::regexes::pattern;

/// The name of a flag, key or variable that holds gates or an emulated version.
pub static GATE_WORD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u)feature[-_]?gates|emulated[-_]?version"));

static GATE_HINT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u)feature(?:[-_]?gates|_enabled\{)|emulated[-_]?version"));

static METRIC_HINT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?-u)(?:[Ee]xpr|[Qq]uery|promql|promQL|match\[\])[\\"' \t]*[:=]|__name__"#)
});

/// A flag, a key that holds flags, or a component's configuration file.
static START_UP_HINT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"(?-u)--[a-z][a-z]|(?:[Aa]rg(?:s|uments)?|[Ff]lags)["' +]*(?:[:=/]|$)|\.x-k8s\.io/v1alpha4"#,
        r"|[Aa]dmission[-_]?(?:[Pp]lugins|[Cc]ontrol)\b|[Ee]xtra_?[Cc]onfig|kubelet_?[Cc]onfig|[Rr]untime[-_]?[Cc]onfig",
        r"|Kube(?:let|Proxy|Scheduler)Configuration|kubeadm\.k8s\.io/",
    ))
});

/// Shorter than any text that a hint matches with something after it.
const TOO_SHORT: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
pub struct Mentions {
    pub gates: bool,
    pub metrics: bool,
    pub start_up: bool,
}

impl Mentions {
    pub fn of(text: &str) -> Self {
        if text.len() < TOO_SHORT {
            return Self { start_up: text.starts_with("--"), ..Self::default() };
        }
        Self {
            gates: GATE_HINT.is_match(text),
            metrics: METRIC_HINT.is_match(text),
            start_up: START_UP_HINT.is_match(text),
        }
    }

    pub fn of_key(key: &str) -> Self {
        let gates = key.len() >= TOO_SHORT && GATE_HINT.is_match(key);
        Self { gates, metrics: is_query_key(key), start_up: START_UP_HINT.is_match(key) }
    }

    pub fn any(self) -> bool {
        self.gates || self.metrics || self.start_up
    }

    /// What it mentions is judged by whose it is.
    pub fn needs_owner(self) -> bool {
        self.gates || self.start_up
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            gates: self.gates || other.gates,
            metrics: self.metrics || other.metrics,
            start_up: self.start_up || other.start_up,
        }
    }
}

/// `expr` in rules and panels, `query` in variables and autoscalers, `errorQuery` and the like.
pub fn is_query_key(key: &str) -> bool {
    ["expr", "Expr", "query", "Query", "promql", "promQL", "match[]"]
        .iter()
        .any(|ending| key.ends_with(ending))
}

/// True for text in which a shell, a template or Kubernetes itself will substitute something.
pub fn is_dynamic(text: &str) -> bool {
    text.contains(['$', '`', '%', '{', '<'])
}

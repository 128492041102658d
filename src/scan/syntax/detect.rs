//! Which scanner reads a text.

use std::sync::LazyLock;

use regex::Regex;

use crate::regexes::pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Yaml,
    Json,
    Toml,
    /// HCL, Jsonnet, Nix, CUE and their kin.
    Braces,
    /// Scripts, Makefiles, units, environment files and lists of arguments.
    Shell,
    /// A general-purpose language.
    Code,
    Promql,
    Scrape,
    Prose,
    /// A unified diff, which only the net reads.
    Patch,
}

/// Endings that come after the one which tells the syntax.
const OUTER_ENDINGS: [&str; 9] =
    ["j2", "jinja", "jinja2", "tpl", "tmpl", "tftpl", "gotmpl", "template", "gz"];

static YAML_LINE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?-u)^(?:---(?:[ \t]|$)|%YAML[ \t]\d|-[ \t]|-$|["']?[\w./+$-]+["']?[ \t]*:(?:[ \t]|$)|\{\s*\w+:)"#,
    )
});

static JSON_START: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?-u)^\s*(?:\{\s*"|\[\s*["{])"#));

static SAMPLE_LINE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^[ \t]*kubernetes_feature_enabled\{[^}\n]*\}[ \t]+[01]"));

impl Syntax {
    /// `None` when the name does not tell, as for a file with no extension.
    pub fn of_name(path: &str) -> Option<Self> {
        let file = path.rsplit(['/', '\\']).next()?.to_ascii_lowercase();
        let mut endings = file.rsplit('.').skip_while(|ending| OUTER_ENDINGS.contains(ending));
        Some(match endings.next()? {
            "makefile" | "gnumakefile" | "justfile" | "dockerfile" => Self::Shell,
            "readme" | "changelog" => Self::Prose,
            "txt" if matches!(endings.next(), Some("notes" | "readme")) => Self::Prose,
            _ if !file.contains('.') => return None,
            "yaml" | "yml" => Self::Yaml,
            "json" | "ign" => Self::Json,
            "toml" => Self::Toml,
            "patch" | "diff" => Self::Patch,
            "nix" | "cue" | "bicep" | "tf" | "tfvars" | "hcl" | "jsonnet" | "libsonnet"
            | "alloy" | "river" => Self::Braces,
            "sh" | "bash" | "mk" | "service" | "env" | "ps1" | "psm1" => Self::Shell,
            "go" | "py" | "rs" | "js" | "ts" | "java" | "rb" | "cs" | "c" | "cpp" | "h" | "kt"
            | "scala" | "php" | "mjs" | "cjs" | "jsx" | "tsx" | "proto" => Self::Code,
            "promql" => Self::Promql,
            "md" | "mdx" | "markdown" | "rst" | "adoc" | "org" | "tex" | "html" | "log" => {
                Self::Prose
            }
            _ => return None,
        })
    }

    pub fn of_text(text: &str) -> Self {
        let mut lines = text.lines().map(str::trim);
        let first = lines.find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or("");
        if JSON_START.is_match(text) {
            Self::Braces
        } else if text.starts_with("#!") {
            Self::Shell
        } else if YAML_LINE.is_match(first) {
            Self::Yaml
        } else if SAMPLE_LINE.is_match(text) {
            Self::Scrape
        } else {
            Self::Shell
        }
    }
}

/// True under a folder in which a package manager keeps other people's code.
pub fn is_vendored(path: &str) -> bool {
    path.split(['/', '\\']).any(|part| matches!(part, "vendor" | "node_modules" | "site-packages"))
}

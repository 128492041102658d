//! Which language a text is written in.

use std::sync::LazyLock;

use regex::Regex;

use super::Syntax;
use crate::regexes::pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Yaml,
    Json,
    Toml,
    Hcl,
    /// Scripts, environment files and lists of arguments.
    Shell,
    Unit,
    /// Jsonnet, Nix, CUE and their kin.
    Braces,
    /// Make, Dockerfiles, PowerShell and batch files.
    Script,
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

impl Language {
    /// `None` when the name does not tell, as for a file with no extension.
    pub fn of_name(path: &str) -> Option<Self> {
        let file = path.rsplit(['/', '\\']).next()?.to_ascii_lowercase();
        let mut endings = file.rsplit('.').skip_while(|ending| OUTER_ENDINGS.contains(ending));
        Some(match endings.next()? {
            "makefile" | "gnumakefile" | "justfile" | "dockerfile" => Self::Script,
            "readme" | "changelog" => Self::Prose,
            "txt" if matches!(endings.next(), Some("notes" | "readme")) => Self::Prose,
            _ if !file.contains('.') => return None,
            "yaml" | "yml" => Self::Yaml,
            "json" | "ign" => Self::Json,
            "toml" => Self::Toml,
            "patch" | "diff" => Self::Patch,
            "tf" | "tfvars" | "hcl" => Self::Hcl,
            "nix" | "cue" | "bicep" | "jsonnet" | "libsonnet" | "alloy" | "river" => Self::Braces,
            "sh" | "bash" | "env" => Self::Shell,
            "service" => Self::Unit,
            "mk" | "ps1" | "psm1" | "bat" | "cmd" => Self::Script,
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
            Self::Json
        } else if text.starts_with("#!") {
            Self::Shell
        } else if matches!(first, "[Unit]" | "[Service]") {
            Self::Unit
        } else if YAML_LINE.is_match(first) {
            Self::Yaml
        } else if SAMPLE_LINE.is_match(text) {
            Self::Scrape
        } else {
            Self::Shell
        }
    }

    /// True where `A=b` assigns a variable.
    pub fn is_script(self) -> bool {
        matches!(self, Self::Shell | Self::Unit | Self::Script)
    }

    /// `None` for the languages that are only read tolerantly, or not as a tree at all.
    pub fn syntax(self) -> Option<Syntax> {
        Some(match self {
            Self::Yaml => Syntax::Yaml,
            Self::Json => Syntax::Json,
            Self::Toml => Syntax::Toml,
            Self::Hcl => Syntax::Hcl,
            Self::Shell => Syntax::Shell,
            Self::Unit => Syntax::Unit,
            _ => return None,
        })
    }
}

/// True for a condition that looks at a version, and so may be there to keep a gate from it.
pub fn tests_version(condition: &str) -> bool {
    static VERSION: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i-u)version|minor|semver|\b1\.\d\d"));
    VERSION.is_match(condition)
}

/// True for text in which a shell, a template or Kubernetes itself will substitute something.
pub fn is_dynamic(text: &str) -> bool {
    text.contains(['$', '`', '%', '{', '<'])
}

/// True under a folder in which a package manager keeps other people's code.
pub fn is_vendored(path: &str) -> bool {
    path.split(['/', '\\']).any(|part| matches!(part, "vendor" | "node_modules" | "site-packages"))
}

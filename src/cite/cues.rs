//! What a note's wording says that it does.

use regex::bytes::Regex;

/// A note may open with its area: `kubelet:` or `[dual-stack]`.
const OPENING: &str = r"^\W*(?:[\w `-]{1,30}[:\]]\W*)?";

#[derive(Clone, Copy)]
pub enum Cue {
    OpensWithFix,
    OpensWithRemoval,
    OpensWithKubeadm,
    Renames,
    Introduces,
    Promotes,
    Alpha,
    Beta,
    Ga,
    Deprecates,
    Removes,
    Metrics,
}

pub struct Cues([Regex; 12]);

impl Cues {
    pub fn new() -> Self {
        // In the order of `Cue`.
        let patterns: [&str; 12] = [
            &format!("{OPENING}(?:fix|resolve|correct|revert)"),
            &format!("{OPENING}(?:remov|drop|delet)"),
            r"^\W*kubeadm",
            r"\brenamed\b",
            r"\b(?:add(?:s|ed)?|introduc\w+|implement\w*|new|support\w*|extend\w*|enable[sd]?|allow\w*)\b",
            r"graduat|promot|mov(?:ed|es|ing) to|by default|\b(?:to|as|is|are|now)\W+(?:ga\b|beta|stable|general)",
            "alpha",
            r"beta|\b(?:enabl\w+|on)\b[^.]*\bby default|default (?:on|true)",
            r"\b(?:ga|stable|general(?:ly)? availab\w+|locked)\b|(?:graduat|promot).*\bv1\b[^.]",
            r"\bdeprecat",
            r"\b(?:remov(?:e|es|ed)|drop(?:ped)?|deleted)\b",
            r"\bmetrics?\b",
        ];
        Self(
            patterns
                .map(|it| Regex::new(&format!("(?is-u){it}")).expect("a fixed pattern is valid")),
        )
    }

    pub fn of(&self, text: &str) -> impl Fn(Cue) -> bool {
        move |cue| self.0[cue as usize].is_match(text.as_bytes())
    }
}

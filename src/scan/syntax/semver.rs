//! The constraints of Helm's `semverCompare`, such as `>=1.22-0, <1.30`.

use std::sync::LazyLock;

use regex::Regex;

use crate::regexes::pattern;

static COMPARISON: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?-u)^[ ,]*(>=|<=|!=|[<>=~^]|) *v?(\d+(?:\.\d+){0,2})(?:\.[xX*])*(?:[-+][\w.]+)?")
});

/// `None` if either cannot be read. A pre-release is taken for its release.
pub fn allows(constraint: &str, version: &str) -> Option<bool> {
    let version = numbers(COMPARISON.captures(version)?.get(2)?.as_str())?;
    let alternatives = constraint.split("||").map(|all| meets_all(all, &version));
    Some(alternatives.collect::<Option<Vec<bool>>>()?.contains(&true))
}

fn meets_all(mut comparisons: &str, version: &[u32]) -> Option<bool> {
    let mut meets = true;
    while !comparisons.trim().is_empty() {
        let found = COMPARISON.captures(comparisons)?;
        let bound = numbers(&found[2])?;
        // What the bound leaves out is not compared: 1.30.4 is `=1.30`, and not `>1.30`.
        let order = version.iter().take(bound.len()).cmp(&bound);
        let shares = |count: usize| version.iter().zip(&bound).take(count).all(|(a, b)| a == b);
        meets &= match &found[1] {
            ">=" => order.is_ge(),
            "<=" => order.is_le(),
            ">" => order.is_gt(),
            "<" => order.is_lt(),
            "!=" => order.is_ne(),
            "~" => order.is_ge() && shares(2),
            "^" => order.is_ge() && shares(1),
            _ => order.is_eq(),
        };
        comparisons = &comparisons[found[0].len()..];
    }
    Some(meets)
}

fn numbers(text: &str) -> Option<Vec<u32>> {
    text.split('.').map(|number| number.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_constraints_that_charts_have() {
        for (constraint, wanted) in [
            (">=1.22-0", Some(true)),
            (">= 1.19.0-0, < 1.30.0-0", Some(false)),
            ("<1.25 || >1.29", Some(true)),
            (">1.30", Some(false)),
            ("~1.30.1", Some(true)),
            ("^1.31", Some(false)),
            ("1.30.x", Some(true)),
            ("1.19 - 1.31", None),
        ] {
            assert_eq!(allows(constraint, "v1.30.4"), wanted, "{constraint}");
        }
    }
}

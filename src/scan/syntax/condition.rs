//! The conditions of a Helm template, as far as the chart's values and the version decide them.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::semver;
use crate::model::Minor;
use crate::regexes::pattern;

/// No real condition has more, and it bounds the recursion.
const MAX_TOKENS: usize = 256;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| pattern(r#""[^"]*"|[()|]|[^\s()|]+"#));

/// A set of the minors of Kubernetes 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Minors(u64);

impl Minors {
    pub fn matching(is_in: impl Fn(u32) -> bool) -> Self {
        Self((0..u64::BITS).filter(|minor| is_in(*minor)).map(|minor| 1 << minor).sum())
    }

    pub fn has(self, minor: Minor) -> bool {
        minor.major == 1 && self.0.checked_shr(minor.minor.into()).is_some_and(|it| it & 1 == 1)
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What a chart is rendered with.
#[derive(Clone, Copy)]
struct Inputs<'i> {
    values: &'i Value,
    /// The minor and the patch of `.Capabilities.KubeVersion`.
    version: Option<(u32, u32)>,
}

/// `None` is a value that the files do not give, such as a variable.
type Evaluation = Option<Value>;

/// Whether the test of an `if`, a `with` or a `range` passes, if that can be told.
pub fn holds(test: &str, values: &Value) -> Option<bool> {
    evaluate(test, Inputs { values, version: None })
}

/// The same on one minor of Kubernetes, if its first patch and a late one agree.
pub fn holds_on(test: &str, values: &Value, minor: u32) -> Option<bool> {
    let [first, late] =
        [0, 999].map(|it| evaluate(test, Inputs { values, version: Some((minor, it)) }));
    first.filter(|_| first == late)
}

fn evaluate(test: &str, inputs: Inputs) -> Option<bool> {
    let test = test.rsplit(":=").next()?;
    let tokens: Vec<&str> = TOKEN.find_iter(test).map(|token| token.as_str()).collect();
    let mut tokens = (tokens.len() <= MAX_TOKENS).then(|| tokens.into_iter())?;
    pipeline(&mut tokens, inputs).as_ref().map(is_true)
}

fn pipeline<'t>(tokens: &mut impl Iterator<Item = &'t str>, inputs: Inputs) -> Evaluation {
    let mut piped = None;
    loop {
        let (mut function, mut arguments, mut goes_on) = (None, Vec::new(), false);
        while let Some(token) = tokens.next() {
            match token {
                ")" | "|" => {
                    goes_on = token == "|";
                    break;
                }
                "(" => arguments.push(pipeline(tokens, inputs)),
                "true" | "false" => arguments.push(Some(Value::Bool(token == "true"))),
                _ if token.starts_with(char::is_alphabetic) => function = function.or(Some(token)),
                _ => arguments.push(operand(token, inputs)),
            }
        }
        arguments.extend(piped);
        let outcome = call(function, &arguments);
        if !goes_on {
            return outcome;
        }
        piped = Some(outcome);
    }
}

fn operand(token: &str, Inputs { values, version }: Inputs) -> Evaluation {
    if let Some(field) = token.trim_start_matches('$').strip_prefix(".Capabilities.KubeVersion") {
        let (minor, patch) = version?;
        return Some(Value::String(match field {
            ".Major" => "1".to_owned(),
            ".Minor" => minor.to_string(),
            _ => format!("v1.{minor}.{patch}"),
        }));
    }
    let Some(path) = token.trim_start_matches('$').strip_prefix(".Values.") else {
        return serde_json::from_str(token).ok();
    };
    let found = path.split('.').try_fold(values, |value, key| value.get(key));
    // A chart without values may get them from anywhere.
    values.is_object().then(|| found.cloned().unwrap_or_default())
}

fn call(function: Option<&str>, arguments: &[Evaluation]) -> Evaluation {
    let truths = || arguments.iter().map(|argument| argument.as_ref().map(is_true));
    let decided_by = |decisive: bool| match truths().any(|truth| truth == Some(decisive)) {
        true => Some(decisive),
        false => truths().all(|truth| truth.is_some()).then_some(!decisive),
    };
    let truth = match (function, arguments) {
        (None, [only]) => return only.clone(),
        (Some("default"), [fallback, Some(given)]) => {
            return if is_true(given) { Some(given.clone()) } else { fallback.clone() };
        }
        (Some("int" | "atoi"), [Some(Value::String(text))]) => {
            return text.parse::<i64>().ok().map(Value::from);
        }
        (Some("toString"), [text @ Some(Value::String(_))]) => return text.clone(),
        // These take the `+` off a minor such as EKS's `30+`.
        (Some("trimSuffix"), [Some(end), Some(text)]) => {
            let text = text.as_str()?;
            return Some(text.strip_suffix(end.as_str()?).unwrap_or(text).into());
        }
        (Some("replace"), [Some(old), Some(new), Some(text)]) => {
            let old = old.as_str().filter(|_| new == "")?;
            return Some(text.as_str()?.replace(old, "").into());
        }
        (Some("regexReplaceAll"), [Some(old), Some(text), Some(new)]) if new == "" => {
            let is_non_digit = matches!(old.as_str()?.trim_end_matches('+'), "[^0-9]" | "\\D");
            let digits = String::from_iter(text.as_str()?.chars().filter(char::is_ascii_digit));
            return is_non_digit.then(|| digits.into());
        }
        (Some("semverCompare"), [Some(range), Some(version)]) => {
            semver::allows(range.as_str()?, version.as_str()?)?
        }
        (Some(name @ ("lt" | "le" | "gt" | "ge")), [Some(left), Some(right)]) => {
            let order = match (left, right) {
                (Value::String(left), Value::String(right)) => left.cmp(right),
                _ => left.as_i64()?.cmp(&right.as_i64()?),
            };
            if order.is_eq() { name.ends_with('e') } else { order.is_lt() == name.starts_with('l') }
        }
        (Some("and"), _) => decided_by(false)?,
        (Some("or"), _) => decided_by(true)?,
        (Some("not" | "empty"), [Some(only)]) => !is_true(only),
        (Some("eq"), [Some(left), Some(right)]) => left == right,
        (Some("ne"), [Some(left), Some(right)]) => left != right,
        _ => return None,
    };
    Some(Value::Bool(truth))
}

fn is_true(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(value) => *value,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(entries) => !entries.is_empty(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_decide_what_they_can() {
        let values = serde_json::json!({"a": {"on": true, "off": false, "mode": "x"}, "l": [1]});
        for (test, wanted) in [
            (".Values.a.on", Some(true)),
            ("and $.Values.a.on (not (.Values.a.gone | default false))", Some(true)),
            ("and .Values.a.on .Values.a.off", Some(false)),
            ("and .Values.a.on (semverCompare \"<1.30\" $v)", None),
            ("or .Values.a.on $unknown", Some(true)),
            ("eq .Values.a.mode \"x\"", Some(true)),
            ("$i, $item := .Values.l", Some(true)),
            (".enabled", None),
        ] {
            assert_eq!(holds(test, &values), wanted, "{test}");
        }
        assert_eq!(holds("not .Values.a", &Value::Null), None);
    }

    #[test]
    fn the_minor_is_compared_however_it_is_cleaned() {
        for test in [
            r#"ge MINOR "30""#,
            r#"ge (MINOR | trimSuffix "+" | int) 30"#,
            r#"gt (atoi (replace "+" "" MINOR)) 29"#,
            r#"ge (regexReplaceAll "[^0-9]" MINOR "" | int) 30"#,
        ] {
            let test = test.replace("MINOR", ".Capabilities.KubeVersion.Minor");
            let on = |minor| holds_on(&test, &Value::Null, minor);
            assert_eq!([on(29), on(30)], [Some(false), Some(true)], "{test}");
        }
    }
}

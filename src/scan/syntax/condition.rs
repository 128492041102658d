//! The conditions of a Helm template, as far as the chart's own values decide them.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::regexes::pattern;

/// No real condition has more, and it bounds the recursion.
const MAX_TOKENS: usize = 256;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| pattern(r#""[^"]*"|[()|]|[^\s()|]+"#));

/// `None` is a value that the files do not give, such as a version or a variable.
type Evaluation = Option<Value>;

/// Whether the test of an `if`, a `with` or a `range` passes, if that can be told.
pub fn holds(test: &str, values: &Value) -> Option<bool> {
    let test = test.rsplit(":=").next()?;
    let tokens: Vec<&str> = TOKEN.find_iter(test).map(|token| token.as_str()).collect();
    let mut tokens = (tokens.len() <= MAX_TOKENS).then(|| tokens.into_iter())?;
    pipeline(&mut tokens, values).as_ref().map(is_true)
}

fn pipeline<'t>(tokens: &mut impl Iterator<Item = &'t str>, values: &Value) -> Evaluation {
    let mut piped = None;
    loop {
        let (mut function, mut arguments, mut goes_on) = (None, Vec::new(), false);
        while let Some(token) = tokens.next() {
            match token {
                ")" | "|" => {
                    goes_on = token == "|";
                    break;
                }
                "(" => arguments.push(pipeline(tokens, values)),
                "true" | "false" => arguments.push(Some(Value::Bool(token == "true"))),
                _ if token.starts_with(char::is_alphabetic) => function = function.or(Some(token)),
                _ => arguments.push(operand(token, values)),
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

fn operand(token: &str, values: &Value) -> Evaluation {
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
}

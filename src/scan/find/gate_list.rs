//! The value of the flag, `A=true,B=false`, wherever it stands and however it is quoted.

use std::sync::LazyLock;

use regex::Regex;

use crate::input::span::Span;
use crate::regexes::pattern;
use crate::scan::mentions::is_dynamic;
use crate::scan::owner::{Owner, Program};
use crate::scan::usage::{Emulation, Form, GateList, MAX_USAGES, Setting, Site, Usages, Value};

/// What ends a name or a value, in any of the syntaxes that a flag is written in.
const DELIMITERS: &[u8] = b" \t\n,=\"'\\;|&)]}@>/#";

static DEFAULT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)^\$+\{\w+:?[-=+]"));

pub struct Parsed {
    pub list: GateList,
    pub end: usize,
}

/// What follows an equals sign.
struct Assigned {
    value: Value,
    span: Span,
    /// After the value's own closing quote.
    end: usize,
}

struct Cursor<'t> {
    text: &'t str,
    at: usize,
}

/// Reads entries from `start` for as long as commas join them.
pub fn parse(text: &str, start: usize, owner: Owner) -> Parsed {
    let mut list = GateList::new(owner, Form::Flag);
    let mut cursor = Cursor { text, at: start };
    let mut has_signs = false;
    cursor.skip(b"\"'\\");
    loop {
        let commas = cursor.skip(b",");
        let spaced = cursor.skip_blanks() | (cursor.skip(b"\"'\\") > 0);
        let name = cursor.word();
        let value = cursor.value();
        let written = &text[name.clone()];
        let is_name = written.starts_with(|c: char| c.is_alphabetic() || c == ':');
        if is_dynamic(written) {
            list.open = true;
            list.settings.extend(defaults(text, name, owner));
        } else if value.is_none() && is_signed(written) && (!spaced || has_signs) {
            has_signs = true;
            list.settings.push(signed(text, name, owner));
        } else if !is_name || (value.is_none() && spaced) {
            break;
        } else if value.is_some() || commas < 2 {
            // After a run of commas, which covers a template's logic, a bare word is a value.
            list.settings.push(setting(text, name, value));
        }
        if !cursor.reaches(b',') || list.settings.len() > MAX_USAGES {
            break;
        }
    }
    let has_dots = list.settings.iter().any(|setting| setting.name.contains('.'));
    if has_signs || (has_dots && matches!(owner.program, Program::Project(_))) {
        take_bare_names(&mut list);
    }
    Parsed { list, end: cursor.at }
}

/// Kubernetes' own programs want `Name=true`. Installers and other projects may take less.
fn takes_short_forms(owner: Owner) -> bool {
    !owner.program.is_component() && !matches!(owner.program, Program::Kubeadm | Program::Minikube)
}

/// For a reader to which a name by itself means on.
pub fn take_bare_names(list: &mut GateList) {
    if !takes_short_forms(list.owner) {
        return;
    }
    for setting in list.settings.iter_mut().filter(|setting| setting.site.value.is_none()) {
        setting.value = Value::Bool(true);
    }
}

/// `+Name` or `-Name`, but no flag.
pub fn is_signed(word: &str) -> bool {
    let name = word.strip_prefix(['+', '-']).filter(|name| name.starts_with(char::is_alphabetic));
    name.is_some_and(|name| name.len() > 1 && name.contains(|c: char| c.is_uppercase() || c == '.'))
}

fn signed(text: &str, entry: Span, owner: Owner) -> Setting {
    let (sign, name) = (entry.start..entry.start + 1, entry.start + 1..entry.end);
    let is_on = &text[sign.clone()] == "+";
    let value = if takes_short_forms(owner) { Value::Bool(is_on) } else { Value::Missing };
    Setting::new(Site { value: Some(sign), entry, ..Site::at(name.clone()) }, &text[name], value)
}

/// The gates of `${VARIABLE:=A=true}`, which apply when the variable is not set.
fn defaults(text: &str, word: Span, owner: Owner) -> Vec<Setting> {
    let Some(opening) = DEFAULT.find(&text[word.clone()]) else { return Vec::new() };
    let start = word.start + opening.end();
    // A default that holds another is left to the net.
    let end = text[start..word.end].find("${").map_or(word.end, |length| start + length);
    let mut settings = parse(&text[..end], start, owner).list.settings;
    settings.iter_mut().for_each(|setting| setting.site.conditional = true);
    settings
}

/// The list, and a word about it when its gates are all out of sight.
pub fn reported(list: GateList, offset: usize) -> Usages {
    let hidden = list.open && list.settings.is_empty() && list.owner.program.is_kubernetes();
    let reason = format!("the gates of {} come from a variable or a template", list.owner.program);
    let mut usages = if hidden { Usages::gap(offset, reason) } else { Usages::default() };
    usages.gates.push(list);
    usages
}

/// The value of `--emulated-version`: `1.33`, or `kube=1.33` among other components' versions.
pub fn emulation(text: &str, start: usize, owner: Owner) -> Usages {
    let mut cursor = Cursor { text, at: start };
    cursor.skip(b"\"'\\");
    loop {
        let (mut component, mut span) = ("kube", cursor.word());
        if cursor.skip(b"=") > 0 {
            (component, span) = (&text[span], cursor.word());
        }
        let version = text[span.clone()].parse().ok();
        if component == "kube" && (version.is_some() || is_dynamic(&text[span.clone()])) {
            let emulation = Some(Emulation { site: Site::at(span), version });
            return GateList { emulation, ..GateList::new(owner, Form::Flag) }.into();
        }
        if cursor.skip(b",") == 0 {
            return Usages::default();
        }
    }
}

/// As Go's `strconv.ParseBool` reads it.
pub fn parse_value(text: &str) -> Value {
    match text {
        "true" | "True" | "TRUE" | "t" | "T" | "1" => Value::Bool(true),
        "false" | "False" | "FALSE" | "f" | "F" | "0" => Value::Bool(false),
        "" => Value::Missing,
        _ if is_dynamic(text) => Value::Unknown,
        _ => Value::Invalid(text.to_owned()),
    }
}

fn setting(text: &str, span: Span, assigned: Option<Assigned>) -> Setting {
    let written = &text[span.clone()];
    let value = assigned.as_ref().map_or(Value::Missing, |it| it.value.clone());
    let split = if assigned.is_some() { written.split_once(':') } else { None };
    let (prefix, name) = split.unwrap_or(("", written));
    let prefix = (!prefix.is_empty()).then(|| prefix.to_owned());
    let site = Site {
        entry: span.start..assigned.as_ref().map_or(span.end, |it| it.end),
        value: assigned.map(|it| it.span),
        ..Site::at(span.end - name.len()..span.end)
    };
    Setting { prefix, ..Setting::new(site, name, value) }
}

impl Cursor<'_> {
    fn rest(&self) -> &[u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn skip(&mut self, bytes: &[u8]) -> usize {
        let count = self.rest().iter().take_while(|byte| bytes.contains(byte)).count();
        self.at += count;
        count
    }

    /// Skips blanks and line continuations, and says whether there were any.
    fn skip_blanks(&mut self) -> bool {
        self.skip(b" \t\n\\") > 0
    }

    /// Moves up to `byte` if only blanks come before it.
    fn reaches(&mut self, byte: u8) -> bool {
        let start = self.at;
        self.skip_blanks();
        let found = self.rest().first() == Some(&byte);
        if !found {
            self.at = start;
        }
        found
    }

    /// A name or a value. A substitution such as `${A:-x}` or `$(a b)` is part of it.
    fn word(&mut self) -> Span {
        let start = self.at;
        let mut depth = 0_usize;
        while let Some(&byte) = self.rest().first() {
            match byte {
                b'{' | b'(' => depth += 1,
                b'}' | b')' if depth > 0 => depth -= 1,
                b'\n' => break,
                _ if depth == 0 && DELIMITERS.contains(&byte) => break,
                _ => {}
            }
            self.at += 1;
        }
        start..self.at
    }

    fn value(&mut self) -> Option<Assigned> {
        if !self.reaches(b'=') {
            return None;
        }
        self.at += 1;
        self.skip(b" \t");
        let opening = self.skip(b"\"'\\");
        let span = if self.rest().starts_with(b"-") { self.at..self.at } else { self.word() };
        let closing = if opening > 0 { self.skip(b"\"'\\").min(opening) } else { 0 };
        // In code, a string may end here and have its value added to it.
        let is_added = opening > 0 && span.is_empty();
        let value = if is_added { Value::Unknown } else { parse_value(&self.text[span.clone()]) };
        Some(Assigned { value, end: span.end + closing, span })
    }
}

//! Gates: `A=true,B=false`, a map, a list of `name` and `enabled`, or a list of such strings.

use super::arguments::{Given, WRAPPING};
use super::{Reader, Reading, Scope};
use crate::input::span::Span;
use crate::scan::installer::Holds;
use crate::scan::invocation::{Invocation, Layer};
use crate::scan::owner::{Owner, Program};
use crate::scan::syntax::Text;
use crate::scan::syntax::detect::{Language, is_dynamic};
use crate::scan::syntax::tree::{Entry, Node, Shape};
use crate::scan::syntax::words::{commas, pair};
use crate::scan::usage::{Emulation, Form, Setting, Site, Value};

/// What ends a value that has no quotes of its own, as in k3d's `A=true@server:*`.
const ENDS_VALUE: [char; 14] =
    [' ', '\t', '\n', '"', '\'', '\\', ';', '|', '&', ')', ']', '}', '@', '/'];

impl Reader<'_> {
    /// The value of one `--feature-gates`, or of a key from which an installer makes one.
    pub(super) fn gate_flag(&mut self, given: &Given, to: &mut Invocation, scope: Scope) {
        let mut own = Invocation::new(to.owner, to.layer);
        self.gates(given, &mut own, scope);
        if let Some(list) = &mut own.gates {
            // The path of a patch or of `--set` names one gate among others.
            list.open |= list.form == Form::Map && scope.layer == Layer::Appends;
            list.settings.iter_mut().for_each(|it| it.site.holder = Some(given.holder.clone()));
        }
        to.append(own);
    }

    fn gates(&mut self, given: &Given, to: &mut Invocation, scope: Scope) {
        let node = given.node;
        match (&node.shape, node.get("name").and_then(Node::scalar)) {
            (_, Some(name)) => self.named_gate(name, given, to, scope),
            (Shape::Map(entries), _) => {
                to.gates_mut(Form::Map);
                entries.iter().for_each(|entry| self.mapped_gate(entry, to, scope));
            }
            (Shape::Scalar(_), _) if node.is_null() => {}
            (Shape::Scalar(list), _) => self.gate_list(list, to, scope),
            _ => {
                for (node, scope) in self.literal_parts(node, Holds::GATES, to, scope) {
                    match node.scalar().filter(|name| is_capitalised(name)) {
                        Some(name) => {
                            let site = self.site(name, node.span.clone(), scope);
                            self.add(
                                Setting::new(site, name, Value::Unknown),
                                Form::Map,
                                to,
                                scope,
                            );
                        }
                        None => self.gates(&Given { node, ..given.clone() }, to, scope),
                    }
                }
            }
        }
    }

    fn gate_list(&mut self, list: &Text, to: &mut Invocation, scope: Scope) {
        let is_dotted = matches!(to.owner.program, Program::Project(_)) && list.contains('.');
        let has_signs = list.split(',').any(|entry| is_signed(entry.trim_matches(WRAPPING)));
        let is_short = has_signs || is_dotted || scope.reading == Reading::Short;
        let bare = if is_short && takes_short_forms(to.owner) {
            Value::Bool(true)
        } else {
            Value::Missing
        };
        // A template's logic is covered by a run of commas, and a bare word after it is a value.
        let mut follows_logic = false;
        to.gates_mut(Form::Flag);
        for written in commas(list) {
            let entry = written.trimmed(&WRAPPING);
            let entry =
                if entry.contains('$') { entry } else { entry.trimmed(&['{', '}', '[', ']']) };
            let sides = pair(&entry);
            let name = entry.part(0..sides.as_ref().map_or(entry.len(), |(name, _)| name.len()));
            let name = name.trimmed(&WRAPPING);
            let setting = match sides {
                _ if is_dynamic(&name) => {
                    if let Some(default) = self.unknown(&name, Holds::GATES, to, scope) {
                        self.gate_list(&default, to, scope.conditional_if(true));
                    }
                    None
                }
                Some((_, value)) => Some(self.assigned_gate(&name, &value, &written, to, scope)),
                None if is_signed(&name) => Some(self.signed_gate(&name, to.owner, scope)),
                None if follows_logic || name.is_empty() => None,
                None => {
                    Some(Setting::new(self.site(&name, name.span(), scope), &name, bare.clone()))
                }
            };
            setting.into_iter().for_each(|setting| self.add(setting, Form::Flag, to, scope));
            follows_logic = written.is_empty();
            if self.usages.is_too_large() {
                break;
            }
        }
    }

    fn assigned_gate(
        &mut self,
        name: &Text,
        value: &Text,
        written: &Text,
        to: &mut Invocation,
        scope: Scope,
    ) -> Setting {
        let rest = value.trimmed(&WRAPPING);
        let length = rest.find(ENDS_VALUE).filter(|_| !is_dynamic(&rest)).unwrap_or(rest.len());
        let word = rest.part(0..length);
        let is_quoted = value.starts_with(['"', '\'', '\\']);
        let end = if is_quoted { written.span().end } else { word.span().end };
        let prefix = name.split_once(':').map(|(prefix, _)| prefix);
        let bare = name.after(prefix.map_or(0, |prefix| prefix.len() + 1));
        let site =
            Site { value: Some(word.span()), ..self.site(&bare, name.span().start..end, scope) };
        let value = match parse_value(&word) {
            _ if scope.reading == Reading::Verbatim && written.ends_with(['"', '\'']) => {
                Value::Invalid(written[written.rfind('=').map_or(0, |at| at + 1)..].to_owned())
            }
            Value::Unknown => self.unknown_value(word.span(), to),
            value => value,
        };
        let prefix = prefix.filter(|prefix| !prefix.is_empty()).map(str::to_owned);
        Setting { prefix, ..Setting::new(site, &bare, value) }
    }

    fn signed_gate(&mut self, entry: &Text, owner: Owner, scope: Scope) -> Setting {
        let (sign, name) = (entry.part(0..1), entry.after(1));
        let value =
            if takes_short_forms(owner) { Value::Bool(&*sign == "+") } else { Value::Missing };
        let site = Site { value: Some(sign.span()), ..self.site(&name, entry.span(), scope) };
        Setting::new(site, &name, value)
    }

    fn mapped_gate(
        &mut self,
        Entry { span, key, value }: &Entry,
        to: &mut Invocation,
        scope: Scope,
    ) {
        // Helm takes a null to mean "leave this key out". To a component it is false.
        let given = match value.scalar() {
            _ if key.is_empty() || is_dynamic(key) => {
                return drop(self.unknown(key, Holds::GATES, to, scope));
            }
            _ if value.is_null() && scope.reading != Reading::Typed => return,
            // The net does better with Nix's `lib.mkForce true`.
            None if scope.language == Language::Braces => {
                return to.gates_mut(Form::Map).open = true;
            }
            _ if value.is_null() && !scope.context.templated => Value::Bool(false),
            Some(text) if !value.is_null() => boolean(text, scope),
            _ => Value::Unknown,
        };
        let given =
            if given == Value::Unknown { self.unknown_value(span.clone(), to) } else { given };
        let site =
            Site { value: value.scalar().map(Text::span), ..self.site(key, span.clone(), scope) };
        self.add(Setting::new(site, key, given), Form::Map, to, scope);
    }

    /// `{name: A, enabled: true}`, which k0s may give to some `components` only.
    fn named_gate(&mut self, name: &Text, given: &Given, to: &mut Invocation, scope: Scope) {
        let item = given.node;
        if is_dynamic(name) {
            return drop(self.unknown(name, Holds::GATES, to, scope));
        }
        let value = item.get("enabled").or(item.get("value")).and_then(Node::scalar);
        let unset =
            given.carrier.row.and_then(|(_, row)| row.unset).map_or(Value::Unknown, Value::Bool);
        let site =
            Site { value: value.map(Text::span), ..self.site(name, item.span.clone(), scope) };
        let mut setting = Setting::new(site, name, value.map_or(unset, |it| boolean(it, scope)));
        setting.site.holder = Some(given.holder.clone());
        let components = item.get("components").map_or(&[][..], Node::items).iter();
        let programs = components.filter_map(|it| scope.context.owners.executable(it.text()?));
        let programs: Vec<Program> = programs.collect();
        if programs.is_empty() {
            return self.add(setting, Form::Map, to, scope);
        }
        for program in programs {
            let mut own = Invocation::new(Owner { program, ..to.owner }, to.layer);
            self.add(setting.clone(), Form::Map, &mut own, scope);
            self.keep(own, scope);
        }
    }

    /// What stands where a gate would may be an expression or a word of a sentence.
    fn add(&mut self, setting: Setting, form: Form, to: &mut Invocation, scope: Scope) {
        let (name, list) = (setting.name.as_str(), to.gates_mut(form));
        let is_identifier = name.starts_with(char::is_alphanumeric)
            && name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
        let capitals = name.chars().filter(char::is_ascii_uppercase).count();
        // A component's flag takes every `name=value` for a gate.
        let is_strict = form == Form::Flag && list.owner.program.is_component();
        let is_plausible = match setting.value {
            Value::Bool(_) => true,
            Value::Missing | Value::Invalid(_) if is_strict && setting.site.value.is_some() => true,
            Value::Missing => capitals > 1 && !name.contains(['_', '.']),
            Value::Invalid(_) | Value::Unknown => capitals > 0 || name.contains('.'),
        };
        if scope.context.names.kind(name).is_some() || (is_identifier && is_plausible) {
            list.settings.push(setting);
        } else {
            list.open = true;
        }
    }

    /// The value of `--emulated-version`: `1.33`, or `kube=1.33` among other components' versions.
    pub(super) fn emulation(&mut self, value: &Node, to: &mut Invocation, scope: Scope) {
        for entry in value.items().iter().filter_map(Node::scalar).flat_map(commas) {
            let entry = entry.trimmed(&WRAPPING);
            let written = match pair(&entry) {
                Some((component, version)) if &*component == "kube" => version,
                Some(_) => continue,
                None => entry,
            };
            let version = written.parse().ok();
            if version.is_some() || is_dynamic(&written) {
                let site = self.site(&written, written.span(), scope);
                to.gates_mut(Form::Flag).emulation = Some(Emulation { site, version });
            }
        }
    }

    fn unknown_value(&mut self, span: Span, to: &Invocation) -> Value {
        self.list_as_unread(
            span.start,
            &format!("the value of a gate of {} comes", to.owner.program),
            to,
            None,
        );
        Value::Unknown
    }
}

/// Kubernetes' own programs want `Name=true`. Installers and other projects may take less.
fn takes_short_forms(owner: Owner) -> bool {
    !owner.program.is_component() && !matches!(owner.program, Program::Kubeadm | Program::Minikube)
}

/// `+Name` or `-Name`, but no flag.
fn is_signed(word: &str) -> bool {
    let name = word.strip_prefix(['+', '-']).filter(|name| name.starts_with(char::is_alphabetic));
    name.is_some_and(|name| name.len() > 1 && name.contains(|c: char| c.is_uppercase() || c == '.'))
}

pub fn is_capitalised(text: &str) -> bool {
    let is_constant = matches!(text, "True" | "False" | "Null" | "None");
    text.starts_with(|c: char| c.is_ascii_uppercase())
        && text.chars().all(char::is_alphanumeric)
        && !is_constant
}

/// As Go's `strconv.ParseBool` reads it.
fn parse_value(text: &str) -> Value {
    match text {
        "true" | "True" | "TRUE" | "t" | "T" | "1" => Value::Bool(true),
        "false" | "False" | "FALSE" | "f" | "F" | "0" => Value::Bool(false),
        "" => Value::Missing,
        _ if is_dynamic(text) => Value::Unknown,
        _ => Value::Invalid(text.to_owned()),
    }
}

/// Kubernetes reads YAML 1.1, in which `yes` and `on` without quotes are booleans. Installers such
/// as kOps take strings too, and pass them to the flag.
fn boolean(value: &Text, scope: Scope) -> Value {
    let lower = value.to_ascii_lowercase();
    // YAML knows `yes`, `Yes` and `YES`, but not `yEs`.
    let is_keyword = !value.is_quoted
        && (value.get(1..) == lower.get(1..) || **value == lower.to_ascii_uppercase());
    match lower.as_str() {
        // A run of commas covers a template's logic, and a dot is a reference in Jsonnet.
        _ if is_dynamic(value) || value.contains(",,") || value.contains('.') => Value::Unknown,
        "true" | "yes" | "y" | "on" if is_keyword => Value::Bool(true),
        "false" | "no" | "n" | "off" if is_keyword => Value::Bool(false),
        _ if scope.reading != Reading::Typed => parse_value(value.trim()),
        _ if value.is_quoted => Value::Invalid(format!("\"{}\"", &**value)),
        _ => Value::Invalid(value.to_string()),
    }
}

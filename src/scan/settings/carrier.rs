//! Which keys, variables and options carry settings to a program.
//!
//! Every program has flags, and many share names such as `--port` with a component. So an owner is
//! sure only where the component is named right at its flags, never because of what lies around.

use super::arguments::{Given, starts_with_flag};
use super::{Reader, Scope};
use crate::input::span::Span;
use crate::scan::installer::{Holds, Installer, Key};
use crate::scan::invocation::{EMULATED_VERSION, FEATURE_GATES, Invocation, Layer};
use crate::scan::owner::context::Context;
use crate::scan::owner::words::words;
use crate::scan::owner::{MatchBy, Owner, Program};
use crate::scan::syntax::Text;
use crate::scan::syntax::detect::Language;
use crate::scan::syntax::tree::{Entry, Node, Shape};
use crate::scan::vocabulary::WORDS;

#[derive(Clone, Copy)]
pub(super) struct Carrier {
    pub owner: Owner,
    pub holds: Holds,
    pub layer: Layer,
    /// The row that describes it, unless only its name does.
    pub row: Option<(&'static Installer, &'static Key)>,
}

/// The name of a key, a variable or an option.
pub(super) struct Name<'n> {
    text: &'n str,
    words: Vec<String>,
    /// How many words remain without those at the end that only say "arguments".
    stem: usize,
}

impl Reader<'_> {
    /// Reads the value if the key carries it to a program, and says whether it does.
    pub(super) fn carried(&mut self, key: &Text, value: &Node, span: &Span, scope: Scope) -> bool {
        let own = self.carrier(key, value, span, scope).filter(|it| it.accepts(value));
        let linked = self.linked(key, value, scope);
        let is_named = own.is_some_and(|it| it.owner.sure && it.owner.program.is_component());
        if linked.is_empty() || is_named {
            own.iter().for_each(|carrier| self.read(*carrier, key, value, span, scope));
            return own.is_some();
        }
        let first = self.usages.invocations.len();
        for carrier in linked {
            let scope = self.inside(scope);
            self.read(carrier, key, value, span, scope);
        }
        let is_from_afar = self.input.links.iter().any(|link| link.name == **key);
        for invocation in &mut self.usages.invocations[first..] {
            // The command that uses the variable may set more.
            invocation.gates.iter_mut().for_each(|list| list.open = true);
            // Files that are out of view may use the variable too.
            invocation.visit(&mut |site| site.route = site.route.unless(is_from_afar));
        }
        true
    }

    fn carrier(&self, key: &str, value: &Node, span: &Span, scope: Scope) -> Option<Carrier> {
        let listed = scope.context.installers.key(&self.keys, scope.installer);
        if let Some((installer, row)) = listed {
            let appends = installer.plus_appends && key.ends_with('+');
            let layer = if appends { Layer::Appends } else { row.layer };
            return Some(Carrier {
                owner: row.feeds.0.surely(),
                holds: row.holds,
                layer,
                row: listed,
            });
        }
        if !value.has_alias && scope.adjacent.is_none() && !self.hints.has_settings(span) {
            return None;
        }
        let (name, squashed) = (Name::new(key), self.keys.last()?);
        let flag = WORDS.names.flags.iter().find(|(ending, _)| squashed.ends_with(ending));
        let (owner, holds, layer) = match flag.map(|(_, flag)| flag.as_str()) {
            Some(flag @ (FEATURE_GATES | EMULATED_VERSION)) => {
                (scope.context.under_key(key).owner, Holds::Flag(flag), scope.layer)
            }
            Some(flag) => {
                let owner = scope.context.under_key(key).owner;
                let reaches = matches!(owner.program, Program::KubeApiserver | Program::Kubernetes);
                let owner =
                    reaches.then_some(Owner { program: Program::KubeApiserver, ..owner })?;
                (owner, Holds::Flag(flag), Layer::Appends)
            }
            None => {
                let (owner, holds) = name.destination(value, scope)?;
                let is_variable = !key.starts_with('-') && !key.contains(char::is_lowercase);
                let is_part = is_variable || !owner.sure;
                (owner, holds, if is_part { Layer::Appends } else { Layer::Merges })
            }
        };
        Some(Carrier { owner, holds, layer, row: None })
    }

    /// The programs that get this variable, if this is an assignment to it.
    fn linked(&mut self, name: &str, value: &Node, scope: Scope) -> Vec<Carrier> {
        let above = self.keys[..self.keys.len() - 1].last().map(String::as_str);
        let is_assignment = match scope.language {
            Language::Hcl => matches!(above, None | Some("variable" | "locals")),
            Language::Yaml | Language::Json => matches!(above, Some("env" | "environment")),
            language => language.is_script(),
        };
        let links = self.links.iter().filter(|link| is_assignment && link.name == name);
        let carriers = links.map(|link| Carrier {
            owner: link.owner,
            holds: link.holds,
            layer: Layer::Appends,
            row: None,
        });
        let carriers: Vec<Carrier> = carriers.collect();
        if !carriers.is_empty() && !self.assigned.iter().any(|known| known == name) {
            self.assigned.push(name.to_owned());
        }
        carriers.into_iter().filter(|carrier| carrier.accepts(value)).collect()
    }

    fn read(&mut self, carrier: Carrier, key: &Text, value: &Node, span: &Span, scope: Scope) {
        let scope = Scope { adjacent: None, ..scope.owned_by(Some(carrier.owner)) };
        let mut invocation = Invocation::new(carrier.owner, scope.in_layer(carrier.layer).layer);
        let value = Given { node: value, holder: span.clone(), carrier };
        match carrier.holds {
            Holds::Fields => return self.part_of_document(key, &value, scope),
            Holds::PrefixedArgument => return self.prefixed_arguments(&value, scope),
            Holds::Flag(flag) => self.derived_flag(flag, key, &value, &mut invocation, scope),
            Holds::Arguments | Holds::DashedArguments => {
                // `--kubelet-arg a=1` is an entry by itself, where `kubelet-arg:` holds some.
                self.arguments(&value, &mut invocation, scope);
                if let ([flag], true) = (&mut invocation.flags[..], is_option_for_one(key)) {
                    (flag.site.entry, flag.site.route) = (span.clone(), key.route);
                    let lists = invocation.gates.iter_mut().flat_map(|list| &mut list.settings);
                    let sites = lists
                        .map(|it| &mut it.site)
                        .chain(flag.items.iter_mut().map(|it| &mut it.site));
                    sites.for_each(|site| site.holder = Some(span.clone()));
                }
            }
        }
        self.note_insertions(span, carrier.holds, &mut invocation);
        self.keep(invocation, scope);
    }
}

fn is_option_for_one(key: &str) -> bool {
    key.starts_with("--") && key.ends_with("-arg")
}

impl Carrier {
    /// The one field that the value is, if it is no map of fields.
    pub fn field(&self) -> Option<&'static str> {
        self.row?.1.field.as_deref()
    }

    /// False where the value shows that the name means something else.
    fn accepts(&self, value: &Node) -> bool {
        match (self.holds, &value.shape) {
            (Holds::Fields, _) => self.field().is_some() || !value.entries().is_empty(),
            (_, Shape::Command(_)) => false,
            (Holds::DashedArguments, Shape::Map(entries)) => {
                entries.iter().any(|entry| entry.key.starts_with("--"))
            }
            (Holds::DashedArguments, Shape::Opaque(expression)) => {
                expression.parts.iter().any(|part| self.accepts(part))
            }
            (Holds::DashedArguments, _) => starts_with_flag(value.items()),
            _ => true,
        }
    }
}

impl<'a> Scope<'a> {
    /// The scope of the value of a key that carries nothing itself.
    pub(super) fn under(self, key: &str) -> Self {
        let adjacent = Name::new(key).component(self.context);
        Self { context: self.context.under_path(key), adjacent, ..self }
    }
}

impl<'n> Name<'n> {
    pub fn new(text: &'n str) -> Self {
        let (words, lists) = (words(text), &WORDS.names);
        let is_filler = |word: &&String| {
            [&lists.arguments, &lists.settings, &lists.qualifiers].iter().any(|list| list.has(word))
        };
        let stem = words.len() - words.iter().rev().take_while(is_filler).count();
        Self { text, words, stem }
    }

    pub fn holds(&self) -> Option<Holds> {
        let last = self.words.last()?;
        let settings = WORDS.names.settings.has(last).then_some(Holds::DashedArguments);
        WORDS.names.arguments.has(last).then_some(Holds::Arguments).or(settings)
    }

    pub fn has(&self, word: &str) -> bool {
        self.words.iter().any(|own| own == word)
    }

    /// Whose flags or fields a value under this name holds.
    fn destination(&self, value: &Node, scope: Scope) -> Option<(Owner, Holds)> {
        // A name such as `extraArgs` says nothing of whose they are.
        let is_generic = self.stem == 0;
        let named = self.component(scope.context).or(scope.adjacent.filter(|_| is_generic));
        let is_field = |entry: &Entry| !entry.key.starts_with("--") && &*entry.key != "kind";
        let has_fields = !value.entries().is_empty() && value.entries().iter().all(is_field);
        let is_file = self.has("config") && has_fields;
        if let Some(owner) = named.filter(|it| is_file && it.program == Program::Kubelet) {
            return Some((owner, Holds::Fields));
        }
        let is_variable = scope.language.is_script() && !self.text.starts_with('-');
        // In /etc/default/kubelet, `ARGS` are surely the kubelet's.
        let is_own_file = is_variable && is_generic && scope.context.owner.program.is_component();
        let around = scope.surrounding().filter(|_| is_generic || is_variable);
        let owner = named.or(is_own_file.then_some(scope.context.owner)).or(around)?;
        let holds = match self.holds() {
            Some(Holds::Arguments) if named.is_some() || !is_variable => Holds::Arguments,
            None if !is_variable && (named.is_none() || is_generic) => return None,
            _ => Holds::DashedArguments,
        };
        Some((owner, holds))
    }

    /// The component that the name itself gives. `KUBELET_EXPORTER_ARGS` only hints at one.
    pub fn component(&self, context: Context) -> Option<Owner> {
        let owners = context.owners;
        owners.mentioned(self.text).or_else(|| owners.stem(MatchBy::Role, self.text))?;
        // A role that is not taken must not leave the outer component as the answer.
        let outer = context.owner.program.is_component().then(|| Program::Kubernetes.likely());
        let owner = context.owned_by(outer).under_key(self.text).owner;
        let is_plain =
            self.words[..self.stem].last().is_some_and(|it| WORDS.names.component_endings.has(it));
        owner.program.is_component().then_some(Owner { sure: owner.sure && is_plain, ..owner })
    }
}

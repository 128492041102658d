//! Reads a file's tree once, into invocations, documents and queries.
//!
//! `walk` goes down the tree, and into every text that a string or a here-document embeds. At each
//! key, variable and option, `carrier` says whether the value is bound for a program. If it is,
//! `arguments`, `gates` or `fields` reads it. `script`, `command` and `program` do the same for commands.

mod arguments;
mod carrier;
mod command;
mod editors;
mod fields;
mod gates;
mod items;
mod objects;
mod program;
mod script;
mod unknown;
mod walk;

use std::collections::HashMap;
use std::collections::hash_map::Entry;

pub use editors::without_search_patterns;
pub use walk::too_deep;

use super::hints::Hints;
use super::installer::Installer;
use super::invocation::{Invocation, Layer, Unit};
use super::owner::context::Context;
use super::owner::{Owner, Program};
use super::syntax::Text;
use super::syntax::detect::Language;
use super::syntax::template::Template;
use super::usage::{Form, Handling, Site, Usages};
use super::variables::Link;
use crate::input::span::{Span, covers, joined};

/// How many times one text may be embedded in another.
pub const MAX_EMBEDDING: u8 = 16;

/// How many variables in a row are followed, as in `A=…`, `B=$A`, `kubelet $B`.
const MAX_CHAIN: usize = 3;

/// The most variables that are followed in one file.
const MAX_LINKS: usize = 200;

/// One file, with what is known of it before it is parsed.
pub struct Input<'a> {
    pub path: &'a str,
    pub template: &'a Template<'a>,
    pub hints: Hints,
    /// The variables that other files pass to a program.
    pub links: &'a [Link],
}

struct Reader<'a> {
    input: &'a Input<'a>,
    hints: Hints,
    /// The variables whose assignments this pass reads.
    links: &'a [Link],
    /// The variables that the invocations so far have used.
    wanted: Vec<Link>,
    assigned: Vec<String>,
    /// The variables that hold a component's executable or image.
    programs: HashMap<String, Program>,
    /// From the root to here, squashed. An object's kind counts as a key.
    keys: Vec<String>,
    /// The invocation that each holder has begun for a program.
    begun: HashMap<(usize, Program, Part), usize>,
    last_id: usize,
    /// What YAML aliases repeat.
    repeated: Vec<Span>,
    usages: Usages,
}

/// What the way from the root says of a node.
#[derive(Clone, Copy)]
struct Scope<'a> {
    context: Context<'a>,
    /// The component that the key right above names.
    adjacent: Option<Owner>,
    installer: Option<&'static Installer>,
    /// Set inside an installer's object or a configuration file. Elsewhere each holder is a unit.
    unit: Option<Unit>,
    /// The map, list or command whose members add up to one command line.
    holder: usize,
    layer: Layer,
    language: Language,
    reading: Reading,
    is_conditional: bool,
    /// How many maps, lists and commands lie around it, in all the texts that embed it.
    depth: usize,
    /// Of the text that is being read. One that it embeds must be shorter.
    length: usize,
}

/// How literally the program takes what is written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
    Ordinary,
    /// A component decodes the map itself, so `"true"` in quotes is a type error.
    Typed,
    /// No shell strips the quotes from a container's arguments.
    Verbatim,
    /// An installer's option, to which a gate's name by itself means on.
    Short,
    /// The document is damaged, and may have lost the very key that names the owner.
    Damaged,
}

/// The parts of one holder that are kept apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    CommandLine,
    GateMap,
    DerivedFlags,
}

/// A variable is often assigned above its use, so the file is read again when a use is new.
pub fn read(input: &Input, context: Context) -> Usages {
    let root = Text::new(input.template.text());
    let mut links = input.links.to_vec();
    for pass in 0.. {
        let mut reader = Reader::new(input, &links);
        reader.text(&root, Language::of_name(input.path), Scope::of_file(input.path, context));
        let (usages, mut wanted) = reader.finish();
        wanted.retain(|link| !links.contains(link) && link.assignments(&root).next().is_some());
        if wanted.is_empty() || pass == MAX_CHAIN {
            return usages;
        }
        links.extend(wanted);
    }
    Usages::default()
}

impl<'a> Reader<'a> {
    fn new(input: &'a Input<'a>, links: &'a [Link]) -> Self {
        let mut hints = input.hints.clone();
        hints.add_settings(links.iter().flat_map(|link| link.assignments(input.template.text())));
        Self {
            input,
            hints,
            links,
            wanted: Vec::new(),
            assigned: Vec::new(),
            programs: HashMap::new(),
            keys: Vec::new(),
            begun: HashMap::new(),
            last_id: 0,
            repeated: Vec::new(),
            usages: Usages::default(),
        }
    }

    fn finish(mut self) -> (Usages, Vec<Link>) {
        let is_followed = |link: &Link| self.assigned.contains(&link.name);
        self.usages.gaps.retain(|gap| !gap.link.as_ref().is_some_and(is_followed));
        let repeated = joined(self.repeated);
        self.usages.visit(|site| {
            site.aliased =
                [&site.name].into_iter().chain(&site.value).any(|it| covers(&repeated, it));
        });
        for invocation in &mut self.usages.invocations {
            let is_proxy = invocation.owner.program == Program::KubeProxy;
            let has_file =
                invocation.flags_named("--config").any(|it| it.value.as_deref() != Some(""));
            if let Some(list) = invocation.gates.as_mut().filter(|_| is_proxy && has_file) {
                list.handling = Handling::Ignored;
            }
        }
        self.usages.assigned = self.assigned;
        (self.usages, self.wanted)
    }

    fn next_id(&mut self) -> usize {
        self.last_id += 1;
        self.last_id
    }

    /// The scope of the members of a map, a list or a command.
    fn inside<'s>(&mut self, scope: Scope<'s>) -> Scope<'s> {
        Scope { holder: self.next_id(), depth: scope.depth + 1, ..scope }
    }

    fn site(&mut self, name: &Text, entry: Span, scope: Scope) -> Site {
        self.usages.added += 1;
        Site {
            entry,
            route: name.route,
            conditional: scope.is_conditional,
            ..Site::at(name.span())
        }
    }

    fn keep(&mut self, mut invocation: Invocation, scope: Scope) {
        if invocation.flags.is_empty() && invocation.gates.is_none() && !invocation.open {
            return;
        }
        invocation.unit = scope.unit.unwrap_or(Unit(scope.holder));
        let is_foreign = matches!(invocation.owner.program, Program::Other | Program::Project(_));
        if is_foreign && scope.reading == Reading::Damaged {
            invocation.owner = Owner::UNKNOWN;
        }
        if let Some(list) = &mut invocation.gates {
            (list.owner, list.layer) = (invocation.owner, invocation.layer);
            list.open |= invocation.open;
            if scope.installer.is_some_and(|it| it.logs_unknown_gates) {
                list.handling = Handling::LogsUnknown;
            }
        }
        invocation.open |= scope.context.templated;
        let part = match invocation.gates.as_ref().map(|list| list.form) {
            Some(Form::Map) => Part::GateMap,
            None if !invocation.has_written_flags() => Part::DerivedFlags,
            _ => Part::CommandLine,
        };
        let invocations = &mut self.usages.invocations;
        match self.begun.entry((scope.holder, invocation.owner.program, part)) {
            Entry::Occupied(begun) => invocations[*begun.get()].append(invocation),
            Entry::Vacant(place) => {
                place.insert(invocations.len());
                invocations.push(invocation);
            }
        }
    }
}

impl<'a> Scope<'a> {
    fn of_file(path: &str, context: Context<'a>) -> Self {
        Self {
            context,
            adjacent: None,
            installer: context.installers.of_file(path),
            unit: None,
            holder: 0,
            layer: Layer::Merges,
            language: Language::Prose,
            reading: Reading::Ordinary,
            is_conditional: false,
            depth: 0,
            length: usize::MAX,
        }
    }

    fn owned_by(self, owner: Option<Owner>) -> Self {
        Self { context: self.context.owned_by(owner), ..self }
    }

    fn conditional_if(self, is_conditional: bool) -> Self {
        Self { is_conditional: self.is_conditional || is_conditional, ..self }
    }

    /// Whatever is found in a patch or a variable stays a part, however whole it looks.
    fn in_layer(self, layer: Layer) -> Self {
        if self.layer == Layer::Appends { self } else { Self { layer, ..self } }
    }

    /// The component that the surroundings point to, which is never sure.
    fn surrounding(self) -> Option<Owner> {
        let program = self.context.owner.program;
        program.is_component().then(|| program.likely())
    }
}

//! One command: a script's, a unit's, a container's, or any list of words.

use super::arguments::{self, Argument, Given, is_flag, split, starts_with_flag};
use super::carrier::Carrier;
use super::program::Run;
use super::{Reader, Reading, Scope};
use crate::scan::installer::Holds;
use crate::scan::invocation::{Invocation, Layer};
use crate::scan::owner::{Owner, Program};
use crate::scan::syntax::Text;
use crate::scan::syntax::detect::Language;
use crate::scan::syntax::tree::{Node, Shape, hull};
use crate::scan::syntax::words::{pair, substitution_end};
use crate::scan::vocabulary::WORDS;

impl Reader<'_> {
    /// One command. Gives the scope of what it reads, such as a here-document.
    pub(super) fn command<'s>(&mut self, words: &[Node], scope: Scope<'s>) -> Scope<'s> {
        let scope = self.inside(scope);
        let is_script =
            scope.context.embedding == 1 && Language::of_name(self.input.path).is_some();
        if !(is_script && self.keys.is_empty()) && self.reads_as_sentence(words, scope) {
            self.usages.sentences.push(hull(words.iter().map(|word| &word.span)));
            return scope;
        }
        let words = &self.spaced_assignment(words, scope);
        match self.program(words, scope) {
            Run::Ours(owner, start) => {
                self.options(&words[..start], scope);
                let scope = scope.owned_by(Some(owner)).in_layer(Layer::Whole);
                // What `add_flag kubelet --a` or `$KUBELET --a` does with its words is not known.
                let as_given = if owner.sure { Node::clone } else { Node::uneditable };
                self.run(owner, &Vec::from_iter(words[start..].iter().map(as_given)), scope);
                return scope;
            }
            Run::Stranger(name) => return self.stranger(name, words, scope),
            Run::Nothing => match scope.surrounding().filter(|_| starts_with_flag(words)) {
                // A file of bare arguments that is named for its component, as MicroK8s keeps.
                Some(_) if scope.context.embedding == 1 && self.keys.is_empty() => {
                    self.run(scope.context.owner, words, scope.in_layer(Layer::Whole))
                }
                Some(owner) => self.run(owner, words, scope.in_layer(Layer::Appends)),
                None => self.options(words, scope),
            },
        }
        scope
    }

    fn run(&mut self, owner: Owner, words: &[Node], scope: Scope) {
        if !owner.program.is_component() {
            return self.options(words, scope);
        }
        let words = words.split(|word| word.text() == Some("--")).next().unwrap_or_default();
        let node = &Node::list(words.iter().flat_map(split_unless_quoted).collect());
        let carrier =
            Carrier { owner, holds: Holds::DashedArguments, layer: scope.layer, row: None };
        let mut invocation = Invocation::new(owner, scope.layer);
        let given = Given { node, holder: node.span.clone(), carrier };
        self.words(node.items(), &given, &mut invocation, scope);
        invocation.flags.iter_mut().for_each(|flag| flag.site.holder = None);
        self.note_insertions(&node.span, carrier.holds, &mut invocation);
        self.keep(invocation, scope);
    }

    fn stranger<'s>(&mut self, name: &str, words: &[Node], scope: Scope<'s>) -> Scope<'s> {
        let (programs, owners) = (&WORDS.programs, scope.context.owners);
        let is_writer = programs.editors.has(name) || programs.printers.has(name);
        let arguments = arguments::parse(words, Holds::DashedArguments);
        let is_name =
            |word: &&str| !is_writer && !word.contains([' ', '\n', '=']) && !word.starts_with('-');
        let outsider = arguments
            .iter()
            .filter_map(Argument::operand)
            .filter(is_name)
            .find_map(|it| owners.outsider(it));
        let scope = scope.owned_by(outsider.map(Program::likely));
        let is_known = outsider.is_some() || scope.context.installers.has_program(name);
        let is_data = !matches!(scope.language, Language::Shell | Language::Unit);
        let unknown: Vec<Node> = words.iter().map(Node::uneditable).collect();
        let prints_flags = programs.printers.has(name) && starts_with_flag(&words[1..]);
        match name {
            _ if programs.searchers.has(name) => {}
            "sed" => {
                unknown.iter().filter_map(Node::scalar).for_each(|it| self.sed_script(it, scope))
            }
            "jq" | "yq" => {
                unknown.iter().filter_map(Node::scalar).for_each(|it| self.filter(it, scope))
            }
            // `echo --max-pods=50 >> args/kubelet`
            _ if let Some(owner) = scope.surrounding().filter(|_| prints_flags) => {
                self.run(owner, &unknown[1..], scope.in_layer(Layer::Appends))
            }
            _ if (is_known || is_data) && !is_writer => self.options(words, scope),
            _ => self.options(&unknown, scope),
        }
        scope
    }

    /// The arguments of a program that is no component. An option is read as a key would be.
    fn options(&mut self, words: &[Node], scope: Scope) {
        let leading = words.iter().take_while(|word| !word.text().is_some_and(is_flag)).count();
        // In an environment file, `ARGS=--a --b` needs no quotes.
        let last = leading.checked_sub(1).and_then(|last| assignment(words[last].scalar()?));
        if let Some((name, value)) =
            last.filter(|(_, value)| is_flag(value) && leading < words.len())
        {
            self.options(&words[..leading - 1], scope);
            let value = Node::list([&[value.into()], &words[leading..]].concat());
            return self.entry(&name, &value, words[leading - 1].span.start..value.span.end, scope);
        }
        for argument in arguments::parse(words, Holds::DashedArguments) {
            match argument {
                Argument::Flag { name, value: Some(value), .. }
                    if WORDS.programs.setters.has(&name) =>
                {
                    value
                        .items()
                        .iter()
                        .filter_map(Node::scalar)
                        .for_each(|it| self.helm_values(it, scope))
                }
                Argument::Flag { name, value, entry } => {
                    let is_foreign =
                        matches!(scope.context.owner.program, Program::Other | Program::Project(_));
                    self.usages.foreign_flags.extend(is_foreign.then(|| name.span()));
                    value.iter().for_each(|value| self.entry(&name, value, entry.clone(), scope));
                }
                Argument::Operand(word) => self.operand(word, scope),
            }
        }
    }

    pub(super) fn operand(&mut self, node: &Node, scope: Scope) {
        self.note_program(node, scope);
        let Some(word) = node.scalar() else { return self.node(node, scope) };
        let (name, value) = assignment(word).unzip();
        let inner = value.as_ref().unwrap_or(word);
        let is_substitution =
            inner.starts_with("$(") && substitution_end(inner.as_bytes(), 0) == Some(inner.len());
        if is_substitution {
            self.text(&inner.part(2..inner.len() - 1).opaque(), None, scope);
        }
        match name.zip(value.clone()) {
            Some((name, value)) => self.entry(&name, &value.into(), node.span.clone(), scope),
            None if is_substitution => {}
            None if word.contains([' ', '\n', '{']) => self.text(word, None, scope),
            None => {}
        }
    }

    /// `IMAGE=registry/kubelet:v1` makes `$IMAGE` the kubelet.
    pub(super) fn note_program(&mut self, word: &Node, scope: Scope) {
        let Some((name, value)) = word.text().and_then(|word| word.split_once('=')) else { return };
        if let Some(program) = self.executable(value, scope).filter(|it| it.is_component()) {
            self.programs.insert(name.to_owned(), program);
        }
    }

    /// Reads Make's `A := b c` and PowerShell's `$a = …`, and gives the words that are left.
    fn spaced_assignment(&mut self, words: &[Node], scope: Scope) -> Vec<Node> {
        let is_sign = |word: &Node| matches!(word.text(), Some("=" | ":=" | "?=" | "+="));
        let is_declarer =
            |word: &&Node| word.text().is_some_and(|it| WORDS.programs.declarers.has(it));
        let (name, values) = match &words[words.iter().take_while(is_declarer).count()..] {
            [name, sign, values @ ..] if is_sign(sign) && !values.iter().any(is_sign) => {
                (name, values)
            }
            _ => return words.to_vec(),
        };
        let Some(name) = name.scalar() else { return words.to_vec() };
        let name = name.after(name.rfind(['$', ':']).map_or(0, |at| at + 1));
        let value = match values {
            [only] => only.uneditable(),
            several => Node::list(several.iter().map(Node::uneditable).collect()),
        };
        self.entry(&name, &value, hull(words.iter().map(|word| &word.span)), scope);
        Vec::new()
    }

    /// Reads a container's command, and gives the keys that this has used up.
    pub(super) fn container(&mut self, map: &Node, scope: Scope) -> Vec<&'static str> {
        let is_list =
            |key: &&str| map.get(key).is_some_and(|it| matches!(it.shape, Shape::List(_)));
        let command = ["command", "entrypoint"].into_iter().find(is_list);
        let keys =
            Vec::from_iter(command.into_iter().chain(["args", "cmd"].into_iter().find(is_list)));
        let mut words: Vec<Node> =
            keys.iter().filter_map(|key| map.get(key)).flat_map(Node::items).cloned().collect();
        let has_image = map.get("image").is_some();
        // With no command, the image says what runs. A patch names only the container.
        if starts_with_flag(&words) {
            let is_ours =
                |it: &&Node| it.text().and_then(|it| self.executable(it, scope)).is_some();
            let is_anothers =
                |it: &&Node| it.text().is_some_and(|it| scope.context.owners.name(it).is_none());
            let program = map.get(if has_image { "image" } else { "name" }).filter(is_ours);
            let Some(program) = program.or(map.get("name").filter(is_anothers)) else {
                return Vec::new();
            };
            if !is_ours(&program) {
                self.usages.foreign_flags.extend(words.iter().map(|word| word.span.clone()));
            }
            words.insert(0, program.clone());
        } else if command.is_none() && !has_image {
            return Vec::new();
        }
        let reading = if has_image && scope.reading == Reading::Ordinary {
            Reading::Verbatim
        } else {
            scope.reading
        };
        let (words, scripts): (Vec<Node>, Vec<Node>) =
            words.into_iter().partition(super::walk::is_word);
        self.command(&words, Scope { reading, ..scope });
        scripts.iter().for_each(|script| self.node(script, scope));
        keys
    }
}

/// A shell has cut its words already. An item of a list may still hold several.
fn split_unless_quoted(word: &Node) -> Vec<Node> {
    if word.text().is_some_and(|it| it.contains('=') && !it.contains(" --")) {
        vec![word.clone()]
    } else {
        split(word)
    }
}

/// The name and the value of `A=b`, `A+=b`, `a.b=c` or `${A:=b}`.
fn assignment(word: &Text) -> Option<(Text, Text)> {
    let is_default = word.starts_with("${") && word.ends_with('}') && word.contains(":=");
    let word = &if is_default { word.part(2..word.len() - 1).opaque() } else { word.clone() };
    let (name, value) = pair(word)?;
    let name = word.part(0..name.trim_end_matches(['+', '?', ':', ' ']).len());
    let is_part = |c: char| c.is_ascii_alphanumeric() || "_-.$:".contains(c);
    let bare = name.after(name.rfind(['$', ':']).map_or(0, |at| at + 1));
    (!bare.is_empty() && name.chars().all(is_part)).then_some((bare, value))
}

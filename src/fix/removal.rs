//! What has to go with an entry, so that nothing is left empty: the flag that held one gate, the
//! key that held one flag, and so on outwards.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::layers::Layers;
use super::layout::Layout;
use super::proposal::{Left, Operation, Proposal, Rewording, TEMPLATED, UNPROVED};
use super::tree::{Form, Id, ROOT, Run, Tree};
use crate::input::span::Span;
use crate::regexes::pattern;
use crate::scan::invocation::{ENABLE_PLUGINS, Layer};
use crate::scan::syntax::Syntax;
use crate::scan::usage::Site;
use crate::scan::vocabulary::WORDS;

const LEFT_EMPTY: Left = "it is the last entry, and what holds it can neither go nor be empty";
const LAYERED: Left =
    "without the key that holds it another layer's settings may take over, so leave that key empty";
const NEEDS_VALUE: Left = "it is all that a variable holds, and an empty one may not be harmless";
const NOT_LITERAL: Left = "it holds a variable or a command, which may stand for more";
const SEARCHED: Left = "a command such as `sed` looks for what would go, or a file sets it too";

const MAY_UNCOVER: &str = "without this argument, one of the same name in another layer may count";
const UNCOVERS: &str = "without this argument, an earlier one of the same name may count";

/// `--kubelet-arg=` or `--kubelet-arg "`.
static OPTION: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?-u)\A["']?--[\w-]+[=\s"'\\]+\z"#));

pub struct Removal<'r> {
    pub tree: &'r Tree<'r>,
    pub site: &'r Site,
    pub layers: Layers<'r>,
    /// For the span of each flag, what holds it.
    pub holders: &'r HashMap<Span, Span>,
    /// The program merges repeated flags, and does not take just the last.
    pub repeats_add_up: bool,
}

/// What has nothing left in it.
enum Spent {
    Members(Run),
    /// A whole string of arguments.
    Arguments(Id),
    /// A whole string of gates, plugins or APIs.
    Entries(Id),
}

impl Removal<'_> {
    pub fn of_flag(&self, leaf: Id) -> Result<Proposal, Left> {
        self.layers.require_unnumbered_arguments(self.tree, leaf)?;
        self.settle(self.argument(leaf, &self.site.entry)?)
    }

    /// Of a gate, a plugin or an API version.
    pub fn of_entry(&self, leaf: Id) -> Result<Proposal, Left> {
        let (tree, entry) = (self.tree, &self.site.entry);
        let is_whole_string = tree[leaf].syntax != Some(Syntax::Commas)
            && tree[leaf].form == Form::Scalar
            && tree.is_same_text(&tree[leaf].span, entry);
        self.settle(match is_whole_string {
            true => Spent::Entries(leaf),
            false => Spent::Members(tree.run(leaf, entry).ok_or(UNPROVED)?),
        })
    }

    /// The whole argument whose value is this string of entries.
    pub fn argument_of_only(&self, string: Id) -> Option<Run> {
        match self.argument(string, self.holder_of_only(string)?.0) {
            Ok(Spent::Members(run)) => Some(run),
            _ => None,
        }
    }

    fn settle(&self, mut spent: Spent) -> Result<Proposal, Left> {
        let (tree, mut risk, mut is_holder) = (self.tree, None, false);
        loop {
            spent = match spent {
                Spent::Members(run) => {
                    if is_holder {
                        self.require_may_go(&run)?;
                    }
                    if tree.neighbours(&run) != [None, None] {
                        return Ok(Proposal { risk, ..self.without(run)? });
                    }
                    self.emptied(run.parent)?
                }
                Spent::Arguments(string) if tree[tree[string].parent].form == Form::List => {
                    Spent::Members(tree.alone(string))
                }
                Spent::Arguments(string) => return self.with_empty_variable(string),
                Spent::Entries(string) if self.is_listed_under_holder(string) => {
                    Spent::Members(tree.alone(string))
                }
                Spent::Entries(string) => {
                    let (holder, name) = self.holder_of_only(string).ok_or(LEFT_EMPTY)?;
                    self.layers.require_unnumbered_arguments(tree, string)?;
                    let argument = self.argument(string, holder)?;
                    if let Spent::Members(run) = &argument {
                        risk = self.risk_without(run, holder, name);
                    }
                    argument
                }
            };
            is_holder = true;
        }
    }

    fn emptied(&self, collection: Id) -> Result<Spent, Left> {
        let (tree, owner) = (self.tree, self.tree[collection].parent);
        let is_data = matches!(tree[collection].syntax, Some(Syntax::Yaml | Syntax::Json));
        Ok(match (tree[collection].syntax, tree[collection].form, tree[owner].form) {
            (Some(Syntax::Words), ..) => Spent::Arguments(owner),
            (Some(Syntax::Commas), ..) => Spent::Entries(owner),
            // A line of a file of arguments.
            (_, Form::Command, Form::List) => Spent::Members(tree.alone(collection)),
            (_, Form::List | Form::Map, Form::Entry) if is_data => {
                Spent::Members(tree.alone(owner))
            }
            _ => return Err(LEFT_EMPTY),
        })
    }

    /// The flag at `span`, with any option that passes just this on, as `--kubelet-arg` does.
    fn argument(&self, inner: Id, span: &Span) -> Result<Spent, Left> {
        let tree = self.tree;
        let passes_it_on = |outer: &&Span| {
            tree.file.get(outer.start..span.start).is_some_and(|before| OPTION.is_match(before))
                && tree.is_same_text(&(span.start..outer.end), span)
        };
        let span = self.holders.get(span).filter(passes_it_on).unwrap_or(span);
        let is_string =
            |id: &Id| tree[*id].form == Form::Scalar && tree.is_same_text(&tree[*id].span, span);
        let string = || tree.ancestors(inner).find(is_string).map(Spent::Arguments);
        tree.run(inner, span).map(Spent::Members).or_else(string).ok_or(UNPROVED)
    }

    /// As in `featureGates: ["A=true", "B=true"]`.
    fn is_listed_under_holder(&self, string: Id) -> bool {
        let list = &self.tree[self.tree[string].parent];
        let is_holder = |holder: &Span| holder.start <= self.tree[list.parent].span.start;
        list.form == Form::List
            && self.tree[list.parent].form == Form::Entry
            && self.site.holder.as_ref().is_some_and(is_holder)
    }

    /// The argument or key that holds nothing but this string, and its name. A variable is none,
    /// since other text refers to it.
    fn holder_of_only(&self, string: Id) -> Option<(&Span, &str)> {
        let (tree, holder) = (self.tree, self.site.holder.as_ref()?);
        let parent = &tree[tree[string].parent];
        let others: Vec<&str> = match tree.run(string, holder) {
            _ if parent.syntax == Some(Syntax::Pair) => {
                tree.is_same_text(&(holder.start..parent.span.end), holder).then_some(())?;
                vec![tree.text(tree[string].parent)]
            }
            Some(run)
                if tree.members(&run) == [tree[string].parent] && parent.form == Form::Entry =>
            {
                vec![tree.text(tree[string].parent)]
            }
            run => {
                let leaves = tree.members(&run?).iter().flat_map(|id| tree.leaves(*id));
                let others = leaves.filter(|id| *id != string && tree[*id].form != Form::Entry);
                others.map(|id| tree.text(id)).collect()
            }
        };
        let is_name = |name: &str| name.contains(char::is_lowercase) && !name.contains(['=', ',']);
        let [name] = others[..] else { return None };
        is_name(name).then_some((holder, name))
    }

    fn without(&self, run: Run) -> Result<Proposal, Left> {
        let tree = self.tree;
        self.require_unattached(&run)?;
        self.layers.require_unaddressed(tree, &run)?;
        let layout = Layout::new(tree, &run)?;
        self.require_dispensable(&layout.span)?;
        let (candidates, reach, collection) = (layout.removals(), layout.reach(), run.parent);
        candidates.first().ok_or(UNPROVED)?;
        let operations = vec![Operation::Remove(run)];
        Ok(Proposal { operations, candidates, reach, collection, risk: None })
    }

    /// Fails where the tree has members apart that their reader takes together.
    fn require_unattached(&self, run: &Run) -> Result<(), Left> {
        let (tree, first) = (self.tree, self.tree.members(run)[0]);
        let [previous, next] = tree.neighbours(run).map(|it| it.map(|id| tree.text(id)));
        let is_option = |word: &str| word.starts_with("--") && !word.contains('=');
        let is_word =
            tree[run.parent].form == Form::Command || tree[first].syntax == Some(Syntax::Words);
        let assignment = tree[tree[run.parent].parent].parent;
        let ends_variable = is_word && next.is_none() && tree[assignment].form == Form::Entry;
        let has_operator = tree.members(run).iter().any(|id| tree[*id].form == Form::Other);
        let mut neighbours = previous.into_iter().chain(next);
        let is_attached = match tree[first].syntax {
            // What remains of the list may be empty when it is run.
            Some(Syntax::Commas) => neighbours.all(|it| it.starts_with('$')),
            // In `--kubelet-arg --v=2`, the option would take the next word instead.
            _ if previous.is_some_and(|it| is_option(it) && WORDS.names.arguments.ends(it)) => true,
            // A here-document writes the end of a continued line as `\\`.
            _ if is_word => !tree.text(first).starts_with('-') || neighbours.any(|it| it == "\\"),
            _ => tree.is_document(first),
        };
        let variable = tree.text(assignment).trim_end_matches('+');
        if is_attached
            || has_operator
            || ends_variable && self.layers.references.is_extended(variable)
        {
            return Err(UNPROVED);
        }
        Ok(())
    }

    /// A variable stays, since other text refers to it.
    fn with_empty_variable(&self, string: Id) -> Result<Proposal, Left> {
        let (tree, assignment) = (self.tree, self.tree[string].parent);
        let (name, references) =
            (tree.text(assignment).trim_end_matches('+'), self.layers.references);
        let word = tree[tree[assignment].parent].parent;
        let next = (word != ROOT).then(|| tree.neighbours(&tree.alone(word))[1]).flatten();
        if tree[assignment].syntax != Some(Syntax::Pair) || name.starts_with('-') {
            return Err(LEFT_EMPTY);
        } else if next.is_some_and(|word| tree.text(word).starts_with("--")) {
            // In an environment file, `ARGS=--a --b` is one value.
            return Err(UNPROVED);
        } else if references.needs_value(name) || references.is_extended(name) {
            return Err(NEEDS_VALUE);
        }
        self.require_dispensable(&tree[string].span)?;
        Rewording::new(tree, string, tree[string].span.clone(), |_| String::new())
            .map(Proposal::from)
    }

    fn require_dispensable(&self, span: &Span) -> Result<(), Left> {
        let text = self.tree.file.get(span.clone()).ok_or(UNPROVED)?;
        if text.contains(['$', '`']) {
            Err(NOT_LITERAL)
        } else if self.layers.references.mentions().is_searched_for(text) {
            Err(SEARCHED)
        } else {
            Ok(())
        }
    }

    /// For what held the entry, and would be left empty.
    fn require_may_go(&self, run: &Run) -> Result<(), Left> {
        let (tree, first) = (self.tree, self.tree.members(run)[0]);
        let is_key = tree[first].form == Form::Entry;
        // A template may put more under a key, behind its last entry.
        let next = tree.ancestors(first).find_map(|id| tree.neighbours(&tree.alone(id))[1]);
        let end = next.map_or(tree.file.len(), |id| tree[id].span.start);
        let key = tree.text(first);
        // A repeated key hides the first, and a container's `args` those of its image.
        let hides_another = || {
            let first_value = tree.get(run.parent, key).map(|value| tree[value].parent);
            first_value != Some(first) || key == "args" && tree.get(run.parent, "command").is_none()
        };
        if is_key && tree.has_tag(&(tree.span(run).start..end)) {
            Err(TEMPLATED)
        } else if tree.is_document(first) || key == "spec" {
            Err(LEFT_EMPTY)
        } else if is_key && (hides_another() || !self.layers.stands_alone(tree, first)) {
            Err(LAYERED)
        } else {
            Ok(())
        }
    }

    /// An installer may take only the last argument of a name, from one file or from several.
    fn risk_without(&self, argument: &Run, holder: &Span, name: &str) -> Option<&'static str> {
        let (tree, list) = (self.tree, &self.tree[argument.parent]);
        let is_own_flag = name.starts_with("--") && tree.is_same_text(&tree.span(argument), holder);
        let name = name.trim_matches(['-', '+']);
        let is_namesake =
            |id: &Id| tree.file.get(tree[*id].span.clone()).is_some_and(|it| it.contains(name));
        let is_in_data = !matches!(list.syntax, Some(Syntax::Shell | Syntax::Unit | Syntax::Words));
        let may_be_layered = || is_in_data && !self.layers.stands_alone(tree, argument.parent);
        // Installers enable plugins of their own, unless they are given a list.
        let has_default = name.ends_with(ENABLE_PLUGINS.trim_start_matches('-'))
            && !self.layers.is_own_word(tree, argument.parent);
        let replaces_default = name == "admission-control";
        if has_default || replaces_default || self.layers.layer != Layer::Whole && may_be_layered()
        {
            Some(MAY_UNCOVER)
        } else if is_own_flag && self.repeats_add_up {
            None
        } else {
            list.children[..argument.positions.start]
                .iter()
                .rev()
                .any(is_namesake)
                .then_some(UNCOVERS)
        }
    }
}

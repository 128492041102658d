//! A finding's remedy as operations on its file's tree, or why the file cannot take them.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::edit::{Edit, apply};
use super::enclosure;
use super::layers::Layers;
use super::layout::Layout;
use super::proposal::{Left, Operation, Proposal, Rewording, UNPROVED, part_at};
use super::query;
use super::references::References;
use super::removal::Removal;
use super::tree::{Form, Id, ROOT, Run, Tree};
use crate::check::{Finding, Remedy};
use crate::input::span::Span;
use crate::model::{Kind, Version};
use crate::scan::ScannedFile;
use crate::scan::invocation::{FEATURE_GATES, Invocation, Layer, RUNTIME_CONFIG};
use crate::scan::syntax::{Syntax, Text};
use crate::scan::usage::{self, Site};

const NO_ROUTE: Left = "it is in code, an expression or a syntax that `gates` does not edit";
const DUPLICATE: Left = "the list has that name already";
const NO_OPERAND: Left = "the query cannot take an `or` at this place";
const NO_QUERY: Left = "it is not in a PromQL query, so something else may rely on the name";
const RELIES: Left = "the query names a bucket, `__name__` or the new metric";
const DROPPED: &str =
    "a relabelling rule or a filter may drop the new metric, or label it otherwise";

/// Makes the proposals for one file.
pub struct Editor<'e> {
    pub tree: Tree<'e>,
    path: &'e Path,
    references: &'e References<'e>,
    /// By the offset of a name, whose setting it is, or the series that it spells.
    invocations: HashMap<usize, &'e Invocation>,
    series: HashMap<usize, Vec<&'e str>>,
    /// The offsets of the names that several programs are given, as through a variable.
    shared: HashSet<usize>,
    /// For the span of each flag, the option or key that holds it.
    holders: HashMap<Span, Span>,
    appends: bool,
    /// The words of each collection that a name is to be written into.
    words: HashMap<Id, HashSet<String>>,
}

impl<'e> Editor<'e> {
    pub fn new(file: &'e ScannedFile, text: &'e str, references: &'e References) -> Self {
        let (mut invocations, mut series) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        let mut shared = HashSet::new();
        for invocation in &file.usages.invocations {
            let gates = invocation.gates.iter().flat_map(|it| &it.settings).map(|it| &it.site);
            let items = invocation.flags.iter().flat_map(|it| &it.items).map(|it| &it.site);
            let sites = gates.chain(items).chain(invocation.flags.iter().map(|it| &it.site));
            for offset in sites.map(|site| site.name.start) {
                let other: Option<&Invocation> = invocations.insert(offset, invocation);
                if other.is_some_and(|it| it.owner.program != invocation.owner.program) {
                    shared.insert(offset);
                }
            }
        }
        for metric in &file.usages.metrics {
            series.entry(metric.site.name.start).or_default().push(&*metric.series);
        }
        let flags = file.usages.invocations.iter().flat_map(|it| &it.flags).map(|it| &it.site);
        let holders = flags.filter_map(|it| Some((it.entry.clone(), it.holder.clone()?))).collect();
        let (tree, path) = (Tree::new(text), Path::new(&file.path));
        let appends = text.contains(">>") || text.contains("tee -a");
        Self {
            tree,
            path,
            references,
            invocations,
            series,
            shared,
            holders,
            appends,
            words: HashMap::new(),
        }
    }

    pub fn propose(&mut self, finding: &Finding) -> Result<Proposal, Left> {
        let (site, name) = (&finding.site, &*finding.name);
        let leaf = self.leaf(site)?;
        if finding.kind != Kind::Metric {
            enclosure::require_plain_setting(&self.tree, leaf)?;
        }
        // The components have one set of gates, and each its own flags.
        if finding.kind != Kind::Gate && self.shared.contains(&site.name.start) {
            return Err("another program is given it too");
        }
        let written = self.tree.file.get(site.name.clone()).ok_or(UNPROVED)?;
        let spelt = self.series.get(&site.name.start).into_iter().flatten();
        let old = spelt.copied().find(|it| it.starts_with(name)).unwrap_or(name);
        // A series keeps its `_bucket`.
        let renamed = |new: &str| format!("{new}{}", &old[name.len()..]);
        match &finding.fix.remedy {
            Remedy::Advice(_) => Err(UNPROVED),
            Remedy::Delete if finding.kind == Kind::Flag => self.removal(site).of_flag(leaf),
            Remedy::Delete => self.removal(site).of_entry(leaf),
            Remedy::SetValue(value) => self.set_value(site, *value).map(Proposal::from),
            Remedy::DropPrefix(prefix) => {
                let before = self.tree.file[..site.name.start].strip_suffix(&format!("{prefix}:"));
                self.replace(leaf, before.ok_or(UNPROVED)?.len()..site.name.start, "")
            }
            Remedy::Add(entries) => self.add(site, entries),
            Remedy::EnableApi(api) => self.enable_api(leaf, site, api),
            Remedy::Keep(new) => self.keep(leaf, site, old, &renamed(new)),
            // A flag has no dashes where it is a key.
            Remedy::Respell(new) => {
                let dashes = name.strip_suffix(written).filter(|it| matches!(*it, "" | "--"));
                let new = dashes.and_then(|it| new.strip_prefix(it)).ok_or(UNPROVED)?;
                let collection = self.tree.run(leaf, &site.entry).ok_or(UNPROVED)?.parent;
                self.require_new(collection, new)?;
                // The same flag may be given twice.
                let gates = self.invocations.get(&site.name.start).and_then(|it| it.gates.as_ref());
                if gates.is_some_and(|list| list.settings.iter().any(|it| it.name == new)) {
                    return Err(DUPLICATE);
                }
                Ok(Proposal { collection, ..self.replace(leaf, site.name.clone(), new)? })
            }
            Remedy::Rename(_) | Remedy::Either(_) if written != old => Err(UNPROVED),
            Remedy::Rename(new) => {
                let new = renamed(new);
                self.query(leaf, site, &new)?;
                let risk = self.references.drops(old, &new).then_some(DROPPED);
                Ok(Proposal { risk, ..self.replace(leaf, site.name.clone(), &new)? })
            }
            Remedy::Either(new) => self.either(leaf, site, old, &renamed(new)),
        }
    }

    fn leaf(&mut self, site: &Site) -> Result<Id, Left> {
        let gates = self.invocations.get(&site.name.start).and_then(|it| it.gates.as_ref());
        if site.encoded {
            Err("it is in encoded form")
        } else if site.aliased {
            Err("a YAML alias shares it with other places")
        } else if gates.is_some_and(|list| matches!(list.form, usage::Form::Scrape(_))) {
            Err("a scrape reports the setting, and does not make it")
        } else if site.loose || site.route.syntaxes().is_none() {
            Err(NO_ROUTE)
        } else {
            self.tree.leaf(site.route, site.name.start).ok_or(UNPROVED)
        }
    }

    pub fn image_version(&mut self, site: &Site) -> Option<Version> {
        self.leaf(site).ok().and_then(|leaf| enclosure::image_version(&self.tree, leaf))
    }

    fn layers(&self, site: &Site) -> Layers<'_> {
        let layer = self.invocations.get(&site.name.start).map_or(Layer::Appends, |it| it.layer);
        Layers { path: self.path, references: self.references, layer, appends: self.appends }
    }

    fn removal<'r>(&'r self, site: &'r Site) -> Removal<'r> {
        let invocation = self.invocations.get(&site.name.start);
        let repeats_add_up = invocation.is_some_and(|it| it.owner.program.is_component());
        let (tree, holders) = (&self.tree, &self.holders);
        Removal { tree, site, layers: self.layers(site), holders, repeats_add_up }
    }

    fn replace(&self, leaf: Id, span: Span, text: &str) -> Result<Proposal, Left> {
        Rewording::new(&self.tree, leaf, span, |_| text.to_owned()).map(Proposal::from)
    }

    fn set_value(&mut self, site: &Site, value: bool) -> Result<Rewording, Left> {
        let span = site.value.clone().ok_or(UNPROVED)?;
        let leaf = self.tree.leaf(site.route, span.start).ok_or(UNPROVED)?;
        let (tree, value) = (&self.tree, value.to_string());
        let reword = |span: Span| Rewording::new(tree, leaf, span, |_| value.clone());
        let (rewording, text) = (reword(span.clone())?, tree.text(leaf));
        if text[..rewording.part.start].ends_with(['"', '\'']) {
            return reword(span.start - 1..span.end + 1);
        }
        // Some installers want a string, so quotes go only where they are all that is wrong.
        let edit = Edit::replace(tree[leaf].span.clone(), &value);
        Ok(if text == value {
            Rewording { drops_quotes: true, edit, ..rewording }
        } else {
            rewording
        })
    }

    fn require_new(&mut self, collection: Id, name: &str) -> Result<(), Left> {
        let tree = &self.tree;
        let words = self.words.entry(collection).or_insert_with(|| {
            let is_cut = |c: char| c.is_whitespace() || "=:,".contains(c);
            let words =
                tree.leaves(collection).into_iter().flat_map(|id| tree.text(id).split(is_cut));
            words.map(|word| word.trim_start_matches('-').to_owned()).collect()
        });
        if words.contains(name.trim_start_matches('-')) { Err(DUPLICATE) } else { Ok(()) }
    }

    /// New `name=value` entries, in the form of the one at `site`.
    fn add(&mut self, site: &Site, entries: &[String]) -> Result<Proposal, Left> {
        let (leaf, value) = (self.leaf(site)?, site.value.clone().ok_or(UNPROVED)?);
        let value_leaf = self.tree.leaf(site.route, value.start).ok_or(UNPROVED)?;
        let run = self.tree.run(leaf, &site.entry).ok_or(UNPROVED)?;
        // In `+Name`, the value is a sign.
        self.tree.file[value.clone()]
            .starts_with(char::is_alphanumeric)
            .then_some(())
            .ok_or(UNPROVED)?;
        let mut copies = Vec::new();
        for entry in entries {
            let (name, new) = entry.split_once('=').ok_or(UNPROVED)?;
            self.require_new(run.parent, name)?;
            copies.push(vec![
                Rewording::new(&self.tree, leaf, site.name.clone(), |_| name.to_owned())?,
                Rewording::new(&self.tree, value_leaf, value.clone(), |_| new.to_owned())?,
            ]);
        }
        self.insert(site, run, copies)
    }

    /// An entry of the component's `--runtime-config`, or such an argument beside that of the gates.
    fn enable_api(&mut self, leaf: Id, site: &Site, api: &str) -> Result<Proposal, Left> {
        let entry = format!("{api}=true");
        let invocation = *self.invocations.get(&site.name.start).ok_or(UNPROVED)?;
        if let Some(item) = invocation.flags_named(RUNTIME_CONFIG).flat_map(|it| &it.items).last() {
            return self.add(&item.site, &[entry]);
        }
        let commas = self.tree.run(leaf, &site.entry).ok_or(UNPROVED)?.parent;
        let list = Some(commas).filter(|id| self.tree[*id].syntax == Some(Syntax::Commas));
        let list = self.tree[list.ok_or(UNPROVED)?].parent;
        let span = site.holder.clone().ok_or(UNPROVED)?;
        let holder = self.removal(site).argument_of_only(list).ok_or(UNPROVED)?;
        let [old, new] = [FEATURE_GATES, RUNTIME_CONFIG].map(|flag| flag.trim_start_matches('-'));
        self.require_new(holder.parent, new)?;
        let tree = &self.tree;
        let start = span.start + tree.file.get(span).and_then(|it| it.find(old)).ok_or(UNPROVED)?;
        let key = tree.leaf_within(tree.members(&holder), start).ok_or(UNPROVED)?;
        let gates = tree[list].text.as_ref().ok_or(UNPROVED)?.span();
        let copy = vec![
            Rewording::new(tree, key, start..start + old.len(), |_| new.to_owned())?,
            Rewording::new(tree, list, gates, |_| entry.clone())?,
        ];
        self.insert(site, holder, vec![copy])
    }

    /// Puts reworded copies of the run in front of it.
    fn insert(&self, site: &Site, run: Run, copies: Vec<Vec<Rewording>>) -> Result<Proposal, Left> {
        self.layers(site).require_unaddressed(&self.tree, &run)?;
        let layout = Layout::new(&self.tree, &run)?;
        let Span { start, end } = layout.span;
        let within = |Rewording { edit, .. }: &Rewording| {
            Some(Edit::replace(
                edit.span.start.checked_sub(start)?..edit.span.end - start,
                &edit.text,
            ))
        };
        let written = |copy: &Vec<Rewording>| {
            apply(
                &self.tree.file[start..end],
                &copy.iter().map(within).collect::<Option<Vec<_>>>()?,
            )
        };
        let texts: Vec<String> =
            copies.iter().map(written).collect::<Option<_>>().ok_or(UNPROVED)?;
        let joined = |between: String| vec![Edit::insert(start, texts.join(&between) + &between)];
        let candidates = Vec::from_iter(layout.separators().into_iter().map(joined));
        candidates.first().ok_or(UNPROVED)?;
        let (reach, collection) = (layout.reach(), run.parent);
        let operations = copies.into_iter().map(|it| Operation::Insert(run.clone(), it)).collect();
        Ok(Proposal { operations, candidates, reach, collection, risk: None })
    }

    /// The query that the series is in, if another name can take its place there.
    fn query(&self, leaf: Id, site: &Site, new: &str) -> Result<&Text, Left> {
        let (tree, key) = (&self.tree, self.tree.text(self.tree[leaf].parent));
        // Under another key, such as `match[]`, the name is passed on to whoever reads the series.
        let is_query = leaf == ROOT || ["expr", "query", "promql"].contains(&&*key.to_lowercase());
        let text =
            tree[leaf].text.as_ref().filter(|it| is_query && !query::is_sql(it)).ok_or(NO_QUERY)?;
        let name = part_at(text, &site.name).ok_or(UNPROVED)?;
        if query::relies_on_more_than_labels(text, &name, new) { Err(RELIES) } else { Ok(text) }
    }

    fn either(&self, leaf: Id, site: &Site, old: &str, new: &str) -> Result<Proposal, Left> {
        let (tree, text) = (&self.tree, self.query(leaf, site, new)?);
        let operand = part_at(text, &site.name).and_then(|name| query::operand(text, &name));
        let either = |it: &str| format!("({} or {it})", it.replacen(old, new, 1));
        Rewording::new(tree, leaf, text.locate(operand.ok_or(NO_OPERAND)?), either)
            .map(Proposal::from)
    }

    /// Adds `new` to the regex or the list that names `old`.
    fn keep(&self, leaf: Id, site: &Site, old: &str, new: &str) -> Result<Proposal, Left> {
        let (tree, parent) = (&self.tree, self.tree[leaf].parent);
        let text = tree[leaf].text.as_ref().ok_or(UNPROVED)?;
        if &**text == old && tree[parent].form == Form::List {
            let copy = Rewording::new(tree, leaf, site.name.clone(), |_| new.to_owned())?;
            return self.insert(site, tree.alone(leaf), vec![vec![copy]]);
        }
        let is_regex = tree.text(parent).eq_ignore_ascii_case("regex");
        let name = part_at(text, &site.name).filter(|_| is_regex).ok_or(UNPROVED)?;
        let labels =
            ["source_labels", "sourceLabels"].map(|key| tree.get(tree[parent].parent, key));
        let has_one_label = labels.into_iter().flatten().any(|id| tree[id].children.len() == 1);
        let starts_plainly = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '(');
        let is_whole = &text[name.clone()] == old && query::is_alternative(text, &name);
        let span = if is_whole && (has_one_label || query::is_in_group(text, &name)) {
            site.name.clone()
        } else if has_one_label && starts_plainly {
            // The regex spells the name in parts, so the new one goes in front of them all.
            text.locate(0..1)
        } else {
            return Err(UNPROVED);
        };
        Rewording::new(tree, leaf, span, |it| format!("{new}|{it}")).map(Proposal::from)
    }
}

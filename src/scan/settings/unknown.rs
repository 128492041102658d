//! The parts of an invocation that a variable, a template or an expression hides.

use std::sync::LazyLock;

use regex::Regex;

use super::{MAX_LINKS, Reader, Scope};
use crate::input::span::Span;
use crate::regexes::pattern;
use crate::scan::installer::Holds;
use crate::scan::invocation::Invocation;
use crate::scan::syntax::Text;
use crate::scan::syntax::tree::{Node, Shape};
use crate::scan::usage::{Form, Gap};
use crate::scan::variables::Link;
use crate::scan::vocabulary::WORDS;

/// `$A`, `${A}`, `${A[@]}`, `${A:-default}`, Make's `$(A)`, `${var.a}`,
/// `${join(",", var.a)}`, `$env:A` or `%A%`.
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"(?s)^[$%@]\$?[{(]?(?:(?:join\("[, ]", *)?(?:var|local)\.|(?:env|script|global):)?"#,
        r"([A-Za-z_][A-Za-z0-9_]*)(?:\[[@*]\])?(?::?[-=+](.*)\}|\)\}|[})%])?$"
    ))
});

pub fn variable_name(word: &str) -> Option<&str> {
    Some(REFERENCE.captures(word)?.get(1)?.as_str())
}

impl Reader<'_> {
    /// Notes a word that stands for more settings. Gives the default of `${A:-default}`.
    pub(super) fn unknown(
        &mut self,
        word: &Text,
        holds: Holds,
        to: &mut Invocation,
        scope: Scope,
    ) -> Option<Text> {
        let found = REFERENCE.captures(word);
        let part = |index: usize| found.as_ref()?.get(index).filter(|it| !it.is_empty());
        let link =
            part(1).map(|name| Link { name: name.as_str().to_owned(), owner: to.owner, holds });
        let link = link.filter(|_| to.owner.is_known() || holds == Holds::GATES);
        if let Some(link) =
            link.clone().filter(|it| self.wanted.len() < MAX_LINKS && !self.wanted.contains(it))
        {
            self.wanted.push(link);
        }
        // A default that holds another is left to the net.
        let default = part(2).filter(|it| {
            !it.as_str().contains("${") && !scope.is_conditional || !it.as_str().contains('$')
        });
        let default = default.map(|it| word.part(it.range()).trimmed(&['"', '\'']).opaque());
        let default = default.filter(|it| !it.is_empty());
        self.open(default.is_none().then_some(word.span().start), holds, to, link);
        default
    }

    /// The items of a list, or the values that are written in an expression such as `merge(a, b)`.
    pub(super) fn literal_parts<'n, 's>(
        &mut self,
        node: &'n Node,
        holds: Holds,
        to: &mut Invocation,
        scope: Scope<'s>,
    ) -> impl Iterator<Item = (&'n Node, Scope<'s>)> + use<'n, 's> {
        let (parts, is_choice) = match &node.shape {
            Shape::List(items) => (&items[..], false),
            Shape::Opaque(expression) => {
                let function = expression.source.split('(').next().unwrap_or_default();
                if !expression.is_choice && !WORDS.programs.joining_functions.has(function) {
                    self.open(Some(node.span.start), holds, to, None);
                }
                (&expression.parts[..], expression.is_choice)
            }
            _ => (&[][..], false),
        };
        parts.iter().map(move |part| (part, scope.conditional_if(is_choice)))
    }

    /// Notes the template's tags that put whole lines in or right after a carrier's value.
    pub(super) fn note_insertions(&mut self, span: &Span, holds: Holds, to: &mut Invocation) {
        let template = self.input.template;
        let after = template.insertions.partition_point(|at| *at < span.start);
        let rest = template.text().get(span.end..).unwrap_or_default();
        let is_within = |at: &&usize| {
            rest.get(..at.saturating_sub(span.end))
                .is_some_and(|it| it.trim_start_matches([' ', '\n', '\\', ':']).is_empty())
        };
        for at in template.insertions[after..].iter().take_while(is_within) {
            self.open(Some(*at), holds, to, None);
        }
    }

    /// Marks the invocation as incomplete, and lists the place, if one is given, as not read.
    fn open(
        &mut self,
        place: Option<usize>,
        holds: Holds,
        to: &mut Invocation,
        link: Option<Link>,
    ) {
        let program = to.owner.program;
        let what = match holds {
            Holds::GATES => {
                let form = to.gates.as_ref().map_or(Form::Map, |list| list.form);
                to.gates_mut(form).open = true;
                format!("the gates of {program} come")
            }
            Holds::Flag(flag) => format!("entries of {program}'s {flag} come"),
            _ => {
                to.open = true;
                format!("arguments of {program} come")
            }
        };
        let is_sure_enough = to.owner.sure || holds != Holds::Arguments;
        place
            .into_iter()
            .filter(|_| is_sure_enough)
            .for_each(|at| self.list_as_unread(at, &what, to, link.clone()));
    }

    pub(super) fn list_as_unread(
        &mut self,
        offset: usize,
        what: &str,
        of: &Invocation,
        link: Option<Link>,
    ) {
        if of.owner.program.is_kubernetes() {
            self.usages.added += 1;
            let reason = format!("{what} from a variable or a template");
            self.usages.gaps.push(Gap { offset, reason, refused: false, link });
        }
    }
}

//! A list of names, and what the words around it say that they are.

use super::shape::{Head, Shape, head_of, shape};
use super::word::{Class, Token};

/// Beside one of these, a name in snake case is no metric.
pub const LABEL_NOUNS: &str =
    "label|dimension|field|bucket|stage|value|parameter|option|flag|sysctl";
/// What may stand between a name and its head.
const ATTRIBUTES: &str = "kubelet|kubeadm|specific|scheduler|kube|proxy|apiserver|level|client|\
    go|prometheus|summary|timestamp|deprecated|experimental";

/// Names of one shape that follow each other as a list, and the tokens around them.
pub struct Run<'t, 'a> {
    pub shape: Shape,
    /// Its names are spelt like `oilCan` or `oil-can`, as fields and flags are too.
    pub is_loose: bool,
    pub names: Vec<&'a str>,
    pub before: &'t [Token<'a>],
    pub after: &'t [Token<'a>],
}

impl Run<'_, '_> {
    /// Whether the run is all there is to what a sentence moves to a stage.
    pub fn graduates(&self) -> bool {
        let is_verb = |token: &Token| token.inflects("graduate|promote|move|upgrade|lock");
        let counts = |token: &&Token| !matches!(token.class, Class::Filler | Class::Auxiliary);
        let mut after = self.after.iter().filter(counts).take(4);
        let has_stage = after.clone().any(|token| token.is("alpha|beta|ga|default"));
        has_stage
            && after.next().is_some_and(|next| match self.before.iter().rfind(counts) {
                Some(previous) if previous.is("and|,") => {
                    next.is("to")
                        && self.before.iter().any(is_verb)
                        && self.before.iter().any(Token::is_stage)
                }
                Some(previous) if !previous.is(":") => is_verb(previous) && next.is("to|from"),
                _ => is_verb(next) || next.is_stage(),
            })
    }

    /// "Such as `--feature-gates=X=true`" shows a syntax, and may make its names up.
    pub fn is_sample(&self) -> bool {
        let [earlier @ .., last] = self.before else { return false };
        last.is("=") && earlier.iter().rev().take(4).any(|it| it.is("such|e.g|example"))
    }

    pub fn is_label(&self) -> bool {
        let previous = self.before.iter().rfind(|token| !token.is(":|("));
        let next = self.after.iter().find(|token| !token.is("metric|metrics"));
        previous.into_iter().chain(next).any(|token| token.inflects(LABEL_NOUNS))
    }

    /// "Renamed the label `cluster` to `cluster_id`", "the label is now called `cluster_id`".
    pub fn is_new_label(&self) -> bool {
        let words = || self.before.iter().rev().filter(|it| it.class != Class::Filler);
        let is_of_label = || self.before.iter().any(|it| it.inflects("label|dimension|attribute"));
        let is_change = |it: &Token| it.inflects("rename|change|replace|call|name") || it.is("->");
        words().next().is_some_and(|it| it.is("to|as|from|with|by|called|named|->"))
            && self.before.iter().any(is_change)
            && is_of_label()
            && !words().next().is_some_and(|it| it.is("to|from") && self.follows_a_label())
    }

    /// In "renamed and added a label to `x`", `x` is the metric.
    fn follows_a_label(&self) -> bool {
        matches!(self.before, [.., noun, _] if noun.inflects(LABEL_NOUNS))
            && self.before.iter().any(|it| it.inflects("add|remove"))
    }

    /// "Feature gate `X`", "a counter metric called `x`", "`--feature-gates=X`": how many
    /// tokens that takes, and the head.
    pub fn head_before(&self) -> Option<(usize, Head)> {
        let closes = self.after.first().is_some_and(|next| next.is(")"));
        let is_modifier = self.shape == Shape::Gate
            && self.after.first().is_some_and(|next| next.class == Class::Other);
        let is_link =
            |it: &&Token| it.is(":|,|-|=|be|called|named|name|about") || (closes && it.is("("));
        let links = self.before.iter().rev().take(2).take_while(is_link).count();
        let (rest, link) = self.before.split_at(self.before.len() - links);
        let head = head_of(rest.last()?, self.shape)?;
        let heads = rest.iter().rev().take_while(|it| head_of(it, self.shape) == Some(head));
        let is_apart = link.first().is_some_and(|it| it.is(",|:|-|be|about"))
            && (head == Head::Feature || is_modifier);
        (!is_apart).then(|| (links + heads.count(), head))
    }

    /// "`X` feature gate", "`X` alpha feature", "`x` kubelet gauge metric".
    pub fn head_after(&self) -> Option<(usize, Head)> {
        let is_attribute = |it: &&Token| it.is_stage() || it.is(ATTRIBUTES);
        let attributes = self.after.iter().take(3).take_while(is_attribute).count();
        let heads = || self.after[attributes..].iter().map_while(|it| head_of(it, self.shape));
        let length = attributes + heads().count();
        // In "`Foo` feature gate `Bar`" and "`code_class` metric label", the head is another's.
        let is_taken = self.after.get(length).is_some_and(|next| {
            shape(next) == Some(self.shape) || (self.shape == Shape::Metric && next.is("label"))
        });
        // "The Foo feature gates for the client and the server" are named after Foo at most.
        let is_family = self.names.len() == 1
            && matches!(self.after, [head, next, ..] if head.is("gates") && next.is("for"));
        if is_taken || is_family { None } else { Some((length, heads().max()?)) }
    }

    /// The group whose place the run takes, and whether that is by a rename.
    pub fn predecessor(&self) -> Option<(usize, bool)> {
        let mut words = self
            .before
            .iter()
            .rev()
            .filter(|it| !matches!(it.class, Class::Filler | Class::Auxiliary));
        let (last, second) = (words.next()?, words.next()?);
        if last.is("called|named") {
            return Some((second.group()?, true));
        }
        let third = words.next()?;
        let (old, verb) =
            second.group().map(|old| (old, third)).or(third.group().map(|old| (old, second)))?;
        let is_renamed = verb.inflects("rename") && last.is("to|as");
        let is_replaced = verb.inflects("replace|supersede") && last.is("by|with");
        (is_renamed || is_replaced).then_some((old, is_renamed))
    }
}

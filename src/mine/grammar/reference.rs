//! What "the following metrics" and "the feature gate" refer to.

use super::group::Group;
use super::lexer::{Opening, Sentence};
use super::shape::{Head, Shape, head};
use super::word::{Class, Token};

/// More lead-ins than this in one sentence would only multiply its list.
const MOST_LEAD_INS: usize = 3;

#[derive(Default)]
pub struct References<'a> {
    groups: Vec<Group<'a>>,
    /// The nameless groups that the next list belongs to.
    lead_ins: Vec<usize>,
    /// In nested lists, the groups of the outer lead-in, which the inner lists belong to as well.
    outer: Vec<usize>,
    may_be_outer: bool,
    /// The names that this sentence lists after a colon, as groups.
    listed_here: Vec<usize>,
    in_list: bool,
    in_item: bool,
}

impl<'a> References<'a> {
    pub fn enter(&mut self, opens: Opening, starts_with_name: bool) {
        self.listed_here.clear();
        match opens {
            Opening::Item => self.in_item = true,
            Opening::Paragraph => self.in_item = false,
            Opening::Nothing => {}
        }
        if opens != Opening::Nothing {
            self.in_list = starts_with_name && !(self.lead_ins.is_empty() && self.outer.is_empty());
        }
        if opens == Opening::Paragraph && !self.in_list {
            self.lead_ins.clear();
            self.outer.clear();
        }
    }

    /// The head that a lead-in gives to names that come after `before`.
    pub fn expects(&self, shape: Shape, before: &[Token]) -> Option<Head> {
        let of_shape = |it: (Shape, Head)| (it.0 == shape).then_some(it.1);
        match before.iter().rfind(|token| token.class != Class::Filler) {
            None if self.in_list => {
                let groups =
                    self.outer.iter().chain(&self.lead_ins).map(|&group| &self.groups[group]);
                groups.filter_map(|group| of_shape((group.shape, group.head))).max()
            }
            Some(last) if last.word == ":" => {
                let heads = (0..before.len()).filter_map(|at| nameless_head(before, at));
                heads.filter_map(of_shape).max().filter(|&head| {
                    head == Head::Explicit || before.iter().any(|it| it.word == "following")
                })
            }
            // The list goes on after a parenthesis.
            Some(_) if before.iter().rfind(|it| !it.is(",|and")).is_some_and(|it| it.is(")")) => {
                let earlier = &self.groups[*self.listed_here.last()?];
                of_shape((earlier.shape, earlier.head))
            }
            _ => None,
        }
    }

    pub fn group(&self, index: usize) -> &Group<'a> {
        &self.groups[index]
    }

    pub fn add(&mut self, group: Group<'a>, is_listed: bool) -> usize {
        if is_listed {
            self.listed_here.push(self.groups.len());
        }
        self.groups.push(group);
        self.groups.len() - 1
    }

    /// Makes groups of the sentence's nameless heads, and hands them its list.
    pub fn leave(&mut self, tokens: &mut [Token<'a>]) {
        let mut nameless = Vec::new();
        for at in 0..tokens.len() {
            if let Some((shape, head)) = nameless_head(tokens, at) {
                nameless.push(self.groups.len());
                tokens[at].class = Class::Names(self.groups.len());
                self.groups.push(Group { shape, head, names: Vec::new(), is_named: false });
            }
        }
        let leads_in = tokens.last().is_some_and(|it| it.word == ":");
        if !self.in_list && (!nameless.is_empty() || (leads_in && self.in_item)) {
            nameless.truncate(MOST_LEAD_INS);
            self.open_list(nameless, leads_in);
        }
        for &lead_in in self.outer.iter().chain(&self.lead_ins) {
            for &listed in &self.listed_here {
                if self.groups[listed].shape == self.groups[lead_in].shape {
                    let names = self.groups[listed].names.clone();
                    self.groups[lead_in].names.extend(names);
                }
            }
        }
    }

    fn open_list(&mut self, nameless: Vec<usize>, has_colon: bool) {
        let earlier = std::mem::replace(&mut self.lead_ins, nameless);
        let is_unanswered = earlier.iter().all(|&group| self.groups[group].names.is_empty());
        if !self.in_item {
            self.outer.clear();
        } else if self.may_be_outer && is_unanswered && has_colon {
            self.outer = earlier;
        }
        self.may_be_outer = !self.in_item && has_colon;
    }

    /// Points each head that has no list at the names that it means, or makes it a plain word.
    pub fn resolve(self, sentences: &mut [Sentence<'a>]) -> Vec<Group<'a>> {
        let mut antecedents = Antecedents { groups: self.groups, ..Antecedents::default() };
        for (index, sentence) in sentences.iter_mut().enumerate() {
            let tokens = &mut sentence.tokens;
            let is_condition = tokens.first().is_some_and(|it| it.class == Class::Condition);
            let definite: Vec<bool> = (0..tokens.len()).map(|at| is_definite(tokens, at)).collect();
            for (token, is_definite) in tokens.iter_mut().zip(definite) {
                match token.group() {
                    Some(group) if antecedents.groups[group].names.is_empty() => {
                        antecedents.refer(token, group, is_definite);
                    }
                    Some(group) => antecedents.note(group, index, is_condition),
                    None if token.word == "latter" => {
                        token.class = antecedents.last.map_or(Class::Other, Class::Names);
                    }
                    None => {}
                }
            }
        }
        antecedents.groups
    }
}

#[derive(Default)]
struct Antecedents<'t, 'a> {
    groups: Vec<Group<'a>>,
    /// For each shape, the latest sentence with such names and the first of them in it.
    topics: [Option<(usize, usize)>; 2],
    /// For each shape, the heads that only a later name can explain.
    waiting: [Vec<&'t mut Token<'a>>; 2],
    last: Option<usize>,
    /// The first gate named, and whether any other has been since.
    first_gate: Option<&'a str>,
    has_rival_gates: bool,
}

impl<'t, 'a> Antecedents<'t, 'a> {
    fn note(&mut self, group: usize, sentence: usize, in_condition: bool) {
        let Group { shape, head, .. } = self.groups[group];
        let takes_over = self.topics[shape as usize].is_none_or(|(earlier, topic)| {
            let is_plainer = head == Head::Explicit && self.groups[topic].head < Head::Feature;
            if earlier == sentence { is_plainer } else { !in_condition }
        });
        if takes_over {
            self.topics[shape as usize] = Some((sentence, group));
        }
        self.last = Some(group);
        if let (Shape::Gate, Some(&name)) = (shape, self.groups[group].names.first()) {
            self.has_rival_gates |= *self.first_gate.get_or_insert(name) != name;
        }
        for token in
            std::mem::take(&mut self.waiting[shape as usize]).into_iter().take(MOST_LEAD_INS)
        {
            token.class = self.guess(group);
        }
    }

    fn guess(&mut self, group: usize) -> Class {
        let meant = self.groups[group].clone();
        self.groups.push(Group { head: Head::Guessed, is_named: false, ..meant });
        Class::Names(self.groups.len() - 1)
    }

    fn refer(&mut self, token: &'t mut Token<'a>, group: usize, is_definite: bool) {
        let Group { shape, head, .. } = self.groups[group];
        token.class = Class::Other;
        match self.topics[shape as usize] {
            Some((_, topic)) if is_definite => {
                let is_unclear = shape == Shape::Gate
                    && self.has_rival_gates
                    && self.groups[topic].names.len() == 1;
                token.class = if is_unclear { self.guess(topic) } else { Class::Names(topic) };
            }
            _ if shape == Shape::Metric || (is_definite && head == Head::Explicit) => {
                self.waiting[shape as usize].push(token);
            }
            _ => {}
        }
    }
}

/// A head that is not part of a longer noun, as it is in "metrics endpoint".
fn nameless_head(tokens: &[Token], at: usize) -> Option<(Shape, Head)> {
    if tokens[at].class != Class::Other {
        return None;
    }
    let found = head(&tokens[at])?;
    let next = tokens.get(at + 1);
    let ends_phrase = next.is_none_or(|next| {
        next.class != Class::Other
            || next.is("flag|flags|option|parameter|itself|defaults")
            || next.inflects("track|record|measure|report")
            || next.word.ends_with("ing")
            || next.word.ends_with("ed")
    });
    ends_phrase.then_some(found)
}

/// "The gate" and "this temporary feature gate", but not "the audit feature".
fn is_definite(tokens: &[Token], at: usize) -> bool {
    let is_attribute = |token: &&Token| {
        token.is_stage()
            || token.is("new|temporary|corresponding|associated|related|respective|deprecated|two|kubelet|kubeadm")
    };
    tokens[at].group().is_some()
        && tokens[..at]
            .iter()
            .rev()
            .find(|token| !is_attribute(token))
            .is_none_or(|token| token.is("the|this|these|those|both|its|their|that|,|and"))
}

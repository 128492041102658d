//! The series that a PromQL query selects. It tolerates Grafana's variables and broken queries.

use super::name_pattern;
use crate::scan::names::could_be_metric;
use crate::scan::owner::{MatchBy, Owner, Owners, Program};
use crate::scan::syntax::detect::is_dynamic;
use crate::scan::syntax::promql::{QueryToken, TokenKind, Tokens};
use crate::scan::syntax::tree::{Fault, MAX_DEPTH};
use crate::scan::usage::{MAX_USAGES, MetricUse, Usages};

/// The labels that say which program a series was scraped from.
const TARGET_LABELS: [&str; 6] = ["job", "component", "service", "app", "k8s_app", "container"];

/// More than any real query puts on one series; keeps the work linear.
const MAX_RELATED: usize = 32;

/// What stands between one pair of parentheses. Numbers index the series found so far.
#[derive(Default)]
struct Parenthesised {
    start: usize,
    /// The operands of `or`; only one if there is none.
    sides: Vec<Side>,
    /// The labels of a `by` in front of it.
    grouped_by: Vec<String>,
    /// The labels of any `on` inside it.
    joined_on: Vec<String>,
}

struct Side {
    start: usize,
    /// It has data if all the series of one of these do.
    ways: Ways,
    /// After `unless`, whose right side may be empty.
    is_excluding: bool,
}

type Ways = Vec<Vec<String>>;

struct QueryParser<'q> {
    tokens: std::iter::Peekable<Tokens<'q>>,
    owners: &'q Owners,
    usages: Usages,
}

pub fn scan(query: &str, owners: &Owners) -> Usages {
    let mut reader =
        QueryParser { tokens: Tokens::new(query).peekable(), owners, usages: Usages::default() };
    match reader.group(Vec::new(), 0) {
        Ok(_) => reader.usages,
        Err(fault) => fault.into(),
    }
}

impl<'q> QueryParser<'q> {
    fn take(&mut self, text: &str) -> bool {
        self.tokens
            .next_if(|token| token.kind != TokenKind::Text && token.text.eq_ignore_ascii_case(text))
            .is_some()
    }

    fn group(&mut self, grouped_by: Vec<String>, depth: usize) -> Result<Ways, Fault> {
        let mut group = Parenthesised {
            start: self.usages.metrics.len(),
            grouped_by,
            ..Parenthesised::default()
        };
        let mut side = Side::new(group.start);
        let mut next_grouping = Vec::new();
        while let Some(token) = self.tokens.next() {
            let known = self.usages.metrics.len();
            if known > MAX_USAGES {
                break;
            }
            let is = |keyword: &str| token.text.eq_ignore_ascii_case(keyword);
            match token.kind {
                TokenKind::Mark if is("(") && depth >= MAX_DEPTH => {
                    return Err(Fault::TooDeep(token.start));
                }
                TokenKind::Mark if is("(") => {
                    side.needs(&self.group(std::mem::take(&mut next_grouping), depth + 1)?);
                    continue;
                }
                TokenKind::Mark if is(")") && depth > 0 => break,
                TokenKind::Mark if is("{") => self.selector(None),
                TokenKind::Mark | TokenKind::Text => {}
                TokenKind::Word if is("or") => {
                    group.sides.push(std::mem::replace(&mut side, Side::new(known)))
                }
                TokenKind::Word if is("unless") => side.is_excluding = true,
                TokenKind::Word if is("by") => next_grouping = self.label_list(),
                TokenKind::Word if is("on") => group.joined_on.extend(self.label_list()),
                TokenKind::Word
                    if ["without", "ignoring", "group_left", "group_right"].into_iter().any(is) =>
                {
                    self.label_list();
                }
                TokenKind::Word => self.word(token),
            }
            let selected = self.usages.metrics[known..].iter().take(MAX_RELATED);
            side.needs(&selected.map(|metric| vec![metric.series.clone()]).collect());
        }
        group.sides.push(side);
        if depth > 0 && self.take("by") {
            group.grouped_by = self.label_list();
        }
        group.apply(&mut self.usages.metrics);
        Ok(group.sides.into_iter().flat_map(|side| side.ways).take(MAX_RELATED).collect())
    }

    fn word(&mut self, word: QueryToken<'q>) {
        let next = self.tokens.peek().map_or("", |token| token.text);
        if next == "(" || next.eq_ignore_ascii_case("by") {
            return;
        }
        if self.take("{") {
            self.selector(Some(word));
        } else {
            self.usages.metrics.extend(series(word));
        }
    }

    fn label_list(&mut self) -> Vec<String> {
        if !self.take("(") {
            return Vec::new();
        }
        let inside = self.tokens.by_ref().take_while(|token| token.text != ")");
        inside
            .filter(|token| token.kind != TokenKind::Mark)
            .map(|token| token.text.to_owned())
            .collect()
    }

    /// Reads the matchers after a `{`.
    fn selector(&mut self, name: Option<QueryToken>) {
        let mut found =
            Usages { metrics: name.and_then(series).into_iter().collect(), ..Usages::default() };
        let (mut labels, mut required, mut owner) = (Vec::new(), Vec::new(), Owner::UNKNOWN);
        while let Some(label) =
            self.tokens.next().filter(|token| token.kind != TokenKind::Mark || token.text != "}")
        {
            let Some(operator) = self.tokens.next_if(QueryToken::is_comparison) else {
                // Prometheus 3 lets a name stand in quotes among the matchers.
                if label.kind == TokenKind::Text {
                    found.metrics.extend(series(label));
                }
                continue;
            };
            let Some(value) = self.tokens.next_if(|token| token.kind == TokenKind::Text) else {
                continue;
            };
            match (label.text, operator.text) {
                ("__name__", "=") => found.metrics.extend(series(value)),
                ("__name__", "=~") => found
                    .extend(name_pattern::scan(value.text, |name| Some(name)).shifted(value.start)),
                (label, "=" | "=~")
                    if TARGET_LABELS.contains(&label) && !owner.program.is_kubernetes() =>
                {
                    owner = self.target(label, value.text).unwrap_or(owner);
                }
                _ => {}
            }
            labels.push(label.text.to_owned());
            if required.len() < MAX_RELATED && !matches_empty(operator.text, value.text) {
                required.push(label.text.to_owned());
            }
        }
        labels.truncate(MAX_RELATED);
        for metric in &mut found.metrics {
            (metric.owner, metric.labels, metric.keep_list) = (owner, labels.clone(), None);
            metric.required_labels.clone_from(&required);
        }
        self.usages.extend(found);
    }

    /// The program that a matcher such as `job="kubelet"` names.
    fn target(&self, label: &str, value: &str) -> Option<Owner> {
        let named = |name: &str| {
            self.owners.mentioned(name).or_else(|| {
                if name.len() > 5 { self.owners.whole(MatchBy::Role, name) } else { None }
            })
        };
        let programs: Vec<Program> = value.split('|').filter_map(named).collect();
        let ours = programs
            .iter()
            .find(|program| program.is_kubernetes() || **program == Program::Unknown);
        match (label, ours) {
            (_, Some(program)) => Some(program.surely()),
            ("job", None) if !programs.is_empty() => Some(programs[0].surely()),
            ("job", None) if !is_dynamic(value) && !value.contains(['*', '+']) => {
                Some(Program::Unlisted.likely())
            }
            _ => None,
        }
    }
}

/// To PromQL a missing label is an empty one, so `a!="x"` and `a=~".*"` match a series without `a`.
fn matches_empty(operator: &str, value: &str) -> bool {
    let is_regex = operator.ends_with('~');
    let takes_empty =
        value.is_empty() || is_regex && value.split('|').any(|it| ["", ".*"].contains(&it));
    takes_empty != operator.starts_with('!')
}

fn series(token: QueryToken) -> Option<MetricUse> {
    let span = token.start..token.start + token.text.len();
    could_be_metric(token.text).then(|| MetricUse::new(span, token.text))
}

impl Parenthesised {
    fn apply(&self, metrics: &mut [MetricUse]) {
        let labels = || self.grouped_by.iter().chain(&self.joined_on).take(MAX_RELATED);
        for metric in &mut metrics[self.start..] {
            let room = MAX_RELATED.saturating_sub(metric.labels.len());
            metric.labels.extend(labels().take(room).cloned());
        }
        for (index, side) in self.sides.iter().enumerate() {
            let (before, after) = (&self.sides[..index], &self.sides[index + 1..]);
            let end = after.first().map_or(metrics.len(), |next| next.start);
            let others =
                before.iter().rev().chain(after).take(MAX_RELATED).flat_map(|other| &other.ways);
            for metric in &mut metrics[side.start..end] {
                let room = MAX_RELATED - metric.alternatives.len();
                metric
                    .alternatives
                    .extend(others.clone().filter(|way| !way.is_empty()).take(room).cloned());
            }
        }
    }
}

impl Side {
    fn new(start: usize) -> Self {
        Self { start, ways: vec![Vec::new()], is_excluding: false }
    }

    /// Joins an operand to it. Any operator but `or` and `unless` needs data on both sides.
    fn needs(&mut self, operand: &Ways) {
        if operand.is_empty() || self.is_excluding {
            return;
        }
        let pairs = self.ways.iter().flat_map(|way| operand.iter().map(move |more| (way, more)));
        let joined =
            pairs.map(|(way, more)| way.iter().chain(more).take(MAX_RELATED).cloned().collect());
        self.ways = joined.take(MAX_RELATED).collect();
    }
}

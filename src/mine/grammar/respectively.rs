//! Makes one sentence for each name out of a sentence with "respectively".

use std::ops::Range;

use super::group::Group;
use super::word::{Class, Token};

/// Each name gets a copy of the sentence, so a longer list is not read.
const MOST_NAMES: usize = 8;

/// "`A` and `B` are beta and GA respectively" as "`A` is beta" and "`B` is GA". `None` when the
/// sentence says the same of all its names, and no sentences when the stages do not pair off.
pub fn unfold<'a>(
    tokens: &[Token<'a>],
    groups: &mut Vec<Group<'a>>,
) -> Option<Vec<Vec<Token<'a>>>> {
    let end = tokens.iter().position(|it| it.word == "respectively")?;
    let size = |token: &Token| token.group().map_or(0, |group| groups[group].names.len());
    let start = tokens[..end].iter().position(|it| size(it) > 1)?;
    let count = size(&tokens[start]);
    let (paired, unpaired): (Vec<_>, Vec<_>) = lists(tokens, start..end)
        .into_iter()
        .partition(|list| list.len() == count && count <= MOST_NAMES);
    if unpaired.iter().any(|list| tokens[list[0]].is_stage()) {
        return Some(Vec::new());
    }
    let sentences = (0..count).map(|nth| sentence(tokens, &paired, nth, groups));
    (!paired.is_empty()).then(|| sentences.collect())
}

/// Where the items are of each list of stages, verbs, values or versions.
fn lists(tokens: &[Token], within: Range<usize>) -> Vec<Vec<usize>> {
    let is_item = |&at: &usize| {
        matches!(tokens[at].class, Class::Stage(_) | Class::Verb | Class::Version(_))
            || tokens[at].is("true|false|on|off")
    };
    let are_listed = |&one: &usize, &next: &usize| {
        let between = &tokens[one + 1..next];
        between.first().is_some_and(|it| it.is(",|and"))
            && between.iter().all(|it| it.is(",|and|to"))
            && tokens[one].is_stage() == tokens[next].is_stage()
    };
    let items: Vec<usize> = within.filter(is_item).collect();
    items.chunk_by(are_listed).filter(|list| list.len() > 1).map(<[usize]>::to_vec).collect()
}

/// The sentence with only the `nth` item of each list.
fn sentence<'a>(
    tokens: &[Token<'a>],
    lists: &[Vec<usize>],
    nth: usize,
    groups: &mut Vec<Group<'a>>,
) -> Vec<Token<'a>> {
    let is_kept = |&at: &usize| {
        let is_of_another =
            |list: &Vec<usize>| (list[0]..=list[list.len() - 1]).contains(&at) && list[nth] != at;
        tokens[at].word != "respectively" && !lists.iter().any(is_of_another)
    };
    let mut kept: Vec<Token> =
        (0..tokens.len()).filter(is_kept).map(|at| tokens[at].clone()).collect();
    for token in &mut kept {
        if let Some(group) = token.group()
            && lists.iter().any(|list| list.len() == groups[group].names.len())
        {
            token.class = Class::Names(groups.len());
            groups.push(Group { names: vec![groups[group].names[nth]], ..groups[group] });
        }
    }
    kept
}

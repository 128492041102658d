//! Which program a command runs.

use super::arguments::{Argument, is_flag, parse};
use super::carrier::Name;
use super::unknown::variable_name;
use super::{Reader, Scope};
use crate::scan::installer::Holds;
use crate::scan::owner::{Owner, Program};
use crate::scan::syntax::detect::is_dynamic;
use crate::scan::syntax::tree::Node;
use crate::scan::vocabulary::WORDS;

/// No real command has its program further in.
const MAX_LEADING_WORDS: usize = 300;

pub(super) enum Run<'w> {
    /// A program of Kubernetes, whose arguments start at this word.
    Ours(Owner, usize),
    /// The name of any other program, without its folder.
    Stranger(&'w str),
    /// Only assignments, or flags with nothing in front of them.
    Nothing,
}

/// What has been passed on the way to the program.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Passed<'w> {
    Wrappers,
    /// `podman run`, whose options go on up to the image.
    ContainerRunner,
    /// A program that may be a wrapper which we do not know.
    Stranger(&'w str),
}

impl Reader<'_> {
    pub(super) fn program<'w>(&self, words: &'w [Node], scope: Scope) -> Run<'w> {
        let texts: Vec<&str> = words.iter().take(MAX_LEADING_WORDS).map_while(Node::text).collect();
        let (mut passed, mut by_name) = (Passed::Wrappers, None);
        for (index, &word) in texts.iter().enumerate() {
            let base = word.rsplit(['/', '\\']).next().unwrap_or(word).trim_start_matches('@');
            let previous = index.checked_sub(1).map_or("", |before| texts[before]);
            let next = texts.get(index + 1).copied().unwrap_or_default();
            let may_be_value =
                previous.starts_with('-') && previous != "--" && !previous.contains('=');
            let has_arguments = next.starts_with(['-', '$', '%', '@']);
            // As in `ExecStart=/bin/kubelet --v=2`, where no reader knows the file's syntax.
            let word = word
                .split_once('=')
                .filter(|_| is_flag(next) && !is_flag(word))
                .map(|(_, path)| path)
                .filter(|path| self.executable(path, scope).is_some())
                .unwrap_or(word);
            if word.starts_with('-') || (word.contains('=') && !word.starts_with('$')) {
                continue;
            }
            match (self.executable(word, scope), passed) {
                // `hyperkube kubelet`, or an image and then its command.
                (Some(_), _) if self.executable(next, scope).is_some() => {}
                (Some(_), Passed::ContainerRunner) if may_be_value && !is_image(word, previous) => {
                }
                (Some(program), Passed::Stranger(_)) if has_arguments && !may_be_value => {
                    return Run::Ours(program.likely(), index + 1);
                }
                (Some(_), Passed::Stranger(_)) => {}
                // A component takes nothing but flags, so this names it and does not run it.
                (Some(program), _)
                    if program.is_component() && !has_arguments && !next.is_empty() =>
                {
                    passed = Passed::Stranger(base)
                }
                (Some(program), _) => return Run::Ours(program.surely(), index + 1),
                (None, Passed::Wrappers) if WORDS.programs.container_runners.has(base) => {
                    let runs = texts[index..].iter().take(5).any(|word| *word == "run");
                    passed = if runs { Passed::ContainerRunner } else { Passed::Stranger(base) };
                }
                (None, Passed::Wrappers | Passed::ContainerRunner) if is_dynamic(base) => {
                    let name = Name::new(word);
                    let is_placed = !may_be_value || name.has("image");
                    let is_program = has_arguments && is_placed && name.holds().is_none();
                    let named =
                        scope.context.owners.name(word).filter(|it| it.program.is_component());
                    by_name =
                        by_name.or(named.filter(|_| is_program).map(|it| Run::Ours(it, index + 1)));
                    if passed == Passed::Wrappers && index == 0 && is_program && is_flag(next) {
                        passed = Passed::Stranger(base);
                    }
                }
                (None, Passed::Wrappers) if !may_be_value && !is_wrapping(base) => {
                    if is_never_wrapper(base) {
                        return Run::Stranger(base);
                    }
                    passed = Passed::Stranger(base);
                }
                (None, _) => {}
            }
        }
        by_name.unwrap_or(match passed {
            Passed::Wrappers => Run::Nothing,
            Passed::ContainerRunner => Run::Stranger(""),
            Passed::Stranger(name) => Run::Stranger(name),
        })
    }

    /// True for "we dropped kubelet --a=1", and for "kubelet --a=1 still works": a component takes
    /// no plain words. The word after a flag may be its value, and does not count.
    pub(super) fn reads_as_sentence(&self, words: &[Node], scope: Scope) -> bool {
        let arguments = parse(words, Holds::DashedArguments);
        let operands: Vec<&str> = arguments.iter().filter_map(Argument::operand).collect();
        let is_plain =
            |word: &&&str| word.trim_end_matches(['.', ',', ':']).chars().all(char::is_alphabetic);
        let is_component =
            |word: &&str| self.executable(word, scope).is_some_and(|it| it.is_component());
        let after =
            operands.iter().rposition(is_component).map_or(&[][..], |at| &operands[at + 1..]);
        let is_english = |word: &&str| word.len() > 1 && WORDS.text.sentence.has(word);
        let opens_sentence =
            operands.first().is_some_and(|word| is_verb(word)) && operands.iter().any(is_component);
        opens_sentence
            || after.iter().take_while(is_plain).count() >= 2
            || (operands.len() >= 3 && operands.iter().any(is_english))
    }

    /// The program of Kubernetes that a path, an image or a variable of this file stands for.
    pub(super) fn executable(&self, word: &str, scope: Scope) -> Option<Program> {
        if let Some(name) = word.starts_with('$').then(|| variable_name(word)).flatten() {
            return self.programs.get(name).copied();
        }
        // `/var/lib/kubelet` is a folder, and `/var/lib/rancher/bin/kubelet` is not.
        let is_folder = (word.contains("lib/") || word.contains("etc/")) && !word.contains("bin/");
        let is_one_word = !word.contains(char::is_whitespace) && !word.contains("://");
        scope.context.owners.executable(word).filter(|_| is_one_word && !is_folder)
    }
}

/// In `--rm registry/kubelet:v1` the word is the image, and in `--name kubelet` it is not.
fn is_image(word: &str, previous: &str) -> bool {
    word.contains(['/', '$']) && !matches!(previous, "-v" | "--volume")
}

/// "Drop", "removed" or "starting". No program is named so.
fn is_verb(word: &str) -> bool {
    let is_word = word.len() > 3 && word.bytes().all(|it| it.is_ascii_alphabetic());
    let is_title = word.bytes().enumerate().all(|(at, it)| it.is_ascii_uppercase() == (at == 0));
    is_word && !is_wrapping(word) && (is_title || word.ends_with("ed") || word.ends_with("ing"))
}

/// A wrapper, or a number that one takes, as in `timeout 5`.
fn is_wrapping(name: &str) -> bool {
    let programs = &WORDS.programs;
    programs.wrappers.has(name)
        || programs.declarers.has(name)
        || name.starts_with(|c: char| c.is_ascii_digit())
}

fn is_never_wrapper(name: &str) -> bool {
    let programs = &WORDS.programs;
    [&programs.managers, &programs.searchers, &programs.editors].iter().any(|list| list.has(name))
}

//! What each of Kubernetes' gates does, in one line.

use crate::model::{Project, Subject};

/// The kind, the name, the source and the summary, under a header.
static TABLE: &str = include_str!("../../data/summaries.tsv");

pub fn summary(project: &Project, subject: &Subject) -> Option<&'static str> {
    if !project.is_kubernetes() || !subject.kind.is_gate() {
        return None;
    }
    let start = format!("\n{}\t{}\t", subject.kind, subject.name);
    let at = memchr::memmem::find(TABLE.as_bytes(), start.as_bytes())?;
    Some(TABLE[at + start.len()..].lines().next()?.split_once('\t')?.1)
}

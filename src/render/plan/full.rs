//! One hop with everything that changes in it.

use super::items::Items;
use crate::check::{Finding, When};
use crate::plan::{Hop, Task, tasks};
use crate::render::Page;
use crate::render::text::or_blank;

pub fn hop<'f>(
    page: &mut Page,
    hop: &Hop,
    cluster: &str,
    findings: &[&'f Finding],
    items: &Items<'f>,
) {
    let word = |it: &Finding, place: &str| {
        format!("{}: {place}: {} ({})", it.severity, it.full_text().replace('\n', "; "), it.basis)
    };
    for (when, heading) in [(When::Before, "Before"), (When::With, "With"), (When::After, "After")]
    {
        let due = findings.iter().copied().filter(|it| it.when == when);
        items.list(page, &format!("{heading} this hop"), due, word);
    }
    let tasks = tasks(hop, cluster);
    let sections = tasks.chunk_by(|a, b| a.section == b.section);
    for tasks in sections.filter(|tasks| !tasks[0].section.is_own()) {
        page.heading(3, &format!("{} ({})", tasks[0].section, tasks.len()));
        tasks.iter().for_each(|task| page.task(&in_full(task), task.pr_url.as_deref()));
    }
}

fn in_full(task: &Task) -> String {
    let basis = or_blank(task.basis.map(|basis| format!(" ({basis})")));
    format!("{}{basis}{}", task.task, or_blank(task.summary.as_ref().map(|it| format!(". {it}"))))
}

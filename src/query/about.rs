//! What a gate or metric is for: its summary and its KEP.

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::Catalog;
use crate::model::{Kind, Source, Timeline};
use crate::store::summary;

/// Imported text is cut to about this many bytes.
const LONGEST_SUMMARY: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SummarySource {
    /// A line of `data/summaries.tsv`.
    BuiltIn,
    /// The imported note that introduces a gate.
    Note,
    /// A metric's imported help text.
    Help,
}

impl Catalog {
    /// One line on what a subject does.
    pub fn summary(&self, timeline: &Timeline) -> Result<Option<String>> {
        Ok(self.sourced_summary(timeline)?.map(|(text, _)| text))
    }

    pub fn sourced_summary(&self, timeline: &Timeline) -> Result<Option<(String, SummarySource)>> {
        let subject = &timeline.subject;
        if let Some(text) = summary(&self.project, subject) {
            return Ok(Some((text.to_owned(), SummarySource::BuiltIn)));
        }
        if subject.kind == Kind::Metric {
            return Ok(timeline
                .details
                .help
                .as_ref()
                .map(|it| (shortened(it), SummarySource::Help)));
        }
        let arrival = timeline.introduction().and_then(|first| {
            let steps = timeline.transitions.iter().filter(|step| step.version == first);
            steps.filter_map(|step| step.citation.as_ref()).next()
        });
        let note = arrival.map(|citation| self.note_text(citation)).transpose()?.flatten();
        Ok(note.map(|text| (shortened(&text), SummarySource::Note)))
    }

    /// The title of a subject's own KEP.
    pub fn title_of_kep(&self, timeline: &Timeline) -> Result<Option<String>> {
        match (&timeline.kep_title, timeline.details.kep) {
            (None, Some(kep)) => self.kep_title(kep),
            (title, _) => Ok(title.clone()),
        }
    }

    pub fn kep_title(&self, kep: u32) -> Result<Option<String>> {
        Ok(Source::kep_title(self.sources()?.iter().map(AsRef::as_ref), kep))
    }

    /// The gates that a KEP lists, or whose notes link to it.
    pub fn gates_of_kep(&self, kep: u32) -> Result<Vec<Arc<Timeline>>> {
        let mut gates =
            [self.timelines_of(Kind::Gate)?, self.timelines_of(Kind::KubeadmGate)?].concat();
        gates.retain(|gate| gate.is_real() && gate.keps.contains(&kep));
        Ok(gates)
    }
}

/// On one line and with no backticks; when long, cut after a sentence, or else between words.
fn shortened(text: &str) -> String {
    let line = text.replace('`', "").split_whitespace().collect::<Vec<_>>().join(" ");
    if line.len() <= LONGEST_SUMMARY {
        return line;
    }
    let start = &line[..line.floor_char_boundary(LONGEST_SUMMARY)];
    match start.rfind(". ").filter(|&end| end > LONGEST_SUMMARY / 3) {
        Some(end) => start[..=end].to_owned(),
        None => format!("{}…", start.rsplit_once(' ').map_or(start, |(whole, _)| whole)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_note_is_cut_at_a_sentence_or_a_word() {
        assert_eq!(shortened("Adds\n  `Mills`."), "Adds Mills.");
        let sentence =
            "The mill now grinds each sack twice, and then once more for luck and flavour.";
        assert_eq!(shortened(&[sentence; 5].join(" ")), [sentence; 2].join(" "));
        assert!(shortened(&"größer ".repeat(99)).ends_with(" größer…"));
    }
}

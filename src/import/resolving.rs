//! From documents to timelines. Gates are resolved twice: the first timelines say which notes to
//! look for, and the second cite them.

use std::collections::HashSet;

use anyhow::Result;
use rayon::prelude::*;

use super::mining::Mining;
use crate::cite;
use crate::model::{Claim, Coverage, Document, Evidence, Kind, Project, Timeline};
use crate::resolve::resolve_all;
use crate::store::summary;

pub struct Mined<'a> {
    builtin: &'a [Document],
    imported: &'a [Document],
    coverage: &'a Coverage,
    project: &'a Project,
    /// Of each imported document; `None` for one that holds no notes.
    claims: Vec<Option<Vec<Claim>>>,
}

pub struct Cited {
    /// The gates that gained a citation or a KEP. No state changes by that.
    pub gates: Vec<Timeline>,
    /// Each with the index of its imported document.
    pub claims: Vec<(usize, Claim)>,
}

impl<'a> Mined<'a> {
    pub fn new(
        [builtin, imported]: [&'a [Document]; 2],
        coverage: &'a Coverage,
        project: &'a Project,
    ) -> Result<Self> {
        let mining = Mining::new(builtin, imported, project)?;
        let claims = imported.par_iter().map(|document| mining.claims(document)).collect();
        Ok(Self { builtin, imported, coverage, project, claims })
    }

    fn evidence(&self, wanted: fn(Kind) -> bool) -> impl Iterator<Item = Evidence<'_>> {
        let imported = self.imported.iter().zip(&self.claims).flat_map(|(document, mined)| {
            let Document { source, claims, .. } = document;
            mined.as_ref().unwrap_or(claims).iter().map(move |claim| Evidence { claim, source })
        });
        let all = self.builtin.iter().flat_map(Document::evidence).chain(imported);
        all.filter(move |item| wanted(item.claim.subject.kind))
    }

    /// The timelines without any citation, built-in ones included. The search for citations starts
    /// from these, so that its earlier results cannot sway it.
    pub fn uncited_timelines(&self) -> Vec<Timeline> {
        let evidence = self.evidence(|kind| !kind.is_start_up());
        resolve_all(evidence.filter(|item| !cite::is_cited(item)), self.coverage, self.project)
    }

    pub fn start_up_timelines(&self) -> Vec<Timeline> {
        resolve_all(self.evidence(Kind::is_start_up), self.coverage, self.project)
    }

    pub fn cite(&self, uncited: &[Timeline]) -> Cited {
        let Self { builtin, imported, coverage, project, .. } = *self;
        let (earlier, evidence): (Vec<_>, Vec<_>) =
            self.evidence(Kind::is_gate).partition(cite::is_cited);
        let ids: HashSet<_> = imported.iter().map(|document| &document.source.id).collect();
        let settled: Vec<Evidence<'_>> =
            earlier.iter().filter(|item| !ids.contains(&item.source.id)).copied().collect();
        let mut sources: Vec<_> = builtin.iter().chain(imported).map(|it| &it.source).collect();
        sources.sort_by_key(|source| (!source.builtin, *source));
        let claims = cite::claims(&cite::Inputs {
            gates: &uncited[..uncited.partition_point(|it| it.subject.kind.is_gate())],
            documents: imported,
            settled: &settled,
            keps: &sources.into_iter().filter_map(|source| Some((source.kep()?, source))).collect(),
            summary: &|subject| summary(project, subject),
        });

        let fresh = claims
            .iter()
            .map(|(index, claim)| Evidence { claim, source: &imported[*index].source });
        let citations: Vec<Evidence<'_>> = earlier.into_iter().chain(fresh).collect();
        let cited: HashSet<_> = citations.iter().map(|item| &item.claim.subject).collect();
        let of_cited = evidence.into_iter().filter(|item| cited.contains(&item.claim.subject));
        Cited { gates: resolve_all(of_cited.chain(citations), coverage, project), claims }
    }

    /// The claims of each imported document, with the cited ones; `None` if it holds no notes.
    pub fn into_claims(mut self, cited: Vec<(usize, Claim)>) -> Vec<Option<Vec<Claim>>> {
        for (index, claim) in cited {
            self.claims[index].get_or_insert_default().push(claim);
        }
        self.claims
    }
}

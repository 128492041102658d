//! The resolved timelines of one kind, as bytes. Reading them back is many times faster than
//! resolving them again, so `build.rs` packs the built-in facts and every import its result.
//!
//! A pack is an index, then the sources, every timeline, and every timeline's claims. The claims
//! are most of it, and stay packed until they are read.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{Error, ErrorKind, Result};
use std::sync::{Arc, OnceLock};

use borsh::{BorshDeserialize, BorshSerialize};
use strum::VariantArray;

use crate::model::{Claim, Evidence, Kind, LazyEvidence, Source, Subject, Timeline};

pub struct Pack {
    bytes: Cow<'static, [u8]>,
    /// Where each part starts in `bytes`, and where the last one ends.
    bounds: Vec<usize>,
    sources: OnceLock<Vec<Arc<Source>>>,
    /// `None` inside when they are damaged.
    timelines: OnceLock<Option<Vec<Arc<Timeline>>>>,
}

/// A pack for every kind. `timelines` must be sorted by subject.
pub fn by_kind(timelines: &[Arc<Timeline>]) -> Result<Vec<(Kind, Vec<u8>)>> {
    let of_kind = |kind: Kind| {
        Vec::from_iter(
            timelines.iter().map(AsRef::as_ref).filter(|it: &&Timeline| it.subject.kind == kind),
        )
    };
    Kind::VARIANTS.iter().map(|&kind| Ok((kind, pack(&of_kind(kind))?))).collect()
}

fn pack(timelines: &[&Timeline]) -> Result<Vec<u8>> {
    let (mut sources, mut numbers) = (Vec::<&Source>::new(), HashMap::new());
    let mut claims = Vec::new();
    for timeline in timelines {
        let numbered = timeline.evidence.iter().map(|Evidence { claim, source }| {
            let number = *numbers.entry(Arc::as_ptr(source)).or_insert_with(|| {
                sources.push(source);
                sources.len() - 1
            });
            (number as u32, claim)
        });
        claims.push(borsh::to_vec(&numbered.collect::<Vec<_>>())?);
    }
    let mut parts = vec![borsh::to_vec(&sources)?];
    for timeline in timelines {
        parts.push(borsh::to_vec(timeline)?);
    }
    parts.extend(claims);
    let mut bytes = Vec::new();
    parts.iter().map(|part| part.len() as u32).collect::<Vec<_>>().serialize(&mut bytes)?;
    parts.iter().for_each(|part| bytes.extend_from_slice(part));
    Ok(bytes)
}

fn damaged() -> Error {
    Error::new(ErrorKind::InvalidData, "the packed timelines are damaged")
}

impl Pack {
    pub fn open(bytes: Cow<'static, [u8]>) -> Result<Arc<Self>> {
        let mut rest = &bytes[..];
        let lengths = Vec::<u32>::deserialize(&mut rest)?;
        let mut bounds = vec![bytes.len() - rest.len()];
        for (index, &length) in lengths.iter().enumerate() {
            bounds.push(bounds[index] + length as usize);
        }
        if lengths.len().is_multiple_of(2) || bounds.last() != Some(&bytes.len()) {
            return Err(damaged());
        }
        Ok(Arc::new(Self { bytes, bounds, sources: OnceLock::new(), timelines: OnceLock::new() }))
    }

    fn len(&self) -> usize {
        self.bounds.len() / 2 - 1
    }

    fn part(&self, number: usize) -> &[u8] {
        &self.bytes[self.bounds[number]..self.bounds[number + 1]]
    }

    /// A timeline starts with its subject.
    fn subject(&self, index: usize) -> Result<Subject> {
        Subject::deserialize(&mut self.part(1 + index))
    }

    fn timeline(self: &Arc<Self>, index: usize) -> Result<Arc<Timeline>> {
        let mut timeline: Timeline = borsh::from_slice(self.part(1 + index))?;
        let pack = self.clone();
        timeline.evidence = LazyEvidence::new(move || pack.evidence(index).unwrap_or_default());
        Ok(Arc::new(timeline))
    }

    fn evidence(&self, index: usize) -> Result<Vec<Evidence>> {
        let sources =
            self.sources.get_or_init(|| borsh::from_slice(self.part(0)).unwrap_or_default());
        let claims: Vec<(u32, Claim)> = borsh::from_slice(self.part(1 + self.len() + index))?;
        let evidence = claims.into_iter().filter_map(|(number, claim)| {
            Some(Evidence { claim, source: sources.get(number as usize)?.clone() })
        });
        Ok(evidence.collect())
    }

    pub fn timelines(self: &Arc<Self>) -> Result<Vec<Arc<Timeline>>> {
        let load = || (0..self.len()).map(|index| self.timeline(index).ok()).collect();
        self.timelines.get_or_init(load).clone().ok_or_else(damaged)
    }

    /// Starts to load the timelines on another core. Without one, they load when they are asked for.
    pub fn preload(self: Arc<Self>) {
        if self.timelines.get().is_none() {
            let _ = std::thread::Builder::new().spawn(move || self.timelines().is_ok());
        }
    }

    pub fn find(self: &Arc<Self>, subject: &Subject) -> Result<Option<Arc<Timeline>>> {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            match self.subject(middle)?.cmp(subject) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return self.timeline(middle).map(Some),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        Ok(None)
    }
}

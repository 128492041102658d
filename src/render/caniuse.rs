//! `gates caniuse`, for people.

use super::text::or_blank;
use super::{Cell, Page, Table, Tone};
use crate::model::upstream::KUBEADM;
use crate::model::{Coverage, Kind, Minor, Support};
use crate::query::caniuse::Feature;

/// The page shows this many of a feature's places; CSV and JSON have all.
const MOST_PLACES: usize = 5;

const KEY: [(Option<Support>, &str); 5] = [
    (Some(Support::No), "no: not there"),
    (Some(Support::OptIn), "opt-in: off by default"),
    (Some(Support::Default), "default: on, but a cluster may have it off"),
    (Some(Support::Always), "always: cannot be turned off"),
    (None, "?: the data does not say"),
];

pub fn caniuse(page: &mut Page, features: &[Feature], range: &[Minor], coverage: &Coverage) {
    if features.is_empty() {
        return;
    }
    let labels = Vec::from_iter(range.iter().map(|&version| coverage.label(version)));
    let releases = labels.iter().map(String::as_str);
    let mut table = Table::new(&Vec::from_iter(
        ["Feature"].into_iter().chain(releases).chain(["By default since"]),
    ));
    for feature in features {
        let owner = feature.subject.owner();
        let owner =
            owner.or((feature.subject.kind == Kind::KubeadmGate).then(|| KUBEADM.to_owned()));
        let owner = or_blank(owner.map(|it| format!(" ({it})")));
        let name = Cell::from(format!("{}{owner}", feature.subject.name));
        let cells = range.iter().map(|&version| cell(feature.at(version)));
        table.push(
            [name].into_iter().chain(cells).chain([or_blank(feature.default_since()).into()]),
        );
    }
    page.table(&table.without_blank_columns());
    let is_shown =
        |support| features.iter().any(|it| range.iter().any(|&version| it.at(version) == support));
    let key = KEY.iter().filter(|(support, _)| is_shown(*support)).map(|(_, meaning)| *meaning);
    page.line(&Vec::from_iter(key).join(" · "));
    page.gap();
    features.iter().filter(|it| !it.fields.is_empty()).for_each(|it| uses(page, it));
}

fn cell(support: Option<Support>) -> Cell {
    let Some(support) = support else { return "?".into() };
    let tone = match support {
        Support::No => Tone::Danger,
        Support::OptIn => Tone::Caution,
        Support::Default => Tone::Calm,
        Support::Always => Tone::Good,
    };
    Cell::toned(support, Some(tone))
}

fn uses(page: &mut Page, feature: &Feature) {
    let fields = Vec::from_iter(feature.fields.iter().map(String::as_str)).join(", ");
    page.item(&format!("{} guards {fields}", feature.subject.name), None);
    for place in feature.places.iter().take(MOST_PLACES) {
        let condition = if place.is_conditional { ", behind a condition" } else { "" };
        page.detail(&format!("{}{condition}", place.location()), None);
    }
    if feature.places.len() > MOST_PLACES {
        page.detail(
            &format!("and {} more, which -o csv lists", feature.places.len() - MOST_PLACES),
            None,
        );
    }
}

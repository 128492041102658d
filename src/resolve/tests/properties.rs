use proptest::prelude::*;

use super::*;

fn any_observation() -> impl Strategy<Value = Observation> {
    let stages =
        prop::sample::select(vec![Stage::Alpha, Stage::Beta, Stage::Ga, Stage::Deprecated]);
    (stages, any::<[bool; 3]>(), any::<Option<bool>>(), prop::option::of(20..40_u16)).prop_map(
        |(stage, [default, introduces, then_removed], locked, deprecated)| Observation {
            introduces,
            then_removed,
            deprecated_in: deprecated.map(v),
            ..seen(stage, default, locked)
        },
    )
}

fn with_notes(world: World) -> impl Strategy<Value = World> {
    let events = prop::sample::select(vec![
        Added, Alpha, Beta, Ga, Deprecated, Removed, Renamed, DefaultOn, DefaultOff, Locked,
        Unlocked, Hidden,
    ]);
    let confidences = prop::sample::select(vec![Confidence::Confident, Confidence::Doubtful]);
    prop::collection::vec((20..40_u16, events, 1..6_u32, confidences), 0..10).prop_map(
        move |notes| {
            notes.into_iter().fold(world.clone(), |world, (minor, event, pr, confidence)| {
                world.told(&format!("1.{minor}"), event, pr, confidence)
            })
        },
    )
}

/// Notes and pages that say anything at all.
fn weak_sources(kind: Kind) -> impl Strategy<Value = World> {
    let pages =
        prop::collection::vec((20..36_u16, 0..5_u16, any::<bool>(), any_observation()), 0..4);
    (with_notes(World::of(kind)), pages).prop_map(|(world, pages)| {
        pages.into_iter().fold(world, |world, (first, length, open, seen)| {
            world.page(first, first + length, open, seen)
        })
    })
}

fn tables() -> impl Strategy<Value = std::collections::BTreeMap<u16, Option<Observation>>> {
    let row = any_observation().prop_map(|seen| Observation {
        introduces: false,
        then_removed: false,
        ..seen
    });
    prop::collection::btree_map(20..40_u16, prop::option::of(row), 0..6)
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn order_never_matters((world, shuffled) in (prop_oneof![weak_sources(Kind::Gate), weak_sources(Kind::Metric)], tables()).prop_flat_map(|(world, tables)| {
        let format = if world.subject.kind == Kind::Gate { Format::GateTable } else { Format::Scrape };
        let world = tables.into_iter().fold(world, |world, (minor, seen)| world.snapshot(format, &format!("1.{minor}.1"), seen));
        (Just(world.clone()), (Just(world.sources).prop_shuffle(), Just(world.evidence).prop_shuffle()))
    })) {
        let other = World { sources: shuffled.0, evidence: shuffled.1, ..world.clone() };
        prop_assert_eq!(other.resolve(), world.resolve());
    }

    #[test]
    fn a_timeline_survives_being_packed(world in prop_oneof![weak_sources(Kind::Gate), weak_sources(Kind::Metric)]) {
        let timeline = world.resolve();
        let bytes = borsh::to_vec(&timeline).unwrap();
        prop_assert_eq!(borsh::from_slice::<Timeline>(&bytes).unwrap(), timeline);
    }

    #[test]
    fn nothing_weaker_overrides_a_table(world in weak_sources(Kind::Gate), tables in tables()) {
        let timeline = tables.iter().fold(world, |world, (minor, seen)| world.table(&format!("1.{minor}"), seen.clone())).resolve();
        for (minor, row) in tables {
            let state = timeline.state(v(minor));
            prop_assert_eq!(state.map(|state| (state.stage(), state.default_value())), row.as_ref().map(|row| (row.stage, row.default)));
            if let Some(locked) = row.and_then(|row| row.locked) {
                prop_assert_eq!(state.unwrap().locked, Some(Fact::new(locked, Verified)));
            }
        }
    }

    #[test]
    fn no_note_overrides_a_page(world in with_notes(gate()), page in any_observation()) {
        let timeline = world.page(24, 34, false, page.clone()).resolve();
        for minor in 24..=34 {
            prop_assert_eq!(stage(&timeline, minor), page.stage.map(|stage| Fact::new(stage, Documented)));
            prop_assert_eq!(timeline.state(v(minor)).unwrap().default_value(), page.default);
        }
    }

    #[test]
    fn a_scraped_metric_is_served(world in weak_sources(Kind::Metric), minor in 20..40_u16, sample in any_observation()) {
        let timeline = world.snapshot(Format::Scrape, &format!("1.{minor}"), Some(sample)).resolve();
        prop_assert_eq!(timeline.state(v(minor)).and_then(|state| state.served), Some(Fact::new(true, Verified)));
    }
}

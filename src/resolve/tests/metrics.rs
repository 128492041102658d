use super::*;

fn metric(stage: Stage, deprecated_in: Option<u16>) -> Option<Observation> {
    Some(Observation {
        stage: Some(stage),
        deprecated_in: deprecated_in.map(v),
        ..Observation::default()
    })
}

#[test]
fn hiding_follows_the_rule_of_each_release() {
    let cases = [
        (Stage::Ga, 29, 30),
        (Stage::Alpha, 30, 31),
        (Stage::Ga, 34, 37),
        (Stage::Beta, 35, 36),
        (Stage::Alpha, 36, 36),
    ];
    for (stage, deprecated_in, hidden_from) in cases {
        let timeline = World::of(Kind::Metric)
            .snapshot(Format::MetricPage, "1.28", metric(stage, Some(deprecated_in)))
            .resolve();
        assert_eq!(
            steps(&timeline).last(),
            Some(&(hidden_from, Hidden, Documented, None)),
            "{stage}"
        );
    }
}

#[test]
fn a_scrape_outranks_a_page_on_deprecation_and_a_note_only_infers_hiding() {
    let world = || World::of(Kind::Metric).note("1.27", Deprecated, 5);
    let timeline = world()
        .snapshot(Format::MetricPage, "1.29", metric(Stage::Ga, Some(28)))
        .snapshot(Format::Scrape, "1.29.4", metric(Stage::Ga, Some(29)))
        .resolve();
    assert_eq!(
        steps(&timeline),
        [(29, Deprecated, Verified, Some(5)), (30, Hidden, Verified, None)]
    );
    assert_eq!(
        steps(&world().resolve()),
        [(27, Deprecated, Mined, Some(5)), (28, Hidden, Inferred, None)]
    );
}

#[test]
fn one_page_proves_nothing_and_two_infer_a_removal() {
    let page = |world: World, tag, listed: bool| {
        world.snapshot(
            Format::MetricPage,
            tag,
            if listed { metric(Stage::Alpha, None) } else { None },
        )
    };
    let once = page(page(World::of(Kind::Metric), "1.29", true), "1.30", false);
    assert!(once.clone().resolve().state(v(40)).is_some());
    let twice = page(once, "1.31", false);
    assert_eq!(
        twice.clone().resolve().standing(v(31)),
        Standing::Removed { since: v(30), basis: Inferred }
    );
    assert!(page(twice, "1.32", true).resolve().state(v(31)).is_some());
}

#[test]
fn a_rename_ends_a_name_unless_it_is_still_served() {
    let renamed = || World::of(Kind::Metric).note("1.22", Added, 1).note("1.25", Renamed, 2);
    assert_eq!(
        renamed().resolve().standing(v(26)),
        Standing::Removed { since: v(25), basis: Mined }
    );
    assert!(
        renamed()
            .snapshot(Format::Scrape, "1.28.1", metric(Stage::Alpha, None))
            .resolve()
            .state(v(26))
            .is_some()
    );
}

//! The low-pass that brightness and distance close.

use super::rig::Source::{Direct, Moving, Static};
use super::rig::*;

const NO_FILTER: f64 = 20_000.0;

/// Checks the cutoff of a sample and of a patch.
#[track_caller]
fn assert_cutoff(properties: &str, source: Source, play: impl Fn() -> Play<'static>, hertz: f64) {
    let clicks = |properties| {
        [
            Pod::new(sound("it", "click", properties)),
            Pod::new(patch("it", 0, properties)).program(0, vec![once(CLICK, &[])]),
        ]
    };
    for (pod, plain) in clicks(properties).into_iter().zip(clicks("")) {
        let measured = cutoff(
            &pod.hear(source, play(), 0.1)[0],
            &plain.hear(Direct, it(), 0.1)[0],
        );
        assert_near!(measured, hertz, 2.0, "for {source:?} with `{properties}`");
    }
}

/// The cutoff at one of the 128 steps.
fn step(number: u8) -> f64 {
    100.0 + f64::from(number) * 7900.0 / 127.0
}

#[test]
fn f09_distance_dulls_a_moving_source_and_brightness_dulls_any() {
    for (distance, hertz) in [
        (60.0, 8000.0),
        (100.0, 7876.0),
        (200.0, 6445.0),
        (300.0, 4703.0),
        (450.0, 2837.0),
    ] {
        assert_cutoff("", Moving(ahead(distance)), it, hertz);
        assert_cutoff("", Static(ahead(distance)), it, 8000.0);
    }
    let dull = || it().brightness(0.7);
    assert_cutoff("", Direct, dull, step(89));
    assert_cutoff("", Static(ahead(300.0)), dull, step(89));
    // 0.7 x 0.5863 x 127 is 52.1.
    assert_cutoff("", Moving(ahead(300.0)), dull, step(52));
}

#[test]
fn a_direct_source_has_a_filter_only_if_it_has_a_brightness() {
    assert_cutoff("Gain(0.5);", Direct, it, NO_FILTER);
    assert_cutoff("Brightness(1);", Direct, it, 8000.0);
}

#[test]
fn max_cutoff_is_the_step_that_brightness_and_distance_scale() {
    assert_cutoff("MaxCutoff(100);", Direct, it, step(100));
    assert_cutoff(
        "MaxCutoff(100); Brightness(0.5);",
        Static(ahead(300.0)),
        it,
        step(50),
    );
    assert_cutoff("MaxCutoff(100);", Moving(ahead(300.0)), it, step(59));
}

#[test]
fn a_zone_keeps_a_lower_cutoff_of_its_own_unless_there_is_a_max_cutoff() {
    let click = |generators: &[_], properties, source| {
        let pod = Pod::new(patch("it", 0, properties)).program(0, vec![once(CLICK, generators)]);
        pod.hear(source, it(), 0.1).remove(0)
    };
    let plain = click(&[], "", Direct);
    for (properties, hertz) in [("", 710.0), ("MaxCutoff(127);", 4703.0)] {
        let heard = click(&[(CUTOFF, 57)], properties, Moving(ahead(300.0)));
        assert_near!(cutoff(&heard, &plain), hertz, 2.0);
    }
}

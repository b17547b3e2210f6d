//! Volume, distance, and what is too far or too faint to start.

use super::rig::Source::{Direct, Moving, Static};
use super::rig::*;

#[test]
fn f03_level_is_flat_to_the_knee_and_then_follows_the_curve() {
    for (distance, expected) in [
        (10.0, 1.0),
        (60.0, 1.0),
        (100.0, 0.9688),
        (200.0, 0.7232),
        (300.0, 0.4375),
        (450.0, 0.1808),
    ] {
        for source in [Static(ahead(distance)), Moving(ahead(distance))] {
            for pod in constants("") {
                assert_near!(pod.gain(source, it()), expected, 1e-4, "{source:?}");
            }
        }
    }
}

#[test]
fn f04_volume_is_squared_in_127_steps() {
    for (volume, expected) in [(0.75, -5.04), (0.5, -11.90), (0.3, -20.96), (3.0, 0.0)] {
        for source in [Direct, Static(ahead(10.0)), Moving(ahead(10.0))] {
            let played = constants(r#"Speaker("front_left");"#)
                .map(|pod| pod.gain(source, it().gain(volume)));
            let written = constants(&format!(r#"Speaker("front_left"); Gain({volume});"#))
                .map(|pod| pod.gain(source, it()));
            for gain in [played, written].concat() {
                assert_near!(decibels(gain), expected, 0.01, "{source:?}");
            }
        }
    }
}

#[test]
fn volume_and_distance_multiply_before_they_are_rounded() {
    // 0.75 x 0.6586 x 127 is 62.7.
    for pod in constants("") {
        assert_near!(
            pod.gain(Moving(ahead(300.0)), it().gain(0.75)),
            midi_gain(63),
            1e-4
        );
    }
}

#[test]
fn the_gains_of_a_bus_and_of_the_master_are_not_squared_and_cull_nothing() {
    let text = sound("it", "flat", r#"Bus("effects"); Speaker("front_left");"#)
        + r#"Bus() { Name("Root"); Gain(0.6); } Bus() { Name("effects"); Gain(0.2); }"#;
    for source in [Direct, Static(ahead(10.0)), Moving(ahead(10.0))] {
        assert_near!(Pod::new(&text).gain(source, it()), 0.12, 1e-5);
    }
}

/// The gain of a play, or why it was refused.
fn fate(pod: Pod, source: Source, play: Play) -> Result<f64, Reason> {
    let mut rig = pod.rig();
    let play = source.play(&mut rig.audio, play);
    let gain = power_at(&speakers(rig.run(0.06)), 0.05);
    match outcomes(&rig.events(), play)[..] {
        [Outcome::Refused(reason)] if gain == 0.0 => Err(reason),
        _ => Ok(gain),
    }
}

fn transients(properties: &str) -> [Pod; 2] {
    [
        Pod::new(sound("it", "flat", properties)),
        Pod::new(patch("it", 0, properties)).program(0, vec![once(FLAT, &[])]),
    ]
}

#[test]
fn a_transient_under_three_tenths_does_not_start() {
    for (source, volume, is_heard) in [
        (Direct, 0.3, true),
        (Direct, 0.29, false),
        (Static(ahead(331.0)), 0.5, true),
        (Static(ahead(333.0)), 0.5, false),
        (Moving(ahead(331.0)), 0.5, true),
        (Moving(ahead(333.0)), 0.5, false),
        (Moving(ahead(450.0)), 1.0, true),
    ] {
        for pod in transients("") {
            assert_eq!(
                fate(pod, source, it().gain(volume)).map(|gain| gain > 0.05),
                if is_heard {
                    Ok(true)
                } else {
                    Err(Reason::TooFaint)
                },
                "{source:?} at {volume}"
            );
        }
    }
}

#[test]
fn the_cull_spares_a_loop_and_a_transient_that_has_begun() {
    let [_, looping_patch] = constants("");
    for pod in [Pod::new(sound("it", "flat", "Looping(1);")), looping_patch] {
        assert_near!(
            pod.gain(Moving(ahead(10.0)), it().gain(0.2)),
            midi_gain(25),
            1e-4
        );
    }
    let mut rig = Pod::new(sound("it", "flat", "")).rig();
    let play = rig.audio.play_at(ahead(10.0), "it");
    rig.run(0.1).audio.set_gain(play, 0.2);
    assert_near!(power_at(&speakers(rig.run(0.2)), 0.25), midi_gain(25), 1e-4);
}

#[test]
fn the_clipping_radius_times_a_clip_scale_is_the_only_limit_of_range() {
    for (properties, radius, volume) in [
        ("", 450.0, 54),
        ("MaxDistance(20);", 450.0, 54),
        ("ClipScale(0.5);", 225.0, 102),
        ("ClipScale(1.2);", 540.0, 41),
    ] {
        for pod in transients(properties) {
            let gain = fate(pod, Static(ahead(radius - 0.5)), it()).unwrap();
            assert_near!(gain, midi_gain(volume), 1e-4, "{properties}");
        }
        for pod in transients(properties) {
            assert_eq!(
                fate(pod, Static(ahead(radius + 0.5)), it()),
                Err(Reason::OutOfRange)
            );
        }
    }
}

#[test]
fn a_loop_is_heard_only_while_it_is_inside_the_radius() {
    for pod in constants("") {
        let mut rig = pod.rig();
        let emitter = rig.audio.emitter(ahead(449.0));
        rig.audio.play_on(emitter, "it");
        rig.run(0.2).audio.teleport(emitter, ahead(451.0));
        rig.run(0.2).audio.teleport(emitter, ahead(300.0));
        let heard = speakers(rig.run(0.2));
        for (seconds, expected) in [(0.15, 0.1808), (0.35, 0.0), (0.55, 0.4375)] {
            assert_near!(power_at(&heard, seconds), expected, 1e-4);
        }
    }
}

#[test]
fn under_the_modern_law_a_clip_scale_stretches_the_fall() {
    let gain = |properties, distance| gains(properties, |play| play.at(ahead(distance)));
    let short = "MinDistance(0); MaxDistance(100);";
    let long = "MinDistance(0); MaxDistance(100); ClipScale(2);";
    assert_gains(gain(short, 150.0), [0.0; 2]);
    assert_gains(gain(long, 150.0), [0.25 * CENTRE; 2]);
    assert_gains(gain(long, 201.0), [0.0; 2]);
}

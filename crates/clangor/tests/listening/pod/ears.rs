//! The delay between the ears, and the blend between them.

use std::f64::consts::TAU;

use super::rig::Source::{Moving, Static};
use super::rig::*;

const FRAME: f64 = 1.0 / RATE as f64;

fn hiss() -> [Pod; 2] {
    let mut pod = Pod::new(patch("it", 0, ""));
    let noise = noise(44_100, 16_400, 0);
    let sample = pod.sample(16_400, [3, 16_383], &|frame| noise[frame as usize].into());
    [
        Pod::new(sound("it", "noise", "Looping(1);")),
        // An octave down, so that the source's frames are not the output's.
        pod.program(0, vec![looped(sample, &[(COARSE_TUNE, -12)])]),
    ]
}

fn lag(heard: &[Signal], from: f64) -> f64 {
    let [left, right] = [0, 1].map(|side| heard[side].during(from..from + 0.05));
    left_lag(&left, &right)
}

#[test]
fn f22_the_far_ear_hears_a_moving_source_late_and_the_head_blends_the_speakers() {
    for (degrees, seconds) in [
        (0.0, 0.0),
        (30.0, 0.00075),
        (-30.0, -0.00075),
        (60.0, 0.0013),
        (210.0, -0.00075),
    ] {
        for pod in hiss() {
            let heard = pod.hear(Moving(bearing(degrees)), it(), 0.11);
            assert_near!(lag(&heard, 0.05), seconds, FRAME, "at {degrees}");
        }
    }

    // From 2 units ahead to 2 behind. The head is 2 across.
    let mut rig = Pod::new(sound("it", "flat", "Looping(1);"))
        .layout(Layout::Quad)
        .rig();
    let emitter = rig.audio.emitter(ahead(2.0));
    rig.audio.play_on(emitter, "it");
    for frame in 0..240 {
        rig.audio.move_to(emitter, ahead(2.0 - frame as f32 / 60.0));
        rig.run(1.0 / 60.0);
    }
    let heard = speakers(&rig);
    for (seconds, degrees) in [
        (0.9, 0.0),
        (1.5, 22.5),
        (2.0, 45.0),
        (2.5, 67.5),
        (3.1, 90.0),
    ] {
        let angle = heard[2]
            .at(seconds)
            .atan2(heard[0].at(seconds))
            .to_degrees();
        assert_near!(angle, degrees, 1.0, "at {seconds}");
        assert_near!(power_at(&heard, seconds), 1.0, 1e-3);
    }
    assert!(
        heard
            .iter()
            .all(|speaker| speaker.during(0.1..3.9).largest_step() < 1e-4)
    );
}

#[test]
fn the_rear_pair_has_the_same_delay_and_a_static_source_has_none() {
    for pod in hiss() {
        let heard = pod
            .layout(Layout::Quad)
            .hear(Moving(bearing(150.0)), it(), 0.11);
        assert_near!(lag(&heard[2..], 0.05), 0.00075, FRAME);
    }
    for pod in hiss() {
        assert_eq!(lag(&pod.hear(Static(bearing(30.0)), it(), 0.11), 0.05), 0.0);
    }
}

#[test]
fn one_speaker_has_no_delay_to_cancel_a_tone_with() {
    // At 30 degrees, the delay is half a cycle of 667 Hz.
    let level = |source| {
        let pod = Pod::new(sound("it", "b", "")).layout(Layout::Mono);
        pod.hear(source, it(), 0.2)[0].level_of(700.0)
    };
    assert_near!(
        level(Moving(bearing(30.0))) / level(Static(bearing(30.0))),
        1.0,
        1e-3
    );
}

fn hum() -> [Pod; 2] {
    [
        Pod::new(sound("it", "a", "Looping(1);")),
        Pod::new(patch("it", 0, "")).program(0, vec![looped(sine(400), &[])]),
    ]
}

/// The largest step of a steady 400 Hz at full level.
const SMOOTH: f64 = LEVEL * TAU * 400.0 * FRAME;

#[test]
fn a_source_that_circles_does_not_click() {
    for pod in hum() {
        let mut rig = pod.rig();
        let emitter = rig.audio.emitter(bearing(0.0));
        rig.audio.play_on(emitter, "it");
        rig.game(2.1, |audio, time| {
            audio.move_to(emitter, bearing(360.0 * time))
        });
        for side in speakers(&rig) {
            let side = side.during(0.05..2.05);
            assert_near!(side.largest_step() / SMOOTH, 1.0, 0.05);
            // A slip of one frame would put a whole step into the second difference.
            let slopes =
                Signal::from_fn(RATE, side.len() - 1, |at| (side[at + 1] - side[at]).into());
            assert!(
                slopes.largest_step() < 0.1 * SMOOTH,
                "{}",
                slopes.largest_step()
            );
        }
    }
}

#[test]
fn a_source_that_teleports_reaches_its_new_delay_without_a_click() {
    let leap = |pod: Pod| {
        let mut rig = pod.rig();
        let emitter = rig.audio.emitter(bearing(30.0));
        rig.audio.play_on(emitter, "it");
        rig.run(0.1013).audio.teleport(emitter, bearing(-30.0));
        speakers(rig.run(0.2))
    };
    for side in hum().into_iter().flat_map(leap) {
        assert!(side.during(0.05..0.25).largest_step() < 1.05 * SMOOTH);
    }
    for heard in hiss().map(leap) {
        assert_near!(lag(&heard, 0.05), 0.00075, FRAME);
        assert_near!(lag(&heard, 0.2), -0.00075, FRAME);
    }
}

//! The pod's doppler, and the range of its pitch bend.

use super::rig::*;

/// `it` is 1 kHz, as a sample and as a patch.
fn tones(properties: &str) -> [Pod; 2] {
    [
        Pod::new(sound("it", "tone", &format!("Looping(1); {properties}"))),
        Pod::new(patch("it", 0, properties)).program(0, vec![looped(sine(1000), &[])]),
    ]
}

#[track_caller]
fn assert_shift(properties: &str, receding: f32, cents: f64) {
    for pod in tones(properties) {
        assert_near!(shift(pod, it(), receding), cents, 0.05, "at {receding}");
    }
}

#[test]
fn f10_an_approaching_source_is_sharp_and_a_receding_one_flat() {
    for (receding, cents) in [
        (-250.0, 300.0),
        (-100.0, 171.43),
        (-60.0, 116.13),
        (0.0, 0.0),
        (60.0, -189.47),
        (100.0, -400.0),
        (125.0, -600.0),
        (200.0, -2400.0),
    ] {
        assert_shift("", receding, cents);
    }
}

#[test]
fn the_shift_holds_at_the_speed_of_sound_and_beyond() {
    for (receding, cents) in [
        (249.0, -2400.0),
        (250.0, -2400.0),
        (400.0, -2400.0),
        (-400.0, 300.0),
    ] {
        assert_shift("", receding, cents);
    }
}

#[test]
fn the_range_of_the_bend_limits_the_sum_of_pitch_and_doppler() {
    assert_shift("Pitch(2);", -60.0, 1316.13);
    assert_shift("Pitch(4);", -60.0, 2400.0);
    assert_shift("Pitch(0.5);", 200.0, -2400.0);
    assert_shift("Pitch(8);", 200.0, 1200.0);
    for (pitch, cents) in [(8.0, 2400.0), (0.1, -2400.0)] {
        for pod in tones("") {
            let heard = pod.hear(Source::Direct, it().pitch(pitch), 0.3);
            assert_near!(
                cents_above(1000.0, &heard[0].during(0.05..0.25)),
                cents,
                0.05
            );
        }
    }
}

#[test]
fn mode_doppler_turns_it_off() {
    assert_shift("ModeDoppler(0);", -100.0, 0.0);
}

#[test]
fn the_listeners_motion_shifts_a_moving_source_and_no_other_kind() {
    for (source, cents) in [
        (Source::Moving(ahead(200.0)), 116.13),
        (Source::Moving(ahead(-200.0)), -189.47),
        (Source::Static(ahead(200.0)), 0.0),
        (Source::Direct, 0.0),
    ] {
        for pod in tones("") {
            let mut rig = pod.rig();
            source.play(&mut rig.audio, it());
            rig.game(1.0, |audio, time| {
                audio.move_to(audio.listener(), ahead(60.0 * time as f32))
            });
            let late = rig.mix().left.during(0.5..0.9);
            assert_near!(cents_above(1000.0, &late), cents, 0.5, "{source:?}");
        }
    }
}

#[test]
fn only_the_rate_at_which_the_distance_changes_counts_and_it_fades_between_the_ears() {
    for (place, velocity, own_velocity, cents) in [
        (ahead(50.0), ahead(100.0), ahead(100.0), 0.0),
        (ahead(50.0), ahead(-30.0), ahead(30.0), 116.13),
        (ahead(400.0), [0.0, 5.0, 0.0], ahead(0.0), 0.0),
        // Half way to the edge of the head, 20 counts as 10.
        (ahead(0.5), ahead(20.0), ahead(0.0), -25.0),
    ] {
        let [pod, _] = tones("");
        let mut rig = pod.rig();
        let emitter = rig.audio.emitter(place);
        rig.audio.set_velocity(emitter, velocity);
        rig.audio.set_velocity(rig.audio.listener(), own_velocity);
        rig.audio.play_on(emitter, "it");
        let heard = rig.run(0.3).mix().left.during(0.05..0.25);
        assert_near!(
            cents_above(1000.0, &heard),
            cents,
            0.1,
            "{place:?} {velocity:?}"
        );
    }
}

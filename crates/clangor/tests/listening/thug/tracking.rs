//! Sounds on an emitter are tracked, and those at a place are not.

use clangor::EmitterId;

use super::*;

/// The gain of a sound at the camera.
const NEAR: f64 = 0.75 * EFFECT;
const OUT_OF_RANGE: Outcome = Outcome::Ended(Reason::OutOfRange);

fn on_emitter(sample: &str, properties: &str, inches: f32) -> (Rig, EmitterId, InstanceId) {
    let mut rig = pc(&sound("it", sample, properties));
    let emitter = rig.audio.emitter(ahead(inches));
    let it = rig.audio.play_on(emitter, "it");
    (rig, emitter, it)
}

/// When a loop is first heard, if it begins at one distance and jumps to others at these times.
fn first_heard(inches: f32, jumps: &[(f64, f32)]) -> f64 {
    let (mut rig, emitter, _) = on_emitter("flat", "Looping(1);", inches);
    let mut now = 0.0;
    for &(time, inches) in jumps {
        rig.run(time - now).audio.teleport(emitter, ahead(inches));
        now = time;
    }
    rig.run(3.0).mix().left.sounding().start as f64 / f64::from(RATE)
}

#[test]
fn a_sound_at_a_place_keeps_that_place_from_the_camera_but_follows_its_volume() {
    let mut rig = pc(&sound("it", "flat", "Looping(1);"));
    rig.audio.play_at(ahead(510.0), "it");
    rig.run(0.1)
        .audio
        .listen_along([5000.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
    assert_all_near(&speakers(rig.run(2.5)), &[0.105469; 2], 1e-5);
    rig.audio.set_bus_gain("root", 0.5);
    assert_all_near(&speakers(&mut rig), &[0.052734; 2], 1e-5);
}

#[test]
fn out_of_range_a_sound_at_a_place_is_refused_and_one_on_an_emitter_plays_in_silence() {
    let (mut rig, emitter, _) = on_emitter("slope", "", 3000.0);
    let placed = rig.audio.play_at(ahead(1020.0), "it");
    assert_eq!(
        outcomes(&rig.run(0.5).events(), placed),
        [Outcome::Refused(Reason::OutOfRange)]
    );
    assert_eq!(rig.mix().left.peak(), 0.0);
    rig.audio.teleport(emitter, ahead(0.0));
    assert_gains(rig.run(0.2).mix().gains_at(0.6), [0.6 * NEAR; 2]);
}

#[test]
fn a_loop_is_stopped_only_from_480_inches_past_its_radius_and_only_every_two_seconds() {
    assert_near!(first_heard(1499.0, &[(2.5, 0.0)]), 2.5, 0.02);
    assert_near!(first_heard(1500.0, &[(1.9, 0.0)]), 1.9, 0.02);
    assert_near!(first_heard(1499.0, &[(2.1, 9000.0), (3.9, 0.0)]), 3.9, 0.02);
    assert_near!(first_heard(1500.0, &[(2.1, 0.0)]), 4.0, 0.02);
}

#[test]
fn a_stopped_loop_is_looked_at_less_often_from_farther_away_and_restarts_within_240_inches() {
    assert_near!(first_heard(1620.0, &[(4.1, 0.0)]), 4.0 + 1.333, 0.02);
    assert_near!(first_heard(2220.0, &[(4.1, 0.0)]), 4.0 + 2.333, 0.02);
    assert_near!(
        first_heard(1620.0, &[(3.0, 1260.0), (4.1, 0.0)]),
        4.0 + 0.733,
        0.02
    );
    assert_near!(first_heard(1620.0, &[(3.0, 1259.0), (4.2, 0.0)]), 4.2, 0.02);
}

#[test]
fn a_loop_restarts_from_its_beginning_and_rises_from_silence() {
    let [slope, flat] = ["slope", "flat"].map(|sample| {
        let (mut rig, emitter, _) = on_emitter(sample, "Looping(1);", 1620.0);
        rig.run(4.1).audio.teleport(emitter, ahead(0.0));
        rig.run(2.0).mix().left
    });
    let start = flat.sounding().start as f64 / f64::from(RATE);
    assert_near!(slope.at(start + 0.5) / LEVEL, 0.5 * NEAR, 1e-3);
    let rise = [0.0, 0.05, 0.11].map(|after| flat.at(start + after) / (LEVEL * NEAR));
    assert_all_near(&rise, &[0.0, 0.5, 1.0], 0.06);
}

#[test]
fn a_far_one_shot_ends_and_an_emitter_remembers_two_loops() {
    let mut rig =
        pc(&(sound("loop", "flat", "Looping(1);") + &sound("long", "flat", "Pitch(0.125);")));
    let emitter = rig.audio.emitter(ahead(1500.0));
    let long = rig.audio.play_on(emitter, "long");
    (0..3).for_each(|_| _ = rig.audio.play_on(emitter, "loop"));
    let events = rig.run(2.1).events();
    assert_eq!(outcomes(&events, long).last(), Some(&OUT_OF_RANGE));
    assert_eq!(
        events
            .iter()
            .filter(|it| it.outcome() == OUT_OF_RANGE)
            .count(),
        2
    );
    rig.audio.teleport(emitter, ahead(0.0));
    assert_all_near(&speakers(rig.run(2.1)), &[2.0 * NEAR; 2], 1e-5);
}

#[test]
fn a_silent_loop_holds_its_voice_until_it_is_stopped_and_then_waits_for_one() {
    let (mut rig, emitter, _) = on_emitter("flat", "Looping(1);", 1500.0);
    let others = [(); 47].map(|()| rig.audio.play(it().gain(0.0)));
    let last = [1.9, 0.2].map(|seconds| {
        rig.run(seconds).audio.play(it().gain(0.1));
        speakers(&mut rig)[0]
    });
    assert_all_near(&last, &[0.0, 0.1 * EFFECT], 1e-6);
    rig.audio.teleport(emitter, ahead(0.0));
    assert_near!(speakers(rig.run(2.2))[0], 0.1 * EFFECT, 1e-6);
    rig.audio.stop(others[0]);
    assert_near!(speakers(&mut rig)[0], 0.1 * EFFECT + NEAR, 1e-6);
}

#[test]
fn a_stopped_loop_can_be_ended_paused_or_heard_under_another_profile() {
    let after = |act: fn(&mut Engine, InstanceId)| {
        let (mut rig, emitter, it) = on_emitter("flat", "Looping(1);", 1500.0);
        act(&mut rig.run(2.5).audio, it);
        rig.audio.teleport(emitter, ahead(0.0));
        let before = speakers(rig.run(2.0))[0];
        rig.audio.resume(it);
        [before, speakers(rig.run(0.2))[0]]
    };
    assert_gains(after(|audio, it| audio.stop(it)), [0.0; 2]);
    assert_gains(after(|audio, it| audio.pause(it)), [0.0, NEAR]);
    assert_gains(
        after(|audio, _| audio.set_profile("modern").unwrap()),
        [CENTRE; 2],
    );
}

#[test]
fn a_stream_on_an_emitter_plays_on_at_any_distance() {
    let mut rig = pc(&stream("it", "flat", "Looping(1);"));
    let emitter = rig.audio.emitter(ahead(9000.0));
    rig.audio.play_on(emitter, "it");
    rig.run(2.5).audio.teleport(emitter, ahead(0.0));
    assert_all_near(&speakers(&mut rig), &[0.75 * 0.5; 2], 1e-5);
}

use clangor::Interpolation::{Cubic, Linear, Sinc};

use crate::rig::*;

/// The slope of a 5 ms fade of `flat`, with room for rounding.
const FADE_STEP: f64 = LEVEL / 240.0 + 1e-6;

fn seconds(frames: usize) -> f64 {
    frames as f64 / 48_000.0
}

#[test]
fn a_sound_starts_and_ends_on_the_exact_frame() {
    for start in [0, 1, 255, 256, 257, 12_345] {
        let mut rig = Rig::new(&sound("it", "flat", ""));
        let it = rig.audio.at(seconds(start)).play("it");
        assert_eq!(rig.audio.status(it), Status::Waiting);
        let events = rig.run(1.4).events();
        let left = rig.mix().left;
        assert_eq!(left.sounding(), start..start + 48_000);
        assert!(
            left[left.sounding()]
                .iter()
                .all(|&sample| f64::from(sample) == LEVEL)
        );
        let told: Vec<_> = events
            .iter()
            .map(|event| (event.outcome(), event.time()))
            .collect();
        assert_eq!(
            told,
            [
                (Outcome::Started, seconds(start)),
                (Outcome::Ended(Reason::Finished), seconds(start + 48_000))
            ]
        );
        assert!(
            events
                .iter()
                .all(|event| event.sound() == "it" && event.sample().unwrap() == "flat")
        );
        assert!(!rig.audio.is_playing(it));
    }
}

#[test]
fn the_engine_reports_the_delay_that_the_audio_has() {
    let mut rig = Rig::new(&(sound("it", "flat", "") + &profile("Limiter(0);")));
    rig.run(0.1);
    let time = rig.audio.time();
    rig.audio.play("it");
    let first = rig
        .run(0.1)
        .output
        .iter()
        .position(|&sample| sample != 0.0)
        .unwrap()
        / 2;
    assert_near!(seconds(first), time + rig.audio.latency(), 1e-8);
}

#[test]
fn an_impulse_on_the_first_frame_peaks_as_high_as_one_in_mid_sample() {
    // 147 frames at 44.1 kHz are 160 at 48 kHz, so both fall on an output frame.
    let impulses = Signal::from_fn(
        44_100,
        3000,
        |frame| if frame % 1470 == 0 { 0.5 } else { 0.0 },
    );
    for interpolation in [Sinc, Cubic, Linear] {
        let mut rig = Rig::playing(
            float_wav(&[&impulses]),
            "",
            Settings::default().interpolation(interpolation),
        );
        rig.audio.at(seconds(1000)).play("it");
        let left = rig.run(0.1).mix().left;
        assert_eq!(left.sounding().start, 1000);
        assert_near!(left[1000].into(), left[2600].into(), 1e-6);
        assert!(left[1000] > 0.44);
    }
}

#[test]
fn a_stop_begins_its_fade_on_the_exact_frame() {
    for stop in [1, 100, 256, 5000] {
        let mut rig = Rig::new(&sound("it", "flat", ""));
        let it = rig.audio.play("it");
        rig.audio.at(seconds(stop)).stop(it);
        let events = rig.run(0.2).events();
        let left = rig.mix().left;
        assert_eq!(
            left.iter().position(|&sample| f64::from(sample) < LEVEL),
            Some(stop)
        );
        assert_eq!(left.sounding().end, stop + 240);
        assert_eq!(
            (events[1].outcome(), events[1].time()),
            (Outcome::Ended(Reason::Stopped), seconds(stop))
        );
    }
}

#[test]
fn stop_pause_resume_seek_and_steal_never_step_more_than_a_fade() {
    let text = sound("it", "flat", "Looping(1);")
        + &sound("thief", "flat", "Pan(1); Gain(2);")
        + &profile("Voices(1);");
    let mut rig = Rig::new(&text);
    let it = rig.audio.play("it");
    rig.audio.at(0.1001).pause(it);
    rig.audio.at(0.2002).resume(it);
    for burst in 0..40 {
        rig.audio
            .at(0.3 + 0.0007 * f64::from(burst))
            .seek(it, 0.01 * f64::from(burst % 7));
    }
    rig.audio.at(0.4004).play("thief");
    rig.audio.at(0.5005).stop("thief");
    rig.audio.at(0.6).pause(it);
    rig.audio.at(0.601).resume(it);
    rig.audio.at(0.7007).stop(it);
    let left = rig.run(0.8).mix().left;
    let levels = [0.05, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75].map(|time| left.at(time) / LEVEL);
    assert_eq!(levels, [1.0, 0.0, 1.0, 1.0, 0.0, 1.0, 1.0, 0.0]);
    assert!(
        left.largest_step() <= FADE_STEP,
        "{}",
        left.largest_step() / FADE_STEP
    );
}

#[test]
fn a_pause_holds_the_playhead_and_a_seek_moves_it() {
    let mut rig = Rig::new(&sound("it", "slope", ""));
    let it = rig.audio.play("it");
    rig.audio.at(0.1).pause(it);
    rig.run(0.25);
    assert_eq!(
        (rig.audio.status(it), rig.audio.playhead(it)),
        (Status::Paused, Some(0.1))
    );
    rig.audio.at(0.3).resume(it);
    rig.audio.at(0.5).seek(it, 0.75);
    let events = rig.run(0.7).events();
    let mix = rig.mix();
    for (time, playhead) in [
        (0.05, 0.05),
        (0.2, 0.0),
        (0.4, 0.2),
        (0.6, 0.85),
        (0.8, 0.0),
    ] {
        assert_near!(mix.left.at(time) / LEVEL, playhead, 1e-6, "at {time}");
    }
    assert_eq!(
        (events[1].outcome(), events[1].time()),
        (Outcome::Ended(Reason::Finished), 0.75)
    );
    assert_eq!(rig.audio.playhead(it), None);
}

#[test]
fn a_seek_past_the_end_wraps_a_loop_and_finishes_a_one_shot() {
    let mut rig = Rig::new(
        &(sound("loop", "slope", "Looping(1); Pan(-1);") + &sound("shot", "slope", "Pan(1);")),
    );
    let (looped, shot) = (rig.audio.play("loop"), rig.audio.play("shot"));
    rig.audio.at(0.1).seek(Target::ALL, 7.25);
    assert_gains(rig.run(0.32).mix().gains_at(0.2), [0.35, 0.0]);
    assert_near!(rig.audio.playhead(looped).unwrap(), 0.47, 1e-9);
    assert!(!rig.audio.is_playing(shot));
}

#[test]
fn a_play_may_skip_into_its_sample() {
    let mut rig = Rig::new(&sound("it", "slope", ""));
    rig.audio.play(Play::new("it").from_time(0.5));
    let left = rig.run(0.2).mix().left;
    assert_near!(left.at(0.1) / LEVEL, 0.6, 1e-6);
    assert!(left.at(0.0) < FADE_STEP);
}

#[test]
fn over_fades_and_glides_in_straight_lines() {
    let mut rig = Rig::new(&sound("it", "flat", "Looping(1);"));
    let it = rig.audio.over(0.4).play("it");
    rig.audio.at(0.5).over(0.4).set_gain(it, 2.0);
    rig.audio.at(1.0).over(0.4).pause(it);
    rig.audio.at(1.5).over(0.4).resume(it);
    rig.audio.at(2.0).over(0.4).set_pan(it, 0.5);
    rig.audio.at(2.5).over(0.4).stop(it);
    rig.audio.at(2.6).over(5.0).stop(it);
    let events = rig.run(3.0).events();
    let left = rig.mix().left;
    for (time, gain) in [
        (0.1, 0.25),
        (0.6, 1.25),
        (1.1, 1.5),
        (1.45, 0.0),
        (1.6, 0.5),
        (2.2, 1.5),
        (2.8, 0.25),
        (2.95, 0.0),
    ] {
        assert_near!(left.at(time) / LEVEL, gain, 1e-3, "at {time}");
    }
    assert!(left.largest_step() < FADE_STEP / 10.0);
    assert_eq!(
        (events[1].outcome(), events[1].time()),
        (Outcome::Ended(Reason::Stopped), 2.9)
    );
}

#[test]
fn a_value_set_outright_glides_and_arrives() {
    let mut rig = Rig::new(&sound("it", "flat", ""));
    let it = rig.audio.play("it");
    rig.game(0.1, |_, _| {}).audio.set_gain(it, 0.0);
    let left = rig.game(0.1, |_, _| {}).mix().left;
    assert!(left.largest_step() < LEVEL / 480.0);
    assert_eq!(left.during(0.135..0.19).peak(), 0.0);
}

#[test]
fn targets_pick_out_an_instance_an_emitter_a_sound_a_group_or_all() {
    let text = sound("a", "a", "Group(\"guns\");")
        + &sound("b", "b", "Group(\"guns\");")
        + &sound("c", "c", "");
    let heard = |choose: fn(InstanceId, clangor::EmitterId) -> Target| {
        let mut rig = Rig::new(&text);
        let emitter = rig.audio.emitter([-1.0, 0.0, 0.0]);
        let a = rig.audio.play("a");
        rig.audio.play_on(emitter, "b");
        rig.audio.play_on(emitter, "c");
        rig.audio.at(0.05).stop(choose(a, emitter));
        let left = rig.run(0.31).mix().left.during(0.1..0.3);
        [400.0, 700.0, 1300.0].map(|hertz| (left.level_of(hertz) / LEVEL).round())
    };
    assert_eq!(heard(|a, _| a.into()), [0.0, 1.0, 1.0]);
    assert_eq!(heard(|_, emitter| emitter.into()), [1.0, 0.0, 0.0]);
    assert_eq!(heard(|_, _| "B".into()), [1.0, 0.0, 1.0]);
    assert_eq!(heard(|_, _| Target::group("guns")), [0.0, 0.0, 1.0]);
    assert_eq!(heard(|_, _| Target::ALL), [0.0; 3]);
}

#[test]
fn only_its_handle_cancels_a_sound_that_has_not_started() {
    let mut rig =
        Rig::new(&(sound("left", "flat", "Pan(-1);") + &sound("right", "flat", "Pan(1);")));
    let cancelled = rig.audio.at(0.1).play("left");
    rig.audio.at(0.1).play("right");
    rig.audio.stop(cancelled);
    rig.audio.stop("right");
    assert_gains(rig.run(0.3).mix().gains_at(0.2), [0.0, 1.0]);
    assert_eq!(
        outcomes(&rig.events(), cancelled),
        [Outcome::Refused(Reason::Stopped)]
    );
}

#[test]
fn a_stale_handle_does_not_reach_the_sound_that_has_its_slot() {
    let mut rig = Rig::new(&sound("it", "flat", ""));
    let old = rig.audio.play("it");
    rig.audio.at(0.3).stop(old);
    rig.audio.stop(old);
    rig.run(0.1).audio.update();
    let new = rig.audio.play("it");
    rig.audio.set_gain(old, 0.0);
    assert_gains(rig.run(0.4).mix().gains_at(0.45), [1.0; 2]);
    assert_eq!(
        (rig.audio.status(old), rig.audio.status(new)),
        (Status::Ended, Status::Audible)
    );
}

#[test]
fn a_stalled_game_leaves_fades_and_timed_starts_unchanged() {
    let render = |stalls: bool| {
        let mut rig = Rig::new(&sound("it", "tone", "Pitch(0.9);"));
        let first = rig.audio.over(0.3).play("it");
        rig.audio.at(0.15).play("it");
        rig.audio.at(0.2).over(0.2).stop(first);
        rig.game(0.1, |_, _| {});
        if stalls {
            rig.render(0.2)
        } else {
            _ = rig.game(0.2, |_, _| {})
        }
        rig.game(0.2, |_, _| {}).mix().left
    };
    assert!(render(true).peak() > 0.1);
    assert_eq!(render(true), render(false));
}

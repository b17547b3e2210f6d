use std::f64::consts::{PI, TAU};

use crate::rig::*;

/// The strongest component, against the tone itself, that is at least `beyond` hertz from 1 kHz.
fn sidebands(signal: &Signal, beyond: u32) -> f64 {
    let offsets = (beyond..beyond + 400).step_by(2).map(f64::from);
    let levels = offsets
        .flat_map(|offset| [1000.0 - offset, 1000.0 + offset])
        .map(|hertz| signal.level_of(hertz));
    decibels(levels.fold(0.0, f64::max) / signal.level_of(1000.0))
}

/// A tone, while the listener spins once a second. The device takes `burst` game frames at a time.
fn spin(profile: &str, burst: u32) -> Signal {
    let mut rig = Rig::new(&(sound("it", "tone", "Looping(1); MinDistance(9);") + profile));
    rig.audio.play_at([0.0, 0.0, -5.0], "it");
    for frame in 0..60 {
        let (sine, cosine) = (PI * f64::from(frame) / 60.0).sin_cos();
        rig.audio
            .listen_from([0.0; 3], [0.0, sine as f32, 0.0, cosine as f32]);
        rig.audio.update_after(1.0 / 60.0);
        if frame % burst == 0 {
            rig.render(f64::from(burst) / 60.0);
        }
    }
    rig.mix().left.during(0.4..0.9)
}

#[test]
fn turning_the_camera_makes_no_sidebands() {
    for burst in [1, 2] {
        let level = sidebands(&spin("", burst), 24);
        assert!(level < -60.0, "{level} dB with bursts of {burst}");
    }
}

#[test]
fn without_smoothing_a_turn_is_a_staircase() {
    let level = sidebands(&spin(&profile("Smoothing(0);"), 1), 24);
    assert!(level > -56.0, "{level} dB");
}

#[test]
fn a_gain_set_on_every_frame_makes_no_distant_sidebands() {
    let mut rig = Rig::new(&sound("it", "tone", "Looping(1);"));
    let it = rig.audio.play("it");
    rig.game(1.0, |audio, time| {
        audio.set_gain(it, (1.0 + 0.5 * (TAU * time).sin()) as f32)
    });
    let level = sidebands(&rig.mix().left.during(0.4..0.9), 24);
    assert!(level < -55.0, "{level} dB");
}

#[test]
fn a_pitch_glide_is_a_smooth_sweep() {
    let mut rig = Rig::new(&sound("it", "tone", "Looping(1);"));
    let it = rig.audio.play("it");
    rig.run(0.16).audio.over(0.48).set_pitch(it, 2.0);
    let sweep = rig.run(0.6).mix().left.during(0.16..0.64);
    let ideal = Signal::from_fn(RATE, sweep.len(), |frame| {
        let time = frame as f64 / 48_000.0;
        LEVEL * (TAU * 1000.0 * (time + time * time / 0.96)).sin()
    });
    // Holding the rate for a whole block would be out by 0.045 radians.
    assert!(
        sweep.distance_from(&ideal) < 0.006 * LEVEL,
        "{}",
        sweep.distance_from(&ideal)
    );
}

#[test]
fn a_quiet_or_distant_sound_never_begins_above_its_level() {
    let text = sound("it", "flat", "Bus(\"quiet\");")
        + &sound("bed", "flat", "Gain(0);")
        + "Bus() { Name(\"quiet\"); }";
    let starts: [fn(&mut Engine); 5] = [
        |audio| _ = audio.play(Play::new("it").gain(0.01)),
        |audio| _ = audio.play_at([-99.01, 0.0, 0.0], "it"),
        |audio| {
            let it = audio.play("it");
            audio.set_gain(it, 0.01);
        },
        |audio| {
            audio.set_bus_gain("quiet", 0.01);
            audio.play("it");
        },
        |audio| {
            let emitter = audio.emitter([0.0; 3]);
            audio.update();
            audio.play_on(emitter, "it");
            audio.move_to(emitter, [-99.01, 0.0, 0.0]);
        },
    ];
    for (case, start) in starts.into_iter().enumerate() {
        let mut rig = Rig::new(&text);
        rig.audio.play("bed");
        start(&mut rig.game(0.1, |_, _| {}).audio);
        assert_near!(
            rig.run(0.2).mix().left.peak(),
            0.01 * LEVEL,
            1e-6,
            "in case {case}"
        );
    }
}

#[test]
fn removing_an_emitter_ends_its_loops_and_lets_its_one_shots_finish_where_they_are() {
    let mut rig = Rig::new(&(sound("hum", "a", "Looping(1);") + &sound("shot", "b", "")));
    let emitter = rig.audio.emitter([1.0, 0.0, 0.0]);
    let (hum, shot) = (
        rig.audio.play_on(emitter, "hum"),
        rig.audio.play_on(emitter, "shot"),
    );
    let late_hum = rig.audio.at(0.5).play(Play::new("hum").on(emitter));
    rig.run(0.2).audio.remove_emitter(emitter);
    // Its slot is used again, on the other side.
    rig.run(0.1).audio.emitter([-1.0, 0.0, 0.0]);
    let too_late = rig.audio.play_on(emitter, "shot");
    let events = rig.run(0.9).events();

    let mix = rig.mix();
    assert_near!(mix.right.during(0.0..0.2).level_of(400.0), LEVEL, 1e-4);
    assert_near!(mix.right.during(0.3..1.0).level_of(400.0), 0.0, 1e-5);
    assert_near!(mix.right.during(0.3..1.0).level_of(700.0), LEVEL, 1e-4);
    assert_eq!(mix.left.peak(), 0.0);
    assert_eq!(
        outcomes(&events, hum),
        [Outcome::Started, Outcome::Ended(Reason::EmitterRemoved)]
    );
    assert_eq!(
        outcomes(&events, shot),
        [Outcome::Started, Outcome::Ended(Reason::Finished)]
    );
    assert_eq!(
        outcomes(&events, late_hum),
        [Outcome::Refused(Reason::EmitterRemoved)]
    );
    assert_eq!(
        outcomes(&events, too_late),
        [Outcome::Refused(Reason::EmitterRemoved)]
    );
    assert_eq!(rig.audio.instances(), 0);
}

#[test]
fn an_emitter_made_played_on_and_removed_in_one_frame_is_heard() {
    let mut rig = Rig::new(&sound("it", "flat", ""));
    let emitter = rig.audio.emitter([-1.0, 0.0, 0.0]);
    rig.audio.play_on(emitter, "it");
    rig.audio.at(0.1).stop(emitter);
    rig.audio.remove_emitter(emitter);
    let mix = rig.run(0.2).mix();
    assert_gains(mix.gains_at(0.05), [1.0, 0.0]);
    assert_gains(mix.gains_at(0.15), [0.0, 0.0]);
}

use std::f64::consts::FRAC_PI_2;

use clangor::Interpolation::{Cubic, Linear, Sinc};

use crate::rig::*;

#[test]
fn a_sine_cut_into_queued_files_equals_the_unbroken_one() {
    for rate in [48_000, 44_100] {
        let whole = Signal::tone(rate, 3001.0, 0.5, 0.3);
        let piece = |frames: std::ops::Range<usize>| {
            float_wav(&[&Signal {
                rate,
                samples: whole[frames].to_vec(),
            }])
        };
        let pieces = [
            ("whole", 0..whole.len()),
            ("one", 0..5003),
            ("two", 5003..5020),
            ("three", 5020..whole.len()),
        ];
        for kind in [sound, stream] {
            for (interpolation, pitch, tolerance) in [
                (Sinc, 1.0, 1e-6),
                (Cubic, 1.3, 1e-6),
                (Linear, 0.6, 1e-6),
                // Each piece is halved on a grid of its own, so the aliases of their edges do not cancel.
                (Sinc, 2.5, 5e-4),
            ] {
                let text: String = pieces
                    .iter()
                    .map(|(name, _)| kind(name, name, &format!("Pitch({pitch});")))
                    .collect();
                let loader = Bank::loader().file("it.snd", text + &profile("Voices(1);"));
                let bank = pieces.iter().fold(loader, |loader, (name, frames)| {
                    loader.file(format!("{name}.wav"), piece(frames.clone()))
                });
                let bank = bank.load().unwrap();
                let render = |names: &[&str]| {
                    let settings = Settings::default()
                        .interpolation(interpolation)
                        .profile("test");
                    let mut rig = Rig {
                        decodes: true,
                        ..Rig::with(bank.clone(), settings)
                    };
                    let first = rig.audio.at(0.001).play(names[0]);
                    names[1..]
                        .iter()
                        .for_each(|&name| _ = rig.audio.play(Play::new(name).after(first)));
                    rig.run(0.55).mix().left
                };
                let error = render(&["one", "two", "three"]).distance_from(&render(&["whole"]));
                assert!(
                    error < tolerance,
                    "{error} at {rate} Hz, {interpolation:?}, pitch {pitch}"
                );
            }
        }
    }
}

fn three() -> Rig {
    Rig::new(
        &(sound("a", "a", "") + &sound("b", "b", "Gain(0.5); Looping(1);") + &sound("c", "c", "")),
    )
}

fn times(events: &[SoundEvent], instance: InstanceId) -> Vec<(Outcome, f64)> {
    events
        .iter()
        .filter(|event| event.instance() == instance)
        .map(|event| (event.outcome(), event.time()))
        .collect()
}

#[test]
fn an_opening_leads_to_a_loop_which_is_left_at_the_end_of_a_lap() {
    let mut rig = three();
    let a = rig.audio.play("a");
    let b = rig.audio.play(Play::new("b").after(a));
    let c = rig.run(2.3).audio.play(Play::new("c").after(b));
    let events = rig.run(1.8).events();
    let left = rig.mix().left;
    let expected = [
        (400.0, LEVEL, 0.0..1.0),
        (700.0, LEVEL / 2.0, 1.0..3.0),
        (1300.0, LEVEL, 3.0..4.0),
    ];
    for (instance, (hertz, level, span)) in [a, b, c].into_iter().zip(expected) {
        assert!(
            left.during(span.clone()).distance_from(&Signal::tone(
                RATE,
                hertz,
                level,
                span.end - span.start
            )) < 1e-6
        );
        assert_eq!(
            times(&events, instance),
            [
                (Outcome::Started, span.start),
                (Outcome::Ended(Reason::Finished), span.end)
            ]
        );
    }
}

#[test]
fn a_crossfade_keeps_the_power_steady_and_ends_with_the_first_sound() {
    let mut rig =
        Rig::new(&(sound("left", "flat", "Pan(-1);") + &sound("right", "flat", "Pan(1);")));
    let first = rig.audio.play("left");
    rig.audio.over(0.4).play(Play::new("right").after(first));
    let mix = rig.run(1.7).mix();
    for part in [0.25, 0.5, 0.75] {
        assert_gains(
            mix.gains_at(0.6 + 0.4 * part),
            [(FRAC_PI_2 * part).cos(), (FRAC_PI_2 * part).sin()],
        );
    }
    assert_eq!(mix.right.sounding(), 28_800..76_800);
}

#[test]
fn a_skip_goes_on_at_once_and_a_stop_cancels_the_queue() {
    let mut rig = three();
    let a = rig.audio.play("a");
    let [b, c] = ["b", "c"].map(|name| rig.audio.play(Play::new(name).after(a)));
    rig.audio.at(0.2).skip(a);
    rig.audio.at(0.5).stop(b);
    let events = rig.run(1.6).events();
    assert_eq!(
        tones(rig.mix().left.during(0.21..0.5)),
        [false, true, false]
    );
    assert_eq!(rig.mix().left.sounding().end, 24_240);
    assert_eq!(times(&events, a)[1], (Outcome::Ended(Reason::Skipped), 0.2));
    assert_eq!(times(&events, b)[0], (Outcome::Started, 0.2));
    assert_eq!(
        times(&events, c),
        [(Outcome::Refused(Reason::Stopped), 0.5)]
    );
}

#[test]
fn a_queue_closes_up_over_an_entry_that_is_cancelled_or_refused() {
    let mut rig = three();
    let a = rig.audio.play("a");
    let [b, _, c] = ["b", "typo", "c"].map(|name| rig.audio.play(Play::new(name).after(a)));
    rig.audio.at(0.5).stop(b);
    let events = rig.run(1.5).events();
    assert_eq!(times(&events, c), [(Outcome::Started, 1.0)]);
    assert_eq!(tones(rig.mix().left.during(1.0..1.4)), [false, false, true]);
}

#[test]
fn a_queue_keeps_time_while_it_is_out_of_range() {
    let mut rig = Rig::new(&(sound("hum", "a", "Looping(1);") + &sound("next", "slope", "")));
    let emitter = rig.audio.emitter([-500.0, 0.0, 0.0]);
    let hum = rig.audio.play_on(emitter, "hum");
    rig.audio.play_on(emitter, Play::new("next").after(hum));
    rig.run(1.3).audio.teleport(emitter, [-1.0, 0.0, 0.0]);
    assert_gains(rig.run(0.3).mix().gains_at(1.5), [0.5, 0.0]);
}

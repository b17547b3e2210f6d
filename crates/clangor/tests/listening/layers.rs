use crate::rig::*;

/// Loops of the tones `a`, `b` and `c`, and a layered sound `it`.
fn loops(body: &str) -> String {
    ["a", "b", "c"]
        .map(|tone| sound(tone, tone, "Looping(1);"))
        .concat()
        + &layered("it", body)
}

const THREE: &str = r#"Layer("low", "a"); Layer("mid", "b"); Layer("high", "c", 0.2);"#;

#[test]
fn the_manuals_grenade_explodes_at_once_and_leaks_gas_after_about_half_a_second() {
    let text = sound("grenade_explode", "flat", "Pan(-1);")
        + &sound("grenade_gas", "flat", "Pan(1);")
        + r#"SoundLayered { Name("grenade_explode");
            Layer("explosion", "grenade_explode", 0.0); Layer("gasleak", "grenade_gas", 0.5, 0.1); }"#;
    let bank = bank(&text);
    let delay = |seed| {
        let mut rig = Rig::with(bank.clone(), Settings::default().seed(seed));
        let it = rig.audio.play("grenade_explode");
        let Mix { left, right } = rig.run(1.7).mix();
        assert_eq!(left.sounding(), 0..48_000);
        assert_eq!(right.sounding().len(), 48_000);
        let events = rig.events();
        let end = events.iter().rfind(|event| event.instance() == it).unwrap();
        assert_eq!(end.outcome(), Outcome::Ended(Reason::Finished));
        assert_near!(end.time(), right.sounding().end as f64 / 48_000.0, 1e-9);
        assert_eq!(
            events
                .iter()
                .filter(|event| event.parent() == Some(it))
                .count(),
            4
        );
        right.sounding().start as f64 / 48_000.0
    };
    let delays: Vec<f64> = (0..40).map(delay).collect();
    assert!(delays.iter().all(|delay| (0.4..=0.6).contains(delay)));
    assert!(delays.iter().any(|&delay| delay < 0.43) && delays.iter().any(|&delay| delay > 0.57));
}

#[test]
fn a_layer_starts_and_stops_on_its_exact_frames() {
    let mut rig = Rig::new(
        &(sound("hum", "flat", "Looping(1);")
            + &layered("it", r#"Layer("x", "hum", 0.1, 0, 0.25);"#)),
    );
    let it = rig.audio.at(0.01).play("it");
    let fade = 240;
    assert_eq!(rig.run(0.5).mix().left.sounding(), 5280..17_280 + fade);
    assert_eq!(
        outcomes(&rig.events(), it),
        [Outcome::Started, Outcome::Ended(Reason::Finished)]
    );
}

#[test]
fn a_play_time_deviates_and_a_delay_of_zero_does_not() {
    let bank = bank(
        &(sound("hum", "flat", "Looping(1);")
            + &layered("it", r#"Layer("x", "hum", 0, 0.1, 0.2, 0.1);"#)),
    );
    let length = |seed| {
        let mut rig = Rig::with(bank.clone(), Settings::default().seed(seed));
        rig.audio.play("it");
        let sounding = rig.run(0.4).mix().left.sounding();
        assert_eq!(sounding.start, 0);
        (sounding.end - 240) as f64 / 48_000.0
    };
    let lengths: Vec<f64> = (0..40).map(length).collect();
    assert!(lengths.iter().all(|length| (0.1..=0.3).contains(length)));
    assert!(lengths.iter().any(|&it| it < 0.13) && lengths.iter().any(|&it| it > 0.27));
}

#[test]
fn a_layer_is_addressed_by_name_even_before_its_delay_has_passed() {
    let mut rig = Rig::new(&loops(THREE));
    let it = rig.audio.play(Play::new("it").gain(0.8));
    rig.audio.set_gain(Target::from(it).layer("high"), 0.5);
    rig.audio.at(0.4).stop(Target::from("it").layer("mid"));
    rig.audio.at(0.4).set_pitch(Target::ALL.layer("low"), 1.5);
    let mix = rig.run(0.7).mix().left;
    assert_eq!(tones(mix.during(0.0..0.2)), [true, true, false]);
    assert_near!(mix.during(0.2..0.4).level_of(1300.0), 0.4 * LEVEL, 1e-4);
    assert_eq!(tones(mix.during(0.45..0.65)), [false, false, true]);
    assert_near!(mix.during(0.45..0.65).level_of(600.0), 0.8 * LEVEL, 1e-4);
    assert_eq!(rig.audio.status(it), Status::Audible);
}

#[test]
fn the_name_or_the_group_of_a_layers_sound_reaches_it() {
    let mut rig = Rig::new(&loops(THREE).replace(r#"Name("c");"#, r#"Name("c"); Group("top");"#));
    rig.audio.play("it");
    rig.audio.stop("a");
    rig.audio.stop(Target::group("top"));
    assert_eq!(
        tones(rig.run(0.5).mix().left.during(0.25..0.45)),
        [false, true, false]
    );
}

#[test]
fn pausing_holds_the_delays_and_pitch_shortens_them() {
    let text = sound("step", "flat", "") + &layered("it", r#"Layer("x", "step", 0.2);"#);
    let mut rig = Rig::new(&text);
    let it = rig.audio.play("it");
    rig.audio.at(0.1).pause(it);
    rig.audio.at(0.35).resume(it);
    assert_eq!(rig.run(0.3).audio.status(it), Status::Paused);
    assert_eq!(rig.run(0.3).mix().left.sounding().start, 21_600);

    let mut rig = Rig::new(&text);
    rig.audio.play(Play::new("it").pitch(2.0));
    assert_eq!(rig.run(0.3).mix().left.sounding().start, 4800);
}

#[test]
fn stopping_cancels_the_layers_to_come_and_lets_each_fade_in_its_own_time() {
    let mut rig =
        Rig::new(&loops(THREE).replace(r#"Name("b");"#, r#"Name("b"); FadeOutTime(0.4);"#));
    let it = rig.audio.play("it");
    rig.audio.at(0.1).stop(it);
    let mix = rig.run(0.7).mix().left;
    assert_eq!(tones(mix.during(0.25..0.35)), [false, true, false]);
    assert_near!(mix.during(0.25..0.35).level_of(700.0), 0.5 * LEVEL, 0.002);
    let events = rig.events();
    let end = events.last().unwrap();
    assert_eq!(
        (end.instance(), end.outcome(), end.time()),
        (it, Outcome::Ended(Reason::Stopped), 0.5)
    );
}

#[test]
fn seeking_and_starting_late_put_every_layer_where_it_would_have_been() {
    let text = sound("l", "slope", "Pan(-1);")
        + &sound("r", "slope", "Pan(1);")
        + &layered("it", r#"Layer("l", "l"); Layer("r", "r", 0.3);"#);
    let mut rig = Rig::new(&text);
    let it = rig.audio.play(Play::new("it").from_time(0.5));
    rig.audio.at(0.2).seek(it, 0.1);
    let mix = rig.run(0.7).mix();
    assert_gains(mix.gains_at(0.1), [0.6, 0.3]);
    assert_gains(mix.gains_at(0.3), [0.2, 0.0]);
    assert_gains(mix.gains_at(0.6), [0.5, 0.2]);
}

#[test]
fn layers_nest_and_their_gains_multiply() {
    let text = loops(THREE) + &layered("outer", r#"Layer("inner", "it", 0.1);"#);
    let mut rig = Rig::new(&text);
    let outer = rig.audio.play(Play::new("outer").gain(0.5));
    rig.audio.set_gain(Target::from(outer).layer("inner"), 0.5);
    rig.audio.set_gain(Target::from(outer).layer("high"), 0.5);
    let mix = rig.run(0.6).mix().left;
    assert_eq!(tones(mix.during(0.1..0.3)), [true, true, false]);
    assert_near!(mix.during(0.3..0.5).level_of(400.0), LEVEL / 4.0, 1e-4);
    assert_near!(mix.during(0.3..0.5).level_of(1300.0), LEVEL / 8.0, 1e-4);
}

#[test]
fn a_layered_sound_has_its_own_interval_probability_and_fades() {
    let mut rig = Rig::new(
        &(loops(r#"PlayInterval(1); FadeInTime(0.4); Layer("x", "a");"#)
            + &layered("never", r#"PlayProbability(0); Layer("x", "b");"#)),
    );
    let [_, second, never] = ["it", "it", "never"].map(|name| rig.audio.play(name));
    assert_near!(
        rig.run(0.3).mix().left.during(0.15..0.25).level_of(400.0),
        LEVEL / 2.0,
        0.002
    );
    let events = rig.events();
    assert_eq!(
        outcomes(&events, second),
        [Outcome::Refused(Reason::Interval)]
    );
    assert_eq!(
        outcomes(&events, never),
        [Outcome::Refused(Reason::Probability)]
    );
}

#[test]
fn it_is_refused_only_if_every_layer_is_out_of_range() {
    let text = sound("near", "a", "MaxDistance(10);")
        + &sound("far", "b", "MaxDistance(50);")
        + &layered("it", r#"Layer("n", "near"); Layer("f", "far");"#);
    let mut rig = Rig::new(&text);
    let [_, beyond] = [30.0, 60.0].map(|x| rig.audio.play_at([x, 0.0, 0.0], "it"));
    assert_eq!(tones(rig.run(0.2).mix().right), [false, true, false]);
    assert_eq!(
        outcomes(&rig.events(), beyond),
        [Outcome::Refused(Reason::OutOfRange)]
    );
}

#[test]
fn removing_the_emitter_ends_the_looping_layers_and_lets_the_others_finish() {
    let text = sound("hum", "a", "Looping(1);")
        + &sound("clunk", "b", "")
        + &layered(
            "it",
            r#"Layer("x", "hum"); Layer("y", "clunk", 0.2); Layer("z", "hum", 0.3);"#,
        );
    let mut rig = Rig::new(&text);
    let emitter = rig.audio.emitter([0.0, 0.0, -1.0]);
    rig.audio.play_on(emitter, "it");
    rig.run(0.1).audio.remove_emitter(emitter);
    // Its slot must not go to another emitter while its sounds are there.
    rig.run(0.05).audio.emitter([90.0, 0.0, 0.0]);
    let mix = rig.run(1.2).mix().left.during(0.4..1.0);
    assert_near!(mix.level_of(700.0), LEVEL * CENTRE, 1e-4);
    assert_eq!(tones(mix), [false, true, false]);
    assert_eq!(rig.run(0.01).audio.instances(), 0);
}

#[test]
fn a_new_bank_keeps_the_layers_that_it_still_has() {
    let mut rig = Rig::new(&loops(THREE));
    let it = rig.audio.play("it");
    rig.audio.set_gain(Target::from(it).layer("mid"), 0.5);
    let edited = sound("z", "flat", "") + &loops(r#"Layer("high", "c", 0.3); Layer("mid", "b");"#);
    rig.run(0.1).audio.set_bank(bank(&edited)).unwrap();
    let mix = rig.run(0.5).mix().left;
    assert_eq!(tones(mix.during(0.15..0.3)), [false, true, false]);
    assert_eq!(tones(mix.during(0.3..0.5)), [false, true, true]);
    assert_near!(mix.during(0.3..0.5).level_of(700.0), LEVEL / 2.0, 1e-4);
}

#[test]
fn a_cycle_is_an_error_and_the_rest_plays() {
    let text = loops(r#"Layer("x", "a"); Layer("y", "pick");"#)
        + r#"Switch() { Name("pick"); Value("v"); Default("it"); }"#;
    let mut rig = Rig::with(bank(&text), Settings::default());
    assert!(
        rig.audio
            .diagnostics()
            .iter()
            .any(|it| it.severity() == clangor::Severity::Error)
    );
    rig.audio.play("it");
    assert_near!(rig.run(0.2).mix().left.level_of(400.0), LEVEL, 1e-3);
}

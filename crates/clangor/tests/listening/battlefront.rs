//! The `battlefront` profile. Its loader rules are tested with the language.

use clangor::law::battlefront;

use crate::rig::*;

pub fn rig(text: &str) -> Rig {
    let profile = if text.contains("Profile()") {
        "test"
    } else {
        "battlefront"
    };
    let rig = Rig::with(bank(text), Settings::default().profile(profile));
    Rig {
        decodes: text.contains("SoundStream"),
        ..rig
    }
}

fn variant(properties: &str) -> String {
    format!(r#"Profile() {{ Name("test"); Inherit("battlefront"); {properties} }}"#)
}

fn range(min: f32, max: f32) -> String {
    format!("Mode3D(1); MinDistance({min}); MuteDistance({max}); MaxDistance({max});")
}

fn gains_at(text: &str, position: [f32; 3]) -> [f64; 2] {
    let mut rig = rig(text);
    rig.audio.play_at(position, "it");
    rig.run(0.02).mix().gains_at(0.01)
}

#[test]
fn roll_off_counts_ten_times_and_also_shapes_the_rise() {
    for (properties, distance, level) in [
        (range(5.0, 400.0) + "RollOff(6);", 50.0, 0.1131),
        (range(11.0, 400.0) + "RollOff(3.5);", 50.0, 0.1995),
        (
            range(60.0, 500.0) + "RollOff(0.4); RollInDistance(50); RollIn(9);",
            10.0,
            10.0 / 210.0,
        ),
        (range(5.0, 45.0) + "RollOff(-0.5);", 25.0, 1.0),
    ] {
        assert_gains(
            gains_at(&sound("it", "flat", &properties), [distance, 0.0, 0.0]),
            [0.0, level],
        );
    }
    let plain =
        sound("it", "flat", &(range(0.0, 100.0) + "RollOff(1);")) + &variant("RollOffFactor(2);");
    assert_gains(gains_at(&plain, [50.0, 0.0, 0.0]), [0.0, 0.25]);
}

#[test]
fn pan_is_linear_and_narrower_on_headphones() {
    let it = sound("it", "flat", &range(20.0, 50.0));
    assert_gains(gains_at(&it, [0.0, 0.0, -5.0]), [0.5, 0.5]);
    assert_gains(gains_at(&it, [0.0; 3]), [0.5, 0.5]);
    assert_gains(gains_at(&it, [3.0, 0.0, 4.0]), [0.2, 0.8]);
    assert_gains(
        gains_at(&(it + &variant("Headphones(1);")), [-5.0, 0.0, 0.0]),
        [0.75, 0.25],
    );
}

#[test]
fn a_sound_is_2d_unless_it_says_and_its_gain_stops_at_1_with_no_limiter() {
    assert_gains(
        gains_at(
            &sound("it", "flat", "Pan(0.25); Gain(6);"),
            [500.0, 0.0, 0.0],
        ),
        [0.75, 1.0],
    );
    let mut rig = rig(&sound("it", "flat", "GainDev(0.5);"));
    (0..20).for_each(|turn| _ = rig.audio.at(f64::from(turn) * 0.05).play("it"));
    let mix = rig.run(1.0).mix();
    let gains: Vec<f64> = (0..19)
        .map(|turn| {
            mix.gains_at(f64::from(turn) * 0.05 + 0.075)[0]
                - mix.gains_at(f64::from(turn) * 0.05 + 0.025)[0]
        })
        .collect();
    assert!(
        gains.iter().all(|gain| (0.5..1.0001).contains(gain))
            && gains.iter().any(|&gain| gain < 0.8)
    );
    assert!(mix.left.peak() > 3.0);
}

#[test]
fn doppler_comes_from_the_distance_a_second_ago() {
    // Passing at 30 with a speed of 40, it was 50 away a second ago.
    for (velocity, ratio) in [
        ([40.0, 0.0, 0.0], 1.0 + 20.0 / 344.0),
        ([0.0, 0.0, -25.0], 1.0 - 25.0 / 344.0),
        ([0.0, 0.0, 171.0], 1.0 + 171.0 / 344.0),
        ([0.0, 0.0, 173.0], 1.0),
    ] {
        let mut rig = rig(&sound("it", "tone", &range(50.0, 99.0)));
        let emitter = rig.audio.emitter([0.0, 0.0, -30.0]);
        rig.audio.set_velocity(emitter, velocity);
        rig.audio.play_on(emitter, "it");
        assert_near!(rig.run(0.3).mix().left.frequency(), 1000.0 * ratio, 0.05);
    }
    assert_eq!(
        battlefront::doppler([0.0, 0.0, -900.0], [0.0, 0.0, -400.0], 344.0),
        0.0
    );
}

#[test]
fn samples_are_read_in_straight_lines_at_rates_from_a_hundredth_to_four() {
    for (pitch, hertz) in [(6.0, 1600.0), (0.001, 4.0)] {
        let mut rig = rig(&sound("it", "a", "Looping(1);"));
        rig.audio.play(Play::new("it").pitch(pitch));
        assert_near!(rig.run(1.0).mix().left.frequency(), hertz, 0.01);
    }
    let mut rig = rig(&sound("it", "tone", "Pitch(0.5);"));
    rig.audio.play("it");
    let mix = rig.run(0.1).mix().left;
    assert_near!(mix[25].into(), f64::from(mix[24] + mix[26]) / 2.0, 1e-7);
}

#[test]
fn thirty_two_are_heard_and_a_sixty_fifth_one_shot_must_be_strictly_more_important() {
    let text = sound("it", "flat", "Gain(0.01); Bias(1); Priority(0.5);")
        + &sound("loop", "flat", "Gain(0); Bias(1); Priority(0); Looping(1);");
    let mut rig = rig(&text);
    (0..10).for_each(|_| _ = rig.audio.play("loop"));
    let shots: Vec<_> = (0..65).map(|_| rig.audio.play("it")).collect();
    rig.audio.play(Play::new("it").priority(0.6));
    assert_gains(rig.run(0.1).mix().gains_at(0.05), [0.32; 2]);
    let events = rig.events();
    assert_eq!(
        outcomes(&events, shots[64]),
        [Outcome::Refused(Reason::InstanceLimit)]
    );
    assert_eq!(
        outcomes(&events, shots[0]).last(),
        Some(&Outcome::Stolen(Reason::InstanceLimit))
    );
    assert_eq!(rig.audio.instances(), 74);
}

#[test]
fn at_that_limit_a_newcomer_counts_as_loud_as_its_bus_unless_the_profile_says_otherwise() {
    for (claim, heard) in [
        ("bus", [false, true, false]),
        ("heard", [true, false, false]),
    ] {
        let sounds =
            sound("a", "a", "Bias(0); Gain(0.5);") + &sound("b", "b", "Bias(0); Gain(0.1);");
        let mut rig =
            rig(&(sounds + &variant(&format!(r#"OneShots(1); OneShotClaim("{claim}");"#))));
        rig.audio.play("a");
        rig.audio.play("b");
        assert_eq!(tones(rig.run(0.2).mix().left), heard);
    }
}

#[test]
fn a_stream_plays_one_segment_at_a_time_and_gives_way_to_one_that_is_no_less_important() {
    let line = |tone, file, priority| {
        stream(
            tone,
            tone,
            &format!(r#"Stream("{file}"); Bias(1); Priority({priority});"#),
        )
    };
    for (second, heard) in [
        (line("b", "vo", 0.5), [false, true, false]),
        (line("b", "vo", 0.4), [true, false, false]),
        (line("b", "other", 0.4), [true, true, false]),
    ] {
        let mut rig = rig(&(line("a", "vo", 0.5) + &second));
        rig.audio.play("a");
        rig.audio.at(0.1).play("b");
        assert_eq!(tones(rig.run(0.4).mix().left.during(0.15..0.35)), heard);
    }
}

#[test]
fn another_space_only_lowers_the_gain_and_a_change_goes_a_twentieth_of_the_way_in_20_ms() {
    let spaces = r#"Space() { Name("corridor"); }
        Space() { Name("hall"); ObstructionHFGain(0.5); OcclusionHFGain(0.1); OcclusionLFRatio(0); ConnectedList() { Space("corridor", 0.7); } }"#;
    let mut rig = rig(&(sound("it", "flat", &(range(20.0, 50.0) + "Looping(1);")) + spaces));
    let emitter = rig.audio.emitter([5.0, 0.0, 0.0]);
    rig.audio.enter(rig.audio.listener(), "hall");
    rig.audio.enter(emitter, "corridor");
    rig.audio.play_on(emitter, "it");
    rig.audio.at(0.1).enter(emitter, "hall");
    let mix = rig.run(1.0).mix();
    assert_gains(mix.gains_at(0.0), [0.0, 0.51]);
    let left = |time| 1.0 - mix.gains_at(time)[1];
    assert_near!(left(0.8) / left(0.4), 0.95f64.powi(20), 1e-3);
}

#[test]
fn a_sound_ducks_even_when_it_is_too_far_to_hear() {
    let buses = r#"Bus() { Name("main"); } Bus() { Name("vo"); AttenuateBus("main"); Attenuation(0.5); AttenuationLeadIn(0.1); }"#;
    let sounds = sound("bed", "flat", r#"Bus("main");"#)
        + &sound(
            "far",
            "flat",
            &(range(1.0, 9.0) + r#"Bus("vo"); Looping(1);"#),
        );
    let mut rig = rig(&(buses.to_owned() + &sounds));
    rig.audio.play("bed");
    rig.audio.play_at([50.0, 0.0, 0.0], "far");
    assert_gains(rig.run(0.3).mix().gains_at(0.2), [0.5; 2]);
}

#[test]
fn a_layered_sound_obeys_its_play_times_only_on_an_emitter() {
    for is_on_emitter in [true, false] {
        let mut rig = rig(&(sound("x", "flat", "")
            + r#"SoundLayered() { Name("it"); Layer("x", "x", 0, 0, 0.1, 0); }"#));
        let emitter = rig.audio.emitter([0.0; 3]);
        rig.audio.play(if is_on_emitter {
            Play::new("it").on(emitter)
        } else {
            Play::new("it")
        });
        assert_eq!(rig.run(0.3).mix().gains_at(0.2)[0] == 0.0, is_on_emitter);
    }
}

#[test]
fn an_engine_follows_its_graphs_through_start_up_speed_and_shut_down() {
    let text = sound(
        "whine",
        "tone",
        "Looping(1); Gain(0.8); GainDev(0.2); PitchDev(0.2);",
    ) + r#"SoundLayered() { Name("layers"); Layer("hi", "whine", 0); }
        ParameterGraph() { Name("on"); ControlPoint(0, 0); ControlPoint(1, 1); }
        ParameterGraph() { Name("off"); ControlPoint(0, 1); ControlPoint(0.5, 0); }
        ParameterGraph() { Name("push"); ControlPoint(0, 1); ControlPoint(1, 2); }
        SoundParameterized() { Name("engine"); SoundLayered("layers"); Layer() { Name("hi");
            ParameterGraph("turnontime", "on", "gain"); ParameterGraph("turnofftime", "off", "gain"); ParameterGraph("speed", "push", "gain"); } }"#;
    let mut rig = rig(&text);
    let tank = rig.audio.emitter([0.0; 3]);
    rig.audio.play_on(tank, "engine");
    let mix = rig
        .game(3.0, |audio, time| {
            if time < 2.0 {
                audio.set(tank, "turnontime", time);
            } else {
                audio.unset(tank, "turnontime");
                audio.set(tank, "turnofftime", time - 2.0);
            }
            audio.set(tank, "speed", f32::from((1.5..1.9).contains(&time)));
        })
        .mix()
        .left;
    // At speed the product is 1.6, which the game clamps. No deviation is left, even in the pitch.
    for (time, gain) in [
        (0.5, 0.39),
        (1.25, 0.8),
        (1.7, 1.0),
        (2.25, 0.42),
        (2.8, 0.0),
    ] {
        assert_near!(
            mix.during(time - 0.05..time + 0.05).level_of(1000.0) / LEVEL,
            gain,
            0.015,
            "at {time}"
        );
    }
}

#[test]
fn a_name_means_the_sound_before_the_layered_one_and_still_does_after_a_switch_of_profile() {
    let text = sound("it", "a", "")
        + &sound("b", "b", "")
        + r#"SoundLayered() { Name("it"); Layer("x", "b", 0); }"#;
    let mut rig = rig(&text);
    rig.audio.set_profile("modern").unwrap();
    rig.audio.play_at([900.0, 0.0, 0.0], "it");
    assert_eq!(tones(rig.run(0.2).mix().left), [true, false, false]);
}

#[test]
fn sounds_that_inherit_one_list_share_their_place_in_it() {
    let text = r#"Sound() { Name("parent"); CyclePlayback(2); SampleList() { Sample("a", 1); Sample("b", 1); } }
        Sound() { Name("child"); Inherit("parent"); }"#;
    for (mut rig, heard) in [
        (rig(text), [true, true, false]),
        (Rig::new(text), [true, false, false]),
    ] {
        rig.audio.play("parent");
        rig.audio.play("child");
        assert_eq!(tones(rig.run(0.2).mix().left), heard);
    }
}

#[test]
fn foley_is_found_by_surface_class_and_event() {
    let text = ["a", "b", "c"].map(|tone| sound(tone, tone, "")).concat()
        + r#"FoleyFXSoldier() { Name("droid_mud"); Class("droid"); Jump("a"); Land("b"); }
        FoleyFXSoldier() { Name("clone_mud"); Class("clone"); Jump("c"); }
        FoleyFXGroup() { Name("mud_foley"); FoleyFX("droid_mud"); FoleyFX("clone_mud"); }"#;
    for (class, event, heard) in [
        ("droid", "Land", [false, true, false]),
        ("clone", "jump", [false, false, true]),
        ("clone", "Land", [false; 3]),
        ("ewok", "Jump", [false; 3]),
    ] {
        let mut rig = rig(&text);
        if let Some(play) = rig.audio.foley("mud_foley", class, event) {
            rig.audio.play(play);
        }
        assert_eq!(tones(rig.run(0.2).mix().left), heard);
    }
}

#[test]
fn a_region_plays_the_sides_sound_for_the_stage_of_the_battle_and_skips_a_busy_stream() {
    let text = ["a", "b", "c"]
        .map(|tone| stream(tone, tone, r#"Stream("vo");"#))
        .concat()
        + r#"Group() { Name("late"); Reinforcements(0); Empire("b"); Alliance(""); }
        Group() { Name("early"); Reinforcements(0.5); Empire("a"); Alliance("c"); }
        Region() { Name("hangar"); Group("late"); Group("early"); }"#;
    let heard = |side, share, first: &dyn Fn(&mut Engine)| {
        let mut rig = rig(&text);
        first(&mut rig.audio);
        rig.game(0.2, |audio, _| {
            audio
                .region("hangar", side, share)
                .into_iter()
                .for_each(|play| _ = audio.play(play))
        });
        tones(rig.mix().left)
    };
    assert_eq!(heard("Empire", 0.5, &|_| ()), [true, false, false]);
    assert_eq!(heard("Empire", 0.49, &|_| ()), [false, true, false]);
    assert_eq!(heard("Alliance", 0.2, &|_| ()), [false; 3]);
    assert_eq!(
        heard("Empire", 0.9, &|audio| audio
            .enable_region_group("early", false)),
        [false, true, false]
    );
    assert_eq!(
        heard("Empire", 0.9, &|audio| _ = audio.play("c")),
        [false, false, true]
    );
}

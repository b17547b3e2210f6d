//! A `Sound` that plays a SoundFont's preset.

use crate::fonts::*;
use crate::rig::*;

/// The left side of one play.
fn heard(zones: Vec<ZoneRecord>, properties: &str, play: Play, seconds: f64) -> Signal {
    let mut rig = patch(zones, properties);
    rig.audio.play(play);
    rig.run(seconds).mix().left
}

fn it() -> Play<'static> {
    Play::new("it")
}

/// The gain at `hertz` of a two-pole low-pass, by the bilinear transform.
fn low_pass(hertz: f64, cutoff: f64, q: f64) -> f64 {
    let warped = |hertz: f64| (std::f64::consts::PI * hertz / 48_000.0).tan();
    let ratio = warped(hertz) / warped(cutoff);
    (1.0 - ratio * ratio).hypot(ratio / q).recip()
}

#[test]
fn a_plain_zone_is_its_sample_from_the_exact_frame() {
    let mut rig = patch(vec![once(FLAT, &[])], "");
    let play = rig.audio.at(1000.0 / 48_000.0).play("it");
    let mix = rig.run(0.2).mix();
    assert_eq!(mix.left.sounding(), 1000..5800);
    assert_gains(mix.gains_at(1000.0 / 48_000.0), [1.0; 2]);
    let events = rig.events();
    assert_eq!(
        outcomes(&events, play),
        [Outcome::Started, Outcome::Ended(Reason::Finished)]
    );
    assert!(events.iter().any(|event| {
        event.parent() == Some(play)
            && event
                .sample()
                .is_some_and(|name| format!("{name}").eq("flat"))
    }));
}

#[test]
fn the_note_and_the_velocity_choose_the_zones_and_any_number_sound_at_once() {
    let fixed = |sample, generator| looped(sample, &[generator, (SCALE_TUNING, 0)]);
    let zones = || {
        let mut zones = vec![fixed(LOW, (KEYS, range(0, 59)))];
        zones.extend(vec![fixed(TONE, (VELOCITIES, range(0, 63))); 40]);
        zones
    };
    let levels = |properties, play| {
        let left = heard(zones(), properties, play, 0.2);
        [400.0, 1000.0].map(|hertz| left.level_of(hertz) / LEVEL)
    };
    let soft = (13.0f64 / 127.0).powi(2);
    assert_gains(levels("Note(59);", it()), [1.0, 0.0]);
    assert_gains(
        levels("Note(59); Velocity(0.1);", it().note(60)),
        [0.0, 40.0 * soft],
    );
    assert_gains(
        levels("Velocity(0.5);", it().note(3).note_velocity(0.2)),
        [soft, 40.0 * soft],
    );

    let mut rig = patch(zones(), "");
    let unanswered = rig.audio.play("it");
    assert_eq!(
        outcomes(&rig.run(0.1).events(), unanswered),
        [Outcome::Refused(Reason::NoZone)]
    );
}

#[test]
fn note_velocity_gain_and_pitch_are_live() {
    let mut rig = patch(vec![looped(TONE, &[(COARSE_TUNE, -12)])], "");
    let play = rig.audio.play("it");
    rig.run(0.2).audio.set_note(play, 67);
    rig.run(0.2).audio.set_pitch(play, 2.0);
    rig.run(0.2).audio.set_note_velocity(play, 64.0 / 127.0);
    rig.audio.set_gain(play, 0.5);
    let left = rig.run(0.2).mix().left;
    let fifth = 2f64.powf(7.0 / 12.0);
    for (start, hertz) in [(0.05, 500.0), (0.27, 500.0 * fifth), (0.47, 1000.0 * fifth)] {
        assert_near!(left.during(start..start + 0.12).frequency(), hertz, 0.05);
    }
    assert_near!(
        left.during(0.68..0.79).peak() / LEVEL,
        0.5 * (64.0f64 / 127.0).powi(2),
        1e-3
    );
}

#[test]
fn ten_decibels_of_attenuation_are_four() {
    let left = heard(vec![looped(FLAT, &[(ATTENUATION, 100)])], "", it(), 0.1);
    assert_near!(decibels(left.at(0.05) / LEVEL), -4.0, 0.001);
}

#[test]
fn a_loop_that_lives_in_offsets_sustains() {
    let mut bank = font(vec![(0, 0, vec![looped(TONE, &[(2, 480), (3, 960)])])]);
    bank.samples[0].addresses[2..].fill(0);
    let mut rig = with_font(
        loader(r#"Sound() { Name("it"); Patch("font", 0, 0); }"#),
        &bank,
        "modern",
    );
    rig.audio.play("it");
    let late = rig.run(1.0).mix().left.during(0.5..0.9);
    assert!(late.thd_n(1000.0) < -75.0 && late.peak() > 0.24);
}

#[test]
fn twenty_four_bits_are_kept() {
    let mut bank = font(vec![(0, 0, vec![looped(FLAT, &[])])]);
    bank.low_bytes = Some(vec![64; bank.words.len()]);
    let mut rig = with_font(
        loader(r#"Sound() { Name("it"); Patch("font", 0, 0); }"#),
        &bank,
        "modern",
    );
    rig.audio.play("it");
    assert_eq!(rig.run(0.1).mix().left.at(0.05), LEVEL + 0.25 / 32_768.0);
}

#[test]
fn a_stereo_pair_keeps_its_sides_and_is_one_point_in_3d() {
    let pair = || vec![looped(LOW, &[(PAN, -500)]), looped(TONE, &[(PAN, 500)])];
    for (play, expected) in [
        (it(), [[1.0, 0.0], [0.0, 1.0]]),
        (it().at([1.0, 0.0, 0.0]), [[0.0; 2], [0.5; 2]]),
    ] {
        let mut rig = patch(pair(), "");
        rig.audio.play(play);
        let mix = rig.run(0.2).mix();
        for (side, expected) in [mix.left, mix.right].iter().zip(expected) {
            assert_gains(
                [400.0, 1000.0].map(|hertz| side.level_of(hertz) / LEVEL),
                expected,
            );
        }
    }
}

fn six_stages() -> Vec<ZoneRecord> {
    let [quarter, second] = [0.25, 1.0].map(timecents);
    let stages = [
        (VOLUME_DELAY, quarter),
        (ATTACK, quarter),
        (HOLD, quarter),
        (DECAY, second),
        (SUSTAIN, 240),
        (RELEASE, second),
    ];
    vec![looped(FLAT, &stages)]
}

#[test]
fn the_volume_envelope_has_six_stages_and_its_release_goes_on_looping() {
    let mut rig = patch(six_stages(), "");
    let play = rig.audio.play("it");
    rig.audio.at(1.5).stop(play);
    let left = rig.run(2.5).mix().left;
    let level = |seconds| left.at(seconds) / LEVEL;
    assert_gains([level(0.24), level(0.3)], [0.0, 0.2]);
    for (seconds, expected) in [
        (0.6, 0.0),
        (0.875, -12.0),
        (1.4, -24.0),
        (1.75, -48.0),
        (2.0, -72.0),
    ] {
        assert_near!(decibels(level(seconds)), expected, 0.02);
    }
    let last = rig.events().pop().unwrap();
    assert_eq!(
        (last.instance(), last.outcome()),
        (play, Outcome::Ended(Reason::Stopped))
    );
    assert_near!(last.time(), 2.25, 1e-4);
    assert!(left.largest_step() < LEVEL / 4000.0 && rig.audio.voices() == 0);
}

#[test]
fn an_envelope_waits_through_a_pause_and_goes_on_while_virtual() {
    let mut rig = patch(six_stages(), "");
    let (near, far) = ([0.0, 0.0, -1.0], [0.0, 0.0, -500.0]);
    let emitter = rig.audio.emitter(far);
    let play = rig.audio.play_on(emitter, "it");
    rig.audio.at(0.1).pause(play);
    rig.audio.at(0.6).resume(play);
    rig.run(1.3).audio.teleport(emitter, near);
    assert_near!(
        decibels(rig.run(0.2).mix().left.at(1.375) / LEVEL / CENTRE),
        -12.0,
        0.02
    );
}

#[test]
fn an_attack_time_replaces_the_zones_own() {
    let zones = || vec![looped(FLAT, &[(ATTACK, timecents(2.0))])];
    assert_near!(
        heard(zones(), "AttackTime(0.4);", it(), 0.2).at(0.1) / LEVEL,
        0.25,
        1e-3
    );
    assert_near!(
        heard(zones(), "AttackTime(0.4);", it().attack_time(0.2), 0.2).at(0.1) / LEVEL,
        0.5,
        1e-3
    );
}

#[test]
fn a_note_length_or_the_removal_of_its_emitter_releases_a_note() {
    let zones = || vec![looped(FLAT, &[(RELEASE, timecents(1.0))])];
    assert_near!(
        decibels(heard(zones(), "NoteLength(0.3);", it(), 0.7).at(0.55) / LEVEL),
        -24.0,
        0.02
    );

    let mut rig = patch(zones(), "Mode3D(0);");
    let emitter = rig.audio.emitter([0.0; 3]);
    rig.audio.play_on(emitter, "it");
    rig.run(0.32).audio.remove_emitter(emitter);
    assert_near!(
        decibels(rig.run(1.1).mix().left.at(0.57) / LEVEL),
        -24.0,
        0.02
    );
    assert_eq!(rig.run(0.01).audio.instances(), 0);
}

#[test]
fn a_loop_until_release_then_plays_its_tail() {
    let mut rig = patch(vec![once(STEP, &[(MODE, 3), (RELEASE, 8000)])], "");
    let play = rig.audio.play("it");
    rig.audio.at(0.52).stop(play);
    let left = rig.run(0.7).mix().left;
    assert_eq!(left.sounding().end, 28_800);
    assert!(left.at(0.549) > 0.24 && left.at(0.551) < -0.24);
}

#[test]
fn a_note_that_decays_to_silence_ends() {
    let mut rig = patch(
        vec![looped(TONE, &[(DECAY, timecents(0.5)), (SUSTAIN, 1000)])],
        "",
    );
    let play = rig.audio.play("it");
    assert_eq!(rig.run(0.49).audio.status(play), Status::Audible);
    assert_eq!(
        (rig.run(0.03).audio.status(play), rig.audio.voices()),
        (Status::Ended, 0)
    );
}

#[test]
fn the_lfos_and_the_modulation_envelope_move_pitch_and_level() {
    let one_hertz = cents(1.0);
    let pitch = |generators: &[_], at: f64| {
        let left = heard(vec![looped(TONE, generators)], "", it(), 1.0);
        1200.0 * (left.during(at - 0.01..at + 0.01).frequency() / 1000.0).log2()
    };
    assert_near!(
        pitch(&[(VIBRATO, 200), (VIBRATO_RATE, one_hertz)], 0.125),
        100.0,
        1.0
    );
    assert_near!(
        pitch(&[(MOD_LFO_TO_PITCH, 200), (MOD_LFO_RATE, one_hertz)], 0.625),
        -100.0,
        1.0
    );
    let fall = [
        (ENVELOPE_TO_PITCH, 1200),
        (MOD_DECAY, timecents(1.0)),
        (MOD_SUSTAIN, 500),
    ];
    // The delay, the attack and the hold each take their default of 0.98 ms.
    assert_near!(pitch(&fall, 0.25), 903.5, 1.0);
    assert_near!(pitch(&fall, 0.8), 600.0, 0.1);

    let left = heard(
        vec![looped(FLAT, &[(TREMOLO, 60), (MOD_LFO_RATE, one_hertz)])],
        "",
        it(),
        1.0,
    );
    assert_near!(decibels(left.at(0.125) / LEVEL), 3.0, 0.02);
    assert_near!(decibels(left.at(0.75) / LEVEL), -6.0, 0.02);
}

#[test]
fn the_filter_resonates_and_follows_its_envelope() {
    let gain = |generators: &[_]| {
        heard(vec![looped(TONE, generators)], "", it(), 1.0)
            .during(0.7..0.9)
            .level_of(1000.0)
            / LEVEL
    };
    assert_near!(
        gain(&[(CUTOFF, cents(500.0))]),
        low_pass(1000.0, 500.0, CENTRE),
        1e-3
    );
    // The pass band drops by half of the peak.
    assert_near!(
        gain(&[(CUTOFF, cents(1200.0)), (RESONANCE, 200)]),
        low_pass(1000.0, 1200.0, 10.0 * CENTRE) / 10f64.sqrt(),
        3e-3
    );
    assert_near!(
        gain(&[(CUTOFF, cents(250.0)), (ENVELOPE_TO_CUTOFF, 2400)]),
        CENTRE,
        1e-3
    );
}

#[test]
fn brightness_closes_the_filter_of_a_patch_or_of_a_sample() {
    let step = |step: f64| 8.175_799 * ((4366.0 + 59.0 * step) / 1200.0).exp2();
    let gain = |generators: &[_], properties, play| {
        heard(vec![looped(TONE, generators)], properties, play, 0.3)
            .during(0.1..0.29)
            .level_of(1000.0)
            / LEVEL
    };
    let dull = [(CUTOFF, cents(500.0))];
    assert_near!(
        gain(&[], "Brightness(0.8);", it().brightness(0.63)),
        low_pass(1000.0, step(64.0), CENTRE),
        1e-3
    );
    assert_near!(
        gain(&dull, "Brightness(1);", it()),
        low_pass(1000.0, 500.0, CENTRE),
        1e-3
    );
    assert_near!(
        gain(&dull, "MaxCutoff(100); Brightness(0.7);", it()),
        low_pass(1000.0, step(70.0), CENTRE),
        1e-3
    );

    let graph = r#"ParameterGraph() { Name("same"); ControlPoint(0, 0); ControlPoint(1, 1); }"#;
    let mut rig = Rig::new(
        &(sound(
            "it",
            "tone",
            r#"ParameterGraph("shine", "same", "Brightness");"#,
        ) + graph),
    );
    let play = rig.audio.play(it().with("shine", 0.8));
    rig.run(0.2).audio.set_brightness(play, 0.63);
    assert_near!(
        rig.run(0.4).mix().left.during(0.35..0.55).level_of(1000.0) / LEVEL,
        low_pass(1000.0, step(64.0), CENTRE),
        1e-3
    );
}

#[test]
fn an_exclusive_class_ends_earlier_notes_on_the_same_emitter_only() {
    let zones = vec![
        looped(LOW, &[(KEYS, range(60, 60)), (CLASS, 1)]),
        looped(TONE, &[(KEYS, range(72, 72)), (CLASS, 1)]),
        looped(LOW, &[(KEYS, range(72, 72)), (CLASS, 1)]),
    ];
    let mut rig = patch(zones, "Mode3D(0);");
    let [one, other] = [(); 2].map(|()| rig.audio.emitter([0.0; 3]));
    let open = rig.audio.play_on(one, "it");
    rig.audio.play_on(other, "it");
    rig.run(0.2).audio.play_on(one, it().note(72));
    let late = rig.run(0.4).mix().left.during(0.3..0.5);
    assert_gains(
        [400.0, 800.0].map(|hertz| late.level_of(hertz) / LEVEL),
        [1.0; 2],
    );
    assert_near!(late.level_of(2000.0) / LEVEL, 1.0, 1e-3);
    assert_eq!(
        outcomes(&rig.events(), open).pop(),
        Some(Outcome::Ended(Reason::ExclusiveClass))
    );
}

#[test]
fn a_zone_sends_to_the_room_and_to_a_chorus() {
    let hall = profile(r#"Reverb("BuiltInHall");"#);
    let tail = |generators: &[_], properties| {
        let mut rig = patch_with(vec![once(CLICK, generators)], properties, &hall);
        rig.audio.play("it");
        rig.run(1.0).mix().left.during(0.001..0.9)
    };
    assert_eq!(tail(&[], "").peak(), 0.0);
    let wet = tail(&[], "ReverbGain(0.6);");
    assert!(tail(&[(REVERB, 400)], "ReverbGain(0.2);").distance_from(&wet) < 1e-3 * wet.peak());
    let [half, whole] = [500, 1000].map(|send| tail(&[(CHORUS, send)], ""));
    assert_near!(whole.rms() / half.rms(), 2.0, 1e-3);
    assert!(whole.sounding().start > 240 && whole.sounding().end < 2400);
}

#[test]
fn a_patch_counts_once_against_a_limit_and_its_zones_deviate_alike() {
    let zones = vec![looped(LOW, &[]), looped(TONE, &[])];
    let mut rig = patch_with(
        zones,
        "MaxInstances(1); GainDev(0.5); PlayInterval(0.05);",
        &profile("OneShots(1);"),
    );
    rig.audio.play("it");
    let second = rig.audio.at(0.1).play("it");
    let left = rig.run(0.3).mix().left;
    assert!((left.level_of(400.0) / LEVEL - 1.0).abs() > 0.01);
    assert_near!(left.level_of(400.0), left.level_of(1000.0), 1e-4);
    assert_eq!(
        outcomes(&rig.events(), second),
        [Outcome::Refused(Reason::SoundLimit)]
    );
}

#[test]
fn a_new_bank_leaves_a_note_sounding_with_its_new_gain() {
    let bank = |gain| {
        let text = format!(r#"Sound() {{ Name("it"); Patch("font", 0, 0); Gain({gain}); }}"#);
        loader(&text)
            .file(
                "font.sf2",
                font(vec![(0, 0, vec![looped(TONE, &[])])]).bytes(),
            )
            .load()
            .unwrap()
    };
    let mut rig = Rig::with(bank(1.0), Settings::default());
    rig.audio.play("it");
    rig.run(0.2).audio.set_bank(bank(0.5)).unwrap();
    let left = rig.run(0.4).mix().left;
    assert_near!(left.during(0.3..0.5).level_of(1000.0) / LEVEL, 0.5, 1e-3);
    assert!(left.largest_step() < 0.033);
}

#[test]
fn the_undamaged_presets_of_a_damaged_bank_play() {
    let mut bank = font(vec![
        (0, 9, vec![looped(LOW, &[])]),
        (0, 0, vec![looped(TONE, &[])]),
    ]);
    bank.samples[1].addresses[1] = 1 << 30;
    let mut rig = with_font(
        loader(r#"Sound() { Name("it"); Patch("font", 0, 0); }"#),
        &bank,
        "modern",
    );
    let told = rig.audio.diagnostics()[0].to_string();
    assert!(
        ["font.sf2", "`shdr`", "at byte"]
            .iter()
            .all(|part| told.contains(part)),
        "{told}"
    );
    rig.audio.play("it");
    assert_near!(rig.run(0.2).mix().left.level_of(1000.0), LEVEL, 1e-4);
}

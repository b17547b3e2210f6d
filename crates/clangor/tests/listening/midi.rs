//! MIDI messages from the game, and songs.

use clangor::Boundary;
use clangor_testkit::midi::{Track, file};

use crate::fonts::*;
use crate::rig::*;

/// A centred note at full velocity and volume, on one side.
const NOTE: f64 = LEVEL * 0.5 * CENTRE;
const ON: [u8; 3] = [0x90, 60, 127];
const OFF: [u8; 3] = [0x80, 60, 0];

fn general_midi() -> BankFile {
    font(vec![
        (0, 0, vec![looped(TONE, &[(VIBRATO_RATE, cents(1.0))])]),
        (0, 1, vec![looped(FLAT, &[])]),
        (0, 2, vec![once(CLICK, &[(SCALE_TUNING, 0)])]),
        (3, 0, vec![looped(LOW, &[])]),
        (
            128,
            0,
            vec![looped(
                LOW,
                &[(SCALE_TUNING, 0), (COARSE_TUNE, 12), (CLASS, 1)],
            )],
        ),
    ])
}

/// A project with the synthesizer `it`, and `song.mid`.
fn project(properties: &str, more: &str, song: Track) -> Rig {
    let text = format!(r#"Midi() {{ Name("it"); SoundFont("font"); {properties} }} {more}"#);
    with_font(
        loader(&text).file("song.mid", file(0, 480, &[song])),
        &general_midi(),
        "modern",
    )
}

/// What a dry synthesizer at full volume makes of messages at times.
fn played(messages: &[(f64, &[u8])], seconds: f64) -> Mix {
    played_by("ReverbGain(0);", messages, seconds)
}

fn played_by(properties: &str, messages: &[(f64, &[u8])], seconds: f64) -> Mix {
    let mut rig = project(properties, "", Track::default());
    let synth = rig.audio.play("it");
    (0..16).for_each(|channel| rig.audio.midi(synth, &[0xB0 | channel, 7, 127]));
    for (time, bytes) in messages {
        // Three bytes at a time, so that a run of controllers can be written as one.
        let size = if bytes[0] == 0xF0 { bytes.len() } else { 3 };
        bytes
            .chunks(size)
            .for_each(|message| rig.audio.at(*time).midi(synth, message));
    }
    rig.run(seconds).mix()
}

fn nrpn(number: u8, value: i32) -> [u8; 12] {
    let [high, low] = [(value + 8192) >> 7, (value + 8192) & 127].map(|byte| byte as u8);
    [
        0xB0, 99, 127, 0xB0, 98, number, 0xB0, 6, high, 0xB0, 38, low,
    ]
}

#[test]
fn a_note_sounds_from_its_frame_to_its_release() {
    let left = played(&[(0.0, &[0xC0, 1]), (0.01, &ON), (0.2, &OFF)], 0.3).left;
    assert_eq!(left.sounding().start, 480);
    assert_near!(left.at(0.2), NOTE, 1e-6);
    assert_near!(decibels(left.at(0.204) / NOTE), -24.0, 0.1);
}

#[test]
fn velocity_volume_expression_and_the_master_are_squared_and_pan_has_constant_power() {
    let master = [0xF0, 0x7F, 0x7F, 4, 1, 0, 96, 0xF7];
    let controllers = [0xB0, 7, 100, 0xB0, 11, 90, 0xB0, 10, 32];
    let mix = played(
        &[
            (0.0, &[0xC0, 1]),
            (0.0, &[0x90, 60, 80]),
            (0.1, &controllers),
            (0.1, &master),
        ],
        0.2,
    );
    let level = 0.5 * (80.0 * 100.0 * 90.0 / 127f64.powi(3) * 12_288.0 / 16_383.0).powi(2);
    let angle = std::f64::consts::FRAC_PI_8;
    assert_gains(
        mix.gains_at(0.15),
        [level * angle.cos(), level * angle.sin()],
    );
}

#[test]
fn the_wheels_and_the_tuning_parameters_move_the_pitch() {
    let cents = |setup: &[u8]| {
        let left = played(&[(0.0, &ON), (0.0, setup)], 0.3).left;
        1200.0 * (left.during(0.115..0.135).frequency() / 1000.0).log2()
    };
    let rpn = |number, high| [0xB0, 101, 0, 0xB0, 100, number, 0xB0, 6, high];
    assert_near!(cents(&[0xE0, 0, 96]), 100.0, 0.2);
    assert_near!(
        cents(&[&rpn(0, 12)[..], &[0xE0, 0, 32]].concat()),
        -600.0,
        0.2
    );
    assert_near!(cents(&[rpn(1, 96), rpn(2, 66)].concat()), 250.0, 0.2);
    assert_near!(cents(&[0xB0, 1, 127]), 25.0, 0.5);
    assert_near!(cents(&[0xD0, 127]), 25.0, 0.5);
    assert_near!(cents(&[0xE0, 0, 96, 0xB0, 121, 0]), 0.0, 0.2);
}

#[test]
fn the_pedals_hold_notes() {
    let ends = |messages: &[(f64, &[u8])]| {
        let left = played(messages, 0.6).left;
        [1000.0, 2000.0]
            .map(|hertz| left.during(0.3..0.4).level_of(hertz) > NOTE / 2.0)
            .into_iter()
            .chain([left.during(0.45..0.59).peak() > 0.0])
            .collect::<Vec<_>>()
    };
    let (high, high_off) = ([0x90, 72, 127], [0x80, 72, 0]);
    for (pedal, expected) in [(64, [true, true, false]), (66, [true, false, false])] {
        let messages: [(f64, &[u8]); 6] = [
            (0.0, &ON),
            (0.05, &[0xB0, pedal, 127]),
            (0.1, &high),
            (0.2, &OFF),
            (0.2, &high_off),
            (0.4, &[0xB0, pedal, 0]),
        ];
        assert_eq!(ends(&messages), expected);
    }
    assert_eq!(
        ends(&[(0.0, &ON), (0.0, &[0x91, 72, 127]), (0.2, &[0xB0, 123, 0])]),
        [false, true, true]
    );
    assert_eq!(
        ends(&[(0.0, &ON), (0.0, &[0xB0, 64, 127]), (0.2, &[0xB0, 120, 0])]),
        [false; 3]
    );
    assert_eq!(ends(&[(0.0, &ON), (0.2, &[0xFF])]), [false; 3]);
}

#[test]
fn banks_and_drums_are_chosen_as_in_general_midi() {
    let hertz = |messages: &[(f64, &[u8])]| {
        played(messages, 0.3)
            .left
            .during(0.1..0.29)
            .frequency()
            .round()
    };
    assert_eq!(hertz(&[(0.0, &[0xB0, 0, 3]), (0.0, &ON)]), 1000.0);
    assert_eq!(hertz(&[(0.0, &[0xB0, 0, 3, 0xC0, 0]), (0.0, &ON)]), 400.0);
    assert_eq!(hertz(&[(0.0, &[0xB0, 0, 5, 0xC0, 0]), (0.0, &ON)]), 1000.0);
    assert_eq!(hertz(&[(0.0, &[0xC9, 25]), (0.0, &[0x99, 42, 127])]), 800.0);
    // The second drum ends the first, which is of its class.
    let drums = played(&[(0.0, &[0x99, 46, 127]), (0.05, &[0x99, 42, 127])], 0.3).left;
    assert_near!(drums.during(0.1..0.29).level_of(800.0), NOTE, 1e-4);

    let user_bank = played_by(
        r#"ReverbGain(0); SoundFont("font", 5);"#,
        &[(0.0, &[0xB0, 0, 8, 0xC0, 0]), (0.0, &ON)],
        0.2,
    );
    assert_near!(user_bank.left.level_of(400.0), NOTE, 1e-4);
}

#[test]
fn the_awe32s_nrpns_replace_a_zones_values() {
    let flat = |setup: &[u8], when| {
        played(
            &[(0.0, &[0xC0, 1]), (when, setup), (0.05, &ON), (0.5, &OFF)],
            1.0,
        )
        .left
    };
    assert_near!(flat(&nrpn(11, 400), 0.0).at(0.15) / NOTE, 0.25, 1e-3);
    assert_near!(
        decibels(flat(&nrpn(14, 16), 0.0).at(0.3) / NOTE),
        -12.0,
        0.01
    );
    assert_near!(
        decibels(flat(&nrpn(15, 250), 0.0).at(0.75) / NOTE),
        -24.0,
        0.05
    );
    // A release is not live, so the note that is sounding keeps its own.
    assert_eq!(flat(&nrpn(15, 250), 0.2).at(0.75), 0.0);

    let tone = |setup: &[u8]| {
        played(&[(0.0, &ON), (0.1, setup)], 0.4)
            .left
            .during(0.2..0.39)
    };
    assert_near!(tone(&nrpn(16, -1200)).frequency(), 500.0, 0.01);
    let cutoff = 8.175_799 * ((4366.0 + 59.0 * 64.0f64) / 1200.0).exp2();
    let expected = (1.0 + (1000.0 / cutoff).powi(4)).sqrt().recip();
    assert_near!(
        tone(&[0xB0, 99, 127, 0xB0, 98, 21, 0xB0, 38, 64]).level_of(1000.0) / NOTE,
        expected,
        2e-3
    );
}

#[test]
fn it_has_a_reverb_and_a_chorus_of_its_own() {
    let wet = |properties, controller, amount| {
        let mix = played_by(
            properties,
            &[
                (0.0, &[0xB0, 91, 0, 0xB0, controller, amount, 0xC0, 2]),
                (0.0, &ON),
            ],
            1.0,
        );
        mix.left.during(0.001..0.99)
    };
    assert_eq!(wet("", 91, 0).peak(), 0.0);
    assert!(wet("", 91, 64).during(0.5..0.9).peak() > 1e-6);
    assert_near!(
        wet("ReverbGain(3);", 91, 64).rms() / wet("", 91, 32).rms(),
        6.0,
        0.01
    );
    assert_near!(
        wet("ChorusGain(3);", 93, 64).rms() / wet("", 93, 32).rms(),
        6.0,
        0.01
    );
}

/// Two bars of three beats at 120, with a click on each beat and a marker on the fifth.
fn waltz() -> Track {
    let start = Track::default()
        .meter(0, 3, 4)
        .at(0, &[0xC0, 2])
        .at(0, &[0xB0, 91, 0]);
    let beats = (0..6).fold(start, |track, beat| {
        if beat == 4 {
            track.marker(1920, "turn")
        } else {
            track
        }
        .note(480 * beat..480 * beat + 240, 0, 60, 127)
    });
    beats.end(2880)
}

#[test]
fn a_song_plays_on_the_frame_loops_and_follows_a_tempo() {
    let mut rig = project(r#"Song("song"); Looping(1);"#, "", waltz());
    let song = rig.audio.play("it");
    rig.audio.at(3.25).set_tempo(song, 240.0);
    let mut expected: Vec<_> = (0..7).map(|beat| beat * 24_000).collect();
    expected.extend([162_000, 174_000]);
    assert_eq!(clicks(&rig.run(3.7).mix().left), expected);
    assert_near!(rig.audio.playhead(song).unwrap(), 1.15, 0.02);
}

#[test]
fn a_song_is_music_with_beats_bars_and_markers() {
    let more = sound("stinger", "flat", "") + r#"Music() { Name("theme"); Midi("it"); }"#;
    let mut rig = project(r#"Song("song");"#, &more, waltz());

    let theme = rig.audio.play("theme");
    rig.run(0.6).audio.at_next(Boundary::Bar).play("stinger");
    rig.audio.at_next(Boundary::Marker).over(0.0).stop(theme);
    let left = rig.run(2.4).mix().left;
    assert_eq!(clicks(&left.during(0.0..1.5)), [0, 24_000, 48_000]);
    assert_near!(
        left.at(1.5),
        LEVEL + NOTE * (100.0f64 / 127.0).powi(2),
        1e-6
    );
    // The note on the marker is not begun.
    assert_eq!([left.at(2.0), left.at(2.5)], [LEVEL, 0.0]);

    rig.audio.update();
    let told: Vec<_> = std::iter::from_fn(|| rig.audio.next_event())
        .filter_map(|event| match event {
            Event::Beat(beat) => Some(format!("{}.{}", beat.bar(), beat.beat())),
            Event::Marker(marker) => Some(marker.name().to_string()),
            _ => None,
        })
        .collect();
    assert_eq!(told, ["0.0", "0.1", "0.2", "1.0", "1.1", "turn"]);
}

#[test]
fn a_seek_finds_the_controllers_as_they_would_have_been() {
    let song = Track::default()
        .at(0, &[0xB0, 91, 0])
        .at(100, &[0xC0, 1])
        .at(200, &[0xB0, 7, 64])
        .note(960..1440, 0, 60, 127)
        .end(1440);
    let mut rig = project(r#"Song("song");"#, "", song);
    let play = rig.audio.play(Play::new("it").from_time(0.9));
    let left = rig.run(0.7).mix().left;
    assert_eq!(left.sounding().start, 4800);
    assert_near!(left.at(0.3) / NOTE, (64.0f64 / 127.0).powi(2), 1e-4);
    assert_eq!(
        outcomes(&rig.events(), play),
        [Outcome::Started, Outcome::Ended(Reason::Finished)]
    );
}

#[test]
fn a_bad_message_or_a_missing_program_is_told() {
    let mut rig = project("", "", Track::default());
    let synth = rig.audio.play("it");
    for message in [&[0xC0, 99][..], &ON, &[0x90, 200, 1], &[]] {
        rig.audio.midi(synth, message);
    }
    rig.run(0.1).audio.update();
    let events: Vec<_> = std::iter::from_fn(|| rig.audio.next_event()).collect();
    assert_eq!(
        events
            .iter()
            .filter(|event| matches!(event, Event::Ignored(_)))
            .count(),
        2
    );
    assert!(
        matches!(events.last(), Some(Event::Sound(note)) if note.outcome() == Outcome::Refused(Reason::NoZone))
    );
}

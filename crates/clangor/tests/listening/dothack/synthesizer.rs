//! Messages to voices: volume, pan, pitch and tags.

use clangor::law::ps2::{Preset, Reverb};

use super::plain;
use super::rig::*;
use crate::fonts;

const ON: &[u8] = &[0x90, 60, 127];

fn tagged(key: u8, tag: u8, velocity: u8) -> [u8; 7] {
    [0xFD, 0x10, 0, key, tag, velocity, 0]
}

fn volumes_of(program: Program, messages: &[&[u8]]) -> [i32; 2] {
    Port::new(&[(0, program)]).send(messages).volumes()
}

#[test]
fn volumes_are_the_worked_ones() {
    assert_eq!(volumes_of(flat(), &[ON]), [15_877, 15_877]);
    let soft = volumes_of(flat(), &[&[0xB0, 10, 63], &[0x90, 60, 96]]);
    assert_eq!(soft, [12_002, 11_720]);
    let own = volumes_of(flat(), &[&[0xF9, 0, 0, 101, 0], &[0xF9, 1, 0, 18, 0], ON]);
    assert_eq!(own, [12_527, 3327]);
    let half_port: &[u8] = &[0xF0, 0x7F, 0x7F, 4, 1, 0, 64, 0xF7];
    let quiet = flat().own(6, 100).sample(16, 90);
    let all = volumes_of(quiet, &[half_port, &[0xB0, 10, 107], &[0x90, 60, 64]]);
    assert_eq!(all, [697, 2232]);
}

#[test]
fn volume_and_expression_are_linear_and_channel_ten_has_no_drums() {
    for controller in [7, 11] {
        let half = volumes_of(flat(), &[&[0x99, 60, 127], &[0xB9, controller, 64]]);
        assert_eq!(half, [FULL / 2; 2]);
    }
}

#[test]
fn each_velocity_curve_has_its_shape() {
    // At a velocity of 40, whose square is 12 and whose complement's is 60.
    for (curve, curved) in (0..).zip([40, 88, 12, 116, 68, 60, 40, 88, 12, 116]) {
        let mut program = flat();
        program.splits[0].set[0] = curve;
        let expected = plain::volumes(curved, 127, 64);
        assert_eq!(volumes_of(program, &[&[0x90, 60, 40]]), expected);
    }
}

#[test]
fn the_pans_of_a_program_its_split_and_its_sample_add() {
    let program = flat().own(7, -74_i8 as u8).split(17, 69).sample(13, 62);
    let panned = volumes_of(program.clone(), &[&[0xB0, 10, 70], ON]);
    assert_eq!(panned, plain::volumes(127, 127, 70 + 10 + 5 - 2));
    assert_eq!(
        volumes_of(program.clone(), &[&[0xB0, 10, 127], ON]),
        [0, FULL]
    );
    let mono = settings().layout(Layout::Mono);
    let mut port = Port::of(project(&midi("port", ""), &[(0, program)], mono));
    assert_eq!(port.send(&[ON]).volumes(), [FULL; 2]);
}

#[test]
fn a_note_plays_every_sample_whose_ranges_hold_it() {
    let (mut program, right) = (flat().sample(41, 1), flat().sample(41, 2).sample(2, 50));
    program.splits[0].samples.push(right.splits[0].samples[0]);
    program.splits[0].set[2] = 100;
    program.splits.extend(flat().split(2, 72).splits);
    for (key, velocity, voices) in [
        (60, 49, [1, 0]),
        (60, 50, [1, 1]),
        (60, 101, [0, 0]),
        (72, 100, [2, 2]),
    ] {
        let one = plain::volumes(velocity.into(), 127, 64)[0];
        let heard = volumes_of(program.clone(), &[&[0x90, key, velocity]]);
        assert_eq!(heard, voices.map(|count| count * one));
    }
}

#[test]
fn pitches_are_the_worked_ones() {
    let [cd, half, quarter] = [3, 4, 5].map(Program::of_wave);
    let sine = Program::of_wave(SINE);
    let tuned = cd
        .clone()
        .own(8, 5)
        .split(18, 2)
        .own(9, 9)
        .split(19, -5_i8 as u8);
    for (program, key, expected) in [
        (sine.clone(), 60, 4096),
        (cd.clone(), 60, 3763),
        (half, 60, 1881),
        (cd.clone(), 67, 5638),
        (quarter, 48, 470),
        (cd.sample(12, 64), 59, 3655),
        (tuned.sample(12, -4_i8 as u8), 60, 5638),
        (sine, 85, 0x3FFF),
        // Three octaves up plays as two.
        (Program::of_wave(5), 96, 3763),
    ] {
        let pitch = Port::new(&[(0, program)])
            .send(&[&[0x90, key, 127]])
            .pitch();
        assert_eq!(pitch, expected, "key {key}");
    }
}

#[test]
fn bend_has_a_range_each_way_and_the_one_behind_needs_a_wide_range() {
    let sine = Program::of_wave(SINE);
    let mut port = Port::new(&[(0, sine.clone().split(7, 6)), (1, sine)]);
    assert_eq!(port.send(&[ON, &[0xE0, 0, 0]]).pitch(), 2048);
    // A semitone.
    assert_eq!(port.send(&[&[0xFD, 2, 0, 60, 0, 0, 96]]).pitch(), 4340);
    for (program, expected) in [(1, 4096), (0, 4094)] {
        port.driver.load_area();
        let effect = Effect::new(program, 1, 60, 127, 256);
        port.driver.play_at(effect, [-50.0, 50.0, 0.0]);
        assert_eq!(port.pitch(), expected);
    }
}

#[test]
fn an_override_waits_for_one_note_that_gets_a_voice() {
    let mut port = Port::new(&[(0, flat().split(4, 80))]);
    port.send(&[&[0xF9, 1, 0, 0, 0], &[0x90, 99, 127], &[0x91, 60, 127]]);
    assert_eq!(port.volumes(), [FULL, FULL]);
    assert_eq!(port.send(&[&[0xB1, 120, 0], ON]).volumes(), [FULL, 0]);
    assert_eq!(port.send(&[ON]).volumes(), [2 * FULL, FULL]);
}

#[test]
fn a_tag_and_a_key_choose_the_notes_that_change_or_end() {
    let mut port = Port::new(&[(0, flat())]);
    let pan = |channel: u8, tag: u8, pan: u8| [0xFD, 1, channel, 60, tag, pan, 0];
    let mut after = |messages: &[&[u8]]| port.send(messages).volumes().map(|it| (it + 2) / FULL);
    let notes = [tagged(60, 1, 127), tagged(60, 2, 127), tagged(61, 1, 127)];
    assert_eq!(after(&[&notes[0], &notes[1], &notes[2]]), [3, 3]);
    assert_eq!(after(&[&pan(0, 1, 0), &pan(1, 2, 0)]), [3, 2]);
    assert_eq!(after(&[&pan(0, 127, 127)]), [1, 3]);
    assert_eq!(after(&[&pan(0x10, 1, 0)]), [2, 1]);
    assert_eq!(after(&[&tagged(60, 1, 0), &[0x80, 60, 0]]), [1, 1]);
}

#[test]
fn only_a_routed_sample_feeds_the_reverb() {
    let tail = |routing| {
        let mut port = Port::new(&[(0, Program::of_wave(BLIP).sample(41, routing))]);
        let mix = port.send(&[ON]).rig.run(0.4).mix();
        [0.001..0.01, 0.05..0.39].map(|time| mix.left.during(time).peak() > 1e-3)
    };
    assert_eq!(
        [3, 15, 12].map(tail),
        [[true, false], [true, true], [false, true]]
    );
}

#[test]
fn its_reverb_is_the_chips_hall_at_a_half_unless_it_names_another() {
    let heard = |routing, own: &str, profile: &str| {
        let text = midi("port", own)
            + r#"Profile() { Name("new"); Interpolation("linear"); Limiter(0); }"#;
        let programs = [(0, Program::of_wave(BLIP).sample(41, routing))];
        let mut port = Port::of(project(&text, &programs, settings().profile(profile)));
        port.send(&[ON]).rig.run(0.5).mix()
    };
    for profile in ["test", "new"] {
        let dry = heard(3, "", profile).left;
        let whole = |frame: usize| [(dry[frame] * 32_768.0).round() as i16; 2];
        let mut frames = Vec::from_iter((0..dry.len()).map(whole));
        // The only return volume that rounds nothing is -1.
        Reverb::new(Preset::Hall, i16::MIN).process(&mut frames);
        let Mix { left, right } = heard(12, "", profile);
        for (side, wet) in [left, right].iter().enumerate() {
            let sample = |frame: usize| -0.5 * f64::from(frames[frame][side]) / 32_768.0;
            let hall = Signal::from_fn(RATE, frames.len(), sample);
            assert!(hall.peak() > 0.05);
            assert_near!(wet.distance_from(&hall) * 32_768.0, 0.0, 1.01, "{profile}");
        }
        assert_eq!(heard(12, r#"Reverb("");"#, profile).left.peak(), 0.0);
    }
}

#[test]
fn the_profile_plays_its_notes_through_the_gaussian() {
    let waves = [(48_000, sony::wave(&[4, 4, -4, -4].repeat(14), Some(0)))];
    let [hd, bd] = sony::bank(&[(0, flat())], &waves);
    let files = loader(&midi("port", "")).file("se.hd", hd);
    let bank = files.file("se.bd", bd).load().unwrap();
    let mut port = Port::of(Rig::with(bank, settings().profile("dothack")));
    let mix = port.send(&[ON]).rig.run(0.2).mix();
    let struck = LEVEL * 2_f64.sqrt() * f64::from(FULL) / 16_384.0;
    // At a quarter of the rate the taps on either side cancel, which leaves the middle one.
    let level = mix.left.during(0.05..0.15).level_of(12_000.0);
    assert_near!(level / struck, 22_963.0 / 32_768.0, 1e-3);
}

fn soundfont(synthesizer: &str) -> Port {
    let quiet = [(fonts::ATTENUATION, 150), (fonts::PAN, 500)];
    let font = fonts::font(vec![
        (0, 0, vec![fonts::looped(fonts::FLAT, &[])]),
        (0, 1, vec![fonts::looped(fonts::FLAT, &quiet)]),
        (
            0,
            2,
            vec![fonts::looped(fonts::TONE, &[(fonts::COARSE_TUNE, 2)])],
        ),
    ]);
    let own = format!(r#"SoundFont("font"); Synthesizer("{synthesizer}"); ReverbGain(0);"#);
    let text = format!(r#"{PROFILE} Midi() {{ Name("port"); {own} }}"#);
    Port::of(fonts::with_font(loader(&text), &font, "test"))
}

#[test]
fn a_soundfont_plays_by_the_same_volume_pan_and_pitch() {
    let mut port = soundfont("ps2");
    port.driver
        .play_at(Effect::new(0, 2, 60, 96, 256), [50.0, 0.0, 0.0]);
    assert_eq!(port.volumes(), [12_002, 11_720]);
    port.driver.load_area();
    let [left, right] = port.send(&[&[0xC0, 1], ON]).volumes();
    assert_eq!(left, 0);
    assert_near!(decibels(f64::from(right) / f64::from(FULL)), -6.0, 0.01);

    let mut port = soundfont("ps2");
    let mix = port
        .send(&[&[0xC0, 2], &[0x90, 65, 127]])
        .rig
        .run(1.0)
        .mix();
    assert_near!(
        mix.left.during(0.1..0.9).frequency(),
        1000.0 * 6137.0 / 4096.0,
        0.01
    );
}

#[test]
fn a_general_midi_synthesizer_ignores_the_consoles_messages() {
    let mut port = soundfont("general_midi");
    assert_eq!(port.send(&[&tagged(60, 0, 127)]).volumes(), [0, 0]);
    let [left, right] = port.send(&[&[0xF9, 1, 0, 0, 0], ON]).volumes();
    assert!(left > 1000 && left == right);
}

#[test]
fn a_cut_message_is_told_and_no_message_does_harm() {
    let mut port = Port::new(&[
        (0, flat().own(8, 127).split(9, 255)),
        (1, flat().own(8, 128)),
    ]);
    port.send(&[
        &[0xF9, 1, 0],
        &[0xFD, 0x10, 0, 60, 0, 127],
        &[0xF9, 1, 0, 200, 0],
    ]);
    let events = std::iter::from_fn(|| port.rig.audio.next_event());
    assert_eq!(
        events.filter(|it| matches!(it, Event::Ignored(_))).count(),
        3
    );

    let mut random = Random(5);
    for _ in 0..20_000 {
        let (status, length) = [
            (0xF9, 4),
            (0xFD, 6),
            (0x90, 2),
            (0xC0, 1),
            (0xE0, 2),
            (0xB0, 2),
        ][random.below(6)];
        let data = (0..length).map(|_| [0, 0, 1, 2, 7, 0x10, 64, 127][random.below(8)]);
        port.send(&[&Vec::from_iter([status].into_iter().chain(data))]);
        if random.below(20) == 0 {
            port.rig.run(0.005);
        }
    }
    assert!(port.rig.mix().left.peak() > 0.1);
    assert!(
        port.rig
            .output
            .iter()
            .all(|sample| sample.abs() <= 17.0 * 0.25)
    );
}

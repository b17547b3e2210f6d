//! The PlayStation 2's banks and messages.

use clangor_formats::midi::{Extension, Message, NoteControl};
use clangor_formats::soundfont::sony::Pair;
use clangor_formats::soundfont::{Generator, Voicing};
use clangor_testkit::sony::{Program, bank, wave};

fn files() -> [Vec<u8>; 2] {
    let mut program = Program::of_wave(1)
        .own(6, 100)
        .own(7, 70)
        .own(8, 0xFF)
        .own(9, 3);
    program = program
        .split(2, 40)
        .split(4, 50)
        .split(6, 9)
        .split(16, 90)
        .split(19, 4);
    program = program
        .sample(2, 20)
        .sample(11, 48)
        .sample(14, 7)
        .sample(15, 9);
    program = program.sample(41, 0b0110).envelope([0x80FF, 0x5FC0]);
    program.splits[0].set = [2, 10, 99];
    let waves = [
        (22_050, wave(&[1; 28], None)),
        (8000, wave(&[-3; 84], Some(1))),
    ];
    bank(&[(0, Program::of_wave(0)), (2, program)], &waves)
}

#[test]
fn a_program_becomes_a_preset_of_zones() {
    let [hd, bd] = files();
    let pair = Pair::read(&hd, &bd).unwrap();
    assert!(pair.bank.warnings.is_empty() && pair.unplayed.is_empty());
    assert!(pair.bank.preset(0, 1).is_none());
    assert_eq!(pair.audio, [vec![2048; 28], vec![-6144; 84]].concat());

    let zone = &pair.bank.preset(0, 2).unwrap().zones[0];
    assert_eq!((&zone.keys, &zone.velocities), (&(40..=50), &(20..=99)));
    assert_eq!((zone.root_key, zone.exclusive_class), (48, 7));
    assert_eq!(
        (zone.addresses.start, zone.addresses.loop_region.clone()),
        (28, Some(56..112))
    );
    assert_eq!(pair.bank.samples()[zone.sample].rate, 8000);
    let expected = Voicing {
        volume: 100 * 90 * 127,
        curve: 2,
        pan: 70,
        detune: -128 + 3 + 4,
        bend_range: [265, 256],
        priority: 9,
        adsr: [0x80FF, 0x5FC0],
        dry: [false, true],
        wet: [true, false],
    };
    assert_eq!(zone.voicing, Some(expected));
    assert!((zone.generators[Generator::Attenuation] - 50.67).abs() < 0.01);
    assert!((zone.generators[Generator::FineTune] + 94.53).abs() < 0.01);
}

#[test]
fn any_cut_is_reported() {
    let [hd, bd] = files();
    let is_reported = |hd: &[u8], bd: &[u8]| {
        Pair::read(hd, bd).map_or(true, |pair| !pair.bank.warnings.is_empty())
    };
    assert!((0..hd.len()).all(|length| is_reported(&hd[..length], &bd)));
    assert!((0..bd.len()).all(|length| is_reported(&hd, &bd[..length])));
}

#[test]
fn no_wrong_byte_gives_a_zone_outside_the_audio() {
    let [hd, bd] = files();
    for (at, value) in (0..hd.len()).flat_map(|at| [0, 1, 0x7F, 0x80, 0xFF].map(|it| (at, it))) {
        for width in [1, 4] {
            let mut hd = hd.clone();
            hd[at..]
                .iter_mut()
                .take(width)
                .for_each(|byte| *byte = value);
            let Ok(pair) = Pair::read(&hd, &bd) else {
                continue;
            };
            for zone in pair.bank.presets().iter().flat_map(|preset| &preset.zones) {
                let (start, end) = (zone.addresses.start, zone.addresses.end);
                assert!(start < end && end as usize <= pair.audio.len(), "byte {at}");
            }
        }
    }
}

#[test]
fn its_messages_are_read_whole() {
    let change = |key, tag, control| Extension::Change { key, tag, control };
    let (key, tag, velocity) = (60, 3, 96);
    for (bytes, extension) in [
        (
            &[0xF9, 2, 5, 120, 63][..],
            Extension::NextNote(NoteControl::Bend(8184)),
        ),
        (
            &[0xFD, 0x10, 5, 60, 3, 96, 0],
            Extension::Note { key, tag, velocity },
        ),
        (
            &[0xFD, 0, 5, 60, 127, 9, 0],
            change(Some(60), None, NoteControl::Expression(9)),
        ),
        (
            &[0xFD, 1, 0x15, 60, 3, 9, 0],
            change(None, Some(3), NoteControl::Pan(9)),
        ),
    ] {
        let channel = 5;
        assert_eq!(
            Message::parse(bytes),
            Ok(Some(Message::Sony { channel, extension }))
        );
        assert!((2..bytes.len()).all(|length| Message::parse(&bytes[..length]).is_err()));
        assert_eq!(Message::parse(&bytes[..1]), Ok(None));
    }
    assert_eq!(Message::parse(&[0xF9, 3, 0, 0, 0]), Ok(None));
}

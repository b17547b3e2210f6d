//! The cockpit's SoundFont. It is of version 1, as the pod's are.

use clangor_testkit::soundfont::{BankFile, ZoneRecord, range, zone};

use crate::samples;
use crate::synthesis::Wave;

// Generators. Times are in milliseconds, and 127 is full level or hard right.
const PAN: u16 = 17;
const ATTACK: u16 = 34;
const DECAY: u16 = 36;
const SUSTAIN: u16 = 37;
const RELEASE: u16 = 38;
const INSTRUMENT: u16 = 41;
const KEYS: u16 = 43;
const LEVEL: u16 = 48;
const SAMPLE: u16 = 53;
const LOOPS: u16 = 54;
const SAMPLE_PITCH: u16 = 55;
const ROOT_KEY: u16 = 58;

const HELD: (u16, i16) = (SUSTAIN, 127);
/// The frames that follow a loop, for the interpolation.
const GUARD: usize = 8;

struct Font(BankFile);

impl Font {
    fn once(&mut self, name: &str, wave: Wave, generators: &[(u16, i16)]) -> ZoneRecord {
        self.zone(
            name,
            wave.finished(),
            [0, 0],
            &[generators, &[HELD, (ATTACK, 1)]].concat(),
        )
    }

    fn looped(&mut self, name: &str, mut wave: Wave, generators: &[(u16, i16)]) -> ZoneRecord {
        // The loop runs from one after its first point up to two after its second.
        let points = [3, wave.0.len() as u32 + 2];
        wave.0.extend_from_within(..GUARD);
        self.zone(name, wave, points, &[generators, &[(LOOPS, 1)]].concat())
    }

    fn zone(
        &mut self,
        name: &str,
        wave: Wave,
        points: [u32; 2],
        generators: &[(u16, i16)],
    ) -> ZoneRecord {
        let words: Vec<_> = wave
            .at(30_000.0)
            .0
            .iter()
            .map(|&word| word as i16)
            .collect();
        let sample = self.0.samples.len() as i16;
        self.0.add_sample(name, &words, points);
        zone(&[generators, &[(SAMPLE_PITCH, 6000), (SAMPLE, sample)]].concat())
    }
}

/// A zone's keys, and the one at which it has its own pitch.
fn keys(low: u8, high: u8, root: i16) -> [(u16, i16); 2] {
    [(KEYS, range(low, high)), (ROOT_KEY, root)]
}

pub fn bytes() -> Vec<u8> {
    let mut font = Font(BankFile::new(1));
    let reactor = [("reactor left", 0, 0), ("reactor right", 1, 127)].map(|(name, seed, pan)| {
        font.looped(
            name,
            samples::reactor(seed),
            &[HELD, (PAN, pan), (ATTACK, 900), (RELEASE, 3900)],
        )
    });
    let klaxons = [(16, 17, 466.0), (19, 21, 392.0), (23, 24, 312.0)].map(|(low, high, hertz)| {
        let generators = [
            &keys(low, high, low.into())[..],
            &[HELD, (ATTACK, 12), (RELEASE, 200)],
        ];
        font.looped(
            &format!("klaxon {low}"),
            samples::klaxon(hertz),
            &generators.concat(),
        )
    });
    let mut warnings = klaxons.to_vec();
    warnings.push(font.once("whoop", samples::whoop(), &keys(26, 28, 26)));

    let presets = [
        (1, reactor.to_vec()),
        (
            2,
            vec![font.looped(
                "servo",
                samples::servo(),
                &[HELD, (ATTACK, 120), (RELEASE, 1200)],
            )],
        ),
        (
            3,
            vec![
                font.once("footfall", samples::footfall(), &[]),
                font.once("leg", samples::leg(), &[(LEVEL, 100)]),
            ],
        ),
        (
            10,
            vec![font.once("impact", samples::impact(), &[(LEVEL, 112)])],
        ),
        (
            11,
            vec![font.looped(
                "rocket",
                samples::rocket(),
                &[HELD, (ATTACK, 300), (LEVEL, 112)],
            )],
        ),
        // With no sustain, the rumble ends when it has decayed.
        (
            12,
            vec![
                font.once("blast", samples::blast(), &[(LEVEL, 116)]),
                font.looped("rumble", samples::rumble(), &[(DECAY, 7000), (LEVEL, 105)]),
            ],
        ),
        (55, vec![font.once("laser", samples::laser(), &[])]),
        (
            56,
            vec![
                font.once("clunk", samples::clunk(), &keys(0, 59, 36)),
                font.once("ready", samples::ready(), &keys(60, 127, 84)),
            ],
        ),
        (83, vec![font.once("blip", samples::blip(), &[])]),
        (
            112,
            vec![font.once("beep", samples::beep(), &[(ROOT_KEY, 58)])],
        ),
        (113, warnings),
    ];
    let Font(mut bank) = font;
    for (program, zones) in presets {
        let instrument = zone(&[(INSTRUMENT, bank.instruments.len() as i16)]);
        bank.presets.push((0, program, vec![instrument]));
        bank.instruments.push(zones);
    }
    bank.name = "Cockpit\0".to_owned();
    bank.bytes()
}

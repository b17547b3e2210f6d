//! SoundFonts of sines, for the tests of patches, sequences and MIDI.

pub use clangor_testkit::soundfont::{BankFile, ZoneRecord, range, zone};

use crate::rig::*;

pub const MOD_LFO_TO_PITCH: u16 = 5;
pub const VIBRATO: u16 = 6;
pub const ENVELOPE_TO_PITCH: u16 = 7;
pub const CUTOFF: u16 = 8;
pub const RESONANCE: u16 = 9;
pub const ENVELOPE_TO_CUTOFF: u16 = 11;
pub const TREMOLO: u16 = 13;
pub const CHORUS: u16 = 15;
pub const REVERB: u16 = 16;
pub const PAN: u16 = 17;
pub const MOD_LFO_RATE: u16 = 22;
pub const VIBRATO_RATE: u16 = 24;
pub const MOD_DECAY: u16 = 28;
pub const MOD_SUSTAIN: u16 = 29;
pub const VOLUME_DELAY: u16 = 33;
pub const ATTACK: u16 = 34;
pub const HOLD: u16 = 35;
pub const DECAY: u16 = 36;
pub const SUSTAIN: u16 = 37;
pub const RELEASE: u16 = 38;
pub const KEYS: u16 = 43;
pub const VELOCITIES: u16 = 44;
pub const ATTENUATION: u16 = 48;
pub const COARSE_TUNE: u16 = 51;
pub const SAMPLE: u16 = 53;
pub const MODE: u16 = 54;
pub const SCALE_TUNING: u16 = 56;
pub const CLASS: u16 = 57;

/// The samples, which are at the mix rate with middle C as their key. Each lasts a tenth of a second.
pub const TONE: i16 = 0;
pub const LOW: i16 = 1;
pub const FLAT: i16 = 2;
/// One frame.
pub const CLICK: i16 = 3;
/// The first half loops, and the second is negative.
pub const STEP: i16 = 4;

pub fn timecents(seconds: f64) -> i16 {
    (1200.0 * seconds.log2()).round() as i16
}

pub fn cents(hertz: f64) -> i16 {
    timecents(hertz / 8.175_799)
}

/// A zone that loops a sample. `TONE` is 1 kHz and `LOW` is 400 Hz.
pub fn looped(sample: i16, generators: &[(u16, i16)]) -> ZoneRecord {
    once(sample, &[generators, &[(MODE, 1)]].concat())
}

pub fn once(sample: i16, generators: &[(u16, i16)]) -> ZoneRecord {
    zone(&[generators, &[(SAMPLE, sample)]].concat())
}

/// A SoundFont 2 with these banks, programs and zones.
pub fn font(presets: Vec<(u16, u16, Vec<ZoneRecord>)>) -> BankFile {
    let mut bank = BankFile::new(2);
    let sine = |hertz: f64| {
        move |frame: usize| (std::f64::consts::TAU * hertz * frame as f64 / 48_000.0).sin()
    };
    let shapes: [(&str, &dyn Fn(usize) -> f64); 5] = [
        ("tone", &sine(1000.0)),
        ("low", &sine(400.0)),
        ("flat", &|_| 1.0),
        ("click", &|frame| f64::from(frame == 0)),
        ("step", &|frame| if frame < 2400 { 1.0 } else { -1.0 }),
    ];
    for (name, shape) in shapes {
        let words: Vec<_> = (0..4800)
            .map(|frame| (shape(frame) * LEVEL * 32_768.0).round() as i16)
            .collect();
        bank.add_sample(name, &words, [0, if name == "step" { 2400 } else { 4800 }])
            .rate = RATE;
    }
    for (instrument, (number, program, zones)) in presets.into_iter().enumerate() {
        bank.presets
            .push((number, program, vec![zone(&[(41, instrument as i16)])]));
        bank.instruments.push(zones);
    }
    bank
}

/// A project with the standard samples and a SoundFont called `font`, which must have no errors.
pub fn with_font(loader: Loader, font: &BankFile, profile: &str) -> Rig {
    let rig = Rig::with(
        loader.file("font.sf2", font.bytes()).load().unwrap(),
        Settings::default().profile(profile),
    );
    let mut problems = rig.audio.diagnostics().iter();
    if let Some(error) = problems.find(|problem| problem.severity() == clangor::Severity::Error) {
        panic!("{error}");
    }
    rig
}

/// A project in which the sound `it` plays these zones, with these properties. `more` is further text.
pub fn patch_with(zones: Vec<ZoneRecord>, properties: &str, more: &str) -> Rig {
    let text = format!(r#"Sound() {{ Name("it"); Patch("font", 0, 0); {properties} }} {more}"#);
    let profile = if more.contains("Profile()") {
        "test"
    } else {
        "modern"
    };
    with_font(loader(&text), &font(vec![(0, 0, zones)]), profile)
}

pub fn patch(zones: Vec<ZoneRecord>, properties: &str) -> Rig {
    patch_with(zones, properties, "")
}

/// The frames on which a signal is not zero.
pub fn clicks(signal: &Signal) -> Vec<usize> {
    let frames = if signal.peak() > 0.0 {
        signal.sounding()
    } else {
        0..0
    };
    frames
        .filter(|&frame| signal.at(frame as f64 / 48_000.0) != 0.0)
        .collect()
}

//! W4: 128 held voices of TimGM6mb's program 16, a drawbar organ, with no reverb and no chorus.
//!
//! The program has one zone for each key, so a note is a voice; each engine's own count confirms it. The
//! notes climb four octaves from the C below middle C, in steps of 5/13 of a semitone. That takes 13 channels,
//! each bent by its own amount, and keeps each of the organ's partials, which are octaves, 7 cents from any other.

use std::path::PathBuf;

use super::{SECONDS, Workload};
use crate::scene::{Chord, Scene, stillness};

/// The workload.
pub const WORK: Workload = Workload::new("W4", scene);

/// How many voices there are.
pub const VOICES: usize = 128;
/// The variable in which `bench/run` names the SoundFont.
pub const SOUND_FONT: &str = "CLANGOR_BENCH_SOUND_FONT";
const DEBIANS_SOUND_FONT: &str = "/usr/share/sounds/sf2/TimGM6mb.sf2";
const PROGRAM: u8 = 16;
const VELOCITY: u8 = 100;
const LOWEST_KEY: usize = 48;
const PARTS_OF_A_SEMITONE: usize = 13;
const PARTS_IN_A_STEP: usize = 5;
/// Key 69 in this program, whose loops are 3 cents sharp.
const CONCERT_A: f64 = 440.8;
/// A note is known by its first partial above this many hertz, where the spectrum can tell it from the rest.
const LOWEST_TONE: f64 = 1_000.0;
/// Keeps the mix under full scale.
const GAIN: f32 = 0.1;

const NOTE_ON: u8 = 0x90;
const PROGRAM_CHANGE: u8 = 0xC0;
const PITCH_BEND: u8 = 0xE0;
const DRUM_CHANNEL: usize = 9;
const BEND_CENTRE: usize = 8192;
const BEND_FOR_A_SEMITONE: usize = 4096;

/// Where the SoundFont should be.
pub fn sound_font() -> PathBuf {
    std::env::var_os(SOUND_FONT).map_or(DEBIANS_SOUND_FONT.into(), PathBuf::from)
}

/// Its scene.
pub fn scene() -> Scene {
    of(0..VOICES)
}

/// The scene with these of its notes.
pub fn of(notes: impl Iterator<Item = usize>) -> Scene {
    let channel = |part: usize| (part + usize::from(part >= DRUM_CHANNEL)) as u8;
    let (mut messages, mut tones) = (Vec::new(), Vec::new());
    for part in 0..PARTS_OF_A_SEMITONE {
        let bend = BEND_CENTRE + BEND_FOR_A_SEMITONE * part / PARTS_OF_A_SEMITONE;
        let (low, high) = ((bend % 128) as u8, (bend / 128) as u8);
        messages.push(vec![PROGRAM_CHANGE | channel(part), PROGRAM]);
        messages.push(vec![PITCH_BEND | channel(part), low, high]);
    }
    for note in notes {
        let parts = LOWEST_KEY * PARTS_OF_A_SEMITONE + note * PARTS_IN_A_STEP;
        let (key, part) = (parts / PARTS_OF_A_SEMITONE, parts % PARTS_OF_A_SEMITONE);
        messages.push(vec![NOTE_ON | channel(part), key as u8, VELOCITY]);
        let semitones = parts as f64 / PARTS_OF_A_SEMITONE as f64 - 69.0;
        let fundamental = CONCERT_A * (semitones / 12.0).exp2();
        let octaves = (LOWEST_TONE / fundamental).log2().ceil().max(0.0);
        tones.push(fundamental * octaves.exp2());
    }
    Scene {
        chord: Some(Chord {
            sound_font: sound_font(),
            messages,
            tones,
        }),
        gain: GAIN,
        blocks: stillness(SECONDS),
        ..Scene::default()
    }
}

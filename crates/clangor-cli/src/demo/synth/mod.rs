//! The parts that the demo's samples are made of. All of it is plain arithmetic or `libm`, so the
//! bytes do not depend on the system.
//!
//! | Module | Job |
//! |---|---|
//! | `track` | [`Track`]: one channel of audio, and ways to shape and combine it |
//! | `oscillators` | Sines, ringing modes and seeded noise |
//! | `envelopes` | Curves of level against time |
//! | `filters` | Low-pass, band-pass and high-pass |
//! | `air` | A reverb to bake into samples |

mod air;
mod envelopes;
mod filters;
mod oscillators;
mod track;

use std::io::{self, Cursor};

use clangor_formats::{SampleFormat, WavWriter};

pub use air::air;
pub use envelopes::{decay, rise, swell};
pub use filters::Filter;
pub use oscillators::{Random, mode, sine};
pub use track::Track;

/// Nothing in the recipes comes near half of this.
const RATE: u32 = 32_000;
/// Every file is scaled to this peak, so that the configs alone set the balance.
const PEAK: f64 = 0.7;

/// A 16-bit WAV file of tracks that have one length.
pub fn wav(channels: &[Track]) -> Vec<u8> {
    let gain = PEAK / channels.iter().map(Track::peak).fold(0.0, f64::max);
    let frame = |index| channels.iter().map(move |track| track.0[index] * gain);
    let frames = (0..channels[0].0.len()).flat_map(frame);
    let samples: Vec<_> = frames.map(|sample| sample as f32).collect();
    let write = || -> io::Result<_> {
        let file = Cursor::new(Vec::new());
        let mut writer = WavWriter::new(file, RATE, channels.len() as u16, SampleFormat::S16)?;
        writer.write(&samples)?;
        writer.finish()
    };
    write().expect("memory takes a short WAV file").into_inner()
}

fn frames(seconds: f64) -> usize {
    (seconds * f64::from(RATE)).round() as usize
}

fn seconds(frames: usize) -> f64 {
    frames as f64 / f64::from(RATE)
}

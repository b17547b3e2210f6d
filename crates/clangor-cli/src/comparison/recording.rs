//! A decoded file.

use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use clangor_formats::{Decoder, Samples};

use super::numbers::{energy, greatest};
use crate::console;
use crate::failure::{Failure, Result};
use crate::inputs::Inputs;

const RATES: RangeInclusive<u32> = 2_000..=768_000;
const MOST_CHANNELS: u16 = 32;
const BATCH_FRAMES: usize = 1 << 14;
/// A file that stays this near to one value is silent: it allows for dither at 16 bits.
const SILENCE: f32 = 1.5 / 32_768.0;
/// Samples are held to this, 120 dB over full scale, so that their powers stay finite.
const LOUDEST: f32 = 1e6;

// Speakers, as the bits of a WAV file's channel mask.
const FRONTS: u32 = 0x3;
const LFE: u32 = 0x8;
const LEFTS: u32 = 0x1 | 0x10 | 0x40 | 0x200 | 0x1000 | 0x8000;
const RIGHTS: u32 = 0x2 | 0x20 | 0x80 | 0x400 | 0x4000 | 0x2_0000;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
    Neither,
}

/// What a file holds, before any folding.
#[derive(Clone)]
pub struct Description {
    pub path: PathBuf,
    pub rate: u32,
    pub channels: usize,
    pub seconds: f64,
}

pub struct Recording {
    pub description: Description,
    /// There is at least one, and it has at least one frame.
    pub channels: Vec<Vec<f32>>,
    pub sides: Vec<Side>,
    /// Each channel's bit in the channel mask.
    speakers: Vec<u32>,
}

impl Recording {
    pub fn read(inputs: &Inputs, path: &Path) -> Result<Self> {
        let failed = |cause: &dyn std::fmt::Display| Failure::reading(path, cause);
        let mut decoder = Decoder::new(inputs.read(path)?).map_err(|cause| failed(&cause))?;
        let info = decoder.info().clone();
        if !RATES.contains(&info.rate) || info.channels > MOST_CHANNELS {
            return Err(failed(&format_args!(
                "it has {} at {} Hz, and `diff` takes up to {MOST_CHANNELS} at {} to {} Hz",
                console::counted(info.channels.into(), "channel"),
                info.rate,
                RATES.start(),
                RATES.end()
            )));
        }
        let count = usize::from(info.channels);
        let mut channels = vec![Vec::new(); count];
        for channel in &mut channels {
            let room = channel.try_reserve_exact(info.frames.try_into().unwrap_or(usize::MAX));
            room.map_err(|_| failed(&"it is too long to fit in memory"))?;
        }
        while decoder.position() < info.frames {
            let mut batch = Samples::F32(Vec::new());
            let read = decoder.read(BATCH_FRAMES, &mut batch);
            read.map_err(|cause| failed(&cause))?;
            let batch = batch.to_f32();
            for (index, channel) in channels.iter_mut().enumerate() {
                let samples = batch.iter().skip(index).step_by(count);
                channel.extend(samples.map(|sample| sample.clamp(-LOUDEST, LOUDEST)));
            }
        }
        for warning in decoder.warnings() {
            console::file_warning(path, warning);
        }

        let mask = match (info.channel_mask, count) {
            (0, 4) => 0x33,
            (0, 5) => 0x37,
            (0, 8) => 0x63F,
            (0, _) => u32::MAX,
            (mask, _) => mask,
        };
        let bits = (0..u32::BITS).map(|bit| 1 << bit);
        let speakers: Vec<_> = bits.filter(|bit| mask & bit != 0).take(count).collect();
        Ok(Self {
            description: Description {
                path: path.to_owned(),
                rate: info.rate,
                channels: count,
                seconds: info.frames as f64 / f64::from(info.rate),
            },
            channels,
            sides: speakers.iter().copied().map(side_of).collect(),
            speakers,
        })
    }

    pub fn rate(&self) -> f64 {
        self.description.rate.into()
    }

    pub fn seconds(&self) -> f64 {
        self.description.seconds
    }

    pub fn frames_in(&self, seconds: Range<f64>) -> Range<usize> {
        let frame = |time: f64| ((time * self.rate()).round() as usize).min(self.channels[0].len());
        frame(seconds.start)..frame(seconds.end.max(seconds.start))
    }

    pub fn is_silent(&self) -> bool {
        self.channels.iter().all(|samples| {
            let [low, high] =
                [f32::min, f32::max].map(|pick| samples.iter().copied().fold(samples[0], pick));
            high - low <= 2.0 * SILENCE
        })
    }

    /// The channel with the most energy, and the next if it has any.
    pub fn loudest_channels(&self) -> Vec<usize> {
        let energies: Vec<_> = self.channels.iter().map(|it| energy(it)).collect();
        let heard = || (0..energies.len()).filter(|&it| energies[it] > 0.0);
        let first = greatest(heard(), |&it| energies[it]);
        let second = greatest(heard().filter(|&it| Some(it) != first), |&it| energies[it]);
        first.into_iter().chain(second).collect()
    }

    /// How much of the energy lies outside these times.
    pub fn percent_outside(&self, seconds: Range<f64>) -> f64 {
        let frames = self.frames_in(seconds);
        let outside = |it: &Vec<f32>| energy(&it[..frames.start]) + energy(&it[frames.end..]);
        let all: f64 = self.channels.iter().map(|it| energy(it)).sum();
        100.0 * self.channels.iter().map(outside).sum::<f64>().abs() / all.max(f64::MIN_POSITIVE)
    }

    /// Mono goes to both sides at full gain. Otherwise the centre and the surrounds join the fronts
    /// at -3 dB, and the low-frequency channel is left out.
    pub fn fold_to_stereo(&mut self) {
        let fold = |other_side: u32| {
            let mut sum = vec![0.0; self.channels[0].len()];
            for (samples, &speaker) in self.channels.iter().zip(&self.speakers) {
                let gain = match speaker {
                    _ if self.channels.len() == 1 => 1.0,
                    _ if speaker & (other_side | LFE) != 0 => continue,
                    _ if speaker & FRONTS != 0 => 1.0,
                    _ => FRAC_1_SQRT_2,
                };
                (sum.iter_mut().zip(samples)).for_each(|(sum, sample)| *sum += gain * sample);
            }
            sum
        };
        if self.channels.len() != 2 {
            self.channels = vec![fold(RIGHTS), fold(LEFTS)];
        }
        (self.speakers, self.sides) = (vec![0x1, 0x2], vec![Side::Left, Side::Right]);
    }
}

fn side_of(speaker: u32) -> Side {
    match (speaker & LEFTS, speaker & RIGHTS) {
        (0, 0) => Side::Neither,
        (_, 0) => Side::Left,
        _ => Side::Right,
    }
}

//! How two recordings differ. The first is A, the second is B, and every difference is B less A.
//!
//! | Module | Job |
//! |---|---|
//! | `recording` | A decoded file |
//! | `alignment` | Finds where A lies in B, with the next four |
//! | `pitch` | The shifts that make the two spectra fit |
//! | `onsets` | The offsets that make the two rise and fall together |
//! | `probe`, `lock` | Blocks of A found in B, and from them the exact offset and speed |
//! | `resampling` | Reads B on A's clock |
//! | `channels` | Which channel of B is which of A |
//! | `grid` | The power of both, by channel, time and band |
//! | `differences` | Level, balance, spectrum and residual, from the grid |
//! | `moments` | The stretches that differ most |
//! | `report` | The findings, as text and as JSON |
//! | `fourier`, `numbers` | Spectra, correlations and small sums |

mod alignment;
mod channels;
mod differences;
mod fourier;
mod grid;
mod lock;
mod moments;
mod numbers;
mod onsets;
mod pitch;
mod probe;
mod recording;
pub mod report;
mod resampling;

use std::ops::Range;

pub use alignment::{Alignment, Basis};
use channels::Pairing;
pub use differences::Differences;
pub use fourier::Analyser;
pub use grid::{Cell, Grid};
pub use numbers::decibels;
use numbers::energy;
pub use recording::{Description, Recording};
use resampling::{Mapping, Resampler};

pub struct Comparison {
    pub files: [Description; 2],
    pub verdict: Verdict,
    /// The aligned audio, or the starts of the two files if they could not be aligned.
    pub grid: Grid,
}

pub enum Verdict {
    /// Which of the two are.
    Silent([bool; 2]),
    Unrelated,
    /// The files hold the same samples.
    Identical(Findings),
    Related(Findings),
}

pub struct Findings {
    pub alignment: Alignment,
    /// What the files share, in A's seconds.
    pub overlap: Range<f64>,
    /// The percentage of each file's energy that lies outside the overlap.
    pub unmatched: [f64; 2],
    pub pairing: Pairing,
    pub differences: Differences,
}

impl Comparison {
    pub fn of(mut a: Recording, mut b: Recording) -> Self {
        let files = [a.description.clone(), b.description.clone()];
        let is_identical = files[0].rate == files[1].rate && a.channels == b.channels;
        if a.channels.len() != b.channels.len() {
            a.fold_to_stereo();
            b.fold_to_stereo();
        }
        let silent = [a.is_silent(), b.is_silent()];
        let alignment = match silent {
            [false, false] if is_identical => Some(Alignment::EXACT),
            [false, false] => Alignment::find(&a, &b),
            _ => None,
        };
        let unmoved = Alignment::EXACT;
        let placed = alignment.as_ref().unwrap_or(&unmoved);
        let (mapping, shift) = (placed.mapping, placed.shift_after_resampling());
        let overlap = mapping.overlap(a.seconds(), b.seconds());
        let frames = a.frames_in(overlap.clone());
        let unmatched = [
            a.percent_outside(overlap.clone()),
            b.percent_outside(mapping.in_b(overlap.start)..mapping.in_b(overlap.end)),
        ];

        let resampler = Resampler::new(mapping, a.rate(), b.rate());
        let on_the_clock_of_a =
            |samples: Vec<f32>| resampler.read(&samples, frames.start as i64, frames.len());
        let second: Vec<_> = b.channels.into_iter().map(on_the_clock_of_a).collect();
        let first: Vec<_> = a.channels.iter().map(|it| &it[frames.clone()]).collect();
        let pairing = match &alignment {
            Some(Alignment { basis, .. }) if *basis != Basis::Spectra => {
                Pairing::find(&first, &second, a.rate(), *basis == Basis::Waveforms)
            }
            _ => Pairing::straight(first.len()),
        };
        let second: Vec<_> = pairing.sources.iter().map(|&it| &second[it][..]).collect();
        let passband = resampler.passband();
        let grid = Grid::measure([&first, &second], a.rate(), overlap.start, shift, passband);

        let is_heard = |channels: &[&[f32]]| channels.iter().any(|it| energy(it) > 0.0);
        let verdict = match alignment.filter(|_| is_heard(&first) && is_heard(&second)) {
            None if silent.contains(&true) => Verdict::Silent(silent),
            None => Verdict::Unrelated,
            Some(alignment) => {
                let mut differences = Differences::of(&grid, &a.sides, alignment.basis);
                if alignment.basis == Basis::Waveforms {
                    for moment in &mut differences.moments {
                        moment.find_lag([&first, &second], a.rate(), overlap.start);
                    }
                }
                let findings = Findings {
                    differences,
                    alignment,
                    overlap,
                    unmatched,
                    pairing,
                };
                match is_identical {
                    true => Verdict::Identical(findings),
                    false => Verdict::Related(findings),
                }
            }
        };
        Self {
            files,
            verdict,
            grid,
        }
    }

    pub fn findings(&self) -> Option<&Findings> {
        match &self.verdict {
            Verdict::Identical(findings) | Verdict::Related(findings) => Some(findings),
            Verdict::Silent(_) | Verdict::Unrelated => None,
        }
    }
}

impl Findings {
    /// How much later a sound comes in B, at the start of the overlap.
    pub fn offset_milliseconds(&self) -> Option<f64> {
        Some(1e3 * (self.timing()?.in_b(self.overlap.start) - self.overlap.start))
    }

    /// How many parts in a million faster B runs.
    pub fn speed_ppm(&self) -> Option<f64> {
        Some(1e6 * (1.0 / self.timing()?.stretch - 1.0))
    }

    fn timing(&self) -> Option<Mapping> {
        (self.alignment.basis != Basis::Spectra).then_some(self.alignment.mapping)
    }
}

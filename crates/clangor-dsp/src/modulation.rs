//! What envelopes and LFOs do to a note's pitch, cutoff and level through one block.
//!
//! A note is looked at on five *knots*: on the frame before the block, and then after each [`TICK`]. Lanes hold knots.

use fearless_simd::{dispatch, f32x8, i32x8, prelude::*};

use crate::{BLOCK, Block, Kernels, TICK};

/// How many knots a block has.
pub const KNOTS: usize = BLOCK / TICK + 1;
/// How far through the block each knot is. The last is repeated, to fill a vector.
const PARTS: [f32; 8] = [0.0, 0.25, 0.5, 0.75, 1.0, 1.0, 1.0, 1.0];
/// A curve that strays less than this part from a straight line across a block is taken as that line.
const STRAIGHT: f32 = 1e-4;
/// The octaves of amplitude in a full fall, which is 96 dB, and in a decibel.
const FULL_FALL: f32 = 4.8 * std::f32::consts::LOG2_10;
const DECIBEL: f32 = std::f32::consts::LOG2_10 / 20.0;
/// 2 to a power from -0.5 to 0.5, less 1, over that power: a polynomial with the highest term first.
const EXP2: [f32; 6] = [
    1.535_337_4e-4,
    1.339_887_9e-3,
    9.618_437e-3,
    5.550_332_5e-2,
    0.240_226_48,
    std::f32::consts::LN_2,
];
/// Adding this rounds to a whole number, which is left in the lowest bits.
const ROUND: f32 = (3 << 22) as f32;

/// A triangle wave from -1 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    /// The cycles since a peak, on the first knot.
    pub phase: f32,
    /// The frames from there until it starts to move.
    pub wait: f32,
    /// Cycles in each frame.
    pub rate: f32,
}

/// A note's modulation in one block. Each pair is for the first knot and the last, with a straight line between.
#[derive(Clone, Copy, Debug)]
pub struct Modulation {
    /// The modulation envelope at each knot.
    pub sweep: [f32; KNOTS],
    /// For modulation, and for vibrato.
    pub lfos: [Triangle; 2],
    /// Cents, at the peaks of the envelope and of each LFO.
    pub to_pitch: [f32; 3],
    /// Cents, at the peaks of the envelope and of the first LFO.
    pub to_cutoff: [f32; 2],
    /// Decibels, at the peak of the first LFO.
    pub to_volume: f32,
    /// In cents, before modulation.
    pub cutoff: [f32; 2],
    /// The least and the most cents that it may come to.
    pub cutoff_range: [f32; 2],
    /// The volume envelope's rise, as a factor.
    pub rise: [f32; 2],
    /// Its share of a full fall, after which it is silent.
    pub fall: [f32; 2],
}

/// Factors at the knots.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Factors {
    /// The first [`KNOTS`] of these.
    pub at: [f32; 8],
    /// Whether a straight line from the first to the last will do.
    pub is_straight: bool,
}

impl Factors {
    /// Those of the first knot and the last.
    #[inline(always)]
    pub fn ends(&self) -> [f32; 2] {
        [self.at[0], self.at[KNOTS - 1]]
    }
}

/// What a [`Modulation`] comes to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curves {
    /// Of the note's pitch.
    pub bends: Factors,
    /// Of its amplitude.
    pub levels: Factors,
    /// Of the frequency at which cents are 0.
    pub cutoffs: [f32; 8],
    /// Whether the cutoff is ever under the top of its range.
    pub closes: bool,
}

impl Kernels {
    /// Works out a note's curves.
    #[inline(always)]
    pub fn modulate(self, note: &Modulation) -> Curves {
        dispatch!(self.level, simd => modulate(simd, note))
    }

    /// Draws straight lines between the knots, with a factor for each frame.
    #[inline(always)]
    pub fn join(self, factors: &Factors, block: &mut Block) {
        self.run(
            #[inline(always)]
            || {
                for (tick, ends) in block
                    .as_chunks_mut::<TICK>()
                    .0
                    .iter_mut()
                    .zip(factors.at.windows(2))
                {
                    let slope = (ends[1] - ends[0]) / TICK as f32;
                    for (level, frame) in tick.iter_mut().zip(1i32..) {
                        *level = ends[0] + slope * frame as f32;
                    }
                }
            },
        );
    }

    /// Multiplies each frame of `block` by a rise, and by the level that is left after a share of a full fall.
    pub fn envelop(self, block: &mut Block, rises: &Block, falls: &Block) {
        dispatch!(self.level, simd => {
            let eights = rises.as_chunks::<8>().0.iter().zip(falls.as_chunks::<8>().0);
            for (levels, (rise, fall)) in block.as_chunks_mut::<8>().0.iter_mut().zip(eights) {
                let (rise, fall) = (f32x8::from_slice(simd, rise), f32x8::from_slice(simd, fall));
                (f32x8::from_slice(simd, levels) * amplitude(rise, fall, f32x8::splat(simd, 0.0))).store_slice(levels);
            }
        });
    }
}

#[inline(always)]
fn modulate<S: Simd>(simd: S, note: &Modulation) -> Curves {
    let parts = f32x8::from_slice(simd, &PARTS);
    let [a, b, c, d, e] = note.sweep;
    let sweep = f32x8::from_slice(simd, &[a, b, c, d, e, e, e, e]);
    let (wobble, vibrato) = (
        triangle(&note.lfos[0], parts),
        triangle(&note.lfos[1], parts),
    );

    let cents = sweep * note.to_pitch[0] + wobble * note.to_pitch[1] + vibrato * note.to_pitch[2];
    let cutoffs = line(note.cutoff, parts) + sweep * note.to_cutoff[0] + wobble * note.to_cutoff[1];
    let cutoffs = cutoffs
        .max_precise(note.cutoff_range[0])
        .min(note.cutoff_range[1]);
    let levels = amplitude(
        line(note.rise, parts),
        line(note.fall, parts),
        wobble * (note.to_volume * DECIBEL),
    );
    Curves {
        bends: factors(exp2(cents * (1.0 / 1200.0)), parts),
        levels: factors(levels, parts),
        cutoffs: exp2(cutoffs * (1.0 / 1200.0)).to_array(),
        closes: cutoffs.simd_lt(note.cutoff_range[1]).any_true(),
    }
}

#[inline(always)]
fn line<S: Simd>([first, last]: [f32; 2], parts: f32x8<S>) -> f32x8<S> {
    parts.mul_add_precise(last - first, first)
}

#[inline(always)]
fn triangle<S: Simd>(wave: &Triangle, parts: f32x8<S>) -> f32x8<S> {
    let phase = (parts * BLOCK as f32 - wave.wait).max(0.0) * wave.rate + wave.phase;
    (phase - (phase + ROUND - ROUND))
        .abs()
        .mul_add_precise(-4.0, 1.0)
}

/// `tremolo` is in octaves of amplitude.
#[inline(always)]
fn amplitude<S: Simd>(rise: f32x8<S>, fall: f32x8<S>, tremolo: f32x8<S>) -> f32x8<S> {
    let level = rise * exp2(tremolo - fall * FULL_FALL);
    fall.simd_lt(1.0)
        .select(level, f32x8::splat(rise.simd, 0.0))
}

#[inline(always)]
fn factors<S: Simd>(values: f32x8<S>, parts: f32x8<S>) -> Factors {
    let at = values.to_array();
    let strays = (line([at[0], at[KNOTS - 1]], parts) - values).abs();
    Factors {
        at,
        // The last knot is on the line, however that is rounded.
        is_straight: (strays.simd_le(values * STRAIGHT) | parts.simd_eq(1.0)).all_true(),
    }
}

/// 2 to a power, within 2e-7 of itself, and exactly 1 at 0.
#[inline(always)]
fn exp2<S: Simd>(power: f32x8<S>) -> f32x8<S> {
    let power = power.max_precise(-125.0).min(125.0);
    let rounded = power + ROUND;
    let rest = power - (rounded - ROUND);
    let mut sum = rest.mul_add_precise(EXP2[0], EXP2[1]);
    for term in &EXP2[2..] {
        sum = sum.mul_add_precise(rest, *term);
    }
    (sum.mul_add_precise(rest, 1.0).bitcast::<i32x8<S>>() + (rounded.bitcast::<i32x8<S>>() << 23))
        .bitcast()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::resample::twin::{every_path, noise};

    fn note(seed: i64) -> Modulation {
        let any = |draw: i64| noise(32 * seed + draw);
        let wave = |draw| Triangle {
            phase: any(draw) / 2.0,
            wait: (300.0 * any(draw + 1)).max(0.0),
            rate: any(draw + 2).abs() / 500.0,
        };
        Modulation {
            sweep: [0, 1, 2, 3, 4].map(|draw| any(draw).abs()),
            lfos: [wave(5), wave(8)],
            to_pitch: [11, 12, 13].map(|draw| 1200.0 * any(draw)),
            to_cutoff: [14, 15].map(|draw| 4000.0 * any(draw)),
            to_volume: 12.0 * any(16),
            cutoff: [17, 18].map(|draw| 10_000.0 + 5000.0 * any(draw)),
            cutoff_range: [1500.0, 13_500.0],
            rise: [19, 20].map(|draw| any(draw).abs()),
            fall: [21, 22].map(|draw| 0.99 * any(draw).abs()),
        }
    }

    #[test]
    fn every_path_gives_the_same_curves_and_they_are_those_of_the_formulas() {
        let paths: Vec<_> = every_path().collect();
        for note in (0..1000).map(note) {
            let curves = paths[0].modulate(&note);
            assert!(paths.iter().all(|path| path.modulate(&note) == curves));
            for knot in 0..KNOTS {
                let line =
                    |[first, last]: [f32; 2]| f64::from(first + (last - first) * knot as f32 / 4.0);
                let [wobble, vibrato] = note.lfos.map(|wave| {
                    let phase =
                        wave.phase + ((knot * TICK) as f32 - wave.wait).max(0.0) * wave.rate;
                    f64::from(4.0 * (phase.rem_euclid(1.0) - 0.5).abs() - 1.0)
                });
                let depths = |depths: &[f32]| {
                    let sources = [f64::from(note.sweep[knot]), wobble, vibrato];
                    depths
                        .iter()
                        .zip(sources)
                        .map(|(&depth, source)| f64::from(depth) * source)
                        .sum::<f64>()
                };
                let cutoff = (line(note.cutoff) + depths(&note.to_cutoff)).clamp(1500.0, 13_500.0);
                let decibels = wobble * f64::from(note.to_volume) - 96.0 * line(note.fall);
                for (got, wanted) in [
                    (
                        curves.bends.at[knot],
                        (depths(&note.to_pitch) / 1200.0).exp2(),
                    ),
                    (curves.cutoffs[knot], (cutoff / 1200.0).exp2()),
                    (
                        curves.levels.at[knot],
                        line(note.rise) * 10f64.powf(decibels / 20.0),
                    ),
                ] {
                    assert!(
                        (f64::from(got) - wanted).abs() <= 1e-5 * wanted,
                        "{got}, not {wanted}, for {note:?}"
                    );
                }
            }
        }
    }
}

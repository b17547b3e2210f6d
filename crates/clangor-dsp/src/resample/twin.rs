//! The resampler one frame at a time, with no windows and no vectors. This defines its output.

use super::design::{FILTERS, Filters};
use super::{GAUSSIAN_TABLE, Interpolation, Pace, Pair, Resampler, Sink, halvings};
use crate::{BLOCK, Block, Kernels, Path, Position, Step};

/// A source that has a different value in -1..1 at every frame.
pub fn noise(frame: i64) -> f32 {
    let mixed = (frame as u64 ^ 0x5555).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as i32 as f32
        / 2_147_483_648.0
}

/// The paths that this processor runs.
pub fn every_path() -> impl Iterator<Item = Kernels> {
    let paths = [Path::Portable, Path::Avx2, Path::Avx512]
        .into_iter()
        .filter_map(Kernels::on);
    paths.inspect(|kernels| println!("on {:?}", kernels.path()))
}

/// Frames `first..first + len` of the noise, after it is halved so many times.
fn halved(filters: &Filters, halvings: u32, first: i64, len: usize) -> Vec<f32> {
    if halvings == 0 {
        return (first..first + len as i64).map(noise).collect();
    }
    let reach = 2 * filters.half_band.len();
    let source = halved(
        filters,
        halvings - 1,
        2 * first - reach as i64,
        2 * (len + reach),
    );
    let filter = |centre: usize| {
        let taps = filters.half_band.iter().zip((1..).step_by(2));
        taps.fold(source[centre] * 0.5, |sum, (&tap, distance)| {
            (source[centre - distance] + source[centre + distance]).mul_add(tap, sum)
        })
    };
    (0..len).map(|frame| filter(reach + 2 * frame)).collect()
}

fn read(kind: Interpolation, start: Position, pace: Pace) -> Vec<f32> {
    let filters = &*FILTERS;
    let halvings = if kind == Interpolation::Sinc {
        halvings(pace.top())
    } else {
        0
    };
    let pace = pace.map(|step| Step(step.0 >> halvings));
    let mut at = Position(start.0 >> halvings);
    let first = at.frame() - 20;
    let len = (pace.carry(at).frame() - at.frame()) as usize + 44;
    let source = halved(filters, halvings, first, len);

    let mut out = Vec::new();
    for step in pace
        .legs()
        .flat_map(|(step, frames)| vec![step; frames.len()])
    {
        let x = |tap: i64| source[(at.frame() + tap - first) as usize];
        let offset = (i64::from(at.0 as u32) - (1 << 31)) as f32 / 4_294_967_296.0;
        let t = offset + 0.5;
        out.push(match kind {
            Interpolation::Linear => (x(1) - x(0)).mul_add(t, x(0)),
            Interpolation::Cubic => {
                let slope = x(1) - x(0);
                let bend = slope
                    .mul_add(-3.0, x(2) - x(-1))
                    .mul_add(t, slope - (x(0) - x(-1)));
                bend.mul_add(t.mul_add(0.5, -0.5), slope).mul_add(t, x(0))
            }
            Interpolation::Gaussian => {
                let phase = (at.0 as u32 >> 24) as usize;
                let entries = [255 - phase, 511 - phase, 256 + phase, phase];
                entries
                    .into_iter()
                    .zip(-1..)
                    .fold(0.0, |sum, (entry, tap)| {
                        x(tap).mul_add(f32::from(GAUSSIAN_TABLE[entry]) / 32_768.0, sum)
                    })
            }
            Interpolation::Sinc => {
                let sinc = filters.sinc(pace.top());
                let emphasised = |frame: i64| {
                    let pairs = sinc.emphasis[1..].iter().zip(1..);
                    pairs.fold(x(frame) * sinc.emphasis[0], |sum, (&tap, n)| {
                        (x(frame - n) + x(frame + n)).mul_add(tap, sum)
                    })
                };
                let square = offset * offset;
                let half = |odd: usize, sign: f32| {
                    (0..4).rev().fold(-0.0, |sum, pair| {
                        let (terms, n) = (sinc.bell.0[pair], pair as i64);
                        let weight = square
                            .mul_add(terms[4 + odd], terms[2 + odd])
                            .mul_add(square, terms[odd]);
                        (emphasised(-n) + sign * emphasised(n + 1)).mul_add(weight, sum)
                    })
                };
                half(1, -1.0).mul_add(offset, half(0, 1.0))
            }
        });
        at = at.after(step, 1);
    }
    out
}

#[test]
fn every_path_resamples_as_the_scalar_twin_does() {
    let tiny = 1.0 / 4_294_967_296.0;
    let ratios = [
        0.0,
        0.004,
        0.3,
        6.0 / 7.0 + tiny,
        0.91875,
        1.0 - tiny,
        1.0,
        1.0 + tiny,
        1.07,
        8.0 / 7.0 - tiny,
        8.0 / 7.0 + tiny,
        1.3,
        1.4,
        1.5,
        1.6,
        1.7,
        28.0 / 15.0,
        1.9,
        2.0,
        2.0 + tiny,
        3.3,
        4.0,
        4.1,
        31.0 / 7.0,
        7.9,
        16.0,
        33.0,
        64.0,
    ];
    let starts = [
        Position(1),
        Position(-0x12_3456_789a),
        Position(u32::MAX.into()),
        Position(0x1234_5678_9abc_def0_1234),
    ];
    let mut cases = Vec::new();
    for (index, ratio) in ratios.into_iter().enumerate() {
        for (other, frames) in [(0, BLOCK), (0, 37), (1, BLOCK), (5, 131), (12, 1)] {
            let steps = [ratio, ratios[(index + other) % ratios.len()]].map(Step::from_ratio);
            for kind in [
                Interpolation::Linear,
                Interpolation::Cubic,
                Interpolation::Gaussian,
                Interpolation::Sinc,
            ] {
                let start = starts[(index + other + frames) % starts.len()];
                let pace = Pace::line(steps, BLOCK - frames);
                cases.push((kind, start, pace, read(kind, start, pace)));
            }
        }
    }
    for kernels in every_path() {
        let mut resampler = Resampler::new(kernels);
        let fetch = |first, window: &mut [f32]| {
            (window.iter_mut().zip(first..)).for_each(|(slot, frame)| *slot = noise(frame));
        };
        let bits = |frames: &[f32]| {
            frames
                .iter()
                .map(|frame| frame.to_bits())
                .collect::<Vec<_>>()
        };
        for (kind, start, pace, twin) in &cases {
            let mut out = vec![0.0; twin.len()];
            resampler.read(*kind, *start, pace, Sink::Frames(&mut out), fetch);
            assert!(
                bits(&out) == bits(twin),
                "{kind:?} from {start:?} at {pace:?}"
            );

            let Ok(block) = out.try_into() else { continue };
            let (from, to) = ([0.3, -0.5], [0.9, 0.0]);
            let mut spread = [0.25, -0.125].map(|level| Block([level; BLOCK]));
            let speakers = &mut spread.clone();
            kernels.spread(&Block(block), &from, &to, &mut spread);
            resampler.read(
                *kind,
                *start,
                pace,
                Sink::Pair(Pair { speakers, from, to }),
                fetch,
            );
            assert!(
                (0..2).all(|side| bits(&speakers[side][..]) == bits(&spread[side][..])),
                "{kind:?} at {pace:?}"
            );
        }
    }
}

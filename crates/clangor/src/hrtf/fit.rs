//! Finds the shared filters, and each ear's gains into them, by alternating least squares.
//!
//! The goal for each ear is the minimum-phase form of its measured spectrum. Those have no delay, so a few filters can
//! span them and neighbours blend without a comb. The delay between the ears is put back last.

use std::array;
use std::f64::consts::FRAC_PI_2;

use super::analysis::{self, BINS, Complex, Measurement, OCTAVES, STEP, Study, Transform};
use super::table::{
    FEWEST_FILTERS, LONGEST_LAG, MOST_FILTERS, RATE, Response, TAPS, Table, padded,
};
use crate::geometry::Vec3;

const ROUNDS: usize = 24;
/// Where an octave's interaural level is out by more decibels than this, the goals are bent until it is not.
const TOLERANCE: f64 = 0.5;
/// The decibels of error that leave room, within 2, for blending and for the fractional delay.
const CLOSE_ENOUGH: f64 = 1.5;
/// The most decibels by which a goal is bent.
const MOST_BEND: f64 = 12.0;
/// The taps over which a filter fades out.
const FADE: usize = TAPS / 4;
/// Added to the diagonal of each set of equations, as a part of it, in case there are too few directions to settle them.
const RIDGE: f64 = 1e-7;

type Gains<const N: usize> = [f64; N];
/// Each filter's response in one bin.
type Bin<const N: usize> = [Complex; N];
type Matrix<const N: usize> = [[f64; N]; N];

/// One ear, for one direction.
struct Ear<const N: usize> {
    goal: Vec<Complex>,
    /// What an error costs in each bin.
    costs: Vec<f64>,
    /// The decibels that are added to the goal in each octave.
    bends: [f64; OCTAVES.len()],
    gains: Gains<N>,
}

impl<const N: usize> Ear<N> {
    /// `side` is -1 for the left ear, and 1 for the right.
    fn new(powers: &[f64], direction: Vec3, side: f64, transform: &Transform) -> Self {
        let [x, y, z] = direction.0.map(f64::from);
        let x = x * side;
        // Any smooth functions of direction will do to start with. These are the monomials, as far as they differ on a sphere.
        let start = [
            [1.0, x, y, z],
            [x * x, x * y, x * z, y * y],
            [y * z, x * x * x, x * x * y, x * x * z],
            [x * y * y, x * y * z, y * y * y, y * y * z],
        ];
        Self {
            goal: transform.minimum_phase(powers),
            costs: (0..BINS).map(|bin| cost(powers, bin)).collect(),
            bends: Default::default(),
            gains: array::from_fn(|filter| start.as_flattened()[filter]),
        }
    }

    /// The bent goal times the cost, in each bin.
    fn pulls(&self, octaves: &[usize]) -> Vec<Complex> {
        let bends = self.bends.map(|decibels| libm::exp10(decibels / 20.0));
        let bins = self.goal.iter().zip(&self.costs).zip(octaves);
        bins.map(|((goal, cost), &octave)| goal * (cost * bends.get(octave).unwrap_or(&1.0)))
            .collect()
    }

    fn spectrum(&self, bins: &[Bin<N>]) -> Vec<Complex> {
        let sum = |bin: &Bin<N>| {
            bin.iter()
                .zip(self.gains)
                .map(|(filter, gain)| filter * gain)
                .sum()
        };
        bins.iter().map(sum).collect()
    }
}

/// An error counts in proportion to the level around it, so that the shadowed ear is fitted as well as the near one.
/// Each octave counts about the same, until hearing falls off.
fn cost(powers: &[f64], bin: usize) -> f64 {
    let (reach, hertz) = (1 + bin / 5, bin as f64 * STEP);
    let around = &powers[bin.saturating_sub(reach)..BINS.min(bin + reach + 1)];
    let heard = match hertz {
        ..12_000.0 => 1.0,
        ..16_000.0 => 0.3,
        _ => 0.01,
    };
    heard / (hertz + 500.0) * around.len() as f64 / around.iter().sum::<f64>()
}

/// The table with the fewest filters, if that is close enough, or else with the most.
pub(super) fn table(measurements: &[Measurement], rate: f64) -> Table {
    let studies = analysis::study(measurements, rate);
    match fit::<FEWEST_FILTERS>(measurements, &studies) {
        (table, ..CLOSE_ENOUGH) => table,
        _ => fit::<MOST_FILTERS>(measurements, &studies).0,
    }
}

/// A table of `N` filters, and the decibels of its worst interaural level.
fn fit<const N: usize>(measurements: &[Measurement], studies: &[Study]) -> (Table, f64) {
    let transform = Transform::for_table();
    let pair = |(measurement, study): (&Measurement, &Study)| {
        let ear = |ear: usize, side| {
            Ear::new(&study.powers[ear], measurement.direction, side, &transform)
        };
        [ear(0, -1.0), ear(1, 1.0)]
    };
    let mut pairs: Vec<[Ear<N>; 2]> = measurements.iter().zip(studies).map(pair).collect();
    let octaves: Vec<usize> = (0..BINS)
        .map(|bin| libm::log2(bin as f64 * STEP / OCTAVES[0]).round() as usize)
        .collect();

    let (mut filters, mut bins, mut worst) = ([[0.0; TAPS]; N], Vec::new(), 0.0);
    for _ in 0..ROUNDS {
        worst = 0.0;
        filters = best_filters(pairs.as_flattened(), &octaves, &transform);
        let spectra = filters.map(|taps| transform.spectrum(taps));
        bins = (0..BINS)
            .map(|bin| spectra.each_ref().map(|it| it[bin]))
            .collect();
        let overlaps: Vec<Matrix<N>> = (bins.iter())
            .map(|bin: &Bin<N>| bin.map(|row| bin.map(|column| (row * column.conj()).re)))
            .collect();
        for (pair, study) in pairs.iter_mut().zip(studies) {
            for ear in &mut *pair {
                ear.gains = best_gains(ear, &octaves, &bins, &overlaps);
            }
            worst = bend(pair, &bins, study).max(worst);
        }
    }

    let point = |((measurement, study), pair): ((&Measurement, &Study), &[Ear<N>; 2])| {
        // The filters have a little delay of their own, which differs between the ears.
        let own = analysis::lag(&pair.each_ref().map(|ear| ear.spectrum(&bins)), STEP);
        let response = Response {
            gains: pair
                .each_ref()
                .map(|ear| padded(&ear.gains.map(|gain| gain as f32))),
            lag: ((study.lag - own) as f32).clamp(-LONGEST_LAG, LONGEST_LAG) * RATE as f32,
        };
        (measurement.direction, response)
    };
    let table = Table {
        filters: filters.map(|taps| taps.map(|tap| tap as f32)).into(),
        points: measurements
            .iter()
            .zip(studies)
            .zip(&pairs)
            .map(point)
            .collect(),
    };
    (table, worst)
}

/// The best filters for the gains as they are, cut to length and given unit energy.
fn best_filters<const N: usize>(
    ears: &[Ear<N>],
    octaves: &[usize],
    transform: &Transform,
) -> [[f64; TAPS]; N] {
    let mut equations: Box<[_]> = vec![([[0.0; N]; N], [[0.0; N]; 2]); BINS].into();
    for ear in ears {
        let overlap = ear.gains.map(|row| ear.gains.map(|column| row * column));
        let bins = equations.iter_mut().zip(&ear.costs).zip(ear.pulls(octaves));
        for (((matrix, [real, imaginary]), &cost), pull) in bins {
            add(matrix.as_flattened_mut(), overlap.as_flattened(), cost);
            add(real, &ear.gains, pull.re);
            add(imaginary, &ear.gains, pull.im);
        }
    }
    let solved: Vec<_> = (equations.iter())
        .map(|(matrix, sides)| sides.map(|side| solve(*matrix, side)))
        .collect();
    array::from_fn(|filter| {
        let bin = |[real, imaginary]: &[Gains<N>; 2]| Complex::new(real[filter], imaginary[filter]);
        let samples = transform.samples(&solved.iter().map(bin).collect::<Vec<_>>());
        let taps: [f64; TAPS] = array::from_fn(|tap| {
            let level = libm::sin(FRAC_PI_2 * ((TAPS - tap) as f64 / FADE as f64).min(1.0));
            samples[tap] * level * level
        });
        let size = taps.iter().map(|tap| tap * tap).sum::<f64>().sqrt();
        taps.map(|tap| tap / size.max(f64::MIN_POSITIVE))
    })
}

/// The best gains for the filters as they are.
fn best_gains<const N: usize>(
    ear: &Ear<N>,
    octaves: &[usize],
    bins: &[Bin<N>],
    overlaps: &[Matrix<N>],
) -> Gains<N> {
    let (mut matrix, mut side) = ([[0.0; N]; N], [0.0; N]);
    for (at, pull) in ear.pulls(octaves).into_iter().enumerate() {
        add(
            matrix.as_flattened_mut(),
            overlaps[at].as_flattened(),
            ear.costs[at],
        );
        add(
            &mut side,
            &bins[at].map(|filter| (pull * filter.conj()).re),
            1.0,
        );
    }
    solve(matrix, side)
}

/// Moves the goals of two ears against what is wrong with the level between them. Returns the largest error.
fn bend<const N: usize>(pair: &mut [Ear<N>; 2], bins: &[Bin<N>], study: &Study) -> f64 {
    let mut worst = 0.0;
    let levels = analysis::levels(&pair.each_ref().map(|ear| ear.spectrum(bins)), STEP);
    for (octave, (level, wanted)) in levels.into_iter().zip(study.levels).enumerate() {
        worst = (level - wanted).abs().max(worst);
        let excess = (level - wanted) - (level - wanted).clamp(-TOLERANCE, TOLERANCE);
        for (ear, share) in pair.iter_mut().zip([-0.5, 0.5]) {
            ear.bends[octave] = (ear.bends[octave] + share * excess).clamp(-MOST_BEND, MOST_BEND);
        }
    }
    worst
}

#[inline(always)]
fn add(sums: &mut [f64], terms: &[f64], scale: f64) {
    (sums.iter_mut().zip(terms)).for_each(|(sum, term)| *sum += term * scale);
}

/// Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
fn solve<const N: usize>(mut matrix: Matrix<N>, mut side: Gains<N>) -> Gains<N> {
    let ridge = RIDGE * (0..N).map(|at| matrix[at][at]).sum::<f64>() + f64::MIN_POSITIVE;
    (0..N).for_each(|at| matrix[at][at] += ridge);
    for pivot in 0..N {
        let equation = matrix[pivot];
        for row in (0..N).filter(|&row| row != pivot) {
            let factor = -matrix[row][pivot] / equation[pivot];
            add(&mut matrix[row], &equation, factor);
            side[row] += factor * side[pivot];
        }
    }
    array::from_fn(|at| side[at] / matrix[at][at])
}

//! Finds the shared filters, and each ear's gains into them, by alternating least squares.
//!
//! The goal for each ear is the minimum-phase form of its measured spectrum. Those have no delay, so a few filters can
//! span them and neighbours blend without a comb. The delay between the ears is put back last.

use std::array;
use std::f64::consts::FRAC_PI_2;

use super::analysis::{self, BINS, Complex, Measurement, OCTAVES, STEP, Study, Transform};
use super::table::{FILTERS, LONGEST_LAG, RATE, Response, TAPS, Table};
use crate::geometry::Vec3;

const ROUNDS: usize = 24;
/// Where an octave's interaural level is out by more decibels than this, the goals are bent until it is not.
const TOLERANCE: f64 = 0.5;
/// The most decibels by which a goal is bent.
const MOST_BEND: f64 = 12.0;
/// The taps over which a filter fades out.
const FADE: usize = TAPS / 4;
/// Added to the diagonal of each set of equations, as a part of it, in case there are too few directions to settle them.
const RIDGE: f64 = 1e-7;

type Gains = [f64; FILTERS];
/// Each filter's response in one bin.
type Bin = [Complex; FILTERS];
type Matrix = [[f64; FILTERS]; FILTERS];

/// One ear, for one direction.
struct Ear {
    goal: Vec<Complex>,
    /// What an error costs in each bin.
    costs: Vec<f64>,
    /// The decibels that are added to the goal in each octave.
    bends: [f64; OCTAVES.len()],
    gains: Gains,
}

impl Ear {
    /// `side` is -1 for the left ear, and 1 for the right.
    fn new(powers: &[f64], direction: Vec3, side: f64, transform: &Transform) -> Self {
        let [x, y, z] = direction.0.map(f64::from);
        let x = x * side;
        Self {
            goal: transform.minimum_phase(powers),
            costs: (0..BINS).map(|bin| cost(powers, bin)).collect(),
            bends: Default::default(),
            // Any smooth functions of direction will do to start with.
            gains: [1.0, x, y, z, x * x, x * y, x * z, y * y],
        }
    }

    /// The bent goal times the cost, in each bin.
    fn pulls(&self, octaves: &[usize]) -> Vec<Complex> {
        let bends = self.bends.map(|decibels| libm::exp10(decibels / 20.0));
        let bins = self.goal.iter().zip(&self.costs).zip(octaves);
        bins.map(|((goal, cost), &octave)| goal * (cost * bends.get(octave).unwrap_or(&1.0)))
            .collect()
    }

    fn spectrum(&self, bins: &[Bin]) -> Vec<Complex> {
        let sum = |bin: &Bin| {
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

pub(super) fn table(measurements: &[Measurement], rate: f64) -> Table {
    let (studies, transform) = (analysis::study(measurements, rate), Transform::for_table());
    let pair = |(measurement, study): (&Measurement, &Study)| {
        let ear = |ear: usize, side| {
            Ear::new(&study.powers[ear], measurement.direction, side, &transform)
        };
        [ear(0, -1.0), ear(1, 1.0)]
    };
    let mut pairs: Vec<[Ear; 2]> = measurements.iter().zip(&studies).map(pair).collect();
    let octaves: Vec<usize> = (0..BINS)
        .map(|bin| libm::log2(bin as f64 * STEP / OCTAVES[0]).round() as usize)
        .collect();

    let (mut filters, mut bins) = ([[0.0; TAPS]; FILTERS], Vec::new());
    for _ in 0..ROUNDS {
        filters = best_filters(pairs.as_flattened(), &octaves, &transform);
        let spectra = filters.map(|taps| transform.spectrum(taps));
        bins = (0..BINS)
            .map(|bin| spectra.each_ref().map(|it| it[bin]))
            .collect();
        let overlaps: Vec<Matrix> = (bins.iter())
            .map(|bin: &Bin| bin.map(|row| bin.map(|column| (row * column.conj()).re)))
            .collect();
        for (pair, study) in pairs.iter_mut().zip(&studies) {
            for ear in &mut *pair {
                ear.gains = best_gains(ear, &octaves, &bins, &overlaps);
            }
            bend(pair, &bins, study);
        }
    }

    let point = |((measurement, study), pair): ((&Measurement, &Study), &[Ear; 2])| {
        // The filters have a little delay of their own, which differs between the ears.
        let own = analysis::lag(&pair.each_ref().map(|ear| ear.spectrum(&bins)), STEP);
        let response = Response {
            gains: pair.each_ref().map(|ear| ear.gains.map(|gain| gain as f32)),
            lag: ((study.lag - own) as f32).clamp(-LONGEST_LAG, LONGEST_LAG) * RATE as f32,
        };
        (measurement.direction, response)
    };
    Table {
        filters: filters.map(|taps| taps.map(|tap| tap as f32)),
        points: measurements
            .iter()
            .zip(&studies)
            .zip(&pairs)
            .map(point)
            .collect(),
    }
}

/// The best filters for the gains as they are, cut to length and given unit energy.
fn best_filters(ears: &[Ear], octaves: &[usize], transform: &Transform) -> [[f64; TAPS]; FILTERS] {
    let mut equations = vec![(Matrix::default(), [Gains::default(); 2]); BINS];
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
        let bin = |[real, imaginary]: &[Gains; 2]| Complex::new(real[filter], imaginary[filter]);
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
fn best_gains(ear: &Ear, octaves: &[usize], bins: &[Bin], overlaps: &[Matrix]) -> Gains {
    let (mut matrix, mut side) = (Matrix::default(), Gains::default());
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

/// Moves the goals of two ears against what is wrong with the level between them.
fn bend(pair: &mut [Ear; 2], bins: &[Bin], study: &Study) {
    let levels = analysis::levels(&pair.each_ref().map(|ear| ear.spectrum(bins)), STEP);
    for (octave, (level, wanted)) in levels.into_iter().zip(study.levels).enumerate() {
        let excess = (level - wanted) - (level - wanted).clamp(-TOLERANCE, TOLERANCE);
        for (ear, share) in pair.iter_mut().zip([-0.5, 0.5]) {
            ear.bends[octave] = (ear.bends[octave] + share * excess).clamp(-MOST_BEND, MOST_BEND);
        }
    }
}

#[inline(always)]
fn add(sums: &mut [f64], terms: &[f64], scale: f64) {
    (sums.iter_mut().zip(terms)).for_each(|(sum, term)| *sum += term * scale);
}

/// Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
fn solve(mut matrix: Matrix, mut side: Gains) -> Gains {
    let ridge = RIDGE * (0..FILTERS).map(|at| matrix[at][at]).sum::<f64>() + f64::MIN_POSITIVE;
    (0..FILTERS).for_each(|at| matrix[at][at] += ridge);
    for pivot in 0..FILTERS {
        let equation = matrix[pivot];
        for row in (0..FILTERS).filter(|&row| row != pivot) {
            let factor = -matrix[row][pivot] / equation[pivot];
            add(&mut matrix[row], &equation, factor);
            side[row] += factor * side[pivot];
        }
    }
    array::from_fn(|at| side[at] / matrix[at][at])
}

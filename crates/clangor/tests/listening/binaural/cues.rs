//! The cues of direction in a pair of impulse responses, and the responses of a SOFA file and of the engine.

use std::f64::consts::{SQRT_2, TAU};

use clangor::Interpolation;

use crate::rig::*;

pub const OCTAVES: [f64; 7] = [125.0, 250.0, 500.0, 1000.0, 2000.0, 4000.0, 8000.0];

/// Each measured direction of a file that has no separate delays, and what direct convolution makes of an impulse.
pub fn measured(path: &str) -> Vec<([f32; 3], Mix)> {
    let file = sofar::reader::OpenOptions::new()
        .normalized(false)
        .open(path);
    let file = file.expect("Debian's libmysofa1 has this file");
    let (data, taps) = (file.hrtf(), file.filter_len());
    let signal =
        |ear: &[f32]| Signal::from_fn(file.sample_rate() as u32, taps, |at| ear[at].into());
    let places = data.source_position.values.as_chunks().0.iter();
    (places.zip(data.data_ir.values.chunks(2 * taps)))
        .map(|(&[ahead, left, up], pair)| {
            let mix = Mix {
                left: signal(&pair[..taps]),
                right: signal(&pair[taps..]),
            };
            ([-left, up, -ahead], mix)
        })
        .collect()
}

/// What the engine makes of an impulse from each place.
pub fn rendered(settings: Settings, rate: u32, places: &[[f32; 3]]) -> Vec<Mix> {
    let impulse = Signal::from_fn(rate, 8, |frame| f64::from(frame == 0) * 0.1);
    let settings = settings.rate(rate).interpolation(Interpolation::Linear);
    let mut rig = Rig::playing(float_wav(&[&impulse]), "MinDistance(5);", settings);
    let blocks = 1 + rate / 20_000;
    let one = |&place: &[f32; 3]| {
        rig.output.clear();
        rig.audio.play_at(place, "it");
        let mix = rig.run(f64::from(256 * blocks) / f64::from(rate)).mix();
        Mix {
            left: mix.left.during(0.0..0.006),
            right: mix.right.during(0.0..0.006),
        }
    };
    places.iter().map(one).collect()
}

/// The Fourier transform at one frequency.
fn bin(signal: &Signal, hertz: f64) -> [f64; 2] {
    let (sin, cos) = (TAU * hertz / f64::from(signal.rate)).sin_cos();
    let mut sum = [0.0; 2];
    for &sample in signal.samples.iter().rev() {
        sum = [
            sum[0] * cos + sum[1] * sin + f64::from(sample),
            sum[1] * cos - sum[0] * sin,
        ];
    }
    sum
}

/// The decibels by which white noise is raised, in a band whose ends are `ratio` from its centre.
pub fn band_level(response: &Signal, centre: f64, ratio: f64) -> f64 {
    let (low, width) = (centre / ratio, centre * (ratio - 1.0 / ratio));
    let count = 4 + (width / 100.0) as u32;
    let power = |at| {
        let [real, imaginary] = bin(
            response,
            low + width * (f64::from(at) + 0.5) / f64::from(count),
        );
        real * real + imaginary * imaginary
    };
    10.0 * ((0..count).map(power).sum::<f64>() / f64::from(count)).log10()
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cues {
    /// The microseconds by which the left ear is later.
    pub delay: f64,
    /// The decibels by which it is louder, in each of the [`OCTAVES`].
    pub levels: [f64; 7],
}

impl Cues {
    /// The delay is the peak of the cross-correlation, after a fourth-order Butterworth low-pass at 1.5 kHz.
    pub fn of(Mix { left, right }: &Mix) -> Self {
        let cross = |hertz: f64| {
            let ([a, b], [c, d]) = (bin(left, hertz), bin(right, hertz));
            let (real, imaginary) = (a * c + b * d, b * c - a * d);
            let size = real.hypot(imaginary) / (1.0 + (hertz / 1500.0).powi(8));
            (hertz, size, imaginary.atan2(real))
        };
        let terms: Vec<_> = (1..70).map(|at| cross(50.0 * f64::from(at))).collect();
        let correlation = |microseconds: i32| -> f64 {
            let turn = TAU * 1e-6 * f64::from(microseconds);
            (terms
                .iter()
                .map(|(hertz, size, phase)| size * (phase + turn * hertz).cos()))
            .sum()
        };
        let peak = |lags: std::iter::StepBy<std::ops::Range<i32>>| {
            let scored = lags.map(|lag| (correlation(lag), lag));
            scored.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
        };
        let rough = peak((-1000..1001).step_by(20));
        Self {
            delay: peak((rough - 20..rough + 20).step_by(1)).into(),
            levels: OCTAVES
                .map(|centre| band_level(left, centre, SQRT_2) - band_level(right, centre, SQRT_2)),
        }
    }

    pub fn combine(self, other: Self, how: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            delay: how(self.delay, other.delay),
            levels: std::array::from_fn(|octave| how(self.levels[octave], other.levels[octave])),
        }
    }
}

/// The largest error in each cue, over some places and what should be heard from them.
pub fn worst_errors(settings: Settings, rate: u32, wanted: &[([f32; 3], Cues)]) -> Cues {
    let places: Vec<_> = wanted.iter().map(|(place, _)| *place).collect();
    let heard = rendered(settings, rate, &places);
    let errors = (heard.iter().zip(wanted))
        .map(|(mix, (_, cues))| Cues::of(mix).combine(*cues, |a, b| (a - b).abs()));
    // `max` would pass over the NaN of a silent ear.
    let worst = errors.fold(Cues::default(), |worst, next| {
        worst.combine(next, |a, b| if b <= a || a.is_nan() { a } else { b })
    });
    println!("{} places at {rate} Hz: {worst:.2?}", places.len());
    worst
}

//! Bink's two inverse transforms, each by way of a complex FFT of half the length.

use std::f64::consts::TAU;
use std::sync::Arc;

use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlannerScalar};

pub(super) struct Transform {
    fft: Arc<dyn Fft<f32>>,
    /// `i * exp(2 pi i k / N)`, which folds a real signal's spectrum to half its length.
    folds: Vec<Complex32>,
    /// For the DCT alone: `exp(2 pi i k / 4N)`, which turns its coefficients into a spectrum.
    shifts: Option<Vec<Complex32>>,
    /// From zero to the Nyquist frequency, inclusive.
    spectrum: Vec<Complex32>,
    /// The samples, two to a number.
    pairs: Vec<Complex32>,
    folded: Vec<Complex32>,
}

impl Transform {
    pub(super) fn new(length: usize, dct: bool) -> Self {
        let half = length / 2;
        let turn = |k: usize, period: usize| {
            let (sin, cos) = libm::sincos(TAU * k as f64 / period as f64);
            Complex32::new(cos as f32, sin as f32)
        };
        Self {
            fft: FftPlannerScalar::new().plan_fft_inverse(half),
            folds: (0..half).map(|k| turn(k + length / 4, length)).collect(),
            shifts: dct.then(|| (1..=half).map(|k| turn(k, 4 * length)).collect()),
            spectrum: vec![Complex32::ZERO; half + 1],
            pairs: vec![Complex32::ZERO; half],
            folded: vec![Complex32::ZERO; half],
        }
    }

    /// Replaces coefficients with samples. A coefficient of 1 gives a wave with a peak of 2, save
    /// that the RDFT's first two give 1.
    pub(super) fn invert(&mut self, values: &mut [f32]) {
        self.fill_spectrum(values);
        let mirrored = self.spectrum.iter().zip(self.spectrum.iter().rev());
        for ((slot, fold), (low, high)) in self.folded.iter_mut().zip(&self.folds).zip(mirrored) {
            *slot = low + high.conj() + fold * (low - high.conj());
        }
        self.fft.process_outofplace_with_scratch(
            &mut self.folded,
            &mut self.pairs,
            &mut self.spectrum,
        );
        if self.shifts.is_some() {
            // The even samples come first, and then the odd ones backwards.
            let mirrored = self.pairs.iter().zip(self.pairs.iter().rev());
            for (four, (even, odd)) in values.as_chunks_mut().0.iter_mut().zip(mirrored) {
                *four = [even.re, odd.im, even.im, odd.re];
            }
        } else {
            for (two, pair) in values.as_chunks_mut().0.iter_mut().zip(&self.pairs) {
                *two = [pair.re, pair.im];
            }
        }
    }

    fn fill_spectrum(&mut self, values: &[f32]) {
        if let Some(shifts) = &self.shifts {
            self.spectrum[0] = (2.0 * values[0]).into();
            let mirrored = values[1..].iter().zip(values.iter().rev());
            for ((bin, shift), (low, high)) in
                self.spectrum[1..].iter_mut().zip(shifts).zip(mirrored)
            {
                *bin = shift * Complex32::new(*low, -high);
            }
        } else {
            for (bin, [cos, sin]) in self.spectrum.iter_mut().zip(values.as_chunks().0) {
                *bin = Complex32::new(*cos, -sin);
            }
            self.spectrum[0] = values[0].into();
            self.spectrum[values.len() / 2] = values[1].into();
        }
    }
}

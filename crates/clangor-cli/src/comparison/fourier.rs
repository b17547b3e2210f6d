//! Spectra and correlations, by FFT.

use std::f64::consts::PI;
use std::sync::Arc;

use realfft::num_complex::Complex32;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};

/// Takes the spectra of stretches of one length, through a Hann window.
pub struct Analyser {
    fft: Arc<dyn RealToComplex<f32>>,
    window: Vec<f32>,
    input: Vec<f32>,
    scratch: Vec<Complex32>,
    spectrum: Vec<Complex32>,
}

impl Analyser {
    pub fn new(length: usize) -> Self {
        Self::padded(length, length)
    }

    /// Pads each stretch with silence to `size`, which gives more bins with the same detail.
    pub fn padded(length: usize, size: usize) -> Self {
        let fft = RealFftPlanner::new().plan_fft_forward(size);
        let hann = |index| libm::sin(PI * (index as f64 + 0.5) / length as f64).powi(2);
        // The scale makes a sine's bin as large as its amplitude.
        let window = (0..length).map(|index| (hann(index) * 4.0 / length as f64) as f32);
        Self {
            window: window.collect(),
            input: fft.make_input_vec(),
            scratch: fft.make_scratch_vec(),
            spectrum: fft.make_output_vec(),
            fft,
        }
    }

    pub fn length(&self) -> usize {
        self.window.len()
    }

    /// How many there are, from 0 Hz to half the rate.
    pub fn bins(&self) -> usize {
        self.spectrum.len()
    }

    pub fn hertz_per_bin(&self, rate: f64) -> f64 {
        rate / self.input.len() as f64
    }

    /// The spectrum about one frame. Beyond either end of `samples` there is silence.
    pub fn around(&mut self, samples: &[f32], centre: i64) -> &[Complex32] {
        let start = centre - self.length() as i64 / 2;
        let skipped = (-start).clamp(0, self.length() as i64) as usize;
        let samples = samples.get(start.max(0) as usize..).unwrap_or_default();
        self.input.fill(0.0);
        let weighted = samples.iter().zip(&self.window[skipped..]);
        for (input, (sample, weight)) in self.input[skipped..].iter_mut().zip(weighted) {
            *input = sample * weight;
        }
        self.fft
            .process_with_scratch(&mut self.input, &mut self.spectrum, &mut self.scratch)
            .expect("the plan made the buffers");
        &self.spectrum
    }
}

/// Slides one sequence along another.
pub struct Correlator {
    forward: Arc<dyn RealToComplex<f32>>,
    inverse: Arc<dyn ComplexToReal<f32>>,
}

/// Sums of products `a[i] * b[i + lag]`.
pub struct Correlation(Vec<f32>);

impl Correlation {
    pub fn at(&self, lag: i64) -> f64 {
        self.0[lag.rem_euclid(self.0.len() as i64) as usize].into()
    }
}

impl Correlator {
    /// For two sequences whose lengths add up to `total` at most.
    pub fn new(total: usize) -> Self {
        let (mut planner, size) = (RealFftPlanner::new(), total.max(2).next_power_of_two());
        Self {
            forward: planner.plan_fft_forward(size),
            inverse: planner.plan_fft_inverse(size),
        }
    }

    /// The spectrum of the correlation, which may be weighted or added to others before [`Self::finish`].
    pub fn cross_spectrum(&self, a: &[f32], b: &[f32]) -> Vec<Complex32> {
        let [a, b] = [a, b].map(|samples| {
            let mut input = self.forward.make_input_vec();
            let mut spectrum = self.forward.make_output_vec();
            input[..samples.len()].copy_from_slice(samples);
            let done = self.forward.process(&mut input, &mut spectrum);
            done.expect("the plan made the buffers");
            spectrum
        });
        a.iter().zip(b).map(|(a, b)| a.conj() * b).collect()
    }

    pub fn finish(&self, mut cross_spectrum: Vec<Complex32>) -> Correlation {
        let mut sums = self.inverse.make_output_vec();
        let last = cross_spectrum.len() - 1;
        (cross_spectrum[0].im, cross_spectrum[last].im) = (0.0, 0.0);
        let done = self.inverse.process(&mut cross_spectrum, &mut sums);
        done.expect("the plan made the buffers");
        let scale = 1.0 / sums.len() as f32;
        sums.iter_mut().for_each(|sum| *sum *= scale);
        Correlation(sums)
    }

    pub fn correlate(&self, a: &[f32], b: &[f32]) -> Correlation {
        self.finish(self.cross_spectrum(a, b))
    }
}

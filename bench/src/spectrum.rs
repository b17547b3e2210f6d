//! The power in stereo audio, by frequency.

use std::f64::consts::PI;
use std::ops::Range;

use realfft::RealFftPlanner;

use crate::scene::{CHANNELS, RATE};

/// The band that holds all frequencies.
pub const EVERYTHING: Range<f64> = 0.0..f64::INFINITY;

/// A ratio of powers, in decibels.
pub fn decibels(power_ratio: f64) -> f64 {
    10.0 * power_ratio.log10()
}

/// Mean-square power in each bin, summed over the channels.
pub struct Spectrum {
    bins: Vec<f64>,
    /// The width of a bin.
    pub bin_hertz: f64,
}

impl Spectrum {
    /// Analyses interleaved audio. The window is sin⁴, which leaks under -140 dB beyond 40 bins.
    pub fn of(audio: &[f32]) -> Self {
        let frames = audio.len() / CHANNELS;
        let window = |frame: usize| (PI * frame as f64 / frames as f64).sin().powi(4);
        let window: Vec<f64> = (0..frames).map(window).collect();
        let scale = 2.0 / (frames as f64 * window.iter().map(|x| x * x).sum::<f64>());
        let fft = RealFftPlanner::new().plan_fft_forward(frames);
        let mut output = fft.make_output_vec();
        let mut bins = vec![0.0; output.len()];
        for channel in 0..CHANNELS {
            let samples = audio[channel..].iter().step_by(CHANNELS).zip(&window);
            let mut input: Vec<f64> = samples.map(|(&x, w)| f64::from(x) * w).collect();
            fft.process(&mut input, &mut output)
                .expect("the buffers have the plan's lengths");
            for (bin, value) in bins.iter_mut().zip(&output) {
                *bin += value.norm_sqr() * scale;
            }
        }
        let bin_hertz = f64::from(RATE) / frames as f64;
        Self { bins, bin_hertz }
    }

    /// The power in a band, whose top may be infinite.
    pub fn power(&self, hertz: Range<f64>) -> f64 {
        let bin = |hertz: f64| ((hertz / self.bin_hertz).ceil() as usize).min(self.bins.len());
        self.bins[bin(hertz.start)..bin(hertz.end)].iter().sum()
    }
}

//! The inverse MDCT, by way of a complex FFT of a quarter of the block, and its window.

use std::f64::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlannerScalar};

pub(super) struct Mdct {
    fft: Arc<dyn Fft<f32>>,
    /// Applied before the FFT and after it, which makes it a type IV DCT.
    turns: Vec<Complex32>,
    /// The rising half of the window.
    slope: Vec<f32>,
    pairs: Vec<Complex32>,
    scratch: Vec<Complex32>,
}

impl Mdct {
    pub(super) fn new(block: usize) -> Self {
        let half = block / 2;
        let fft = FftPlannerScalar::new().plan_fft_forward(half / 2);
        let turn = |k: usize| {
            let (sin, cos) = libm::sincos(-PI * (k as f64 + 0.125) / half as f64);
            Complex32::new(cos as f32, sin as f32)
        };
        let rise = |n: usize| {
            let sin = libm::sin(FRAC_PI_2 * (n as f64 + 0.5) / half as f64);
            libm::sin(FRAC_PI_2 * sin * sin) as f32
        };
        Self {
            turns: (0..half / 2).map(turn).collect(),
            slope: (0..half).map(rise).collect(),
            pairs: Vec::new(),
            scratch: vec![Complex32::ZERO; fft.get_inplace_scratch_len()],
            fft,
        }
    }

    /// Replaces `block` with the samples, of which there are two for each value of `spectrum`.
    pub(super) fn invert(&mut self, spectrum: &mut [f32], block: &mut Vec<f32>) {
        let (twos, _) = spectrum.as_chunks_mut::<2>();
        let mirrored = twos.iter().zip(twos.iter().rev()).zip(&self.turns);
        self.pairs.clear();
        self.pairs
            .extend(mirrored.map(|((low, high), turn)| Complex32::new(low[0], high[1]) * turn));
        self.fft
            .process_with_scratch(&mut self.pairs, &mut self.scratch);
        self.pairs
            .iter_mut()
            .zip(&self.turns)
            .for_each(|(pair, turn)| *pair *= turn);
        for (two, (low, high)) in twos
            .iter_mut()
            .zip(self.pairs.iter().zip(self.pairs.iter().rev()))
        {
            *two = [low.re, -high.im];
        }
        let (first, second) = spectrum.split_at(spectrum.len() / 2);
        block.clear();
        block.extend(second);
        block.extend(spectrum.iter().rev().map(|value| -value));
        block.extend(first.iter().map(|value| -value));
    }

    /// Fades from one block's second half to the next one's first, with this size's window, which
    /// is the shorter block's. The halves meet at their middles.
    pub(super) fn overlap<'a>(
        &self,
        tail: &[f32],
        head: &[f32],
        out: impl Iterator<Item = &'a mut f32>,
    ) {
        let width = self.slope.len();
        let (before, falling) = tail.split_at((tail.len() - width) / 2);
        let (rising, after) = head[(head.len() - width) / 2..].split_at(width);
        let weights = self.slope.iter().rev().zip(&self.slope);
        let both = falling.iter().zip(rising).zip(weights);
        let both = both.map(|((old, new), (fall, rise))| old * fall + new * rise);
        let samples = before
            .iter()
            .copied()
            .chain(both)
            .chain(after.iter().copied());
        out.zip(samples).for_each(|(slot, sample)| *slot = sample);
    }
}

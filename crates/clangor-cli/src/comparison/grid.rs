//! The power of two aligned recordings, by channel, time and band.

use std::iter::Sum;
use std::ops::Range;

use super::fourier::Analyser;
use super::numbers::{frequency_ratio, sum_between};

const WINDOW_SECONDS: f64 = 0.06;
const MOST_SLICES: usize = 1160;
/// Bands are thirds of an octave. The lowest three make up the octave about 31.25 Hz.
pub const BANDS_PER_OCTAVE: usize = 3;
const LOWEST_OCTAVE: f64 = 31.25;
const BANDS: usize = 10 * BANDS_PER_OCTAVE;

/// Mean squares, or sums of them.
#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub a: f64,
    pub b: f64,
    /// The mean product of the two waveforms.
    pub shared: f64,
}

impl Sum for Cell {
    fn sum<I: Iterator<Item = Self>>(cells: I) -> Self {
        cells.fold(Self::default(), |sum, cell| Self {
            a: sum.a + cell.a,
            b: sum.b + cell.b,
            shared: sum.shared + cell.shared,
        })
    }
}

pub struct Grid {
    /// In A's seconds.
    pub times: Range<f64>,
    pub slices: usize,
    pub channels: usize,
    /// In hertz: where each band begins, and where the last ends.
    pub edges: Vec<f64>,
    slice_seconds: f64,
    /// How far before the start the first slice begins.
    lead: f64,
    cells: Vec<Cell>,
}

impl Grid {
    /// The audio begins at `start` in A. B's frequencies are `shift` times A's, and neither is used above `passband`.
    pub fn measure(
        audio: [&[&[f32]]; 2],
        rate: f64,
        start: f64,
        shift: f64,
        passband: f64,
    ) -> Self {
        let (channels, frames) = (audio[0].len(), audio[0][0].len());
        let window = ((WINDOW_SECONDS * rate) as usize).min(frames / 8).max(64);
        let mut analyser = Analyser::new(window.next_power_of_two());
        // At a third of a window, the squares of Hann windows add up to a constant.
        let hop = analyser.length() / 3;
        let spectra = frames / hop + 2;
        let spectra_per_slice = spectra.div_ceil(MOST_SLICES);
        let slices = spectra.div_ceil(spectra_per_slice);

        let top = passband / shift.max(1.0);
        let edge = |band: usize| LOWEST_OCTAVE * frequency_ratio(400.0 * band as f64 - 600.0);
        let mut edges: Vec<_> = (0..=BANDS).map(edge).collect();
        if let Some(last) = edges.iter().position(|&edge| edge >= top) {
            edges.truncate(last + 1);
            edges[last] = top;
        }
        let (bands, width) = (edges.len() - 1, analyser.hertz_per_bin(rate));
        // A sine of amplitude 1 has a mean square of 0.5, and the squares of its bins add up to 1.5.
        let scale = 1.0 / 3.0 / spectra_per_slice as f64;

        let mut cells = Vec::with_capacity(channels * slices * bands);
        let mut bins = [(); 3].map(|()| vec![0.0; analyser.bins()]);
        let mut of_a = Vec::new();
        for (a, b) in audio[0].iter().zip(audio[1]) {
            for slice in 0..slices {
                bins.iter_mut().for_each(|bins| bins.fill(0.0));
                let [in_a, in_b, shared] = &mut bins;
                for spectrum in slice * spectra_per_slice..(slice + 1) * spectra_per_slice {
                    let centre = (spectrum * hop) as i64;
                    analyser.around(a, centre).clone_into(&mut of_a);
                    for (bin, (a, b)) in of_a.iter().zip(analyser.around(b, centre)).enumerate() {
                        let [ax, ay, bx, by] = [a.re as f64, a.im as f64, b.re as f64, b.im as f64];
                        in_a[bin] += ax * ax + ay * ay;
                        in_b[bin] += bx * bx + by * by;
                        shared[bin] += ax * bx + ay * by;
                    }
                }
                cells.extend(edges.windows(2).map(|edges| {
                    let sum = |bins: &[f64], shift: f64| {
                        scale
                            * sum_between(bins, edges[0] * shift / width, edges[1] * shift / width)
                    };
                    Cell {
                        a: sum(in_a, 1.0),
                        b: sum(in_b, shift),
                        shared: sum(shared, 1.0),
                    }
                }));
            }
        }
        Self {
            times: start..start + frames.max(1) as f64 / rate,
            slices,
            channels,
            edges,
            slice_seconds: (spectra_per_slice * hop) as f64 / rate,
            lead: hop as f64 / 2.0 / rate,
            cells,
        }
    }

    pub fn bands(&self) -> usize {
        self.edges.len() - 1
    }

    pub fn centre(&self, band: usize) -> f64 {
        (self.edges[band] * self.edges[band + 1]).sqrt()
    }

    /// The middle of an octave of bands.
    pub fn octave_centre(octave: usize) -> f64 {
        LOWEST_OCTAVE * f64::from(1 << octave)
    }

    /// The time at which a slice begins. A fraction gives a time within it.
    pub fn time(&self, slice: f64) -> f64 {
        let time = self.times.start - self.lead + slice * self.slice_seconds;
        time.clamp(self.times.start, self.times.end)
    }

    pub fn slice_at(&self, time: f64) -> usize {
        let slice = (time - self.times.start + self.lead) / self.slice_seconds;
        (slice as usize).min(self.slices - 1)
    }

    pub fn cell(&self, channel: usize, slice: usize, band: usize) -> Cell {
        self.cells[(channel * self.slices + slice) * self.bands() + band]
    }

    /// One channel over all bands.
    pub fn in_channel(&self, channel: usize, slice: usize) -> Cell {
        (0..self.bands())
            .map(|band| self.cell(channel, slice, band))
            .sum()
    }

    /// One band over all channels.
    pub fn in_band(&self, slice: usize, band: usize) -> Cell {
        (0..self.channels)
            .map(|channel| self.cell(channel, slice, band))
            .sum()
    }

    pub fn whole_slice(&self, slice: usize) -> Cell {
        (0..self.channels)
            .map(|channel| self.in_channel(channel, slice))
            .sum()
    }

    pub fn whole_band(&self, band: usize) -> Cell {
        (0..self.slices)
            .map(|slice| self.in_band(slice, band))
            .sum()
    }

    pub fn whole_channel(&self, channel: usize) -> Cell {
        (0..self.slices)
            .map(|slice| self.in_channel(channel, slice))
            .sum()
    }

    pub fn whole(&self) -> Cell {
        self.cells.iter().copied().sum()
    }
}

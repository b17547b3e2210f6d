//! Level against time and frequency.

use super::axes::{self, FrequencyAxis, HEADING_GAP, TimeAxis};
use super::canvas::{Area, Canvas};
use super::colours::heat;
use super::columns::{Columns, Summary};
use crate::comparison::Analyser;

const ROWS: usize = 300;
const LOWEST_HERTZ: f64 = 25.0;
const LONGEST_WINDOW_SECONDS: f64 = 0.06;
const SHORTEST_WINDOW: usize = 128;
/// A short render gets a window that fits into it about this many times.
const WINDOWS_ACROSS: usize = 48;
/// The decibels from the top of the colour scale to its foot.
const RANGE: f64 = 80.0;

/// The power in each row, summed over some spectra.
#[derive(Clone, Default)]
struct Powers {
    sums: Vec<f32>,
    spectra: u32,
}

impl Summary for Powers {
    fn absorb(&mut self, other: &Self) {
        self.sums.resize(ROWS, 0.0);
        (self.sums.iter_mut().zip(&other.sums)).for_each(|(sum, more)| *sum += more);
        self.spectra += other.spectra;
    }
}

pub struct Spectrogram {
    rate: f64,
    /// Each channel's audio, from the frame `first` to the latest.
    recent: Vec<Vec<f32>>,
    first: u64,
    /// It waits until the audio has ended or is long enough for the longest window.
    analysis: Option<Analysis>,
}

impl Spectrogram {
    pub fn new(rate: u32, channels: usize) -> Self {
        Self {
            rate: rate.into(),
            recent: vec![Vec::new(); channels],
            first: 0,
            analysis: None,
        }
    }

    fn longest_window(&self) -> usize {
        ((self.rate * LONGEST_WINDOW_SECONDS) as usize).next_power_of_two()
    }

    pub fn add(&mut self, interleaved: &[f32]) {
        let channels = self.recent.len();
        for (channel, recent) in self.recent.iter_mut().enumerate() {
            recent.extend(interleaved.iter().skip(channel).step_by(channels));
        }
        let (window, held) = (self.longest_window(), self.recent[0].len());
        if held < window * WINDOWS_ACROSS {
            return;
        }
        let fresh = || Analysis::new(self.rate, window, held);
        let analysis = self.analysis.get_or_insert_with(fresh);
        let end = self.first + (held - window) as u64;
        analysis.advance(&self.recent, self.first, end);
        let spent = held - 2 * window;
        (self.recent.iter_mut()).for_each(|recent| _ = recent.drain(..spent));
        self.first += spent as u64;
    }

    /// Where the panel goes, if it follows `above`.
    pub fn place(above: Area) -> Area {
        above.below(HEADING_GAP, ROWS as i32)
    }

    pub fn draw(mut self, canvas: &mut Canvas, panel: Area, time: &TimeAxis) {
        let held = self.recent[0].len();
        let window = (held / WINDOWS_ACROSS).next_power_of_two();
        let window = window.max(SHORTEST_WINDOW).min(self.longest_window());
        let fresh = || Analysis::new(self.rate, window, held);
        let mut analysis = self.analysis.take().unwrap_or_else(fresh);
        analysis.advance(&self.recent, self.first, self.first + held as u64);

        let decibels = |(_, seconds): (_, std::ops::Range<f64>)| {
            let frames = seconds.start * self.rate..seconds.end * self.rate;
            let Powers { sums, spectra } = analysis.columns.over(frames);
            let mean = |sum: f32| f64::from(sum) / f64::from(spectra.max(1));
            let levels = sums.into_iter().map(|sum| 10.0 * libm::log10(mean(sum)));
            levels.collect()
        };
        let levels: Vec<Vec<f64>> = time.columns().map(decibels).collect();
        let loudest = levels.iter().flatten().copied().fold(-60.0, f64::max);
        let foot = (loudest / 10.0).ceil() * 10.0 - RANGE;
        canvas.fill(panel, heat(0.0));
        for (x, column) in (panel.left..).zip(levels) {
            for (y, level) in (panel.top..panel.bottom()).rev().zip(column) {
                canvas.fill(Area::new(x, y, 1, 1), heat((level - foot) / RANGE));
            }
        }

        let milliseconds = 1e3 * analysis.analyser.length() as f64 / self.rate;
        let remark = match self.recent.len() {
            1 => format!("{milliseconds:.1} ms window"),
            _ => format!("loudest channel at each point, {milliseconds:.1} ms window"),
        };
        axes::heading(canvas, panel, "Spectrogram", &remark);
        analysis.axis.label(canvas, panel);
        let labels = (0..=8).map(|step| format!("{} dBFS", foot + f64::from(step) * RANGE / 8.0));
        axes::legend(canvas, panel, heat, &labels.collect::<Vec<_>>());
    }
}

struct Analysis {
    analyser: Analyser,
    axis: FrequencyAxis,
    /// Where each row begins, and where the last ends, in bins.
    edges: Vec<f64>,
    columns: Columns<Powers>,
    /// The frame at the centre of the next spectrum.
    next: u64,
}

impl Analysis {
    fn new(rate: f64, window: usize, frames: usize) -> Self {
        // A short window's few bins would show as steps in the bass.
        let analyser = Analyser::padded(window, window.max(2048));
        let lowest = LOWEST_HERTZ.max(rate / window as f64 / 4.0);
        let axis = FrequencyAxis(lowest..rate / 2.0);
        let edge = |row: usize| axis.hertz(row as f64 / ROWS as f64) / analyser.hertz_per_bin(rate);
        let span = (frames / axes::HEADER.width as usize / 2).next_power_of_two();
        Self {
            edges: (0..=ROWS).map(edge).collect(),
            columns: Columns::new(span as u64),
            next: 0,
            analyser,
            axis,
        }
    }

    /// Takes the spectra whose centres come before `end`, from audio that begins at `first`.
    fn advance(&mut self, channels: &[Vec<f32>], first: u64, end: u64) {
        let half = self.analyser.length() / 2;
        let mut bins = vec![0.0_f32; self.analyser.bins()];
        while self.next < end {
            let centre = (self.next - first) as usize;
            bins.fill(0.0);
            for samples in channels {
                let within = centre.saturating_sub(half)..samples.len().min(centre + half);
                if samples[within].iter().any(|&sample| sample != 0.0) {
                    let spectrum = self.analyser.around(samples, centre as i64);
                    for (power, bin) in bins.iter_mut().zip(spectrum) {
                        *power = power.max(bin.norm_sqr());
                    }
                }
            }
            let rows = self.edges.windows(2);
            let sums = rows.map(|row| strongest(&bins, row[0], row[1])).collect();
            (self.columns.at(self.next)).absorb(&Powers { sums, spectra: 1 });
            // Windows always overlap, so no sound falls between them.
            self.next += self.columns.span().min(half as u64);
        }
    }
}

/// The most power between two fractional bins, so that a sine reads the same in a row of any width.
fn strongest(bins: &[f32], from: f64, to: f64) -> f32 {
    let within = &bins[from.ceil() as usize..(to as usize + 1).min(bins.len())];
    within.iter().copied().reduce(f32::max).unwrap_or_else(|| {
        let (below, share) = (from as usize, f64::midpoint(from, to).fract() as f32);
        (bins[below].sqrt() * (1.0 - share) + bins[below + 1].sqrt() * share).powi(2)
    })
}

//! The waveform of each channel.

use super::axes::{self, HEADING_GAP, NOTES_LEFT, TimeAxis};
use super::canvas::{Area, Canvas};
use super::colours::{BLUE, PALE_BLUE, RED};
use super::columns::{Columns, Summary};
use super::lettering::{LABEL, SMALL};
use crate::console::counted;

/// The largest value that a 16-bit file holds. A mixer that clips leaves its samples here.
const FULL_SCALE: f32 = 32_767.0 / 32_768.0;
/// The scale goes no further past full scale than this.
const HEADROOM: f64 = 1.4;
const RMS_SECONDS: f64 = 0.03;
const LANE_GAP: i32 = 4;

#[derive(Clone, Default)]
struct Extent {
    low: f32,
    high: f32,
    energy: f64,
    frames: u64,
    clipped: u64,
}

impl Extent {
    fn of(sample: f32) -> Self {
        Self {
            low: sample,
            high: sample,
            energy: f64::from(sample).powi(2),
            frames: 1,
            clipped: (sample.abs() >= FULL_SCALE).into(),
        }
    }

    fn peak(&self) -> f64 {
        self.high.max(-self.low).into()
    }
}

impl Summary for Extent {
    fn absorb(&mut self, other: &Self) {
        if self.frames == 0 {
            (self.low, self.high) = (other.low, other.high);
        } else if other.frames > 0 {
            (self.low, self.high) = (self.low.min(other.low), self.high.max(other.high));
        }
        self.energy += other.energy;
        self.frames += other.frames;
        self.clipped += other.clipped;
    }
}

pub struct Waveform {
    channels: Vec<(&'static str, Columns<Extent>)>,
    rate: f64,
    frames: u64,
}

impl Waveform {
    pub fn new(rate: u32, names: &[&'static str]) -> Self {
        Self {
            channels: names.iter().map(|&name| (name, Columns::new(1))).collect(),
            rate: rate.into(),
            frames: 0,
        }
    }

    pub fn frames(&self) -> u64 {
        self.frames
    }

    pub fn add(&mut self, interleaved: &[f32]) {
        for frame in interleaved.chunks_exact(self.channels.len()) {
            for ((_, columns), &sample) in self.channels.iter_mut().zip(frame) {
                columns.at(self.frames).absorb(&Extent::of(sample));
            }
            self.frames += 1;
        }
    }

    /// Where the panel goes, if it follows `above`.
    pub fn place(&self, above: Area) -> Area {
        let lanes = self.channels.len() as i32;
        above.below(HEADING_GAP, (220 / lanes).clamp(60, 170) * lanes)
    }

    pub fn draw(&self, canvas: &mut Canvas, panel: Area, time: &TimeAxis) {
        let channels = || self.channels.iter();
        let wholes = channels().map(|(_, columns)| columns.over(0.0..self.frames as f64));
        let wholes: Vec<_> = wholes.collect();
        // Every channel has the same scale, so that the balance shows.
        let limit = match wholes.iter().map(Extent::peak).fold(0.0, f64::max) {
            0.0 => 1.0,
            peak @ 1.0.. => peak.min(HEADROOM),
            peak => axes::round_up(peak.max(1e-4)),
        };
        let mut end = axes::heading(canvas, panel, "Waveform", "");
        end = axes::key(canvas, panel, end, BLUE, "peak");
        if has_rms(time) {
            end = axes::key(canvas, panel, end, PALE_BLUE, "RMS");
        }
        if wholes.iter().any(|whole| whole.clipped > 0) {
            axes::key(canvas, panel, end, RED, "clipped");
        }

        let pitch = panel.height / wholes.len() as i32;
        for (index, ((name, columns), whole)) in channels().zip(&wholes).enumerate() {
            let top = panel.top + index as i32 * pitch;
            let lane = Area::new(panel.left, top, panel.width, pitch - LANE_GAP);
            time.backdrop(canvas, lane);
            let mark = (limit.min(1.0) * 1e4).round() / 1e4;
            for value in [-mark, 0.0, mark] {
                axes::rule(canvas, lane, 0.5 + value / limit / 2.0, &value.to_string());
            }
            self.draw_lane(canvas, lane, time, columns, limit);
            LABEL.write_up_to(canvas, lane.left - 40, lane.middle(), name);
            describe(canvas, lane, whole);
        }
    }

    fn draw_lane(
        &self,
        canvas: &mut Canvas,
        lane: Area,
        time: &TimeAxis,
        columns: &Columns<Extent>,
        limit: f64,
    ) {
        let y = |value: f64| lane.y_at(0.5 + value / limit / 2.0).round() as i32;
        let mut previous = None;
        for (x, seconds) in time.columns() {
            let extent = columns.over(seconds.start * self.rate..seconds.end * self.rate);
            let (low, high) = (f64::from(extent.low), f64::from(extent.high));
            let mut stroke = |low: f64, high: f64, colour| {
                if low <= high {
                    canvas.fill(Area::new(x, y(high), 1, y(low) - y(high) + 1), colour);
                }
            };
            // Reaching to the last column keeps a steep wave in one piece.
            let (last_low, last_high) = previous.replace((low, high)).unwrap_or((low, high));
            stroke(low.min(last_high), high.max(last_low), BLUE);
            if has_rms(time) {
                let spare = (RMS_SECONDS - (seconds.end - seconds.start)).max(0.0) / 2.0;
                let around = columns
                    .over((seconds.start - spare) * self.rate..(seconds.end + spare) * self.rate);
                let rms = (around.energy / around.frames.max(1) as f64).sqrt();
                stroke(low.max(-rms), high.min(rms), PALE_BLUE);
            }
            if extent.clipped > 0 {
                stroke(low.max(FULL_SCALE.into()), high, RED);
                stroke(low, high.min((-FULL_SCALE).into()), RED);
                canvas.fill(Area::new(x - 1, lane.top, 3, 4), RED);
            }
        }
    }
}

/// Where single cycles show, a level would only hide them.
fn has_rms(time: &TimeAxis) -> bool {
    time.0.end - time.0.start >= 2.0
}

fn describe(canvas: &mut Canvas, lane: Area, whole: &Extent) {
    let peak = match whole.peak() {
        0.0 => "silent".to_owned(),
        peak => format!("peak {:.1} dBFS", 20.0 * libm::log10(peak)),
    };
    SMALL.write(canvas, NOTES_LEFT, lane.middle(), &peak);
    if whole.clipped > 0 {
        let note = format!("{} clipped", counted(whole.clipped as usize, "sample"));
        (SMALL.coloured(RED)).write(canvas, NOTES_LEFT, lane.middle() + 17, &note);
    }
}

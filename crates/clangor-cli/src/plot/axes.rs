//! The page's margins, and the scales, ticks and legends that panels share.

use std::ops::Range;

use super::canvas::{Area, Canvas};
use super::colours::{Colour, GRID, MUTED, PANEL};
use super::lettering::{LABEL, SMALL, TITLE};

pub const PAGE_WIDTH: i32 = 1600;
pub const MARGIN: i32 = 20;
/// Where the title goes. Panels go below it, with names to their left and notes to their right.
pub const HEADER: Area = Area::new(190, 0, 1160, 76);
pub const NOTES_LEFT: i32 = HEADER.left + HEADER.width + 14;
/// The room above a panel, for its heading.
pub const HEADING_GAP: i32 = 34;
/// The room below a panel, for the labels of its axis.
pub const RULER_HEIGHT: i32 = 26;

/// Writes the title, and a line beneath it.
pub fn header(canvas: &mut Canvas, title: &str, caption: &str) {
    let room = PAGE_WIDTH - HEADER.left - MARGIN;
    TITLE.write(canvas, HEADER.left, 30, &TITLE.fit(title, room));
    LABEL.write(canvas, HEADER.left, 60, &LABEL.fit(caption, room));
}

/// Returns where the heading ends, so that a key can follow it.
pub fn heading(canvas: &mut Canvas, panel: Area, name: &str, remark: &str) -> i32 {
    let end = LABEL.write(canvas, panel.left, panel.top - 13, name);
    SMALL.write(canvas, end + 12, panel.top - 13, remark)
}

/// Adds a patch of colour and its meaning to a heading that ends at `x`. Returns the new end.
pub fn key(canvas: &mut Canvas, panel: Area, x: i32, colour: Colour, meaning: &str) -> i32 {
    canvas.fill(Area::new(x + 20, panel.top - 17, 16, 8), colour);
    SMALL.write(canvas, x + 42, panel.top - 13, meaning)
}

/// Labels a height to the left of a panel.
pub fn tick(canvas: &mut Canvas, panel: Area, share: f64, label: &str) {
    let y = panel.y_at(share).round() as i32;
    canvas.fill(Area::new(panel.left - 4, y, 4, 1), MUTED);
    let y = y.clamp(panel.top + 5, panel.bottom() - 6);
    SMALL.write_up_to(canvas, panel.left - 8, y, label);
}

/// The same, with a line across the panel.
pub fn rule(canvas: &mut Canvas, panel: Area, share: f64, label: &str) {
    let y = panel.y_at(share).round() as i32;
    canvas.fill(Area::new(panel.left, y, panel.width, 1), GRID);
    tick(canvas, panel, share, label);
}

/// Draws a scale of colours to the right of a panel. The labels are evenly spaced, lowest first.
pub fn legend(canvas: &mut Canvas, panel: Area, colour: fn(f64) -> Colour, labels: &[String]) {
    for row in 0..panel.height {
        let stripe = Area::new(NOTES_LEFT, panel.bottom() - 1 - row, 16, 1);
        canvas.fill(stripe, colour(f64::from(row) / f64::from(panel.height - 1)));
    }
    for (index, label) in labels.iter().enumerate() {
        let y = panel.y_at(index as f64 / (labels.len() - 1) as f64).round() as i32;
        canvas.fill(Area::new(NOTES_LEFT + 16, y, 4, 1), MUTED);
        let y = y.clamp(panel.top + 5, panel.bottom() - 6);
        SMALL.write(canvas, NOTES_LEFT + 25, y, label);
    }
}

/// The least of 1, 2, 5, 10, 20 and so on, or of their fractions, that is at least `value`.
pub fn round_up(value: f64) -> f64 {
    let decade = libm::exp10(libm::log10(value).floor());
    let mut choices = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * decade);
    let choice = choices.find(|&choice| choice >= value * (1.0 - 1e-9));
    choice.unwrap_or(10.0 * decade)
}

/// Frequencies, with the same room for each octave.
pub struct FrequencyAxis(pub Range<f64>);

impl FrequencyAxis {
    pub fn share(&self, hertz: f64) -> f64 {
        libm::log(hertz / self.0.start) / libm::log(self.0.end / self.0.start)
    }

    pub fn hertz(&self, share: f64) -> f64 {
        self.0.start * libm::pow(self.0.end / self.0.start, share)
    }

    /// The round frequencies: each one's share of the axis, and its label.
    pub fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let decades = [10.0, 100.0, 1e3, 1e4, 1e5].into_iter();
        let round = decades.flat_map(|decade| [decade, 2.0 * decade, 5.0 * decade]);
        let within = round.filter(|hertz| self.0.contains(hertz));
        within.map(|hertz| match hertz < 1e3 {
            true => (self.share(hertz), format!("{hertz} Hz")),
            false => (self.share(hertz), format!("{} kHz", hertz / 1e3)),
        })
    }

    pub fn label(&self, canvas: &mut Canvas, panel: Area) {
        for (share, label) in self.ticks() {
            tick(canvas, panel, share, &label);
        }
    }
}

/// Seconds, across the width that every panel has.
pub struct TimeAxis(pub Range<f64>);

impl TimeAxis {
    pub fn x(&self, seconds: f64) -> f64 {
        let share = (seconds - self.0.start) / (self.0.end - self.0.start);
        f64::from(HEADER.left) + share.clamp(0.0, 1.0) * f64::from(HEADER.width)
    }

    /// The column of pixels that holds a time.
    pub fn column(&self, seconds: f64) -> i32 {
        (self.x(seconds) as i32).min(HEADER.right() - 1)
    }

    /// Each column of pixels, with the times that it covers.
    pub fn columns(&self) -> impl Iterator<Item = (i32, Range<f64>)> {
        let each = (self.0.end - self.0.start) / f64::from(HEADER.width);
        let time = move |column: i32| self.0.start + f64::from(column) * each;
        (0..HEADER.width).map(move |column| (HEADER.left + column, time(column)..time(column + 1)))
    }

    fn ticks(&self) -> Vec<(f64, String)> {
        const CLOCK_STEPS: [f64; 11] = [
            15.0, 30.0, 60.0, 120.0, 300.0, 600.0, 900.0, 1800.0, 3600.0, 7200.0, 10_800.0,
        ];
        let Range { start, end } = self.0;
        let least = (end - start) / 16.0;
        let step = match CLOCK_STEPS.into_iter().find(|&step| step >= least) {
            _ if least <= 10.0 => round_up(least),
            Some(step) => step,
            None => 3600.0 * round_up(least / 3600.0),
        };
        let decimals = |step: f64| (-libm::log10(step) - 1e-6).ceil().max(0.0) as usize;
        let label = |time: f64| {
            let whole = time.round() as u64;
            let (hours, minutes, seconds) = (whole / 3600, whole / 60 % 60, whole % 60);
            match step {
                _ if end < 1.0 => format!("{:.*} ms", decimals(step * 1e3), time * 1e3),
                ..=10.0 => format!("{time:.*} s", decimals(step)),
                _ if end < 3600.0 => format!("{minutes}:{seconds:02}"),
                _ => format!("{hours}:{minutes:02}:{seconds:02}"),
            }
        };
        let counts = (start / step - 1e-6).ceil() as u64..=(end / step + 1e-6) as u64;
        let times = counts.map(|count| count as f64 * step);
        times.map(|time| (time, label(time))).collect()
    }

    /// Draws an empty panel, with a line at each tick.
    pub fn backdrop(&self, canvas: &mut Canvas, panel: Area) {
        canvas.fill(panel, PANEL);
        for (time, _) in self.ticks() {
            let line = Area::new(self.column(time), panel.top, 1, panel.height);
            canvas.fill(line, GRID);
        }
    }

    /// Labels the ticks below a panel.
    pub fn ruler(&self, canvas: &mut Canvas, panel: Area) {
        for (time, label) in self.ticks() {
            mark_below(canvas, panel, self.column(time), &label);
        }
    }
}

pub fn mark_below(canvas: &mut Canvas, panel: Area, x: i32, label: &str) {
    canvas.fill(Area::new(x, panel.bottom(), 1, 5), MUTED);
    SMALL.write_centred(canvas, x, panel.bottom() + 15, label);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_labelled_in_units_that_suit_the_length() {
        for (length, second, last) in [
            (1.0 / 48_000.0, "0.002 ms", "0.020 ms"),
            (0.01, "1 ms", "10 ms"),
            (1.5, "0.1 s", "1.5 s"),
            (32.0, "2 s", "32 s"),
            (400.0, "0:30", "6:30"),
            (86_400.0, "2:00:00", "24:00:00"),
        ] {
            let ticks = TimeAxis(0.0..length).ticks();
            assert_eq!([&ticks[1].1, &ticks[ticks.len() - 1].1], [second, last]);
        }
    }
}

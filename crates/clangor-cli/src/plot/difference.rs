//! The picture that `clangor diff` draws. Its times are those of A.

use super::axes::{
    self, FrequencyAxis, HEADER, HEADING_GAP, MARGIN, NOTES_LEFT, PAGE_WIDTH, RULER_HEIGHT,
    TimeAxis,
};
use super::canvas::{Area, Canvas};
use super::colours::{AMBER, BLUE, Colour, GREEN, GRID, PANEL, RED, TEXT, less_or_more, mix};
use super::lettering::{LABEL, SMALL};
use crate::comparison::{Cell, Comparison, Findings, Grid, decibels, report};
use crate::draft::Draft;
use crate::failure::{Failure, Result};

/// The decibels from the top of a graph of levels to its foot.
const RANGE: f64 = 60.0;
/// The decibels either way on a scale of differences.
const SWING: f64 = 12.0;
/// Differences fade out as the sound nears this share of the loudest: -50 dB.
const FAINT: f64 = 1e-5;
/// The ratio of powers that is kept clear above the spectrum, for its figures: 6 dB.
const HEADROOM: f64 = 4.0;
const LINE_HEIGHT: i32 = 21;

pub fn draw(comparison: &Comparison, mut draft: Draft) -> Result<Draft> {
    let (grid, findings) = (&comparison.grid, comparison.findings());
    let has_sides = findings.is_some_and(|it| it.differences.balance.is_some());
    let has_lags = findings.is_some_and(|it| !it.alignment.lags.is_empty());
    let optional = |above: Area, is_wanted: bool| match is_wanted {
        true => above.below(HEADING_GAP, 90),
        false => above,
    };
    let summary = HEADER.below(0, 4 * LINE_HEIGHT + 6);
    let levels = summary.below(HEADING_GAP, 190);
    let bands = levels.below(HEADING_GAP, 240);
    let balance = optional(bands, has_sides);
    let lags = optional(balance, has_lags);
    let spectrum = lags.below(RULER_HEIGHT + HEADING_GAP, 190);

    let mut picture = Picture {
        canvas: Canvas::new(PAGE_WIDTH, spectrum.bottom() + RULER_HEIGHT + MARGIN),
        time: TimeAxis(grid.times.clone()),
        gain: findings.map_or(1.0, |it| libm::exp10(it.differences.level / 10.0)),
        grid,
    };
    let [a, b] = comparison
        .files
        .each_ref()
        .map(|file| file.path.file_name().unwrap_or_default());
    let title = format!("{} against {}", b.display(), a.display());
    axes::header(&mut picture.canvas, &title, report::headline(comparison));
    picture.summary(summary, comparison);
    picture.levels(levels, findings);
    picture.bands(bands);
    if let Some(findings) = findings {
        picture.moments(levels, findings);
        if has_sides {
            picture.balance(balance, &findings.differences.sides);
        }
        if has_lags {
            picture.lags(lags, &findings.alignment.lags);
        }
    }
    picture.time.ruler(&mut picture.canvas, lags);
    picture.spectrum(spectrum, findings);

    let written = picture.canvas.write_png(&mut draft, &title);
    written.map_err(|cause| Failure::writing(draft.path(), &cause))?;
    Ok(draft)
}

struct Picture<'a> {
    canvas: Canvas,
    time: TimeAxis,
    grid: &'a Grid,
    /// B's power against A's, which every panel takes out.
    gain: f64,
}

impl Picture<'_> {
    fn summary(&mut self, area: Area, comparison: &Comparison) {
        let canvas = &mut self.canvas;
        let y = |line: usize| area.top + 14 + line as i32 * LINE_HEIGHT;
        for (line, (name, colour)) in [("A", BLUE), ("B", AMBER)].into_iter().enumerate() {
            LABEL
                .coloured(colour)
                .write(canvas, area.left, y(line), name);
            let file = SMALL.fit(&report::file(&comparison.files[line]), 420);
            SMALL.write(canvas, area.left + 20, y(line), &file);
        }
        let measures = comparison
            .findings()
            .map(|it| report::measures(comparison, it));
        for (index, (name, value)) in measures.into_iter().flatten().enumerate() {
            let (left, room) = [(area.left + 460, 240), (area.left + 790, 520)][index / 4];
            SMALL.write(canvas, left, y(index % 4), name);
            LABEL.write(canvas, left + 70, y(index % 4), &LABEL.fit(&value, room));
        }
    }

    /// Heads a panel, and says which colour is which file.
    fn heading(&mut self, panel: Area, name: &str, remark: &str) -> i32 {
        let end = axes::heading(&mut self.canvas, panel, name, remark);
        let end = axes::key(&mut self.canvas, panel, end, BLUE, "A");
        axes::key(&mut self.canvas, panel, end, AMBER, "B")
    }

    /// Rules a panel for levels up to `loudest`, and returns the level at its foot.
    fn level_scale(&mut self, panel: Area, loudest: f64) -> f64 {
        let foot = (decibels(loudest).max(-60.0) / 10.0).ceil() * 10.0 - RANGE;
        for share in (0..=6).map(|step| f64::from(step) / 6.0) {
            let label = format!("{:.0} dBFS", foot + share * RANGE);
            axes::rule(&mut self.canvas, panel, share, &label);
        }
        foot
    }

    /// Draws a share of the panel's height for each slice.
    fn trace(&mut self, panel: Area, pen: (f64, Colour), share: impl Fn(usize) -> Option<f64>) {
        let point = |slice: usize| {
            let x = self.time.x(self.grid.time(slice as f64 + 0.5));
            Some([
                x.min(f64::from(panel.right() - 1)),
                panel.y_at(share(slice)?),
            ])
        };
        let points: Vec<_> = (0..self.grid.slices).map(point).collect();
        self.canvas.curve(&points, pen.0, pen.1);
    }

    fn levels(&mut self, panel: Area, findings: Option<&Findings>) {
        let (grid, gain, channels) = (self.grid, self.gain, self.grid.channels as f64);
        let remark = findings.map_or("not aligned", |_| "with the overall difference taken out");
        let end = self.heading(panel, "Level", remark);
        self.time.backdrop(&mut self.canvas, panel);
        let slices: Vec<_> = (0..grid.slices).map(|it| grid.whole_slice(it)).collect();
        let loudest = slices
            .iter()
            .map(|it| it.a.max(it.b / gain))
            .fold(0.0, f64::max);
        let foot = self.level_scale(panel, loudest / channels);
        let share = |power: f64| Some((decibels(power / channels) - foot) / RANGE);
        if let Some(residual) = findings.and_then(|it| it.differences.residual.as_ref()) {
            axes::key(&mut self.canvas, panel, end, RED, "residual");
            for (x, seconds) in self.time.columns() {
                let power = residual.powers[grid.slice_at(seconds.start)] / gain;
                let top = panel.y_at(share(power).unwrap_or(0.0)).round() as i32;
                let column = Area::new(x, top, 1, panel.bottom() - top);
                self.canvas.fill(column, mix(PANEL, RED, 0.45));
            }
        }
        self.trace(panel, (3.0, BLUE), |slice| share(slices[slice].a));
        self.trace(panel, (1.2, AMBER), |slice| share(slices[slice].b / gain));
    }

    fn moments(&mut self, panel: Area, findings: &Findings) {
        let canvas = &mut self.canvas;
        for (index, moment) in (0..).zip(&findings.differences.moments) {
            let [left, right] =
                [moment.seconds.start, moment.seconds.end].map(|it| self.time.column(it));
            canvas.outline(
                Area::new(left, panel.top, (right - left).max(3), panel.height),
                TEXT,
            );
            let number = (index + 1).to_string();
            let tag = Area::new(left.min(panel.right() - 16), panel.top, 16, 17);
            canvas.fill(tag, TEXT);
            (LABEL.coloured(PANEL)).write_centred(canvas, tag.left + 8, tag.middle(), &number);
            if index == 0 {
                SMALL.write(canvas, NOTES_LEFT, panel.top + 8, "They differ most at");
            }
            let (left, y) = (
                NOTES_LEFT + 18,
                panel.top + 12 + (2 * index + 1) * LINE_HEIGHT,
            );
            LABEL.write(canvas, NOTES_LEFT, y, &number);
            LABEL.write(canvas, left, y, &report::when(moment));
            let what = SMALL.fit(&report::what(findings, moment), PAGE_WIDTH - left - 4);
            SMALL.write(canvas, left, y + 17, &what);
        }
    }

    fn frequencies(&self) -> FrequencyAxis {
        FrequencyAxis(self.grid.edges[0]..self.grid.edges[self.grid.bands()])
    }

    fn bands(&mut self, panel: Area) {
        let (grid, gain, axis) = (self.grid, self.gain, self.frequencies());
        let slice = |slice| {
            (0..grid.bands())
                .map(|it| grid.in_band(slice, it))
                .collect()
        };
        let cells: Vec<Vec<Cell>> = (0..grid.slices).map(slice).collect();
        let loudest = cells.iter().flatten().map(|it| it.a.max(it.b / gain));
        let floor = FAINT * loudest.fold(f64::MIN_POSITIVE, f64::max);
        for (x, seconds) in self.time.columns() {
            for (cell, edges) in cells[grid.slice_at(seconds.start)]
                .iter()
                .zip(grid.edges.windows(2))
            {
                let [low, high] = [0, 1].map(|it| panel.y_at(axis.share(edges[it])).round() as i32);
                let difference = decibels((cell.b / gain + floor) / (cell.a + floor));
                let colour = less_or_more(0.5 + difference / SWING / 2.0);
                self.canvas
                    .fill(Area::new(x, high, 1, low - high + 1), colour);
            }
        }
        axes::heading(
            &mut self.canvas,
            panel,
            "Difference",
            "in thirds of an octave",
        );
        axis.label(&mut self.canvas, panel);
        let ends = [
            format!("-{SWING} dB: A has more"),
            format!("+{SWING} dB: B has more"),
        ];
        let [less, more] = ends;
        axes::legend(
            &mut self.canvas,
            panel,
            less_or_more,
            &[less, "the same".to_owned(), more],
        );
    }

    fn balance(&mut self, panel: Area, sides: &[Vec<usize>; 2]) {
        self.heading(panel, "Balance", "");
        self.time.backdrop(&mut self.canvas, panel);
        let grid = self.grid;
        let side = |slice, channels: &Vec<usize>| {
            channels.iter().map(|&it| grid.in_channel(it, slice)).sum()
        };
        let slice = |slice| sides.each_ref().map(|channels| side(slice, channels));
        let cells: Vec<[Cell; 2]> = (0..grid.slices).map(slice).collect();
        for (share, label) in [
            (0.0, format!("left {SWING} dB")),
            (0.5, "centre".to_owned()),
            (1.0, format!("right {SWING} dB")),
        ] {
            axes::rule(&mut self.canvas, panel, share, &label);
        }
        let powers: [fn(Cell) -> f64; 2] = [|cell| cell.a, |cell| cell.b];
        for (power, pen) in powers.into_iter().zip([(3.0, BLUE), (1.2, AMBER)]) {
            let loudest = cells
                .iter()
                .flatten()
                .copied()
                .map(power)
                .fold(0.0, f64::max);
            self.trace(panel, pen, |slice| {
                let [left, right] = cells[slice].map(power);
                (left + right > FAINT * loudest).then(|| 0.5 + decibels(right / left) / SWING / 2.0)
            });
        }
    }

    fn lags(&mut self, panel: Area, lags: &[(f64, f64)]) {
        let canvas = &mut self.canvas;
        axes::heading(
            canvas,
            panel,
            "Timing",
            "how late B is after alignment, wherever a sound was found in both",
        );
        self.time.backdrop(canvas, panel);
        let limit = axes::round_up(lags.iter().map(|it| 1.1e3 * it.1.abs()).fold(1.0, f64::max));
        for (share, label) in [
            (0.0, format!("-{limit} ms")),
            (0.5, "0".to_owned()),
            (1.0, format!("+{limit} ms")),
        ] {
            axes::rule(canvas, panel, share, &label);
        }
        for &(time, lag) in lags {
            let point = [self.time.x(time), panel.y_at(0.5 + 1e3 * lag / limit / 2.0)];
            canvas.line(point, point, 6.0, GREEN);
        }
    }

    fn spectrum(&mut self, panel: Area, findings: Option<&Findings>) {
        let (grid, gain, axis) = (self.grid, self.gain, self.frequencies());
        self.heading(panel, "Spectrum", "mean level in each third of an octave");
        self.canvas.fill(panel, PANEL);
        let x = |share: f64| f64::from(panel.left) + share * f64::from(panel.width - 1);
        for (share, label) in axis.ticks() {
            let x = x(share).round() as i32;
            self.canvas
                .fill(Area::new(x, panel.top, 1, panel.height), GRID);
            axes::mark_below(&mut self.canvas, panel, x, &label);
        }
        let count = (grid.slices * grid.channels) as f64;
        let bands = (0..grid.bands()).map(|band| grid.whole_band(band));
        let bands: Vec<_> = bands
            .map(|it| [it.a / count, it.b / gain / count])
            .collect();
        let loudest = bands.iter().flatten().copied().fold(0.0, f64::max);
        let foot = self.level_scale(panel, HEADROOM * loudest);
        for (file, (thickness, colour)) in [(3.5, BLUE), (1.5, AMBER)].into_iter().enumerate() {
            let point = |band: usize| {
                let share = (decibels(bands[band][file]) - foot) / RANGE;
                Some([x(axis.share(grid.centre(band))), panel.y_at(share)])
            };
            let points: Vec<_> = (0..bands.len()).map(point).collect();
            self.canvas.curve(&points, thickness, colour);
        }
        if let Some(findings) = findings {
            let y = panel.top + 11;
            SMALL.write(
                &mut self.canvas,
                NOTES_LEFT,
                y,
                "B less A in each octave, in dB",
            );
            for band in &findings.differences.spectrum {
                let pen = if band.difference.abs() < 1.0 {
                    SMALL
                } else {
                    LABEL
                };
                let x = (x(axis.share(band.hertz)) as i32).min(panel.right() - 20);
                pen.write_centred(&mut self.canvas, x, y, &report::signed(band.difference, 1));
            }
        }
    }
}

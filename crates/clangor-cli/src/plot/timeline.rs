//! The panel with a row for each sound.

use super::axes::{self, HEADER, HEADING_GAP, MARGIN, NOTES_LEFT, PAGE_WIDTH, TimeAxis};
use super::canvas::{Area, Canvas};
use super::colours::{AMBER, Colour, GREEN, MUTED, PAGE, PANEL, RED, SLATE};
use super::lettering::{LABEL, SMALL};
use super::voices::{Mishap, Roster, Row};
use crate::console::counted;

pub const MOST_ROWS: usize = 48;
const MOST_NOTES: usize = 5;
const LINE_HEIGHT: i32 = 15;
const PADDING: i32 = 3;
const LANE_HEIGHT: i32 = 7;
const CROWD_HEIGHT: i32 = 50;

impl Mishap {
    fn word(self) -> &'static str {
        match self {
            Self::Refused => "refused",
            Self::Stolen => "stolen",
            Self::Virtual => "virtual",
        }
    }

    fn colour(self) -> Colour {
        match self {
            Self::Refused => RED,
            Self::Stolen => AMBER,
            Self::Virtual => MUTED,
        }
    }

    /// A cross for a refusal, and a wedge for a theft.
    fn mark(self, canvas: &mut Canvas, x: i32, y: i32) {
        if self == Self::Refused {
            let (x, y) = (f64::from(x), f64::from(y));
            for (thickness, colour) in [(4.0, PANEL), (1.8, RED)] {
                for slant in [-3.5, 3.5] {
                    canvas.line(
                        [x - 3.5, y - slant],
                        [x + 3.5, y + slant],
                        thickness,
                        colour,
                    );
                }
            }
            return;
        }
        for (rows, colour) in [(6, PANEL), (4, AMBER)] {
            for row in 0..=rows {
                let top = y - rows + 2 * row;
                let half = rows - row;
                canvas.fill(Area::new(x - half, top, 2 * half + 1, 2), colour);
            }
        }
    }
}

/// Where the panel goes, if it follows `above`.
pub fn place(roster: &Roster, above: Area) -> Area {
    let rows: i32 = roster.rows.iter().map(height).sum();
    above.below(HEADING_GAP, rows.max(LINE_HEIGHT + 2 * PADDING))
}

fn height(row: &Row) -> i32 {
    let plays = match row.is_crowded {
        true => CROWD_HEIGHT,
        false => row.lanes() as i32 * LANE_HEIGHT,
    };
    plays.max(notes(row).len() as i32 * LINE_HEIGHT) + 2 * PADDING
}

/// The lines to the right of a row: how many plays there were, and what befell them and why.
fn notes(row: &Row) -> Vec<(Colour, String)> {
    let mut notes = vec![(MUTED, counted(row.plays, "play"))];
    for (&(mishap, reason), count) in &row.mishaps {
        let note = format!("{count} {}: {reason}", mishap.word());
        notes.push((mishap.colour(), note));
    }
    if notes.len() > MOST_NOTES {
        let rest = notes.drain(MOST_NOTES - 1..).count();
        notes.push((MUTED, format!("and {rest} other reasons")));
    }
    notes
}

pub fn draw(roster: &Roster, canvas: &mut Canvas, panel: Area, time: &TimeAxis) {
    let mut end = axes::heading(canvas, panel, "Voices", "");
    end = axes::key(canvas, panel, end, GREEN, "audible");
    end = axes::key(canvas, panel, end, SLATE, "virtual");
    for mishap in [Mishap::Refused, Mishap::Stolen] {
        mishap.mark(canvas, end + 26, panel.top - 13);
        end = SMALL.write(canvas, end + 38, panel.top - 13, mishap.word());
    }
    time.backdrop(canvas, panel);
    if roster.rows.is_empty() {
        SMALL.write(canvas, NOTES_LEFT, panel.middle(), "nothing was played");
    }

    let mut area = Area { height: 0, ..panel };
    for row in &roster.rows {
        area = area.below(0, height(row));
        let across = Area::new(MARGIN, area.bottom() - 1, PAGE_WIDTH - 2 * MARGIN, 1);
        canvas.fill(across, PANEL);
        canvas.fill(area.below(-1, 1), PAGE);
        let name = LABEL.fit(&row.name, HEADER.left - MARGIN - 8);
        LABEL.write_up_to(canvas, area.left - 8, area.middle(), &name);
        let notes = notes(row);
        let first = area.middle() - (notes.len() as i32 - 1) * LINE_HEIGHT / 2;
        for (index, (colour, note)) in notes.into_iter().enumerate() {
            let note = SMALL.fit(&note, PAGE_WIDTH - NOTES_LEFT - 4);
            let y = first + index as i32 * LINE_HEIGHT;
            SMALL.coloured(colour).write(canvas, NOTES_LEFT, y, &note);
        }

        let height = area.height - 2 * PADDING;
        let inside = Area::new(area.left, area.top + PADDING, area.width, height);
        let marks = |canvas: &mut Canvas, mishap: Mishap, y: i32| {
            let mut last = i32::MIN;
            for column in row.columns_with(mishap) {
                let x = time.column((column * roster.span) as f64 / roster.rate);
                // Marks that touched would be a smear.
                if x >= last + 10 {
                    mishap.mark(canvas, x, y);
                    last = x;
                }
            }
        };
        if row.is_crowded {
            draw_counts(roster, row, canvas, inside, time);
            marks(canvas, Mishap::Stolen, inside.bottom() - 7);
            marks(canvas, Mishap::Refused, inside.middle());
        } else {
            draw_bars(roster, row, canvas, inside, time);
            marks(canvas, Mishap::Refused, inside.middle());
        }
    }
}

/// Each play is a bar, and plays that overlap have lanes of their own.
fn draw_bars(roster: &Roster, row: &Row, canvas: &mut Canvas, area: Area, time: &TimeAxis) {
    let lanes = row.lanes() as i32;
    let pitch = (area.height / lanes).min(LINE_HEIGHT - 2);
    let top = area.top + (area.height - pitch * lanes) / 2;
    let mut thefts = Vec::new();
    for bar in &row.bars {
        let x = |frame: i64| time.x(frame as f64 / roster.rate).round() as i32;
        let left = x(bar.frames.start).min(area.right() - 2);
        let width = (x(bar.frames.end) - left).max(2);
        let lane = Area::new(left, top + bar.lane as i32 * pitch, width, pitch - 1);
        if bar.begins_play && left > area.left {
            // A gap parts it from a play that ends as it begins.
            canvas.fill(Area::new(left - 1, lane.top, 1, lane.height), PANEL);
        }
        match bar.is_virtual {
            true => canvas.fill(Area::new(left, lane.middle() - 2, width, 4), SLATE),
            false => canvas.fill(lane, GREEN),
        }
        if bar.ends_stolen {
            thefts.push((lane.right() - 1, lane.middle()));
        }
    }
    for (x, y) in thefts {
        Mishap::Stolen.mark(canvas, x, y);
    }
}

/// The number of plays is a graph, with the virtual ones stacked on the audible ones.
fn draw_counts(roster: &Roster, row: &Row, canvas: &mut Canvas, area: Area, time: &TimeAxis) {
    let counts = row.counts(roster.span, roster.frames);
    let totals = counts.iter().map(|[audible, unheard]| audible + unheard);
    let most = totals.fold(1.0, f64::max).ceil();
    for (x, seconds) in time.columns() {
        let column = |seconds: f64| seconds * roster.rate / roster.span as f64;
        let end = (column(seconds.end).ceil() as usize).clamp(1, counts.len());
        let within = &counts[(column(seconds.start).ceil() as usize).min(end - 1)..end];
        let mut bottom = area.bottom();
        for (state, colour) in [GREEN, SLATE].into_iter().enumerate() {
            let mean = within.iter().map(|it| it[state]).sum::<f64>() / within.len() as f64;
            // However few they are, they show.
            let height = match mean {
                0.0 => 0,
                _ => ((mean / most * f64::from(area.height - 2)).round() as i32).max(2),
            };
            bottom -= height;
            canvas.fill(Area::new(x, bottom, 1, height), colour);
        }
    }
    let scale = format!("{most} at once");
    SMALL.write_up_to(canvas, area.left - 8, area.top + 6, &scale);
}

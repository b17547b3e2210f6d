//! A PNG file as ffmpeg decodes it, and ways to find things in it.

use std::ops::Range;

use crate::desk::Desk;

pub type Colour = [u8; 3];

pub const BLUE: Colour = [72, 140, 212];
pub const GREEN: Colour = [84, 200, 160];
pub const SLATE: Colour = [112, 120, 146];
pub const RED: Colour = [255, 98, 98];
pub const AMBER: Colour = [255, 190, 80];
const PAGE: Colour = [22, 24, 29];

const WIDTH: usize = 1600;
/// The columns that the time axis covers.
const PANELS: Range<usize> = 190..1350;

pub struct Picture {
    pixels: Vec<Colour>,
}

impl Picture {
    pub fn read(desk: &Desk, name: &str) -> Self {
        let words = format!("-v error -i {name} -pix_fmt rgb24 -f rawvideo -");
        let pixels = desk.tool("ffmpeg", &words).out.as_chunks().0.to_vec();
        Self { pixels }
    }

    pub fn height(&self) -> usize {
        self.pixels.len() / WIDTH
    }

    /// The pixel at a share of the time axis.
    pub fn at(&self, share: f64, y: usize) -> Colour {
        self.pixels[y * WIDTH + PANELS.start + (share * PANELS.len() as f64) as usize]
    }

    fn across(&self, y: usize) -> &[Colour] {
        &self.pixels[y * WIDTH..][PANELS]
    }

    /// The rows of each lane, panel and sound, from the top. The page shows between them.
    pub fn panels(&self) -> Vec<Range<usize>> {
        let is_covered = |&y: &usize| self.across(y).iter().filter(|it| **it == PAGE).count() < 50;
        let rows: Vec<_> = (0..self.height()).filter(is_covered).collect();
        let runs = rows.chunk_by(|a, b| a + 1 == *b);
        runs.map(|run| run[0]..run[0] + run.len()).collect()
    }

    /// The stretches in which some of these rows have a colour, as shares of the time axis.
    pub fn stretches(&self, rows: &Range<usize>, colour: Colour) -> Vec<Range<f64>> {
        let has_it = |&x: &usize| rows.clone().any(|y| self.across(y)[x] == colour);
        let columns: Vec<_> = (0..PANELS.len()).filter(has_it).collect();
        let share = |x: usize| x as f64 / PANELS.len() as f64;
        let runs = columns.chunk_by(|a, b| b - a < 4);
        runs.map(|run| share(run[0])..share(run[run.len() - 1] + 1))
            .collect()
    }

    /// How many of these rows have a colour, at a share of the time axis.
    pub fn depth(&self, rows: &Range<usize>, share: f64, colour: Colour) -> usize {
        rows.clone()
            .filter(|&y| self.at(share, y) == colour)
            .count()
    }
}

//! Pixels, the few shapes that plots need, and the PNG file.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Write};

use super::colours::{Colour, PAGE, mix};

const PALETTE_SIZE: usize = 256;
/// Smooth edges take this many shades, so that they need little of the palette.
const EDGE_SHADES: f64 = 6.0;

/// A rectangle of pixels, from the top left.
#[derive(Clone, Copy)]
pub struct Area {
    pub left: i32,
    pub top: i32,
    pub width: i32,
    pub height: i32,
}

impl Area {
    pub const fn new(left: i32, top: i32, width: i32, height: i32) -> Self {
        Self {
            left,
            top,
            width,
            height,
        }
    }

    pub fn right(self) -> i32 {
        self.left + self.width
    }

    pub fn bottom(self) -> i32 {
        self.top + self.height
    }

    pub fn middle(self) -> i32 {
        self.top + self.height / 2
    }

    /// As wide as this one, and `gap` below it.
    pub fn below(self, gap: i32, height: i32) -> Self {
        Self::new(self.left, self.bottom() + gap, self.width, height)
    }

    /// The height that is a share of the way from the lowest row of pixels to the highest.
    pub fn y_at(self, share: f64) -> f64 {
        f64::from(self.bottom() - 1) - share.clamp(0.0, 1.0) * f64::from(self.height - 1)
    }
}

/// A picture. Whatever is drawn outside it is left out.
pub struct Canvas {
    width: i32,
    height: i32,
    pixels: Vec<Colour>,
}

impl Canvas {
    pub fn new(width: i32, height: i32) -> Self {
        Self {
            width,
            height,
            pixels: vec![PAGE; (width * height) as usize],
        }
    }

    /// Paints over a share of one pixel.
    pub fn tint(&mut self, x: i32, y: i32, colour: Colour, cover: f64) {
        if (0..self.width).contains(&x) && (0..self.height).contains(&y) {
            let pixel = &mut self.pixels[(y * self.width + x) as usize];
            let cover = (cover.clamp(0.0, 1.0) * EDGE_SHADES).round() / EDGE_SHADES;
            *pixel = mix(*pixel, colour, cover);
        }
    }

    pub fn fill(&mut self, area: Area, colour: Colour) {
        for y in area.top.max(0)..area.bottom().min(self.height) {
            for x in area.left.max(0)..area.right().min(self.width) {
                self.pixels[(y * self.width + x) as usize] = colour;
            }
        }
    }

    pub fn outline(&mut self, area: Area, colour: Colour) {
        for y in [area.top, area.bottom() - 1] {
            self.fill(Area::new(area.left, y, area.width, 1), colour);
        }
        for x in [area.left, area.right() - 1] {
            self.fill(Area::new(x, area.top, 1, area.height), colour);
        }
    }

    /// A line with round ends. Whole coordinates are the centres of pixels.
    pub fn line(&mut self, from: [f64; 2], to: [f64; 2], thickness: f64, colour: Colour) {
        let reach = |axis: usize| {
            let (low, high) = (from[axis].min(to[axis]), from[axis].max(to[axis]));
            (low - thickness).floor() as i32..=(high + thickness).ceil() as i32
        };
        let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
        for y in reach(1) {
            for x in reach(0) {
                let (px, py) = (f64::from(x) - from[0], f64::from(y) - from[1]);
                let along = ((px * dx + py * dy) / (dx * dx + dy * dy).max(1e-9)).clamp(0.0, 1.0);
                let distance = libm::hypot(px - along * dx, py - along * dy);
                self.tint(x, y, colour, (thickness + 1.0) / 2.0 - distance);
            }
        }
    }

    /// Joins the points, and leaves a gap for each `None`.
    pub fn curve(&mut self, points: &[Option<[f64; 2]>], thickness: f64, colour: Colour) {
        for (index, point) in points.iter().enumerate() {
            if let Some(from) = *point {
                let next = points.get(index + 1).copied().flatten();
                self.line(from, next.unwrap_or(from), thickness, colour);
            }
        }
    }

    pub fn write_png(&self, out: impl Write, title: &str) -> io::Result<()> {
        let (palette, indices) = self.indexed();
        let mut encoder = png::Encoder::new(out, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette.concat());
        encoder.set_filter(png::Filter::NoFilter);
        encoder.add_itxt_chunk("Title".to_owned(), title.to_owned())?;
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&indices)?;
        Ok(writer.finish()?)
    }

    /// The commonest colours, and for each pixel the nearest of them.
    fn indexed(&self) -> (Vec<Colour>, Vec<u8>) {
        let runs = || self.pixels.chunk_by(|a, b| a == b);
        let mut counts = HashMap::<Colour, usize>::new();
        for run in runs() {
            *counts.entry(run[0]).or_default() += run.len();
        }
        let mut palette: Vec<_> = counts.keys().copied().collect();
        palette.sort_by_key(|colour| (Reverse(counts[colour]), *colour));
        palette.truncate(PALETTE_SIZE);

        let nearest = |colour: Colour| {
            let distance = |&index: &usize| -> u32 {
                let parts = palette[index].iter().zip(colour);
                parts.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
            };
            (0..palette.len()).min_by_key(distance).unwrap_or(0) as u8
        };
        let places: HashMap<_, _> = counts.into_keys().map(|it| (it, nearest(it))).collect();
        let indices = runs().flat_map(|run| std::iter::repeat_n(places[&run[0]], run.len()));
        let indices = indices.collect();
        (palette, indices)
    }
}

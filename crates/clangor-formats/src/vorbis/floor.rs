//! Floor type 1: the outline of a spectrum, as straight lines on a scale of decibels.

use std::sync::LazyLock;

use super::codebook::Codebook;
use super::{bits_for, read_index};
use crate::bits::Bits;

/// The gain at each height: 140 dB in 256 steps.
static GAINS: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|height| libm::pow(10.0, (height as f64 - 255.0) * 7.0 / 256.0) as f32)
});

/// How a group of points is coded.
#[derive(Clone)]
struct Class {
    points: usize,
    /// Codes which of `books` each point uses, if there is a choice.
    chooser: Option<usize>,
    books: Vec<Option<usize>>,
}

pub(super) struct Floor {
    groups: Vec<Class>,
    /// Heights are coded in steps of this many, and there are `range` steps.
    multiplier: i32,
    range: i32,
    /// Each point's place in the spectrum, in the order of coding. The first two are the ends.
    places: Vec<i32>,
    /// For each later point, the nearest earlier points below and above it.
    neighbours: Vec<[usize; 2]>,
    /// The points from left to right.
    sorted: Vec<usize>,
}

impl Floor {
    pub(super) fn new(bits: &mut Bits, books: usize) -> Option<Self> {
        let class_of: Vec<_> = (0..bits.read(5)).map(|_| bits.read(4) as usize).collect();
        let mut classes = Vec::new();
        for _ in 0..class_of.iter().max().map_or(0, |last| last + 1) {
            let (points, choices) = (bits.read(3) as usize + 1, 1 << bits.read(2));
            let chooser = if choices > 1 {
                Some(read_index(bits, 8, books)?)
            } else {
                None
            };
            let books = (0..choices).map(|_| Some(read_index(bits, 8, books + 1)?.checked_sub(1)));
            classes.push(Class {
                points,
                chooser,
                books: books.collect::<Option<_>>()?,
            });
        }
        let groups: Vec<_> = class_of
            .iter()
            .map(|class| classes[*class].clone())
            .collect();
        let (multiplier, width) = (bits.read(2) + 1, bits.read(4));
        let mut places = vec![0, 1 << width];
        let mut neighbours = Vec::new();
        for _ in groups.iter().flat_map(|class| 0..class.points) {
            let place = bits.read(width).cast_signed();
            let distances = || places.iter().map(|other| other - place).zip(0..);
            let below = distances().filter(|(distance, _)| *distance <= 0).max()?;
            let above = distances().filter(|(distance, _)| *distance > 0).min()?;
            if below.0 == 0 {
                return None;
            }
            neighbours.push([below.1, above.1]);
            places.push(place);
        }
        let mut sorted: Vec<_> = (0..places.len()).collect();
        sorted.sort_by_key(|point| places[*point]);
        let [multiplier, range] = [multiplier, 256_u32.div_ceil(multiplier)].map(u32::cast_signed);
        Some(Self {
            groups,
            multiplier,
            range,
            places,
            neighbours,
            sorted,
        })
    }

    /// Reads each point's code. `None` means that the channel is silent.
    pub(super) fn read(
        &self,
        bits: &mut Bits,
        books: &[Codebook],
        codes: &mut Vec<i32>,
    ) -> Option<()> {
        codes.clear();
        bits.flag().then_some(())?;
        let width = bits_for(self.range as usize - 1);
        codes.extend([bits.read(width), bits.read(width)].map(u32::cast_signed));
        for class in &self.groups {
            let mut choices = class
                .chooser
                .map_or(Some(0), |book| books[book].number(bits))?;
            for _ in 0..class.points {
                let book = class.books[choices % class.books.len()];
                choices /= class.books.len();
                codes.push(book.map_or(Some(0), |book| books[book].number(bits))? as i32);
            }
        }
        (!bits.overran()).then_some(())
    }

    /// Multiplies `spectrum` by the floor with these codes, which become its heights.
    pub(super) fn apply(&self, codes: &mut [i32], spectrum: &mut [f32]) {
        if codes.is_empty() {
            return spectrum.fill(0.0);
        }
        let is_corner = self.find_heights(codes);
        let gains = &*GAINS;
        let gain = |height: i32| gains[height.clamp(0, 255) as usize];
        let point = |point: &usize| [self.places[*point], codes[*point] * self.multiplier];
        let mut from = point(&0);
        for to in self.sorted[1..]
            .iter()
            .filter(|point| is_corner[**point])
            .map(point)
        {
            for (value, place) in spectrum
                .iter_mut()
                .skip(from[0] as usize)
                .zip(from[0]..to[0])
            {
                *value *= gain(on_line(from, to, place));
            }
            from = to;
        }
        spectrum
            .iter_mut()
            .skip(from[0] as usize)
            .for_each(|value| *value *= gain(from[1]));
    }

    /// A code is the point's distance from the line between its neighbours: below and above in
    /// turn while there is room for both. Gives the points that the outline passes through.
    fn find_heights(&self, heights: &mut [i32]) -> [bool; 256] {
        let mut is_corner = [true; 256];
        for (point, &[below, above]) in (2..).zip(&self.neighbours) {
            let [from, to] = [below, above].map(|end| [self.places[end], heights[end]]);
            let (code, guess) = (heights[point], on_line(from, to, self.places[point]));
            let room_above = self.range - guess;
            let height = if code < 2 * guess.min(room_above) || code == 0 {
                guess
                    + if code % 2 == 0 {
                        code / 2
                    } else {
                        -(code + 1) / 2
                    }
            } else if room_above > guess {
                code
            } else {
                self.range - 1 - code
            };
            heights[point] = height.clamp(0, self.range - 1);
            is_corner[point] = code != 0;
            is_corner[below] |= code != 0;
            is_corner[above] |= code != 0;
        }
        is_corner
    }
}

fn on_line([x0, y0]: [i32; 2], [x1, y1]: [i32; 2], x: i32) -> i32 {
    y0 + (y1 - y0) * (x - x0) / (x1 - x0)
}

//! Text, in the built-in DejaVu Sans.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont, point};

use super::canvas::Canvas;
use super::colours::{Colour, MUTED, TEXT};

static FONT: LazyLock<FontRef> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans::regular()).expect("the built-in font is well formed")
});

/// More than the widest picture has room for.
const MOST_LETTERS: usize = 600;

/// A size and a colour of text.
#[derive(Clone, Copy)]
pub struct Pen {
    size: f32,
    colour: Colour,
}

pub const TITLE: Pen = Pen::new(25.0, TEXT);
pub const LABEL: Pen = Pen::new(15.0, TEXT);
pub const SMALL: Pen = Pen::new(14.0, MUTED);

impl Pen {
    const fn new(size: f32, colour: Colour) -> Self {
        Self { size, colour }
    }

    pub const fn coloured(self, colour: Colour) -> Self {
        Self::new(self.size, colour)
    }

    fn advance(self, letter: char) -> f32 {
        FONT.as_scaled(self.size).h_advance(FONT.glyph_id(letter))
    }

    pub fn width(self, text: &str) -> i32 {
        let advances = text.chars().map(|letter| self.advance(letter));
        advances.sum::<f32>().ceil() as i32
    }

    /// Makes any text readable within `room` pixels. Letters that the font lacks are spelt by number,
    /// and a long text loses its middle, since the names in a family differ at either end.
    pub fn fit(self, text: &str, room: i32) -> String {
        let mut letters = Vec::new();
        for letter in text.chars() {
            match letter.is_control() || FONT.glyph_id(letter).0 == 0 {
                true => letters.extend(letter.escape_unicode()),
                false => letters.push(letter),
            }
        }
        let keeping = |count: usize| -> String {
            let (head, tail) = (count.div_ceil(2), letters.len() - count / 2);
            let gap = (count < letters.len()).then_some(&'…');
            let kept = letters[..head].iter().chain(gap);
            kept.chain(&letters[tail..]).collect()
        };
        let mut choices = (0..=letters.len().min(MOST_LETTERS)).rev().map(keeping);
        let choice = choices.find(|text| self.width(text) <= room);
        choice.unwrap_or_default()
    }

    /// Writes rightwards from `left`, with the middle of the capitals at `y`. Returns where the text ends.
    pub fn write(self, canvas: &mut Canvas, left: i32, y: i32, text: &str) -> i32 {
        let baseline = y as f32 + (self.size * 0.34).round();
        let mut x = left as f32;
        for letter in text.chars() {
            let glyph = FONT.glyph_id(letter);
            let glyph = glyph.with_scale_and_position(self.size, point(x, baseline));
            if let Some(outline) = FONT.outline_glyph(glyph) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, cover| {
                    let (x, y) = (corner.x as i32 + x as i32, corner.y as i32 + y as i32);
                    // Thin strokes on a dark page look fainter than they are.
                    canvas.tint(x, y, self.colour, f64::from(cover) * 1.15);
                });
            }
            x += self.advance(letter);
        }
        x.ceil() as i32
    }

    pub fn write_up_to(self, canvas: &mut Canvas, right: i32, y: i32, text: &str) {
        self.write(canvas, right - self.width(text), y, text);
    }

    pub fn write_centred(self, canvas: &mut Canvas, x: i32, y: i32, text: &str) {
        self.write(canvas, x - self.width(text) / 2, y, text);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_keeps_both_of_its_ends() {
        let name = format!("rifle_{}_07", "x".repeat(5000));
        let fitted = LABEL.fit(&name, 150);
        assert!(fitted.starts_with("rifle_") && fitted.ends_with("_07") && fitted.contains('…'));
        assert!((135..=150).contains(&LABEL.width(&fitted)), "{fitted}");
    }

    #[test]
    fn letters_that_cannot_be_drawn_are_spelt_by_number() {
        assert_eq!(LABEL.fit("шаг\t音", 500), r"шаг\u{9}\u{97f3}");
    }
}

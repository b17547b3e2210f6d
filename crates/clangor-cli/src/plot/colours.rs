//! The colour scheme. Wherever two colours must be told apart, shape or brightness differs too.

/// Red, green and blue.
pub type Colour = [u8; 3];

pub const PAGE: Colour = [22, 24, 29];
pub const PANEL: Colour = [33, 36, 44];
pub const GRID: Colour = [54, 58, 69];
pub const TEXT: Colour = [228, 231, 237];
pub const MUTED: Colour = [152, 159, 173];

pub const BLUE: Colour = [72, 140, 212];
pub const PALE_BLUE: Colour = [150, 202, 250];
pub const GREEN: Colour = [84, 200, 160];
pub const SLATE: Colour = [112, 120, 146];
pub const RED: Colour = [255, 98, 98];
pub const AMBER: Colour = [255, 190, 80];

/// Few enough that every colour in a picture fits a palette, which makes the file a third of the size.
const SHADES: f64 = 48.0;

fn shade(share: f64) -> f64 {
    (share.clamp(0.0, 1.0) * SHADES).round() / SHADES
}

/// From black at 0 to pale yellow at 1, evenly to the eye.
pub fn heat(share: f64) -> Colour {
    colorous::MAGMA.eval_continuous(shade(share)).as_array()
}

/// From blue at 0, through the panel's own colour, to amber at 1.
pub fn less_or_more(share: f64) -> Colour {
    let signed = 2.0 * shade(share) - 1.0;
    let extreme = if signed < 0.0 { [90, 180, 255] } else { AMBER };
    mix(PANEL, extreme, signed.abs())
}

pub fn mix(from: Colour, to: Colour, share: f64) -> Colour {
    let part = |index: usize| f64::from(from[index]) * (1.0 - share) + f64::from(to[index]) * share;
    [0, 1, 2].map(|index| part(index).round() as u8)
}

//! The rules once more, as plainly as they can be put, and sharing no code with the engine.
//!
//! Positions are worked in `f64`. So an answer is `None` where the console's rounding could move it by one.

use std::f64::consts::PI;

pub type Point = [f32; 3];

fn whole(value: f64, margin: f64) -> Option<i32> {
    let [low, high] = [value - margin, value + margin].map(|it| it.clamp(0.0, 127.0) as i32);
    (low == high).then_some(low)
}

fn offset(point: Point, eye: Point) -> [f64; 3] {
    [0, 1, 2].map(|axis| f64::from(point[axis]) - f64::from(eye[axis]))
}

/// Clamped to 0 to 127.
pub fn raw(range: f64, velocity: i8, decay: i16, source: Point, eye: Point) -> Option<i32> {
    let [x, y, z] = offset(source, eye);
    let left = range * f64::from(decay) / 256.0 - (x * x + y * y + z * z).sqrt();
    whole(f64::from(velocity) * (left.max(0.0) / 10.0) / 100.0, 1e-3)
}

pub fn hum(source: Point, eye: Point, transparency: f32) -> Option<i32> {
    let raw = raw(15_000.0, 64, 128, source, eye)?;
    whole(f64::from(raw) * f64::from(transparency), 1e-4)
}

/// The pan, and whether the source is behind.
pub fn pan(source: Point, eye: Point, view_point: Point) -> Option<(i32, bool)> {
    let units = |point| {
        let [x, y, _] = offset(point, eye);
        (32_768.0 * (PI + y.atan2(x)) / PI - 32_768.0) as i32
    };
    let answers = [-1, 0, 1].map(|error| {
        let angle = (units(source) - units(view_point) + error).rem_euclid(65_536);
        let pan = 63.0 - 63.0 * (PI * f64::from(angle) / 32_768.0).sin();
        (pan as i32, (16_385..=49_151).contains(&angle))
    });
    (answers[0] == answers[1] && answers[1] == answers[2]).then_some(answers[0])
}

/// The volume registers for a sample at full volume, in the middle.
pub fn volumes(velocity: i32, expression: i32, pan: i32) -> [i32; 2] {
    let first = (127 * 127 * 127 * velocity) >> 14;
    let second = (128 * (expression * 128 / 127) * first) >> 14;
    let pan = (pan - 64).clamp(-63, 63);
    let far = (63 - pan.abs()) * 128 / 63;
    let sides = if pan > 0 { [far, 128] } else { [128, far] };
    sides.map(|side| ((side * second) >> 7).min(0x3FFF))
}

/// The level on each tick, for a key that comes up on tick `released`.
pub fn envelope([one, two]: [u16; 2], released: usize, ticks: usize) -> Vec<i32> {
    let bits =
        |register: u16, low: u32, count: u32| i32::from(register >> low) & ((1 << count) - 1);
    let (mut phase, mut level, mut counter, mut levels) = ('a', 0, 0, Vec::new());
    for tick in 0..ticks {
        levels.push(level);
        if phase == 'a' && level == 0x7FFF {
            phase = 'd';
        }
        if phase == 'd' && level <= (bits(one, 0, 4) + 1) * 0x800 {
            phase = 's';
        }
        if tick == released {
            (phase, counter) = ('r', 0);
        }
        let (exponential, down, shift, code, frozen) = match phase {
            'a' => (
                bits(one, 15, 1),
                0,
                bits(one, 10, 5),
                bits(one, 8, 2),
                bits(one, 8, 7) == 127,
            ),
            'd' => (1, 1, bits(one, 4, 4), 0, false),
            's' => (
                bits(two, 15, 1),
                bits(two, 14, 1),
                bits(two, 8, 5),
                bits(two, 6, 2),
                bits(two, 6, 7) == 127,
            ),
            _ => (
                bits(two, 5, 1),
                1,
                bits(two, 0, 5),
                0,
                bits(two, 0, 5) == 31,
            ),
        };
        let mut step = if down == 1 { code - 8 } else { 7 - code } << (11 - shift).max(0);
        let mut increment = 0x8000 >> (shift - 11).max(0);
        if exponential == 1 && down == 0 && level > 0x6000 {
            match shift {
                ..10 => step /= 4,
                10 => (step, increment) = (step / 2, increment / 2),
                _ => increment /= 4,
            }
        }
        if exponential == 1 && down == 1 {
            step = (step * level) >> 15;
        }
        counter += if frozen { increment } else { increment.max(1) };
        if counter & 0x8000 != 0 {
            (counter, level) = (0, (level + step).clamp(0, 0x7FFF));
        }
    }
    levels
}

//! The chip's reverb over whole signals, straight from its registers, with wide numbers and full filters.

use super::presets::REGISTERS;

const RING_BYTES: [i64; 9] = [
    0x26C0, 0x1F40, 0x4840, 0x6FE0, 0xADE0, 0xF6C0, 0x18040, 0x18040, 0x3C00,
];
const TAPS: [i64; 39] = [
    -1, 0, 2, 0, -10, 0, 35, 0, -103, 0, 266, 0, -616, 0, 1332, 0, -2960, 0, 10_246, 16_384,
    10_246, 0, -2960, 0, 1332, 0, -616, 0, 266, 0, -103, 0, 35, 0, -10, 0, 2, 0, -1,
];

fn clip(value: i64) -> i64 {
    value.clamp(-32_768, 32_767)
}

fn product(value: i64, register: i64) -> i64 {
    (value * i64::from(register as i16)).div_euclid(32_768)
}

fn filter(signal: &[[i64; 2]], divisor: i64) -> Vec<[i64; 2]> {
    let at = |frame: usize, side: usize| {
        let taps = signal[..=frame].iter().rev().zip(TAPS);
        clip(
            taps.map(|(x, tap)| x[side] * tap)
                .sum::<i64>()
                .div_euclid(divisor),
        )
    };
    (0..signal.len())
        .map(|frame| [at(frame, 0), at(frame, 1)])
        .collect()
}

pub fn reverb(mode: u8, timing: Option<(u8, u8)>, volume: i16, dry: &[[i16; 2]]) -> Vec<[i16; 2]> {
    let column = usize::from(mode - 1);
    let mut r = REGISTERS.map(|row| i64::from(row[column]));
    if let Some((delay, feedback)) = timing {
        let d = 32 * (i64::from(delay) + 1);
        (r[10], r[11]) = (2 * d - r[0], d - r[1]);
        (r[12], r[16]) = (r[13] + d, r[17] + d);
        (r[26], r[27]) = (r[28] + d, r[29] + d);
        r[7] = 258 * i64::from(feedback) % 65_536;
    }
    let len = RING_BYTES[column] / 2;
    let mut ring = vec![0; len as usize];

    let dry: Vec<_> = dry.iter().map(|frame| frame.map(i64::from)).collect();
    let mut wet = vec![[0; 2]; dry.len()];
    for (step, [left, right]) in filter(&dry, 32_768).into_iter().step_by(2).enumerate() {
        let at = |units: i64, back: i64| (step as i64 + 4 * units - back).rem_euclid(len) as usize;
        let (left, right) = (clip(product(left, r[30])), clip(product(right, r[31])));
        for (input, m, d) in [
            (left, 10, 16),
            (right, 11, 17),
            (left, 18, 25),
            (right, 19, 24),
        ] {
            let before = ring[at(r[m], 1)];
            let sum = clip(input + product(ring[at(r[d], 0)], r[7]) - before);
            ring[at(r[m], 0)] = clip(product(sum, r[2]) + before);
        }
        let combs = [0, 1].map(|side| {
            let comb = |(m, v): (usize, usize)| product(ring[at(r[m + side], 0)], r[v]);
            clip([(12, 3), (14, 4), (20, 5), (22, 6)].map(comb).iter().sum())
        });
        for (side, mut y) in combs.into_iter().enumerate() {
            for (m, d, v) in [(26 + side, 0, 8), (28 + side, 1, 9)] {
                let z = ring[at(r[m] - r[d], 0)];
                let w = clip(y - product(z, r[v]));
                ring[at(r[m], 0)] = w;
                y = clip(product(w, r[v]) + z);
            }
            wet[2 * step][side] = clip(product(y, volume.into()));
        }
    }
    let wet = filter(&wet, 16_384).into_iter();
    wet.map(|frame| frame.map(|sample| sample as i16)).collect()
}

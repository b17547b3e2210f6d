//! The pure functions, against the same rules written out plainly in double precision.

use clangor::law::thug;
use clangor_testkit::Random;

use super::assert_all_near;
use super::vectors::CURVES;
use crate::trials::{CASES, between, is_nearly_whole};

fn dropoff(curve: &str, x: f64) -> f64 {
    match curve {
        _ if x >= 1.0 => 0.0,
        "standard" => 100.0 * ((1.0 - x * x) + 3.0 * (1.0 - x)) / 4.0,
        "linear" => 100.0 * (1.0 - x),
        "exponential" => 100.0 * (1.0 - x).powi(2),
        _ => 100.0 * (1.0 - x).sqrt(),
    }
}

fn five_speakers(x: f64, z: f64, volume: f64) -> [f64; 5] {
    let angle = x.atan2(-z).to_degrees().rem_euclid(360.0);
    let triangle = |start: f64, peak: f64, end: f64| match angle {
        _ if angle < start || angle > end => 0.0,
        _ if angle < peak => (angle - start) / (peak - start),
        _ => (end - angle) / (end - peak),
    };
    let gains = [
        triangle(240.01, 330.0, 359.99),
        triangle(0.01, 30.0, 119.99),
        triangle(330.01, 360.0, 361.0) + triangle(-1.0, 0.0, 29.99),
        triangle(120.01, 240.0, 329.99),
        triangle(30.01, 120.0, 239.99),
    ];
    let gains = gains.map(|weight| (90.0 * weight).to_radians().sin());
    let root = gains.iter().map(|gain| gain * gain).sum::<f64>().sqrt();
    gains.map(|gain| gain * volume / root)
}

#[test]
fn distance_placement_and_gain_agree_on_random_cases() {
    let mut random = Random(1);
    for case in 0..CASES {
        let offset = [(); 3].map(|()| between(&mut random, -800.0, 800.0));
        let drawn = [(300.0, 3000.0), (0.0, 200.0), (0.0, 1000.0), (0.0, 100.0)]
            .map(|(least, most)| between(&mut random, least, most));
        let ([x, y, z], [radius, instance, loaded, master]) =
            (offset.map(f64::from), drawn.map(f64::from));
        let (d, (word, curve, _)) = ((x * x + y * y + z * z).sqrt(), CURVES[case % 4]);

        let volume = dropoff(word, d / radius);
        assert_all_near(&[curve.volume(d as f32, drawn[0])], &[volume], 2e-3);
        assert_all_near(
            &thug::five_speakers(offset, volume as f32),
            &five_speakers(x, z, volume),
            1e-3,
        );
        let p = (1.0 - x / d) / 2.0;
        let (left, right) = (volume * (1.0 - (1.0 - p).powi(2)), volume * (1.0 - p * p));
        let five = thug::spread(thug::two_channels(offset, volume as f32));
        assert_all_near(
            &five,
            &[left, right, (left + right) / 2.0, left / 2.0, right / 2.0],
            1e-3,
        );

        let percent = f64::from(five[0]) * instance * 50.0 * loaded * master / 1e8;
        let effect = thug::effect_volume(five[0], drawn[1], drawn[2], drawn[3]);
        let gains = [
            thug::pc_gain(effect),
            thug::pc_stream_gain(five[0], drawn[3]),
        ];
        assert_all_near(
            &gains,
            &[percent.min(100.0) / 200.0, left * master / 20_000.0],
            1e-5,
        );
        let hundredths = 2000.0 * (percent.min(100.0) / 100.0).log10();
        if percent >= 100.0 || !is_nearly_whole(hundredths, 2e-3) {
            assert_eq!(thug::xbox_level(effect), hundredths.max(-6400.0) as i32);
        }
    }
}

#[test]
fn doppler_and_tracking_agree_on_random_cases() {
    let mut random = Random(2);
    for _ in 0..CASES {
        let [pitch, delta, dt] = [(10.0, 200.0), (-500.0, 500.0), (0.01, 0.1)]
            .map(|(least, most)| between(&mut random, least, most));
        let ratio = if delta.abs() > 360.0 {
            1.0
        } else {
            1.0 - f64::from(delta) / (12_320.0 * f64::from(dt))
        };
        assert_all_near(
            &[thug::doppler(pitch, delta, dt)],
            &[f64::from(pitch) * ratio],
            1e-3,
        );

        let (d, r) = (random.below(3000) as i32, random.below(2000) as i32);
        assert_eq!(thug::is_stopped(d as f32, r as f32), d >= r + 480);
        let delay = (d >= r + 240).then(|| (333 + 1000 * (d - r) / 600) as u32);
        assert_eq!(thug::restart_delay(d as f32, r as f32), delay);
    }
}

#[test]
fn streams_agree_on_random_cases() {
    let mut random = Random(3);
    for _ in 0..CASES {
        let held = [(); 3].map(|()| (random.below(8) > 0, random.below(3), random.below(3)));
        let priority = random.below(3);
        let mut weakest = 0;
        for slot in 1..3 {
            if (held[slot].1, held[slot].2) < (held[weakest].1, held[weakest].2) {
                weakest = slot;
            }
        }
        let free = held.iter().position(|slot| !slot.0);
        let expected = free.or((priority >= held[weakest].1).then_some(weakest));
        let slots = held
            .map(|(is_busy, priority, frame)| is_busy.then_some((priority as f32, frame as u64)));
        assert_eq!(thug::stream_slot(&slots, priority as f32), expected);
    }
}

#[test]
fn shuffles_agree_on_random_cases() {
    let mut random = Random(4);
    for _ in 0..CASES {
        let (seed, count) = (random.below(1 << 32) as i32, 1 + random.below(80));
        let last = random.below(count) as u32;
        let [mut s, mut a, mut b] = [i64::from(seed), 314_159_265, 178_453_311];
        let mut draw = |n: usize| {
            let wrapped = |wide: i64| i64::from(wide as i32);
            s = wrapped(s * a + b);
            a = wrapped((a ^ s) + (s >> 4));
            b = wrapped(b + (s >> 3) - 0x1010_1010);
            (s & 0xffff) as usize * n / 65_536
        };
        let mut tracks: Vec<u32> = (0..count as u32).collect();
        let mut expected = tracks.clone();
        for _ in 0..2000 {
            expected.swap(draw(count), draw(count));
        }
        if expected[0] == last && count > 1 {
            expected.swap(0, 1 + draw(count - 1));
        }
        thug::Random::new(seed).shuffle(&mut tracks, last);
        assert_eq!(tracks, expected);
    }
}

#[test]
fn checksums_agree_on_random_cases() {
    let mut random = Random(5);
    for _ in 0..CASES {
        let name: String = (0..random.below(24))
            .map(|_| char::from(32 + random.below(95) as u8))
            .collect();
        // The unreflected form of the same polynomial, on mirrored bytes.
        let mut crc = u32::MAX;
        for byte in name.to_lowercase().replace('/', "\\").bytes() {
            crc ^= u32::from(byte).reverse_bits();
            for _ in 0..8 {
                crc = if crc >> 31 == 1 {
                    (crc << 1) ^ 0x04c1_1db7
                } else {
                    crc << 1
                };
            }
        }
        assert_eq!(thug::checksum(&name), crc.reverse_bits());
    }
}

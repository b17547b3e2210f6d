//! The pure functions, against worked values.

use clangor::law::thug::*;

use super::{ahead, assert_all_near, towards};
use crate::trials::wild_triples;

/// Degrees to the right, and the percentages in the front left, front right, centre, rear left and rear right.
pub const BEARINGS: [(f32, [f64; 5]); 7] = [
    (0.0, [0.0, 0.0, 100.0, 0.0, 0.0]),
    (15.0, [0.0, 70.71, 70.71, 0.0, 0.0]),
    (30.0, [0.0, 100.0, 0.0, 0.0, 0.0]),
    (60.0, [0.0, 86.61, 0.0, 0.0, 49.99]),
    (90.0, [0.0, 49.99, 0.0, 0.0, 86.61]),
    (180.0, [0.0, 0.0, 0.0, 70.71, 70.71]),
    (270.0, [49.99, 0.0, 0.0, 86.61, 0.0]),
];

/// The percentages at a quarter, a half and three quarters of the radius.
pub const CURVES: [(&str, Dropoff, [f64; 3]); 4] = [
    ("standard", Dropoff::Standard, [79.6875, 56.25, 29.6875]),
    ("linear", Dropoff::Linear, [75.0, 50.0, 25.0]),
    ("exponential", Dropoff::Exponential, [56.25, 25.0, 6.25]),
    (
        "inv_exponential",
        Dropoff::InverseExponential,
        [86.6025, 70.7107, 50.0],
    ),
];

/// The first three orders of eight tracks.
pub const ORDERS: [[u32; 8]; 3] = [
    [7, 1, 2, 6, 3, 4, 0, 5],
    [0, 7, 4, 5, 3, 6, 1, 2],
    [6, 3, 1, 2, 0, 5, 7, 4],
];

#[test]
fn checksums_match_the_published_vectors() {
    for (name, expected) in [
        ("standard", 0xef08_2878),
        ("linear", 0xf221_474c),
        ("exponential", 0x9706_104b),
        ("inv_exponential", 0x0ca6_4c41),
        ("MusicVolume", 0xabd4_a575),
        ("MusicStreamVolume", 0x73f8_e03b),
        ("DebugSoundFx", 0xd7bb_618d),
        ("a", 0x1748_41bc),
        ("123456789", 0x340b_c6d9),
        ("music/Song", 0xdf83_6f15),
        ("MUSIC\\SONG", 0xdf83_6f15),
        ("song", 0xcc12_115e),
        ("", 0xffff_ffff),
    ] {
        assert_eq!(checksum(name), expected, "{name}");
    }
}

#[test]
fn the_curves_match_the_published_vectors() {
    for (_, curve, expected) in CURVES {
        assert_all_near(
            &[255.0, 510.0, 765.0].map(|inches| curve.volume(inches, 1020.0)),
            &expected,
            1e-4,
        );
        assert_eq!(
            [0.0, 1020.0, 5000.0].map(|inches| curve.volume(inches, 1020.0)),
            [100.0, 0.0, 0.0]
        );
    }
}

#[test]
fn placement_matches_the_published_vectors() {
    for (degrees, expected) in BEARINGS {
        assert_all_near(
            &five_speakers(towards(degrees, 50.0), 100.0),
            &expected,
            0.006,
        );
    }
    assert_eq!(
        five_speakers([0.0, 9.0, 0.0], 100.0),
        [0.0, 0.0, 100.0, 0.0, 0.0]
    );
    for (degrees, expected) in [
        (0.0, [75.0, 75.0]),
        (30.0, [43.75, 93.75]),
        (90.0, [0.0, 100.0]),
    ] {
        assert_all_near(
            &two_channels(towards(degrees, 50.0), 100.0),
            &expected,
            1e-4,
        );
    }
}

#[test]
fn the_gain_chain_matches_the_published_vector() {
    let sides = two_channels(ahead(510.0), Dropoff::Standard.volume(510.0, 1020.0));
    let gains = spread(sides).map(|channel| pc_gain(effect_volume(channel, 100.0, 100.0, 100.0)));
    assert_all_near(
        &gains,
        &[0.105469, 0.105469, 0.105469, 0.052734, 0.052734],
        1e-6,
    );
    assert_eq!(
        [500.0, 50.0, 0.01, 0.0].map(xbox_level),
        [0, -602, -6400, -6400]
    );
}

#[test]
fn doppler_matches_the_published_vectors() {
    let pitches = [-10.0, 10.0, 400.0].map(|growth| doppler(100.0, growth, 1.0 / 60.0));
    assert_all_near(&pitches, &[104.870, 95.130, 100.0], 1e-3);
}

#[test]
fn streams_match_the_published_vector() {
    let slots = [Some((50.0, 1)), Some((40.0, 9)), Some((40.0, 5))];
    assert_eq!(
        [40.0, 39.0].map(|priority| stream_slot(&slots, priority)),
        [Some(2), None]
    );
}

#[test]
fn the_generator_and_the_shuffle_match_the_published_vectors() {
    let mut random = Random::new(107_482_099);
    assert_eq!(
        [(); 8].map(|()| random.below(100)),
        [55, 70, 85, 23, 94, 53, 56, 8]
    );
    let (mut random, mut last) = (Random::default(), 0);
    for expected in ORDERS {
        let mut tracks = [0, 1, 2, 3, 4, 5, 6, 7];
        random.shuffle(&mut tracks, last);
        assert_eq!(tracks, expected);
        last = tracks[7];
    }
}

#[test]
fn wild_arguments_give_answers_in_range() {
    let is_percentage = |volume: &f32| (0.0..=100.001).contains(volume);
    for wild @ [a, b, c] in wild_triples() {
        assert!(
            CURVES
                .iter()
                .all(|(_, curve, _)| is_percentage(&curve.volume(a, b)))
        );
        assert!(spread(two_channels(wild, 100.0)).iter().all(is_percentage));
        assert!(five_speakers(wild, 100.0).iter().all(is_percentage));
        let gain = pc_gain(effect_volume(a, b, c, pc_stream_gain(a, b)));
        assert!(gain.is_nan() || (0.0..=0.5).contains(&gain));
        assert!((-6400..=0).contains(&xbox_level(a)));
        assert!(a.is_finite() || doppler(100.0, a, b) == 100.0);
        assert!(restart_delay(a, b).map_or(!is_stopped(a, b), |delay| delay >= 333));
        assert!(stream_slot(&[Some((a, 0)), Some((b, u64::MAX))], c).is_none_or(|slot| slot < 2));
        assert_eq!(stream_slot(&[], a), None);
        assert!(Random::new(a as i32).below(b as u32) < (b as u32).max(1));
    }
    let mut only = [u32::MAX];
    Random::default().shuffle(&mut [], 0);
    Random::default().shuffle(&mut only, u32::MAX);
    assert_eq!(only, [u32::MAX]);
}

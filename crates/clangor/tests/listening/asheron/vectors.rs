//! The pure functions, against worked values.

use clangor::law::asheron::*;

use crate::rig::{assert_gains, assert_near};
use crate::trials::wild_triples;

#[test]
fn levels_match_the_published_vectors() {
    let vectors = [
        (0.0, 1.0, 1.0, Some(0)),
        (5.0, 1.0, 1.0, Some(0)),
        (5.2, 1.0, 1.0, Some(0)),
        (5.3, 1.0, 1.0, Some(-1)),
        (10.0, 1.0, 1.0, Some(-12)),
        (20.0, 1.0, 1.0, Some(-24)),
        (30.0, 1.0, 1.0, Some(-31)),
        (94.0, 1.0, 1.0, Some(-50)),
        (95.0, 1.0, 1.0, None),
        (10.0, 1.0, 0.5, Some(-18)),
        (1.0, 10.0, 0.5, Some(-6)),
        (200.0, 10.0, 1.0, Some(-44)),
        (1.0, 0.0, 1.0, None),
        (f32::NAN, 1.0, 1.0, None),
    ];
    for (distance, volume, slider, decibels) in vectors {
        assert_eq!(level(distance, volume, slider), decibels, "at {distance}");
    }
}

#[test]
fn pans_match_the_published_vectors() {
    let vectors = [
        ([10.0, 0.0, 0.0], 0.0, 15),
        ([-10.0, 0.0, 0.0], 0.0, -15),
        ([0.0, 10.0, 0.0], 0.0, 0),
        ([0.0, -10.0, 0.0], 0.0, 0),
        ([10.0, 10.0, 0.0], 0.0, 10),
        ([10.0, -10.0, 0.0], 0.0, 10),
        ([-10.0, 10.0, 0.0], 0.0, -10),
        ([20.0, 10.0, 0.0], 0.0, 13),
        ([4.9, 0.0, 0.0], 0.0, 0),
        ([10.0, 0.0, 0.0], 90.0, 0),
        ([0.0, 0.0, 10.0], 0.0, 0),
        ([0.0, 0.0, 10.0], 45.0, 10),
    ];
    for (source, heading, decibels) in vectors {
        assert_eq!(
            pan(source, [0.0; 3], heading),
            decibels,
            "{source:?} heading {heading}"
        );
    }
}

#[test]
fn pan_lowers_only_the_far_side() {
    let vectors = [
        (0, 0, [1.0, 1.0]),
        (0, 15, [0.177828, 1.0]),
        (0, -14, [1.0, 0.199526]),
        (-18, 10, [0.039811, 0.125893]),
    ];
    for (level, pan, expected) in vectors {
        assert_gains(gains(level, pan).map(f64::from), expected);
    }
}

#[test]
fn the_slider_applied_twice_matches_the_published_vectors() {
    // Centred ambience or a wave's hook, and then placed ambience.
    assert_eq!(level(0.0, 0.5, 0.5), Some(-12));
    assert_eq!(level(2.0, 0.5, 0.5), Some(-12));
    assert_eq!(level(10.0, 0.5 * 0.8, 0.5), Some(-26));
}

#[test]
fn the_audible_radius_is_where_the_level_gives_out() {
    for (slider, metres) in [(1.0, 94.18), (0.5, 66.60), (0.1, 29.78)] {
        let radius = audible_radius(1.0, slider);
        assert_near!(radius.into(), metres, 0.02);
        assert_eq!(level(radius - 0.01, 1.0, slider), Some(-50));
        assert_eq!(level(radius + 0.01, 1.0, slider), None);
    }
    assert_eq!(audible_radius(100.0, 0.002), 0.0);
}

#[test]
fn a_constant_power_panner_at_the_azimuth_has_the_same_balance() {
    assert_near!(azimuth(15, 1.0).into(), 0.776, 5e-4);
    for pan in -15..=15 {
        let turn = (45.0 + 45.0 * f64::from(azimuth(pan, 30.0)) / 30.0).to_radians();
        assert_near!(20.0 * (turn.sin() / turn.cos()).log10(), pan.into(), 1e-4);
    }
}

/// A full ring with these priorities.
fn ring(cursor: usize, priority: impl Fn(usize) -> f32) -> Ring {
    let mut ring = Ring::default();
    (0..16).for_each(|slot| assert_eq!(ring.claim(priority(slot)), Some(slot)));
    ring.release(cursor - 1);
    ring.claim(priority(cursor - 1));
    assert_eq!(ring.cursor(), cursor);
    ring
}

#[test]
fn the_ring_matches_the_published_vectors() {
    let claim = |mut ring: Ring, priority| (ring.claim(priority), ring.cursor());
    assert_eq!(claim(Ring::default(), 0.3), (Some(0), 1));

    let mut two_free = ring(14, |_| 0.5);
    two_free.release(3);
    two_free.release(9);
    assert_eq!(claim(two_free, 0.0), (Some(3), 4));

    let two_lower = ring(5, |slot| match slot {
        2 => 0.1,
        7 => 0.4,
        _ => 0.5,
    });
    assert_eq!(claim(two_lower, 0.5), (Some(7), 8));
    assert_eq!(claim(ring(5, |_| 0.5), 0.5), (None, 5));
}

#[test]
fn tables_match_the_published_vectors() {
    let vectors = [
        (1, 0.9, 0),
        (2, 0.99, 0),
        (3, 0.49, 0),
        (3, 0.5, 1),
        (4, 0.999, 2),
    ];
    for (rows, draw, expected) in vectors {
        assert_eq!(row(rows, draw, false), Some(expected));
    }
    assert_eq!(row(4, 0.999, true), Some(3));
    assert!(passes(16_383, 0.5) && !passes(16_384, 0.5));
    assert!(passes(32_767, 1.0) && !passes(0, 0.0));
    let mut random = Random::new(1);
    assert_eq!(
        [(); 5].map(|()| random.roll()),
        [41, 18_467, 6334, 26_500, 19_169]
    );
}

#[test]
fn cell_weights_match_the_published_vectors() {
    for (distance, weight) in [(10.0, 1.0), (40.0, 0.25), (120.0, 0.027778), (121.0, 0.0)] {
        assert_near!(cell_weight(distance).into(), weight, 1e-6);
    }
}

#[test]
fn wild_arguments_give_answers_in_range() {
    let mut ring = Ring::default();
    for wild @ [a, b, c] in wild_triples() {
        assert!(level(a, b, c).is_none_or(|level| level >= -50));
        assert!(pan(wild, [c, a, b], b).abs() <= 15 && pan([9.0; 3], [0.0; 3], a).abs() <= 15);
        assert!(gains(a as i32, b as i32).iter().all(|&gain| gain > 0.0));
        assert!(azimuth(a as i32, 1.0).abs() < 0.777);
        assert!(level(0.0, a, b).is_some() || audible_radius(a, b) == 0.0);
        assert!((0.0..=1.0).contains(&cell_weight(a)));
        assert!(!passes(a as u16, f32::NAN));
        for (rows, can_be_last) in [(0, false), (0, true), (3, false), (usize::MAX, true)] {
            assert!(row(rows, a, can_be_last).map_or(rows == 0, |row| row < rows));
        }
        ring.release(b as usize);
        assert!(ring.claim(a).is_none_or(|slot| slot < 16));

        let entries = [Ambient::new(a, b, c, a), Ambient::new(1.0, 0.0, a, b)];
        let mut ambience = Ambience::new(entries, 1);
        let named = [0, 1, 2, usize::MAX];
        for listener in [[0.0; 3], wild] {
            ambience.listen_from(
                listener,
                [(wild, &named[..]), ([30.0; 3], &named), (wild, &[])],
            );
            assert!(
                wild.iter()
                    .all(|&time| ambience.due(time.into()).count() <= 2)
            );
        }
    }
    let mut empty = Ambience::new([], 0);
    empty.listen_from([0.0; 3], [([0.0; 3], [0])]);
    assert_eq!(empty.due(0.0).count(), 0);
}

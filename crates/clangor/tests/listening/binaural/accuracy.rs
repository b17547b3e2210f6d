use std::sync::LazyLock;

use super::cues::*;
use super::*;

static MEASURED: LazyLock<Vec<([f32; 3], Cues)>> = LazyLock::new(|| {
    let all = measured(KEMAR);
    (all.iter().map(|(place, mix)| (*place, Cues::of(mix)))).collect()
});

/// Checks the delay, and the levels of the octaves that the rate has room for.
#[track_caller]
fn assert_within_bounds(rate: u32, wanted: &[([f32; 3], Cues)]) {
    let worst = worst_errors(binaural(), rate, wanted);
    assert!(worst.delay <= 50.0, "{worst:?} at {rate} Hz");
    for (error, centre) in worst.levels.into_iter().zip(OCTAVES) {
        assert!(
            error <= 2.0 || centre > f64::from(rate) / 5.0,
            "{worst:?} at {rate} Hz"
        );
    }
}

#[test]
fn every_measured_direction_has_the_delay_and_levels_of_direct_convolution() {
    assert_eq!(MEASURED.len(), 710);
    assert_within_bounds(RATE, &MEASURED);
}

#[test]
fn half_way_between_two_measurements_the_cues_are_half_way_too() {
    let mut wanted = Vec::new();
    for &(place, cues) in &*MEASURED {
        let nearest = |is_candidate: &dyn Fn([f32; 3]) -> bool| {
            let nearness =
                |other: [f32; 3]| (0..3).map(|axis| place[axis] * other[axis]).sum::<f32>();
            let candidates = MEASURED.iter().filter(|(other, _)| is_candidate(*other));
            candidates.max_by(|a, b| nearness(a.0).total_cmp(&nearness(b.0)))
        };
        let beside =
            nearest(&|[x, y, z]| (y - place[1]).abs() < 1e-3 && place[0] * z - place[2] * x > 1e-3);
        let above = nearest(&|[_, y, _]| y > place[1] + 1e-3);
        for (other, its_cues) in beside.into_iter().chain(above) {
            let middle = [0, 1, 2].map(|axis| (place[axis] + other[axis]) / 2.0);
            wanted.push((middle, cues.combine(*its_cues, |a, b| (a + b) / 2.0)));
        }
    }
    assert_eq!(wanted.len(), 2 * 709);
    assert_within_bounds(RATE, &wanted);
}

#[test]
fn other_mix_rates_have_the_same_cues() {
    assert_within_bounds(44_100, &MEASURED);
    let some: Vec<_> = MEASURED.iter().copied().step_by(9).collect();
    for rate in [8_000, 22_050, 32_000, 96_000, 384_000] {
        assert_within_bounds(rate, &some);
    }
}

#[test]
fn every_mix_rate_has_the_same_level() {
    let level = |rate| {
        band_level(
            &rendered(binaural(), rate, &[towards(30.0, 0.0)])[0].right,
            1000.0,
            2.0,
        )
    };
    for rate in [8_000, 44_100, 192_000] {
        assert_near!(level(rate), level(RATE), 0.1);
    }
}

#[test]
fn front_differs_from_back_and_high_from_level_as_in_the_data() {
    let all = measured(KEMAR);
    let data = |place: [f32; 3]| {
        let is_there =
            |at: &[f32; 3]| (0..3).all(|axis| (at[axis] / 1.4 - place[axis]).abs() < 0.01);
        &all.iter().find(|(at, _)| is_there(at)).unwrap().1
    };
    // Third octaves from 1 to 12.7 kHz, at the nearer ear.
    let contrast = |one: &Mix, other: &Mix| -> Vec<f64> {
        let level = |mix: &Mix, band: u8| {
            band_level(&mix.right, 1000.0 * (f64::from(band) / 3.0).exp2(), 1.122)
        };
        (0..12)
            .map(|band| level(one, band) - level(other, band))
            .collect()
    };
    for (one, other) in [
        (towards(0.0, 0.0), towards(180.0, 0.0)),
        (towards(30.0, 0.0), towards(150.0, 0.0)),
        (towards(60.0, -20.0), towards(120.0, -20.0)),
        (towards(0.0, 0.0), towards(0.0, 60.0)),
        (towards(0.0, -40.0), towards(0.0, 40.0)),
        (towards(180.0, 0.0), towards(0.0, 90.0)),
        (towards(90.0, -30.0), towards(90.0, 30.0)),
    ] {
        let heard = rendered(binaural(), RATE, &[one, other]);
        let (heard, wanted) = (
            contrast(&heard[0], &heard[1]),
            contrast(data(one), data(other)),
        );
        let rms = |of: &dyn Fn(usize) -> f64| {
            ((0..12).map(|at| of(at).powi(2)).sum::<f64>() / 12.0).sqrt()
        };
        let (size, error) = (rms(&|at| wanted[at]), rms(&|at| heard[at] - wanted[at]));
        println!("{one:.1?} and {other:.1?} differ by {size:.1} dB, with an error of {error:.1}");
        assert!(error < 0.5 * size, "{heard:.1?} is not {wanted:.1?}");
    }
}

#[test]
fn below_the_lowest_measurement_a_sound_keeps_its_side_and_its_level() {
    let heard = rendered(
        binaural(),
        RATE,
        &[-40.0, -65.0, -90.0].map(|height| towards(90.0, height)),
    );
    let [edge, between, under] = [0, 1, 2].map(|at| Cues::of(&heard[at]).delay);
    assert_near!(between, edge / 2.0, 60.0);
    assert_near!(under, 0.0, 5.0);
    let bass = |at: usize| band_level(&heard[at].right, 250.0, 1.4);
    assert_near!(bass(2), bass(0), 3.0);
}

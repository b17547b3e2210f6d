//! All that a SoundFont 1 bank says is heard.

use std::f64::consts::TAU;

use super::rig::Source::Direct;
use super::rig::*;

fn playing(zones: Vec<ZoneRecord>, properties: &str) -> Pod {
    Pod::new(patch("it", 0, properties)).program(0, zones)
}

/// Which of the bank's sines are in a signal.
fn sines(signal: &Signal) -> Vec<i16> {
    let steady = signal.during(0.02..0.09);
    let is_heard = |hertz: &i16| steady.level_of(f64::from(*hertz)) > 0.01;
    (400..=1300).step_by(100).filter(is_heard).collect()
}

#[test]
fn f01_key_splits_layers_and_stereo_pairs_all_sound() {
    let splits = [
        [16, 17],
        [19, 21],
        [23, 24],
        [26, 28],
        [29, 31],
        [33, 35],
        [36, 38],
        [40, 41],
    ];
    let klaxons = || splits.into_iter().zip((400..).step_by(100));
    let note = |key| {
        let zones = klaxons().map(|(keys, hertz)| split(sine(hertz), keys));
        playing(zones.collect(), "").hear(Direct, it().note(key), 0.1)
    };
    for ([key, _], hertz) in klaxons() {
        assert_eq!(sines(&note(key)[0]), [hertz]);
    }
    assert_eq!(note(18)[0].peak(), 0.0);

    // Three layers of attack, over a rumble that outlasts them.
    let mut layers = vec![looped(sine(400), &[])];
    layers.extend([600, 900, 1300].map(|hertz| once(sine(hertz), &[])));
    let heard = playing(layers, "").hear(Direct, it(), 0.4);
    assert_eq!(sines(&heard[0]), [400, 600, 900, 1300]);
    assert_eq!(sines(&heard[0].during(0.2..0.3)), [400]);

    for properties in ["", r#"Speaker("front");"#] {
        let pair = vec![
            looped(sine(500), &[(PAN, 0)]),
            looped(sine(800), &[(PAN, 127)]),
        ];
        let heard = playing(pair, properties).hear(Direct, it(), 0.1);
        assert_eq!(
            [sines(&heard[0]), sines(&heard[1])],
            [[500], [800]],
            "{properties}"
        );
    }
}

#[test]
fn f02_root_keys_and_tuning_decide_the_pitch() {
    for (generators, key, cents) in [
        (&[(COARSE_TUNE, -12)][..], 60, -1200.0),
        (&[(SAMPLE_PITCH, 7200)], 60, -1200.0),
        (&[(ROOT_KEY, 36)], 36, 0.0),
        (&[(SAMPLE_PITCH, 6075)], 61, 25.0),
        (&[(SAMPLE_PITCH, 6555), (ROOT_KEY, 48)], 54, 45.0),
        (&[(COARSE_TUNE, -16), (FINE_TUNE, -20)], 60, -1620.0),
        // Tuning is no part of the bend, and goes beyond its range.
        (&[(ROOT_KEY, 16), (COARSE_TUNE, -25)], 16, -2500.0),
    ] {
        let heard =
            playing(vec![looped(sine(1000), generators)], "").hear(Direct, it().note(key), 0.3);
        assert_near!(
            cents_above(1000.0, &heard[0].during(0.05..0.25)),
            cents,
            0.05,
            "{generators:?}"
        );
    }
}

#[test]
fn a_program_is_found_by_its_number_and_not_its_place_in_the_file() {
    let pod = Pod::new(patch("it", 1, ""))
        .program(83, vec![looped(sine(400), &[])])
        .program(56, vec![looped(sine(500), &[])])
        .program(1, vec![looped(sine(600), &[])]);
    assert_eq!(sines(&pod.hear(Direct, it(), 0.1)[0]), [600]);
}

#[test]
fn f13_a_loop_keeps_to_its_region_and_runs_on_through_the_release() {
    // A boom of 400 Hz, and then a tail with 8 cycles in the loop's 349 frames.
    let tail = 8.0 * 44_100.0 / 349.0;
    for milliseconds in [1100, 1550, 3900] {
        let mut pod = Pod::new(patch("it", 0, ""));
        let boom = pod.sample(23_875, [23_517, 23_865], &|frame| {
            (TAU * frame * if frame < 23_000.0 { 400.0 } else { tail } / 44_100.0).sin()
        });
        let mut rig = pod
            .program(0, vec![looped(boom, &[(RELEASE, milliseconds)])])
            .rig();
        let play = rig.audio.play("it");
        rig.audio.at(1.5).stop(play);
        let release = f64::from(milliseconds) / 1000.0;
        let left = rig.run(1.6 + release).mix().left;
        assert_near!(left.during(0.1..0.5).level_of(400.0) / LEVEL, MIDDLE, 1e-3);
        assert!(left.during(0.6..1.5).thd_n(tail) < -60.0);

        // The card falls about 100 dB in the stated time.
        let quarter = 1.5 + release / 4.0;
        let level = left.during(quarter - 0.01..quarter + 0.01).level_of(tail);
        assert_near!(decibels(level / LEVEL / MIDDLE), -25.0, 1.2);
        assert_near!(left.sounding().end as f64 / 48_000.0, 1.5 + release, 0.02);
    }
}

#[test]
fn f14_each_zone_has_its_attenuation_its_filter_and_its_envelope() {
    let layers = vec![
        looped(sine(400), &[(ATTENUATION, 120)]),
        looped(sine(900), &[(ATTENUATION, 100)]),
    ];
    let heard = playing(layers, "").hear(Direct, it(), 0.3);
    for (hertz, steps) in [(400.0, 7.0), (900.0, 27.0)] {
        assert_near!(
            decibels(heard[0].level_of(hertz) / LEVEL / MIDDLE),
            -0.3125 * steps,
            0.03
        );
    }

    let click = |generators: &[_]| {
        playing(vec![once(CLICK, generators)], "")
            .hear(Direct, it(), 0.1)
            .remove(0)
    };
    let plain = click(&[]);
    assert_near!(cutoff(&click(&[(CUTOFF, 57)]), &plain), 710.0, 1.0);
    // At this setting the card loses 7.2 dB at 0 Hz, and its Q is 3.6.
    let resonant = click(&[(CUTOFF, 57), (RESONANCE, 87)]);
    let [floor, peak] = [0.0, 710.0].map(|hertz| decibels(response(&resonant, &plain, hertz)));
    assert_near!(floor, -7.2, 1.0);
    assert_near!(peak - floor, decibels(3.6), 1.5);

    let swell = playing(vec![looped(FLAT, &[(ATTACK, 400)])], "").hear(Direct, it(), 0.2);
    assert_near!(swell[0].at(0.1) / LEVEL / MIDDLE, 0.25, 2e-3);
}

#[test]
fn f21_a_note_has_an_attack_volume_and_an_attack_time() {
    let gain = |play, seconds: f64| {
        let heard = playing(vec![looped(FLAT, &[])], "").hear(Direct, play, seconds + 0.01);
        heard[0].at(seconds) / LEVEL / MIDDLE
    };
    assert_near!(gain(it().note_velocity(0.5), 0.05), midi_gain(64), 1e-3);
    assert_near!(
        gain(it().note_velocity(0.5).gain(0.75), 0.05),
        midi_gain(64) * midi_gain(95),
        1e-3
    );
    assert_near!(gain(it().attack_time(5.94), 2.97), 0.5, 1e-3);
}

use clangor::Interpolation::{self, Cubic, Linear, Sinc};
use clangor_testkit::{pcm_wav, with_loop};

use crate::rig::*;

fn play(wav: Vec<u8>, properties: &str, interpolation: Interpolation, seconds: f64) -> Signal {
    let mut rig = Rig::playing(
        wav,
        properties,
        Settings::default().interpolation(interpolation),
    );
    rig.audio.play("it");
    rig.run(seconds + 0.01).mix().left.during(0.0..seconds)
}

/// A steady tone at half of full scale, resampled.
fn tone(hertz: f64, rate: u32, pitch: f64, interpolation: Interpolation) -> Signal {
    let wav = float_wav(&[&Signal::tone(rate, hertz, 0.5, 1.0)]);
    play(
        wav,
        &format!("Looping(1); Pitch({pitch});"),
        interpolation,
        0.7,
    )
    .during(0.2..0.7)
}

#[test]
fn the_default_is_clean() {
    for (hertz, limit) in [(1000.0, -120.0), (10_000.0, -103.0), (15_000.0, -85.0)] {
        let mut rig = Rig::playing(
            float_wav(&[&Signal::tone(44_100, hertz, 0.5, 1.0)]),
            "",
            Settings::default(),
        );
        rig.audio.play("it");
        let signal = rig.run(0.7).mix().left.during(0.1..0.6);
        assert!(
            signal.thd_n(hertz) < limit,
            "{} dB at {hertz} Hz",
            signal.thd_n(hertz)
        );
        assert_near!(decibels(signal.level_of(hertz) / 0.5), 0.0, 0.15);
    }
}

#[test]
fn a_tone_pitched_past_the_top_leaves_no_alias() {
    for (hertz, pitch) in [
        (15_000.0, 2.0),
        (20_500.0, 1.5),
        (10_500.0, 3.0),
        (7_500.0, 5.0),
        (19_000.0, 7.0),
        (2_000.0, 17.0),
    ] {
        let alias = decibels(tone(hertz, 44_100, pitch, Sinc).rms() / (0.5 * CENTRE));
        assert!(alias < -78.0, "{alias} dB from {hertz} Hz at pitch {pitch}");
    }
}

#[test]
fn at_every_pitch_the_treble_is_level_and_clean() {
    for pitch in (0..40).map(|step| 0.9 + f64::from(step) * 0.033) {
        // It is 15 kHz in the source or in the output, whichever is higher.
        let hertz = (15_000.0 / pitch.max(1.0)).round();
        let signal = tone(hertz, 44_100, pitch, Sinc);
        let heard = hertz * f64::from(pitch as f32);
        assert_near!(
            decibels(signal.level_of(heard) / 0.5),
            0.0,
            0.15,
            "at pitch {pitch}"
        );
        assert!(
            signal.thd_n(heard) < -80.0,
            "{} dB at pitch {pitch}",
            signal.thd_n(heard)
        );
    }
}

#[test]
fn an_old_low_rate_asset_has_no_gritty_images() {
    let images = tone(4000.0, 11_025, 1.0, Sinc).thd_n(4000.0);
    assert!(images < -78.0, "{images} dB");
}

#[test]
fn cubic_and_linear_have_the_distortion_that_theory_gives_them() {
    assert_near!(tone(1000.0, 44_100, 1.0, Linear).thd_n(1000.0), -62.0, 1.0);
    assert_near!(tone(1000.0, 44_100, 1.0, Cubic).thd_n(1000.0), -90.0, 1.0);
}

#[test]
fn the_profile_chooses_the_interpolation() {
    let mut rig = Rig::new(
        &(sound("it", "tone", "Pitch(0.91875);") + &profile("Interpolation(\"linear\");")),
    );
    rig.audio.play("it");
    assert_near!(
        rig.run(0.5).mix().left.during(0.1..0.4).thd_n(918.75),
        -64.0,
        1.0
    );
}

#[test]
fn every_ratio_from_a_256th_to_16_plays_in_tune() {
    for interpolation in [Sinc, Cubic, Linear] {
        for ratio in [
            1.0 / 256.0,
            0.0301,
            0.5,
            0.999,
            1.0,
            1.001,
            1.9,
            2.0,
            2.01,
            3.7,
            4.0,
            7.3,
            11.0,
            16.0,
        ] {
            let hertz = if ratio < 0.1 { 4000.0 } else { 500.0 };
            let signal = tone(hertz, RATE, ratio, interpolation);
            let cents = 1200.0 * (signal.frequency() / (hertz * ratio)).log2();
            assert_near!(cents, 0.0, 0.05, "for {interpolation:?} at {ratio}");
            assert_near!(
                signal.level_of(hertz * ratio),
                0.5,
                0.015,
                "for {interpolation:?} at {ratio}"
            );
            assert!(
                interpolation != Sinc || signal.thd_n(hertz * ratio) < -80.0,
                "at {ratio}"
            );
        }
    }
}

#[test]
fn files_of_any_rate_play_in_tune_at_any_mix_rate() {
    for (file, mix) in [
        (320, 48_000),
        (8_000, 44_100),
        (22_050, 96_000),
        (192_000, 8_000),
        (48_000, 48_000),
    ] {
        let wav = pcm_wav(&[&Signal::tone(file, 50.0, 0.5, 1.0)]);
        let mut rig = Rig::playing(wav, "", Settings::default().rate(mix));
        rig.audio.play("it");
        let signal = rig.run(1.0).mix().left.during(0.1..0.9);
        assert_near!(signal.frequency(), 50.0, 0.002, "from {file} to {mix}");
        assert_near!(signal.level_of(50.0), 0.5, 0.001, "from {file} to {mix}");
    }
}

#[test]
fn a_file_at_the_mix_rate_comes_out_as_it_went_in() {
    let noise = noise(RATE, 4800, 0);
    assert_eq!(play(pcm_wav(&[&noise]), "", Sinc, 0.1), noise);
}

#[test]
fn a_looped_sine_equals_the_unbroken_one() {
    // Each cycle is 63 frames.
    let cycles = |count: usize| {
        float_wav(&[&Signal::from_fn(44_100, 63 * count, |frame| {
            (std::f64::consts::TAU * (frame % 63) as f64 / 63.0).sin() / 2.0
        })])
    };
    for interpolation in [Sinc, Cubic, Linear] {
        for pitch in [48_000.0 / 44_100.0, 1.0, 0.37, 5.5] {
            let unbroken = play(
                cycles(1500),
                &format!("Pitch({pitch});"),
                interpolation,
                0.3,
            );
            for looped in [cycles(1), cycles(30), with_loop(cycles(30), 100..226)] {
                let looped = play(
                    looped,
                    &format!("Pitch({pitch}); Looping(1);"),
                    interpolation,
                    0.3,
                );
                assert_eq!(
                    looped.distance_from(&unbroken),
                    0.0,
                    "{interpolation:?} at {pitch}"
                );
            }
        }
    }
}

#[test]
fn the_part_before_a_loop_region_plays_once_and_a_one_shot_ignores_the_region() {
    let steps = Signal::from_fn(RATE, 14_400, |frame| [0.125, 0.25, 0.5][frame / 4800]);
    let wav = with_loop(float_wav(&[&steps]), 4800..9600);
    let at_tenths = |signal: Signal| [0.05, 0.15, 0.25, 0.35].map(|time| signal.at(time));
    assert_eq!(
        at_tenths(play(wav.clone(), "Looping(1);", Sinc, 0.4)),
        [0.125, 0.25, 0.25, 0.25]
    );
    assert_eq!(at_tenths(play(wav, "", Sinc, 0.4)), [0.125, 0.25, 0.5, 0.0]);
}

#[test]
fn a_loop_end_one_frame_past_the_file_is_clamped_with_a_warning() {
    let wav = with_loop(
        float_wav(&[&Signal::tone(RATE, 1000.0, 0.5, 0.1)]),
        480..4801,
    );
    let mut rig = Rig::playing(wav, "Looping(1);", Settings::default());
    let [warning] = rig.audio.diagnostics() else {
        panic!("{:?}", rig.audio.diagnostics())
    };
    assert!(
        warning.to_string().contains("it.wav") && warning.message().contains("loop"),
        "{warning}"
    );
    rig.audio.play("it");
    assert!(rig.run(0.5).mix().left.thd_n(1000.0) < -120.0);
}

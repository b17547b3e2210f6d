//! The peak and loudness that a render reports.

use std::f64::consts::{FRAC_PI_4, TAU};

use clangor_testkit::{Signal, decibels, float_wav};

use crate::desk::Desk;

/// The number before `unit`, where that comes last in the text.
#[track_caller]
fn figure(text: &str, unit: &str) -> f64 {
    let (before, _) = text.rsplit_once(&format!(" {unit}")).expect(text);
    before.rsplit(' ').next().unwrap().parse().unwrap()
}

#[track_caller]
fn assert_figure(text: &str, unit: &str, expected: f64, tolerance: f64) {
    let error = figure(text, unit) - expected;
    assert!(error.abs() <= tolerance, "not {expected} {unit}: {text}");
}

#[test]
fn a_tone_has_the_loudness_that_the_standard_gives_it() {
    // By BS.1770, a 1 kHz sine in both front speakers reads as its own peak, and in one 3.01 dB less.
    let desk = Desk::new();
    for (options, loss) in [("", 0.0), ("--layout mono", 3.01), ("--rate 96000", 0.0)] {
        let words = format!("render p --sound hum --seconds 2 -o - {options}");
        let said = desk.run(&words, 0);
        assert!(said.out.starts_with(b"RIFF"));
        assert_figure(&said.err, "LUFS", decibels(0.25) - loss, 0.06);
    }
}

#[test]
fn the_true_peak_lies_between_the_samples() {
    let desk = Desk::with(r#"Sound() { Name("high"); SampleList() { Sample("high"); } }"#);
    let fade = |frame: f64| (TAU * frame / 96_000.0).sin().powi(2);
    let wave = |frame: f64| 0.5 * fade(frame) * (TAU * frame / 4.0 + FRAC_PI_4).sin();
    let high = Signal::from_fn(48_000, 48_000, |frame| wave(frame as f64));
    desk.write("p/high.wav", float_wav(&[&high]));
    let said = desk.run("render p --sound high -o out.wav", 0);
    assert_figure(&said.err, "dBFS", decibels(0.5) - 3.01, 0.06);
    assert_figure(&said.err, "dBTP", decibels(0.5), 0.2);
}

#[test]
fn a_short_render_is_measured_over_one_block_and_silence_is_called_so() {
    let desk = Desk::with(r#"Sound() { Name("faint"); Inherit("hum"); Gain(0.0002); }"#);
    let said = desk.run("render p --sound beep -o out.wav", 0);
    said.mentions(&["LUFS over 0.4 s"]);
    // The tone fills a quarter of the block.
    assert_figure(&said.err, "LUFS", decibels(0.25) - 6.02, 0.1);
    let said = desk.run("render p --scene late --seconds 0.2 -o out.wav", 0);
    said.mentions(&["`out.wav`: silence."]);
    let said = desk.run("render p --sound faint --seconds 1 -o out.wav", 0);
    said.mentions(&["peak -80.0 dBFS", "below -70 LUFS"]);
}

#[test]
fn speakers_count_by_their_angle() {
    let scene = |name: &str, degrees: f64| {
        let (x, z) = (degrees.to_radians().sin(), -degrees.to_radians().cos());
        format!(
            r#"Scene() {{ Name("{name}"); Duration(1); At(0) {{ PlayAt("hum", {x:.6}, 0, {z:.6}); }} }}"#
        )
    };
    let desk = Desk::with(
        &[
            scene("a90", 90.0),
            scene("a110", 110.0),
            scene("a150", 150.0),
        ]
        .concat(),
    );
    for (options, weight) in [
        ("a110 --layout 5.1", 1.49),
        ("a90 --layout 7.1", 1.49),
        ("a150 --layout 7.1", 0.0),
    ] {
        let said = desk.run(&format!("render p -o out.wav --scene {options}"), 0);
        assert_figure(&said.err, "LUFS", decibels(0.25) - 3.01 + weight, 0.1);
    }
}

#[test]
fn ffmpeg_measures_the_demo_alike() {
    let desk = Desk::new();
    for layout in ["stereo", "5.1"] {
        let said = desk.run(&format!("demo -o d.wav --seconds 12 --layout {layout}"), 0);
        let words = "-nostats -i d.wav -af ebur128=peak=true:framelog=verbose -f null -";
        let report = desk.tool("ffmpeg", words).err;
        let (_, summary) = report.rsplit_once("Integrated loudness:").unwrap();
        let loudness = figure(summary.split_once("Threshold").unwrap().0, "LUFS");
        assert_figure(&said.err, "LUFS", loudness, 0.11);
        assert_figure(&said.err, "dBTP", figure(summary, "dBFS"), 0.11);
    }
}

use std::process::Command;

use clangor::Simd;
use clangor_testkit::Signal;
use serde_json::json;

use crate::desk::{Desk, Said, largest_error, tone};

const BUSY: &str = r#"
Sound() { Name("vary"); Inherit("hum"); Pitch(0.8); PitchDev(0.2); }
Scene() { Name("busy"); Duration(0.5); At(0) {
    Place("car", -9, 0, -2); Move("car", 9, 0, -2, 0.5); Play("vary", "car"); Play("vary");
} }"#;

#[test]
fn a_sound_starts_on_frame_0_and_ends_with_its_sample() {
    let desk = Desk::new();
    let said = desk.run("render p --sound beep -o out.wav", 0);
    assert!(said.mentions(&["0.10 seconds", "out.wav"]).out.is_empty());
    for side in desk.audio("out.wav") {
        assert_eq!(side.len(), 4800);
        assert!(largest_error(&side, &tone(), 0.5) < 1e-6);
    }
}

#[test]
fn a_cue_falls_on_its_frame_and_a_scene_lasts_its_duration() {
    let [left, _] = Desk::new().render("--scene late");
    assert_eq!(left.len(), 48_000);
    assert_eq!(left.during(0.0..0.25).peak(), 0.0);
    assert!(largest_error(&left[12_000..], &tone(), 0.5) < 1e-6);
}

#[test]
fn a_loop_lasts_ten_seconds_and_seconds_overrides_any_length() {
    let desk = Desk::new();
    for (options, frames) in [
        ("--sound hum", 480_000),
        ("--sound hum --seconds 0.25", 12_000),
        ("--sound beep --seconds 0.001", 48),
        ("--scene late --seconds 0.5", 24_000),
        ("--scene late --seconds 2", 96_000),
    ] {
        assert_eq!(desk.render(options)[0].len(), frames, "{options}");
    }
}

#[test]
fn each_format_and_rate_holds_the_same_tone() {
    let desk = Desk::new();
    for (format, rate) in [("f32", 96_000), ("s24", 44_100), ("s16", 8_000)] {
        let options = format!("--sound hum --seconds 1 --format {format} --rate {rate}");
        let [left, _] = desk.render(&options);
        let words = "-v error -show_entries stream=codec_name,sample_rate,channels,duration_ts \
                     -of csv=p=0 out.wav";
        let probe = Said::by(desk.prepare(Command::new("ffprobe"), words), 0);
        assert_eq!(
            probe.text().trim(),
            format!("pcm_{format}le,{rate},2,{rate}")
        );

        let sample = |frame| (std::f64::consts::TAU * 1000.0 * frame as f64 / rate as f64).cos();
        let cosine: Vec<_> = (100..rate).map(|frame| sample(frame) as f32).collect();
        assert!(largest_error(&left[100..], &cosine, 0.25) < 1e-3, "{rate}");
    }
}

#[test]
fn every_instruction_set_gives_the_same_bytes() {
    let desk = Desk::with(BUSY);
    assert!(desk.render("--scene busy --simd scalar")[0].peak() > 0.2);
    for (word, simd) in [
        ("auto", Simd::Auto),
        ("avx2", Simd::Avx2),
        ("avx512", Simd::Avx512),
    ] {
        let words = format!("render p --scene busy --simd {word} -o -");
        if simd.is_available() {
            assert!(desk.run(&words, 0).out == desk.read("out.wav"), "{word}");
        } else {
            desk.run(&words, 2).mentions(&["does not have"]);
        }
    }
}

#[test]
fn the_seed_is_0_unless_given() {
    let desk = Desk::with(BUSY);
    let plain = desk.render("--scene busy");
    assert!(plain == desk.render("--scene busy --seed 0"));
    assert!(plain != desk.render("--scene busy --seed 1"));
}

#[test]
fn linear_interpolation_by_option_or_profile_puts_a_frame_midway() {
    let desk = Desk::with(r#"Profile() { Name("old"); Interpolation("linear"); }"#);
    let source = tone();
    let midpoints: Vec<_> = source
        .windows(2)
        .map(|two| two[0].midpoint(two[1]))
        .collect();
    let error = |option| {
        let [left, _] = &desk.render(&format!("--sound beep --rate 96000 {option}"));
        let odd_frames = &Signal::split(48_000, 2, left)[1];
        largest_error(odd_frames, &midpoints, 0.5)
    };
    assert!(error("--interpolation linear") < 1e-6);
    assert!(error("--profile old") < 1e-6);
    assert!(error("--profile old --interpolation cubic") > 1e-4);
}

#[test]
fn the_trace_has_a_line_for_each_outcome() {
    let desk = Desk::with(
        r#"Profile() { Name("tiny"); Voices(1); Instances(1); }
        Sound() { Name("meek"); Inherit("hum"); Gain(0.1); Priority(0.1); MaxDistance(10); }
        Sound() { Name("never"); Inherit("beep"); PlayProbability(0); }
        Scene() { Name("story"); Duration(1);
            At(0) { Place("e", 0, 0, -50); Play("meek", "e"); }
            At(0.125) { Play("never"); }
            At(0.25) { Place("e", 0, 0, -1); }
            At(0.5) { Play("beep"); }
        }"#,
    );
    desk.render("--scene story --profile tiny --trace t.jsonl");
    let mut trace = desk.trace("t.jsonl");
    // A move is heard from the start of the block in which it falls.
    let returned = trace[3].as_object_mut().unwrap().remove("time").unwrap();
    assert!((returned.as_f64().unwrap() - 0.25).abs() < 0.02);
    let expected = json!([
        { "time": 0.0, "event": "start", "sound": "meek", "sample": "tone" },
        { "time": 0.0, "event": "virtual", "sound": "meek", "sample": "tone", "reason": "out of range" },
        { "time": 0.125, "event": "refuse", "sound": "never", "reason": "probability" },
        { "event": "audible", "sound": "meek", "sample": "tone" },
        { "time": 0.5, "event": "steal", "sound": "meek", "sample": "tone", "reason": "instance limit", "by": "beep" },
        { "time": 0.5, "event": "start", "sound": "beep", "sample": "tone" },
        { "time": 0.6, "event": "stop", "sound": "beep", "sample": "tone", "reason": "finished" },
    ]);
    assert_eq!(json!(trace), expected);
}

//! `--plot`, read back from its pixels.

use std::ops::Range;

use clangor_testkit::{Signal, float_wav};

use crate::desk::Desk;
use crate::picture::{AMBER, BLUE, GREEN, Picture, RED, SLATE};

#[track_caller]
fn plot(desk: &Desk, options: &str) -> Picture {
    desk.run(&format!("render p -o out.wav --plot out.png {options}"), 0);
    Picture::read(desk, "out.png")
}

/// To within the half width of a mark.
#[track_caller]
fn assert_stretches(found: Vec<Range<f64>>, expected: &[(f64, f64)]) {
    let is_near = |(found, expected): (&Range<f64>, &(f64, f64))| {
        (found.start - expected.0).abs() < 0.008 && (found.end - expected.1).abs() < 0.008
    };
    let is_right = found.len() == expected.len() && found.iter().zip(expected).all(is_near);
    assert!(is_right, "{found:?} is not {expected:?}");
}

#[test]
fn the_three_panels_show_a_sound_at_its_time_and_its_frequency() {
    for seconds in [1.0, 20.0] {
        let (start, stop) = (0.25 * seconds, 0.6 * seconds);
        let desk = Desk::with(&format!(
            r#"Scene() {{ Name("s"); Duration({seconds}); At({start}) {{ Play("hum"); }} At({stop}) {{ Stop("hum", 0); }} }}"#
        ));
        let picture = plot(&desk, "--scene s");
        let [left, _, spectra, voices] = &picture.panels()[..] else {
            panic!("{:?}", picture.panels());
        };
        // The peak is 0.25, on a scale up to 0.5.
        let tops = left.start..left.start + left.len() * 3 / 10;
        assert_stretches(picture.stretches(&tops, BLUE), &[(0.25, 0.6)]);
        assert_stretches(picture.stretches(voices, GREEN), &[(0.25, 0.6)]);

        let brightness =
            |share: f64, y: usize| picture.at(share, y).map(u32::from).iter().sum::<u32>();
        let most = spectra.clone().map(|y| brightness(0.4, y)).max().unwrap();
        let rows: Vec<_> = spectra
            .clone()
            .filter(|&y| brightness(0.4, y) == most)
            .collect();
        let share = (spectra.end - rows[rows.len() / 2]) as f64 / spectra.len() as f64;
        let hertz = 25.0 * (24_000.0_f64 / 25.0).powf(share);
        assert!((hertz / 1000.0 - 1.0).abs() < 0.05, "{hertz} Hz");
        assert!(most > 600 && brightness(0.2, rows[0]) < 10 && brightness(0.7, rows[0]) < 10);
    }
}

#[test]
fn the_timeline_shows_overlaps_thefts_refusals_and_virtual_stretches() {
    let desk = Desk::with(
        r#"Sound() { Name("far"); Inherit("hum"); MaxDistance(10); }
        Sound() { Name("pair"); Inherit("hum"); MaxInstances(2); Steal("oldest"); }
        Sound() { Name("rare"); Inherit("beep"); PlayInterval(5); }
        Scene() { Name("s"); Duration(2);
            At(0) { Place("e", 0, 0, -2); Play("far", "e"); }
            At(0.2) { Play("pair"); } At(0.4) { Play("rare"); } At(0.6) { Play("pair"); }
            At(1) { Place("e", 0, 0, -50); } At(1.4) { Play("pair"); } At(1.6) { Play("rare"); }
        }"#,
    );
    let picture = plot(&desk, "--scene s");
    let [.., far, pair, rare] = &picture.panels()[..] else {
        panic!("{:?}", picture.panels());
    };
    assert_stretches(picture.stretches(far, GREEN), &[(0.0, 0.5)]);
    assert_stretches(picture.stretches(far, SLATE), &[(0.5, 1.0)]);
    let [one, two, after] = [0.2, 0.5, 0.9].map(|share| picture.depth(pair, share, GREEN));
    assert!(one > 0 && two == 2 * one && after == two);
    assert_stretches(picture.stretches(pair, AMBER), &[(0.7, 0.7)]);
    assert_stretches(picture.stretches(rare, GREEN), &[(0.2, 0.25)]);
    assert_stretches(picture.stretches(rare, RED), &[(0.8, 0.8)]);
}

#[test]
fn a_crowd_is_a_graph_and_the_sound_that_was_refused_keeps_its_row() {
    let mut text = r#"Sound() { Name("never"); Inherit("beep"); PlayProbability(0); }"#.to_owned();
    let mut cues = String::new();
    for index in 0..200 {
        text += &format!(r#"Sound() {{ Name("n{index}"); Inherit("hum"); Gain(0.001); }}"#);
        // 47 sounds get a row. Of the rest, 77 start at once and 77 half-way.
        cues += &format!(
            r#"At({}) {{ Play("n{index}"); }}"#,
            if index < 123 { 0.0 } else { 0.5 }
        );
    }
    text +=
        &format!(r#"Scene() {{ Name("s"); Duration(1); {cues} At(0.8) {{ Play("never"); }} }}"#);
    let picture = plot(&Desk::with(&text), "--scene s");
    let panels = picture.panels();
    assert_eq!(panels.len(), 3 + 48);
    assert_stretches(picture.stretches(&panels[49], RED), &[(0.8, 0.8)]);
    let [half, all] = [0.25, 0.75].map(|share| picture.depth(&panels[50], share, GREEN));
    assert!(all > 40 && all.abs_diff(2 * half) <= 1, "{half} and {all}");
}

#[test]
fn clipping_is_marked_where_and_in_the_channel_that_it_happens() {
    let desk = Desk::with(
        r#"Profile() { Name("raw"); Inherit("modern"); Limiter(0); }
        Sound() { Name("spike"); Pan(1); SampleList() { Sample("spike"); } }"#,
    );
    let spike = Signal::from_fn(
        48_000,
        480_000,
        |frame| if frame == 144_000 { 1.1 } else { 0.0 },
    );
    desk.write("p/spike.wav", float_wav(&[&spike]));
    let picture = plot(&desk, "--sound spike --profile raw");
    let panels = picture.panels();
    assert_stretches(picture.stretches(&panels[0], RED), &[]);
    assert_stretches(picture.stretches(&panels[1], RED), &[(0.3, 0.3)]);
}

#[test]
fn every_layout_gets_a_lane_for_each_channel_however_short_the_render() {
    let desk = Desk::new();
    for (options, lanes) in [
        ("--layout mono --seconds 0.01 --rate 8000", 1),
        ("--layout binaural --seconds 0.000001", 2),
        ("--layout quad --seconds 0.01 --rate 384000", 4),
        ("--layout 5.0", 5),
        ("--layout 5.1", 6),
        ("--layout 7.1 --seconds 0.0001", 8),
    ] {
        let picture = plot(&desk, &format!("--sound beep {options}"));
        assert_eq!(picture.panels().len(), lanes + 2, "{options}");
    }
}

#[test]
fn the_bytes_are_the_same_each_time_and_the_audio_is_unchanged() {
    let desk = Desk::new();
    desk.run("demo --seconds 6 -o a.wav --plot a.png --simd scalar", 0);
    let said = desk.run("demo --seconds 6 -o b.wav --plot -", 0);
    assert!(said.out == desk.read("a.png"));
    desk.run("demo --seconds 6 -o c.wav", 0);
    assert!(desk.read("a.wav") == desk.read("c.wav"));
}

#[test]
fn a_plot_replaces_no_input_and_no_other_output() {
    let desk = Desk::new();
    for (options, status, phrase) in [
        (
            "-o out.wav --plot p/tone.wav",
            2,
            "both an input and an output",
        ),
        ("-o out.wav --plot ./out.wav", 2, "`--plot` and `-o`"),
        ("-o - --plot -", 2, "`--plot` and `-o`"),
        ("-o out.wav --plot t --trace t", 2, "`--plot` and `--trace`"),
        ("-o out.wav --plot nowhere/out.png", 1, "nowhere/out.png"),
    ] {
        let said = desk.run(&format!("render p --sound beep {options}"), status);
        said.mentions(&[phrase]);
        assert!(desk.outputs().is_empty(), "{options}");
    }
    let said = desk.run(
        "midi p/sounds.snd --bank p/tone.wav -o out.wav --plot p/tone.wav",
        2,
    );
    said.mentions(&["both an input and an output"]);
    desk.run("demo --plot out.png", 2).mentions(&["--output"]);
}

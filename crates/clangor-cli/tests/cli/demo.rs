use std::fs;

use clangor_testkit::{Signal, decibels};

use crate::desk::Desk;

#[test]
fn init_writes_a_clean_project_that_renders_as_the_demo_does() {
    let desk = Desk::new();
    desk.run("init new/start", 0);
    assert_eq!(desk.run("check new/start --json", 0).text(), "[]\n");
    desk.run("render new/start --scene harbour -o mine.wav", 0);
    desk.run("demo -o demo.wav", 0).mentions(&["`demo.wav`"]);
    assert!(desk.read("mine.wav") == desk.read("demo.wav"));
}

#[test]
fn init_writes_nothing_if_one_file_is_in_the_way() {
    let desk = Desk::new();
    desk.write("p/music.snd", "mine");
    desk.run("init p", 1).mentions(&["music.snd", "exists"]);
    assert_eq!(desk.read("p/music.snd"), b"mine");
    assert_eq!(fs::read_dir(desk.path("p")).unwrap().count(), 3);
}

#[test]
fn the_walk_changes_the_steps_and_shuts_out_the_sea_and_the_tune_ends_on_a_bar() {
    let desk = Desk::new();
    desk.run("demo -o demo.wav --trace t", 0);
    let mut starts = desk.trace("t");
    starts.retain(|line| line["event"] == "start");
    let sounds = starts.iter().filter_map(|line| line["sound"].as_str());
    let mut ground: Vec<_> = sounds.filter_map(|it| it.strip_prefix("step_")).collect();
    ground.dedup();
    assert_eq!(ground, ["shingle", "planks", "stone", "planks"]);
    // The theme starts at 3 s, and has bars of 2.4 s.
    let ending = starts.iter().find(|line| line["sound"] == "last_chord");
    assert_eq!(ending.unwrap()["time"], 24.6);

    // Between notes, only the sea and the launch reach above 9 kHz.
    let highs = desk.reference("demo.wav -ac 1 -af highpass=9000,highpass=9000,highpass=9000");
    let highs = &Signal::split(48_000, 1, &highs)[0];
    let (outside, inside) = (highs.during(12.5..12.8), highs.during(15.4..15.7));
    let loss = decibels(outside.rms() / inside.rms());
    assert!(loss > 15.0, "{loss} dB");
}

#[test]
fn the_demo_is_comfortably_loud_and_begins_and_ends_gently() {
    let desk = Desk::new();
    desk.run("demo -o demo.wav --trace t", 0);
    for side in desk.audio("demo.wav") {
        assert_eq!(side.len(), 32 * 48_000);
        assert!(side.peak() < 0.8, "the limiter begins at 0.89");
        assert!(side.during(0.0..0.1).peak() < 0.01);
        assert!(side.during(31.9..32.0).peak() < 0.001);
    }
    let trace = desk.trace("t");
    assert!(trace.iter().all(|line| line["event"] != "refuse"));
    let last_track = trace.iter().find(|line| line["sample"] == "music_box_2");
    assert_eq!(last_track.unwrap()["time"], 1.8);

    let words = "-nostats -i demo.wav -af ebur128=framelog=verbose -f null -";
    let report = desk.tool("ffmpeg", words).err;
    let mut words = report.split_whitespace().skip_while(|word| *word != "I:");
    let lufs: f64 = words.nth(1).unwrap().parse().unwrap();
    assert!((lufs + 18.0).abs() < 1.0, "{lufs} LUFS");
}

use clangor_testkit::Signal;

use crate::desk::Desk;

/// Each layout's option and ffmpeg's name for it, and ffmpeg's name for the speaker at each bearing.
type Ring = (&'static str, &'static str, &'static [(&'static str, f64)]);

#[rustfmt::skip]
pub const RINGS: [Ring; 4] = [
    ("quad", "quad", &[("FL", -45.0), ("FR", 45.0), ("BL", -135.0), ("BR", 135.0)]),
    ("5.0", "5.0", FIVE),
    ("5.1", "5.1", FIVE),
    ("7.1", "7.1", &[("FL", -30.0), ("FR", 30.0), ("FC", 0.0), ("SL", -90.0), ("SR", 90.0), ("BL", -150.0), ("BR", 150.0)]),
];
#[rustfmt::skip]
const FIVE: &[(&str, f64)] = &[("FL", -30.0), ("FR", 30.0), ("FC", 0.0), ("BL", -110.0), ("BR", 110.0)];

const TURN: f64 = 0.125;

/// A desk whose scene `tour` beeps at each speaker in turn.
pub fn tour(speakers: &[(&str, f64)]) -> Desk {
    let beeps = speakers.iter().enumerate().map(|(turn, (_, bearing))| {
        let (x, ahead) = bearing.to_radians().sin_cos();
        let (time, x, z) = (turn as f64 * TURN, 5.0 * x, -5.0 * ahead);
        format!("At({time}) {{ PlayAt(\"wide\", {x:.6}, 0, {z:.6}); }}")
    });
    Desk::with(&format!(
        r#"Sound() {{ Name("wide"); Inherit("beep"); MinDistance(10); }}
        Scene() {{ Name("tour"); Duration(1); {} }}"#,
        beeps.collect::<String>()
    ))
}

/// Checks that a channel has the beep of its `own` turn at full level, and nothing of the others.
#[track_caller]
pub fn assert_only_turn(channel: &Signal, own: Option<usize>, what: &str) {
    for turn in 0..8 {
        let start = turn as f64 * TURN;
        let level = channel.during(start..start + 0.1).peak();
        let expected = if own == Some(turn) { 0.25 } else { 0.0 };
        assert!(
            (level - expected).abs() < 1e-3,
            "{what}, turn {turn}: {level}"
        );
    }
}

#[test]
fn a_sound_at_a_speaker_is_in_the_channel_that_ffmpeg_gives_its_name() {
    for (layout, name, speakers) in RINGS {
        let desk = tour(speakers);
        desk.run(
            &format!("render p --scene tour --layout {layout} -o out.wav"),
            0,
        );
        assert_eq!(desk.probe("out.wav", "channel_layout"), name);
        let owners = speakers
            .iter()
            .enumerate()
            .map(|(turn, (speaker, _))| (*speaker, Some(turn)));
        for (speaker, turn) in owners.chain(layout.ends_with(".1").then_some(("LFE", None))) {
            let samples = desk.reference(&format!("out.wav -af pan=mono|c0={speaker}"));
            let channel = &Signal::split(48_000, 1, &samples)[0];
            assert_only_turn(channel, turn, &format!("{speaker} of {layout}"));
        }
    }
}

#[test]
fn every_format_and_the_demo_keep_the_layout() {
    let desk = Desk::new();
    for format in ["s16", "s24"] {
        desk.run(
            &format!("render p --sound beep --layout 7.1 --format {format} -o out.wav"),
            0,
        );
        let facts = desk.probe("out.wav", "codec_name,channel_layout");
        assert_eq!(facts, format!("pcm_{format}le,7.1"));
    }
    desk.run("demo --seconds 1 --layout 5.1 -o out.wav", 0);
    assert_eq!(desk.probe("out.wav", "channel_layout"), "5.1");
}

#[test]
fn mono_is_one_channel_at_full_level() {
    let desk = Desk::new();
    desk.run("render p --sound beep --layout mono -o out.wav", 0);
    assert_eq!(desk.probe("out.wav", "channels,duration_ts"), "1,4800");
    assert_eq!(desk.reference("out.wav")[0], 0.25);
}

const KEMAR: &str = "/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa";

#[test]
fn binaural_is_two_channels_in_which_the_farther_ear_hears_a_little() {
    let desk = tour(&[("right", 90.0)]);
    desk.run("render p --scene tour --layout binaural -o out.wav", 0);
    assert_eq!(desk.probe("out.wav", "channels"), "2");
    let samples = desk.reference("out.wav");
    let ears = Signal::split(48_000, 2, &samples);
    assert!((0.05..0.8).contains(&(ears[0].rms() / ears[1].rms())));

    desk.run(
        &format!("render p --scene tour --layout binaural --hrtf {KEMAR} -o own.wav"),
        0,
    );
    assert!(desk.reference("own.wav") == samples);
}

#[test]
fn a_sofa_file_must_be_one_and_be_for_binaural_output_and_is_never_overwritten() {
    let desk = Desk::new();
    let render = |options, status| desk.run(&format!("render p --sound beep {options}"), status);
    render("--layout binaural --hrtf p/tone.wav -o out.wav", 1)
        .mentions(&["`p/tone.wav`", "not a SOFA file"]);
    render("--hrtf p/tone.wav -o out.wav", 2).mentions(&["`--layout binaural`"]);
    assert!(desk.outputs().is_empty());

    let kemar = std::fs::read(KEMAR).unwrap();
    desk.write("ears.sofa", &kemar);
    for options in [
        "--layout binaural --hrtf ears.sofa -o ears.sofa",
        "--layout binaural --hrtf ears.sofa -o out.wav --trace ears.sofa",
    ] {
        render(options, 2).mentions(&["both an input and an output"]);
    }
    assert!(desk.read("ears.sofa") == kemar);
}

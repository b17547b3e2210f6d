//! `diff`, on the sounds of Chromium B.S.U. with differences that sox and ffmpeg make.

use serde_json::{Value, json};

use crate::desk::Desk;

const WAVS: &str = "/usr/share/games/chromium-bsu/wav";
/// Each sound, its time, and its share on the right.
const CUES: [(&str, f64, f64); 7] = [
    ("life_add", 0.2, 0.2),
    ("boom", 0.9, 0.8),
    ("power", 1.5, 0.5),
    ("exploStd", 2.4, 0.1),
    ("life_lose", 3.1, 0.7),
    ("boom", 4.3, 0.3),
    ("exploPop", 4.8, 0.9),
];

/// Mixes the cues, with sox's effects for each.
pub fn scene(desk: &Desk, name: &str, effects: impl Fn(usize) -> String) {
    let mut parts = String::new();
    for (index, (sound, time, right)) in CUES.into_iter().enumerate() {
        let (effects, left) = (effects(index), 1.0 - right);
        let words = format!(
            "{WAVS}/{sound}.wav -e float {index}.wav gain -12 {effects} rate 32000 remix 1v{left} 1v{right} pad {time}"
        );
        desk.tool("sox", &words);
        parts += &format!("-v 1 {index}.wav ");
    }
    desk.tool("sox", &format!("-m {parts} {name} pad 0 7 trim 0 7"));
}

/// A desk with the scene as `a.wav`.
pub fn reference() -> Desk {
    let desk = Desk::new();
    scene(&desk, "a.wav", |_| String::new());
    desk
}

#[track_caller]
pub fn differences(desk: &Desk, files: &str, verdict: &str) -> Value {
    let report = desk.run(&format!("diff {files} --json"), 0).json();
    assert_eq!(report["verdict"], verdict, "{report:#}");
    report["differences"].clone()
}

/// Compares `a.wav` with a copy that has been through sox's effects.
#[track_caller]
pub fn after(desk: &Desk, effects: &str, verdict: &str) -> Value {
    desk.tool("sox", &format!("-R a.wav -e float b.wav {effects}"));
    differences(desk, "a.wav b.wav", verdict)
}

/// Each has a key, its true value and a tolerance.
#[track_caller]
pub fn assert_figures(found: &Value, expected: &[(&str, f64, f64)]) {
    for (key, value, tolerance) in expected {
        let error = found[key].as_f64().map(|found| found - value);
        assert!(
            error.is_some_and(|it| it.abs() <= *tolerance),
            "{key} is not {value}: {found:#}"
        );
    }
}

#[test]
fn time_is_found_to_a_fraction_of_a_frame_either_way_and_across_rates() {
    let desk = reference();
    // 370,001 frames at eight times the rate are 46,250 and an eighth.
    let found = after(
        &desk,
        "rate 256000 pad 370001s rate 44100 gain -4.5",
        "matching",
    );
    let late = 370_001.0 / 256.0;
    assert_figures(
        &found,
        &[
            ("offset_ms", late, 1e-4),
            ("level_db", -4.5, 0.01),
            ("speed_ppm", 0.0, 0.0),
        ],
    );
    assert!(found["residual_db"].as_f64().unwrap() < -70.0, "{found:#}");
    let found = differences(&desk, "b.wav a.wav", "matching");
    assert_figures(
        &found,
        &[("offset_ms", -late, 1e-4), ("level_db", 4.5, 0.01)],
    );

    let found = after(&desk, "trim 3.2 0.5", "matching");
    assert_figures(&found, &[("offset_ms", -3200.0, 1e-4)]);
    assert_eq!(found["overlap"], json!([3.2, 3.7]));
}

#[test]
fn drift_level_and_balance_are_found_under_noise() {
    let desk = reference();
    desk.tool(
        "sox",
        "a.wav c.wav remix 1v0.5 2v0.25 speed 1.00008 rate 48000 pad 9 1",
    );
    desk.tool("sox", "-R c.wav n.wav synth whitenoise gain -45");
    desk.tool("sox", "-m -v 1 c.wav -v 1 n.wav b.wav");
    let found = differences(&desk, "a.wav b.wav", "matching");
    assert_figures(
        &found,
        &[
            ("offset_ms", 9000.0, 0.002),
            ("speed_ppm", 80.0, 0.5),
            ("balance_db", -6.02, 0.1),
        ],
    );
    // What is left is the noise, up to 45% of A's rate.
    let power = |name| {
        desk.audio(name)
            .map(|side| side.during(9.0..16.0).rms().powi(2))
            .iter()
            .sum::<f64>()
    };
    let noise = power("n.wav") * 14_400.0 / 24_000.0;
    let residual = 10.0 * (noise / (noise + power("c.wav"))).log10();
    assert_figures(&found, &[("residual_db", residual, 0.3)]);
}

#[test]
fn a_filter_is_not_taken_for_a_change_of_speed() {
    let desk = Desk::new();
    for (sound, filter) in [("exploStd", "highpass 200"), ("power", "lowpass 2000")] {
        desk.tool("sox", &format!("{WAVS}/{sound}.wav -e float a.wav gain -6"));
        let found = after(&desk, filter, "matching");
        assert_figures(&found, &[("speed_ppm", 0.0, 0.0)]);
    }
}

#[test]
fn a_file_that_is_played_at_another_rate_has_its_exact_pitch() {
    let desk = Desk::new();
    for (sound, cents) in [
        ("boom", 7.0),
        ("exploBig", -1200.0),
        ("life_add", 1200.0),
        ("music_menu", -333.0),
    ] {
        desk.tool("sox", &format!("{WAVS}/{sound}.wav a.wav"));
        let found = after(
            &desk,
            &format!("gain -6 speed {cents}c rate 48000 pad 0.5"),
            "matching",
        );
        assert_figures(
            &found,
            &[
                ("pitch_cents", cents, 0.001),
                ("offset_ms", 500.0, 0.001),
                ("level_db", -6.0, 0.01),
            ],
        );
    }
}

#[test]
fn sounds_that_are_on_time_but_out_of_tune_have_their_pitch() {
    let desk = reference();
    for cents in [4.0, -100.0, 700.0, 1200.0] {
        scene(&desk, "b.wav", |_| format!("speed {cents}c"));
        let found = differences(&desk, "a.wav b.wav", "alike");
        assert_figures(
            &found,
            &[
                ("pitch_cents", cents, 0.2),
                ("offset_ms", 0.0, 15.0),
                ("speed_ppm", 0.0, 0.0),
            ],
        );
        assert_eq!(found["residual_db"], Value::Null);
    }
}

#[test]
fn a_game_that_runs_slow_keeps_its_pitch() {
    let desk = reference();
    scene(&desk, "b.wav", |index| {
        format!("pad {}", 0.1 * CUES[index].1)
    });
    let found = differences(&desk, "a.wav b.wav", "alike");
    assert_figures(
        &found,
        &[
            ("pitch_cents", 0.0, 0.2),
            ("speed_ppm", 1e6 / 1.1 - 1e6, 4000.0),
        ],
    );
}

#[test]
fn the_same_sounds_backwards_have_a_pitch_but_no_time() {
    let desk = reference();
    let found = after(&desk, "reverse speed 50c rate 32000", "untimed");
    assert_figures(&found, &[("pitch_cents", 50.0, 0.3)]);
    assert_eq!(found["offset_ms"], Value::Null);
    desk.run("diff a.wav b.wav --max-offset 9999", 1)
        .mentions(&["same times"]);
}

#[test]
fn a_steady_tone_is_placed_by_its_start_and_not_by_any_cycle() {
    let desk = Desk::new();
    desk.tool(
        "sox",
        "-n -r 48000 a.wav synth 1.5 sine 440 gain -6 pad 0.3 0.3",
    );
    let found = after(&desk, "pad 5923s vol -1", "matching");
    assert_figures(&found, &[("offset_ms", 5923.0 / 48.0, 1e-4)]);
    assert_eq!(found["inverted"], json!([true]));
    desk.tool(
        "sox",
        "-n -r 44100 b.wav synth 1.5 sine 660 gain -9 pad 0.4 0.3",
    );
    let found = differences(&desk, "a.wav b.wav", "alike");
    assert_figures(
        &found,
        &[
            ("pitch_cents", 701.955, 0.1),
            ("offset_ms", 100.0, 3.0),
            ("level_db", -3.0, 0.05),
        ],
    );
}

#[test]
fn a_click_has_a_time_and_a_level_and_no_change_of_pitch() {
    let desk = Desk::new();
    desk.tool(
        "sox",
        "-r 48000 -n a.wav synth 1s square 1 gain -6 pad 0.5 0.5",
    );
    for rate in [32_000, 48_000, 96_000] {
        let found = after(&desk, &format!("gain -3 pad 4801s rate {rate}"), "matching");
        assert_figures(
            &found,
            &[
                ("offset_ms", 4801.0 / 48.0, 1e-3),
                ("pitch_cents", 0.0, 0.0),
                ("level_db", -3.0, 0.01),
            ],
        );
    }
}

#[test]
fn swapped_and_inverted_channels_are_named_and_undone() {
    let desk = reference();
    let found = after(&desk, "remix 2 1v-1", "matching");
    assert_eq!(
        [&found["channels"], &found["inverted"]],
        [&json!([1, 0]), &json!([true, false])]
    );
    assert_figures(
        &found,
        &[("balance_db", 0.0, 0.001), ("residual_db", -120.0, 0.0)],
    );
    let said = desk.run("diff a.wav b.wav --max-balance 3", 1);
    assert!(
        said.text()
            .contains("left and right are swapped; polarity is inverted in left")
    );
}

#[test]
fn other_channel_counts_and_formats_are_compared_as_stereo() {
    let desk = reference();
    desk.tool(
        "ffmpeg",
        "-i a.wav -af pan=5.1|BL=c0|FR=0.5*c1|LFE=c0 b.flac",
    );
    let found = differences(&desk, "a.wav b.flac", "matching");
    assert_figures(&found, &[("balance_db", -3.01, 0.01)]);
    desk.tool(
        "ffmpeg",
        &format!("-i {WAVS}/power.wav -af pan=stereo|c0=0.25*c0|c1=0.5*c0 -q:a 8 b.ogg"),
    );
    let found = differences(&desk, &format!("{WAVS}/power.wav b.ogg"), "matching");
    assert_figures(
        &found,
        &[("balance_db", 6.02, 0.1), ("offset_ms", 0.0, 0.01)],
    );
}

#[test]
fn the_spectrum_is_what_is_left_when_the_level_is_taken_out() {
    let desk = Desk::new();
    let tones = "synth 2 sine 125 sine 500 sine 2000 sine 8000 fade 0.1 2 0.5";
    desk.tool(
        "sox",
        &format!("-c 4 -r 48000 -n -c 1 a.wav {tones} remix 1v0.3,2v0.3,3v0.1,4v0.1"),
    );
    desk.tool(
        "sox",
        &format!("-c 4 -r 48000 -n -c 1 b.wav {tones} remix 1v0.15,2v0.15,3v0.1,4v0.005"),
    );
    let found = differences(&desk, "a.wav b.wav", "matching");
    assert_figures(&found, &[("level_db", -6.02, 0.01)]);
    let bands = found["spectrum"].as_array().unwrap();
    for (hertz, difference) in [(125.0, 0.0), (500.0, 0.0), (2000.0, 6.02), (8000.0, -20.0)] {
        let band = bands.iter().find(|band| band["hz"] == hertz).unwrap();
        assert_figures(band, &[("db", difference, 0.02)]);
    }
}

#[test]
fn identical_silent_and_unrelated_files_are_called_so() {
    let desk = reference();
    desk.tool("sox", "-n -r 8000 -b 16 quiet.wav trim 0 1");
    desk.tool("sox", "a.wav one.wav trim 1 1s");
    for (files, phrase, status) in [
        ("a.wav a.wav".to_owned(), "are identical", 0),
        ("a.wav quiet.wav".to_owned(), "B is silent", 1),
        ("quiet.wav one.wav".to_owned(), "Both are silent", 1),
        (
            format!("{WAVS}/boom.wav {WAVS}/exploStd.wav"),
            "are unrelated",
            1,
        ),
        (
            format!("{WAVS}/music_game.wav {WAVS}/music_menu.wav"),
            "are unrelated",
            1,
        ),
    ] {
        let said = desk.run(&format!("diff {files} --plot d.png"), 0);
        assert!(said.text().contains(phrase), "{}", said.text());
        desk.run(&format!("diff {files} --max-level 60"), status);
    }
}

#[test]
fn each_limit_passes_just_above_its_figure_and_fails_just_below() {
    let desk = Desk::new();
    desk.tool(
        "sox",
        &format!("{WAVS}/music_menu.wav -e float a.wav gain -9 trim 0 1.5 channels 2"),
    );
    let found = after(
        &desk,
        "treble -4 remix 1v0.5 2v0.4 speed -3c rate 22050 trim 0.25",
        "matching",
    );
    let size = |value: &Value| value.as_f64().unwrap().abs();
    let bands = found["spectrum"].as_array().unwrap().iter();
    let figures = [
        ("offset", size(&found["offset_ms"])),
        ("speed", size(&found["speed_ppm"])),
        ("pitch", size(&found["pitch_cents"])),
        ("level", size(&found["level_db"])),
        ("balance", size(&found["balance_db"])),
        (
            "spectrum",
            bands.map(|band| size(&band["db"])).fold(0.0, f64::max),
        ),
        ("residual", -size(&found["residual_db"])),
        ("unmatched", size(&found["unmatched_percent"][0])),
    ];
    let limits = |margin: f64| {
        figures
            .map(|(name, it)| format!("--max-{name} {}", it + margin))
            .join(" ")
    };
    desk.run(&format!("diff a.wav b.wav {}", limits(0.01)), 0);
    let said = desk.run(&format!("diff a.wav b.wav --json {}", limits(-0.01)), 1);
    assert_eq!(said.json()["differences"], found);
    for (name, _) in figures {
        said.mentions(&[&format!("`--max-{name} ")]);
    }
}

#[test]
fn bad_input_is_named_and_nothing_is_written() {
    let desk = Desk::new();
    for (words, status, phrase) in [
        (
            "p/tone.wav absent.wav --plot d.png",
            1,
            "cannot read `absent.wav`",
        ),
        (
            "p/sounds.snd p/tone.wav --plot d.png",
            1,
            "cannot read `p/sounds.snd`",
        ),
        (
            "p/tone.wav p/tone.wav --plot p/../p/tone.wav",
            2,
            "both an input and an output",
        ),
        ("p/tone.wav p/tone.wav --plot -", 2, "needs a file"),
        ("p/tone.wav p/tone.wav --max-level -1", 2, "0 or more"),
        ("p/tone.wav p/tone.wav --max-residual 40", 2, "such as -40"),
    ] {
        desk.run(&format!("diff {words}"), status)
            .mentions(&[phrase]);
        assert!(desk.outputs().is_empty());
    }
}

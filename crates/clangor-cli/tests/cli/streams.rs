use clangor_testkit::{Signal, float_wav};
use serde_json::json;

use crate::desk::{Desk, largest_error, tone};

const MUSIC: &str = r#"
Playlist() { Name("beep"); Gain(0.125); TrackList() { Track("tone"); } }
SoundStream() { Name("beep"); Gain(0.25); SegmentList() { Segment("tone"); } }
Playlist() { Name("wind"); TrackList() { Track("tone"); } }
SoundStream() { Name("wind"); Gain(0.75); SegmentList() { Segment("tone"); } }
Playlist() { Name("radio"); TrackList() { Track("tone"); Track("low"); } }
SoundStream() { Name('12"'); SegmentList() { Segment("tone"); } }
"#;

fn music(more: &str) -> Desk {
    let desk = Desk::with(&format!("{MUSIC}{more}"));
    desk.write("p/low.wav", float_wav(&[&low()]));
    desk
}

fn low() -> Signal {
    Signal::tone(48_000, 200.0, 0.5, 0.2)
}

#[test]
fn a_name_means_a_sound_then_a_stream_then_a_playlist_unless_a_prefix_chooses() {
    let desk = music("");
    for (name, gain) in [
        ("beep", 0.5),
        ("Stream:BEEP", 0.25),
        ("playlist:beep", 0.125),
        ("wind", 0.75),
        ("playlist:wind", 1.0),
        ("12\"", 1.0),
    ] {
        let [left, _] = desk.render(&format!("--sound {name}"));
        assert_eq!(left.len(), 4800, "{name}");
        assert!(largest_error(&left, &tone(), gain) < 1e-6, "{name}");
    }
    for (subject, phrase) in [
        ("--sound stream:radio", "no stream named `radio`"),
        ("--sound playlist:radoi", "did you mean `radio`?"),
        ("--scene radio", "that is a playlist: use `--sound radio`"),
    ] {
        desk.run(&format!("render p {subject} -o x.wav"), 1)
            .mentions(&[phrase]);
    }
}

#[test]
fn a_playlist_is_listed_and_its_tracks_are_heard_and_traced_in_turn() {
    let desk = music("");
    let [left, _] = desk.render("--sound radio --trace t");
    assert_eq!(left.len(), 14_400);
    assert!(largest_error(&left, &[&tone()[..], &low()[..]].concat(), 1.0) < 1e-6);

    let trace = desk.trace("t");
    let of = |sample: serde_json::Value| -> serde_json::Value {
        let lines = trace.iter().filter(|line| line["sample"] == sample);
        lines
            .map(|line| json!([line["sound"], line["event"], line["time"]]))
            .collect()
    };
    let span = |start: f64, stop: f64| json!([["radio", "start", start], ["radio", "stop", stop]]);
    assert_eq!(of(json!(null)), span(0.0, 0.3));
    assert_eq!(of(json!("tone")), span(0.0, 0.1));
    assert_eq!(of(json!("low")), span(0.1, 0.3));

    let radio = &desk.run("list p --json", 0).json()[4];
    assert_eq!([&radio["kind"], &radio["name"]], ["playlist", "radio"]);
    assert_eq!(radio["properties"]["TrackList"][1]["name"], "low");
}

#[test]
fn an_error_in_a_stream_a_playlist_or_a_queued_sound_stops_a_render() {
    let desk = music(
        r#"SoundStream() { Name("hum"); SegmentList() { Segment("absent"); } }
        Playlist() { Name("gappy"); TrackList() { Track("tone"); Track("missing"); } }
        Playlist() { Name("bare"); }
        Scene() { Name("chosen"); At(0) { Play("stream:hum"); } }
        Scene() { Name("queued"); At(0) { Play("beep"); Queue("gappy", "beep"); } }"#,
    );
    for (subject, phrases) in [
        ("--sound stream:hum", ["`absent`", "stream `hum` cannot"]),
        ("--sound gappy", ["`missing`", "playlist `gappy` cannot"]),
        ("--sound bare", ["has no tracks", "`TrackList`"]),
        ("--scene chosen", ["`absent`", "scene `chosen` cannot"]),
        ("--scene queued", ["`missing`", "scene `queued` cannot"]),
    ] {
        desk.run(&format!("render p {subject} -o out.wav"), 1)
            .mentions(&phrases);
        assert!(desk.outputs().is_empty());
    }
    assert_eq!(desk.render("--sound hum --seconds 1")[0].peak(), 0.25);
}

#[cfg(unix)]
#[test]
fn a_file_that_goes_missing_during_a_render_fails_it() {
    for name in ["radio", "air"] {
        let desk = music(r#"SoundStream() { Name("air"); SegmentList() { Segment("low"); } }"#);
        desk.tool("mkfifo", "pipe");
        let words = format!("render p --sound {name} -o out.wav --trace pipe");
        let said = std::thread::scope(|scope| {
            let render = scope.spawn(|| desk.run(&words, 1));
            // The program has loaded the project, and waits for its trace to have a reader.
            clangor_testkit::wait_until("the draft exists", || desk.outputs().len() == 2);
            std::fs::remove_file(desk.path("p/low.wav")).unwrap();
            assert_eq!(desk.read("pipe"), b"");
            render.join().unwrap()
        });
        said.mentions(&[
            "cannot stream `p/low.wav`",
            &format!("`{name}` could not be"),
        ]);
        assert_eq!(desk.outputs(), ["pipe"]);
    }
}

#[test]
fn beats_and_markers_are_traced() {
    let desk = music(
        r#"SoundStream() { Name("song"); Tempo(800); BeatsPerBar(2); Marker("cue", 0.1); SegmentList() { Segment("low"); } }"#,
    );
    desk.render("--sound song --trace t");
    let expected = [
        json!({"time": 0.0, "event": "beat", "sound": "song", "bar": 0, "beat": 0}),
        json!({"time": 0.075, "event": "beat", "sound": "song", "bar": 0, "beat": 1}),
        json!({"time": 0.1, "event": "marker", "sound": "song", "marker": "cue"}),
        json!({"time": 0.15, "event": "beat", "sound": "song", "bar": 1, "beat": 0}),
    ];
    assert_eq!(desk.trace("t")[1..5], expected);
}

use clangor_formats::decode;
use clangor_testkit::{pcm_wav, with_loop};

use crate::bink;
use crate::desk::{Desk, largest_error, tone};

const SHAPE: &str = "sample_rate,channels";

/// Has ffmpeg encode half a second in which each of six channels has a note of its own.
fn encode(desk: &Desk, options: &str, name: &str) {
    let notes = [440, 550, 660, 60, 770, 880].map(|hertz| format!("0.3*sin({hertz}*2*PI*t)"));
    let source = format!("aevalsrc={}:c=5.1:d=0.5:s=48000", notes.join("|"));
    desk.tool("ffmpeg", &format!("-f lavfi -i {source} {options} {name}"));
}

#[test]
fn each_format_converts_to_what_ffmpeg_decodes() {
    let desk = Desk::new();
    for (name, options, codec, tolerance) in [
        ("a.wav", "-ac 2 -ar 22050", "s16", 0.0),
        ("b.wav", "-c:a pcm_s24le", "f32", 0.0),
        ("c.wav", "-ac 1 -ar 8000 -c:a pcm_mulaw", "s16", 0.0),
        ("d.flac", "-sample_fmt s16", "s16", 0.0),
        ("e.flac", "-ac 2 -sample_fmt s32", "f32", 0.0),
        ("f.ogg", "-c:a libvorbis", "f32", 1e-5),
        ("g.mp3", "-ac 2 -ar 44100", "f32", 1e-4),
        ("h.opus", "-ac 2 -c:a libopus", "f32", 1e-3),
    ] {
        encode(&desk, options, name);
        desk.run(&format!("convert {name} -o out.wav"), 0);
        let shape = desk.probe(name, SHAPE);
        let facts = desk.probe("out.wav", &format!("codec_name,{SHAPE}"));
        assert_eq!(facts, format!("pcm_{codec}le,{shape}"), "{name}");
        let (ours, theirs) = (desk.reference("out.wav"), desk.reference(name));
        assert_eq!(desk.probe("out.wav", "duration"), "0.500000", "{name}");
        let shared = ours.len().min(theirs.len());
        let error = largest_error(&ours, &theirs[..shared], 1.0);
        assert!(
            error <= tolerance && shared * 10 > ours.len() * 9,
            "{name}: {error}"
        );
    }
}

#[test]
fn speakers_and_loop_points_are_kept_in_any_format() {
    let desk = Desk::new();
    let tags = "-metadata LOOPSTART=1000 -metadata LOOPLENGTH=5000";
    encode(
        &desk,
        &format!("-af aformat=channel_layouts=5.1(side) {tags}"),
        "in.flac",
    );
    for format in ["s16", "s24", "f32"] {
        desk.run(&format!("convert in.flac --format {format} -o out.wav"), 0);
        let facts = desk.probe("out.wav", "codec_name,channel_layout");
        assert_eq!(facts, format!("pcm_{format}le,5.1(side)"));
        assert_eq!(
            decode(&desk.read("out.wav")).unwrap().loop_region,
            Some(1000..6000)
        );
    }
}

#[test]
fn a_track_can_be_chosen_and_a_wrong_one_says_how_many_there_are() {
    let desk = Desk::new();
    desk.write("film.bik", bink::three_tracks());
    let said = desk.run("convert film.bik --track 3 -o out.wav", 1);
    said.mentions(&["`film.bik`", "no track 3", "has 3"]);
    assert_eq!(desk.outputs(), ["film.bik"]);
    for (option, track) in [("--track 2", 2), ("", 0)] {
        let said = desk.run(&format!("convert film.bik {option} -o out.wav"), 0);
        assert_eq!(said.err.contains("track 0 of the 3"), option.is_empty());
        bink::assert_track(&desk, "out.wav", "film.bik", track);
    }
}

#[test]
fn a_cut_off_file_gives_what_it_has_with_one_warning_that_names_it() {
    let desk = Desk::new();
    desk.write("cut.wav", &pcm_wav(&[&tone()])[..44 + 2000]);
    let said = desk.run("convert cut.wav -o out.wav", 0);
    assert_eq!(
        said.err.matches("warning: `cut.wav`: ").count(),
        1,
        "{}",
        said.err
    );
    assert_eq!(desk.probe("out.wav", "duration_ts"), "1000");
}

#[test]
fn a_bad_input_is_named_and_nothing_is_replaced() {
    let desk = Desk::new();
    let sample = with_loop(pcm_wav(&[&tone()]), 10..20);
    desk.write("in.wav", &sample);
    desk.write("empty.ogg", "");
    for name in ["p/sounds.snd", "empty.ogg", "p", "absent.wav"] {
        let said = desk.run(&format!("convert {name} -o in.wav"), 1);
        said.mentions(&[&format!("cannot read `{name}`")]);
    }
    let said = desk.run("convert in.wav --format f32 -o p/../in.wav", 2);
    said.mentions(&["both an input and an output"]);
    assert_eq!(desk.read("in.wav"), sample);
    assert_eq!(desk.outputs(), ["empty.ogg", "in.wav"]);
}

//! Streams, playlists and loop points, and what scenes do with them.

use clangor_script::{
    Action, Cycle, Platform, SampleKey, SoundKind, Target, read_sample_list, split_kind,
};

use crate::{Loaded, load, load_sound, summaries};

fn load_scene(actions: &str) -> Loaded {
    load(format!(
        r#"Sound() {{ Name("theme"); }} SoundStream() {{ Name("theme"); }}
        SoundStream() {{ Name("outro"); Group("music"); }}
        Playlist() {{ Name("radio"); TrackList() {{ Track("song"); }} }}
        Scene() {{ Name("s"); {actions} }}"#
    ))
}

#[test]
fn the_three_kinds_are_sounds_in_load_order() {
    let loaded = load(
        r#"Playlist() { Name("a"); Shuffle(); CrossFade(2.5); Stream("music"); Gain(0.5);
            TrackList() { Track("x"); Track("y", 0.25, 0); } }
        SoundStream() { Name("a"); Stream("vo"); CyclePlayback(3); SegmentList() { Segment("x", 2, 3, 4); } }
        Sound() { Name("a"); }
        Playlist() { Name("b"); Inherit("a"); Shuffle(0); Stream(""); }"#,
    )
    .clean();
    let [playlist, stream, sound, heir] = &loaded.definitions.sounds[..] else {
        panic!("there are four");
    };
    assert_eq!(
        [sound.kind, stream.kind, playlist.kind],
        [SoundKind::Sound, SoundKind::Stream, SoundKind::Playlist]
    );
    assert_eq!(
        (playlist.shuffle, playlist.cross_fade, playlist.looping),
        (true, 2.5, false)
    );
    assert_eq!(
        (heir.shuffle, heir.cross_fade, heir.gain),
        (false, 2.5, 0.5)
    );
    assert_eq!(
        (stream.cycle, stream.shuffle, stream.cross_fade),
        (Cycle::NoRepeat, false, 0.0)
    );
    let streams = [playlist, stream, heir].map(|it| it.stream.as_ref().map(|name| name.text()));
    assert_eq!(streams, [Some("music"), Some("vo"), None]);
    let entries = heir.samples.iter().chain(&*stream.samples);
    let entries = entries.map(|it| (it.gain, it.is_on, it.weight, it.interval, it.interval_dev));
    assert_eq!(
        Vec::from_iter(entries),
        [
            (1., true, 1., 0., 0.),
            (0.25, false, 1., 0., 0.),
            (1., true, 2., 3., 4.)
        ]
    );
    let mut keys = Vec::from([playlist, stream, sound, heir].map(|it| SampleKey::of(it, 7)));
    keys.sort();
    keys.dedup();
    assert_eq!(keys.len(), 4);
}

#[test]
fn a_playlist_has_only_its_own_properties_and_parents() {
    let loaded = load(
        r#"SoundStream() { Name("music"); }
        Playlist() { Name("a"); Inherit("music"); CyclePlayback(1); RandomPlayPos(1); LoopEnd(1); }"#,
    )
    .reports(&[
        "error: no playlist named `music`",
        "error: `Playlist` has no property named `CyclePlayback`",
        "error: `Playlist` has no property named `RandomPlayPos`",
        "error: `Playlist` has no property named `LoopEnd` -> Looping",
    ]);
    assert_eq!(loaded.definitions.errors_touching("playlist", "a").len(), 4);
}

#[test]
fn loop_points_are_exact_and_must_enclose_something() {
    let points = |loaded: Loaded| (loaded.sound("a").loop_start, loaded.sound("a").loop_end);
    let template = load_sound("LoopStart(16777217); LoopEnd(999999999);").clean();
    assert_eq!(points(template), (Some(16_777_217), Some(999_999_999)));
    let reversed = load_sound("Looping(1); LoopStart(5); LoopEnd(5);")
        .reports(&["warning: `LoopEnd` (5) is not after `LoopStart` (5)"]);
    assert_eq!(points(reversed), (None, None));
    load_sound("LoopEnd(0);").reports(&["warning: `LoopEnd` (0) is not after `LoopStart` (0)"]);
    load_sound(r#"LoopStart(5); SampleList() { Sample("s"); }"#)
        .reports(&["warning: `a` has loop points, but does not loop"]);
}

#[test]
fn a_prefix_is_split_off_in_any_case() {
    const SPLIT: (Option<SoundKind>, &str) = split_kind("PLAYLIST:sound:x");
    assert_eq!(SPLIT, (Some(SoundKind::Playlist), "sound:x"));
    assert_eq!(split_kind("sound:"), (Some(SoundKind::Sound), ""));
    for name in ["", "sound", "sounds:x", "soundé:x", ":x"] {
        assert_eq!(split_kind(name), (None, name));
    }
}

#[test]
fn scenes_queue_skip_and_switch_with_names_as_written() {
    let loaded = load_scene(
        r#"At(0) { Play("Stream:theme"); Queue("outro", "stream:THEME", 2); Queue("radio", "outro");
        Skip("playlist:radio", 0.5); Skip("music"); SwitchTrack("radio", "Song", 0); }"#,
    )
    .clean();
    let describe = |action: &Action| match action {
        Action::Play { sound, .. } => format!("play {sound}"),
        Action::Queue {
            sound,
            after,
            seconds,
        } => format!("{sound} after {after} {seconds:?}"),
        Action::Skip {
            target: Target::Sound(name),
            seconds,
        } => format!("skip {name} {seconds:?}"),
        Action::Skip {
            target: Target::Group(name),
            ..
        } => format!("skip group {name}"),
        Action::SwitchTrack {
            playlist,
            track,
            is_on,
        } => format!("{playlist} {track} {is_on}"),
        other => panic!("{other:?}"),
    };
    let cues = loaded.definitions.scenes[0].cues.iter();
    assert_eq!(
        Vec::from_iter(cues.map(|cue| describe(&cue.action))),
        [
            "play Stream:theme",
            "outro after stream:THEME Some(2.0)",
            "radio after outro None",
            "skip playlist:radio Some(0.5)",
            "skip group music",
            "radio Song false",
        ]
    );
}

#[test]
fn a_queue_needs_an_earlier_play_of_the_same_kind() {
    let loaded = load_scene(
        r#"At(2) { Play("radio"); } At(0) { Play("theme"); }
        At(1) { Queue("outro", "radio"); Queue("outro", "stream:theme"); Queue("outro", "sound:theme"); }"#,
    )
    .reports(&[
        "error: the scene has not played `radio` by this time",
        "error: the scene has not played `stream:theme` by this time",
    ]);
    assert_eq!(loaded.definitions.scenes[0].cues.len(), 3);
    assert_eq!(loaded.definitions.errors_touching("scene", "s").len(), 2);
}

#[test]
fn wrong_kinds_and_tracks_are_errors() {
    let loaded = load_scene(
        r#"At(0) { Play("raido"); Play("stream:radio"); Stop("sound:outro"); Queue("outro", "them");
        SwitchTrack("theme", "song", 1); SwitchTrack("playlist:radio", "snog", 1); }"#,
    )
    .reports(&[
        "error: no sound named `raido` -> radio",
        "error: no stream named `radio`",
        "error: no sound named `outro`",
        "error: no sound named `them` -> theme",
        "error: no playlist named `theme`",
        "error: no track of `radio` named `snog` -> song",
    ]);
    assert!(
        loaded.diagnostics[1]
            .to_string()
            .contains("`radio` is a `Playlist`")
    );
}

#[test]
fn a_profile_limits_the_open_streams() {
    let loaded = load(r#"Profile() { Name("a"); Streams(2000); }"#)
        .reports(&["warning: `Streams` must be a whole number from 1 to 1024"]);
    let profiles = loaded
        .definitions
        .profiles
        .iter()
        .filter(|it| matches!(it.name.text(), "modern" | "battlefront" | "a"));
    assert_eq!(
        Vec::from_iter(profiles.map(|it| it.streams)),
        [128, 6, 1024]
    );
}

#[test]
fn a_list_knows_an_unquoted_space_in_any_audio_files_path() {
    let mut diagnostics = Vec::new();
    let text = b"my song.ogg\nsong.FLAC theme";
    let entries = read_sample_list("a.stm", text, Platform::Pc, &mut diagnostics);
    assert_eq!(
        summaries(&diagnostics),
        ["error: a list entry is one path and at most one name"]
    );
    assert_eq!(
        Vec::from_iter(entries.iter().map(|it| it.name.text())),
        ["theme"]
    );
}

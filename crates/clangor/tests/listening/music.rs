use clangor::Boundary;

use crate::rig::*;

/// A one-second loop of two bars of three beats, which is silent, and `flat` as a stinger.
fn text(more: &str) -> String {
    sound(
        "theme",
        "a",
        r#"Looping(1); Gain(0); Tempo(360); BeatsPerBar(3); Marker("drop", 0.7);"#,
    ) + &sound("sting", "flat", "")
        + more
}

/// The frame on which a play that is asked for at 0.2 s is heard.
fn stinger(text: &str, pitch: f32, ask: impl FnOnce(&mut Engine)) -> usize {
    let mut rig = Rig::new(text);
    rig.audio.at(0.001).play(Play::new("theme").pitch(pitch));
    ask(&mut rig.run(0.2).audio);
    rig.run(1.3).mix().left.sounding().start - 48
}

#[test]
fn a_call_waits_for_the_exact_frame_of_the_next_beat_bar_or_marker() {
    for (boundary, word, frame) in [
        (Boundary::Beat, "beat", 16_000),
        (Boundary::Bar, "bar", 24_000),
        (Boundary::Marker, "marker", 33_600),
    ] {
        assert_eq!(
            stinger(&text(""), 1.0, |audio| _ =
                audio.at_next(boundary).play("sting")),
            frame
        );
        let written = text(&sound("cued", "flat", &format!("StartOn(\"{word}\");")));
        assert_eq!(
            stinger(&written, 1.0, |audio| _ = audio.play("cued")),
            frame
        );
    }
    assert_eq!(
        stinger(&text(""), 1.0, |audio| _ =
            audio.at(0.75).at_next(Boundary::Marker).play("sting")),
        48_000
    );
}

#[test]
fn the_beat_follows_pitch_first_beat_seeks_and_pauses() {
    let on_bar = |audio: &mut Engine| _ = audio.at_next(Boundary::Bar).play("sting");
    assert_eq!(stinger(&text(""), 0.5, on_bar), 48_000);
    assert_eq!(
        stinger(
            &text("").replace("Tempo(360);", "Tempo(360); FirstBeat(0.05);"),
            1.0,
            on_bar
        ),
        26_400
    );
    let moved = stinger(&text(""), 1.0, |audio| {
        on_bar(audio);
        audio.at(0.301).seek("theme", 0.9);
        audio.at(0.35).pause("theme");
        audio.at(0.55).resume("theme");
    });
    assert_eq!(moved, 28_800);
}

#[test]
fn a_call_does_not_wait_with_no_music_or_past_the_musics_end() {
    let mut rig = Rig::new(&text(""));
    rig.audio.at_next(Boundary::Bar).play("sting");
    assert_eq!(rig.run(0.1).mix().left.sounding().start, 0);
    let once = text("")
        .replace("Looping(1);", "")
        .replace("Tempo(360)", "Tempo(20)");
    assert_eq!(
        stinger(&once, 1.0, |audio| _ =
            audio.at_next(Boundary::Bar).play("sting")),
        48_000
    );
}

#[test]
fn stopping_everything_also_cancels_what_waits_for_the_bar() {
    let mut rig = Rig::new(&text(""));
    rig.audio.play("theme");
    let sting = rig.run(0.1).audio.at_next(Boundary::Bar).play("sting");
    rig.run(0.1).audio.stop(Target::ALL);
    assert_eq!(rig.run(0.5).mix().left.peak(), 0.0);
    assert_eq!(
        outcomes(&rig.events(), sting),
        [Outcome::Refused(Reason::Stopped)]
    );
}

/// Each beat as `sound bar.beat` and each marker as its name, with its frame.
fn cues(rig: &mut Rig) -> Vec<(String, u64)> {
    rig.audio.update();
    let cue = |event| match event {
        Event::Beat(it) => Some((
            format!("{} {}.{}", it.sound(), it.bar(), it.beat()),
            it.time(),
        )),
        Event::Marker(it) => Some((it.name().to_string(), it.time())),
        _ => None,
    };
    let cues = std::iter::from_fn(|| rig.audio.next_event()).filter_map(cue);
    cues.map(|(name, time)| (name, (time * 48_000.0).round() as u64))
        .collect()
}

#[test]
fn the_game_is_told_each_beat_and_marker_once_even_while_the_music_is_virtual() {
    for distance in [0.0, 1000.0] {
        let mut rig = Rig::new(&text(""));
        rig.audio.play_at([distance, 0.0, 0.0], "theme");
        let lap = [
            ("theme 0.0", 0),
            ("theme 0.1", 8000),
            ("theme 0.2", 16_000),
            ("theme 1.0", 24_000),
            ("theme 1.1", 32_000),
            ("drop", 33_600),
            ("theme 1.2", 40_000),
        ];
        let expected = (0..30)
            .flat_map(|laps| lap.map(|(name, frame)| (name.to_owned(), frame + 48_000 * laps)));
        assert_eq!(cues(rig.run(29.9)), expected.collect::<Vec<_>>());
    }
}

#[test]
fn any_sound_has_markers_at_any_rate() {
    let marked = r#"Pitch(2); Marker("start", 0); Marker("both", 0.5); Marker("at once", 0.5); Marker("end", 1);"#;
    let mut rig = Rig::playing(
        float_wav(&[&Signal::tone(22_050, 100.0, LEVEL, 1.0)]),
        marked,
        Settings::default(),
    );
    rig.audio.play("it");
    let expected = [
        ("start", 0),
        ("both", 12_000),
        ("at once", 12_000),
        ("end", 23_999),
    ];
    assert_eq!(
        cues(rig.run(1.0)),
        expected.map(|(name, frame)| (name.to_owned(), frame))
    );
}

#[test]
fn one_piece_replaces_another_on_the_bar_and_takes_over_the_beat() {
    let piece = |name, tone, tempo| {
        stream(
            name,
            tone,
            &format!(
                r#"Looping(1); Bus("music"); StartOn("bar"); Tempo({tempo}); BeatsPerBar(2);"#
            ),
        )
    };
    let text = piece("calm", "a", 240)
        + &piece("fight", "b", 120)
        + &piece("won", "c", 120)
        + r#"Bus() { Name("music"); MaxInstances(1); Steal("oldest"); }"#;
    let mut rig = Rig::new(&text);
    rig.audio.play("calm");
    rig.run(0.1).audio.play("won");
    rig.run(0.1).audio.play("fight");
    let mix = rig.run(0.9).mix().left;
    assert_eq!(mix.during(0.0..0.5), Signal::tone(RATE, 400.0, LEVEL, 0.5));
    assert_eq!(
        mix.during(0.51..1.0),
        Signal::tone(RATE, 700.0, LEVEL, 0.5).during(0.01..0.5)
    );
    let expected = [
        ("calm 0.0", 0),
        ("calm 0.1", 12_000),
        ("fight 0.0", 24_000),
        ("fight 0.1", 48_000),
    ];
    assert_eq!(
        cues(&mut rig),
        expected.map(|(name, frame)| (name.to_owned(), frame))
    );
}

#[test]
fn stems_stay_on_the_same_frame_through_pitch_changes_while_one_is_virtual() {
    for kind in [sound, stream] {
        let stem = |name, pan| {
            kind(
                name,
                "slope",
                &format!("Looping(1); Tempo(120); Bias(0); Pan({pan});"),
            )
        };
        let text = stem("l", -1)
            + &stem("r", 1)
            + &sound("rival", "flat", "Gain(0); Priority(0.5); Bias(1);")
            + r#"SoundLayered() { Name("song"); Layer("l", "l"); Layer("r", "r"); }"#
            + &profile("Voices(2);");
        let mut rig = Rig::new(&text);
        let song = rig.audio.play("song");
        let right = Target::from(song).layer("r");
        rig.audio
            .at(0.1)
            .at_next(Boundary::Beat)
            .set_gain(right, 0.1);
        rig.audio.at(0.6).play("rival");
        rig.audio.at(0.7013).set_pitch(song, 1.7);
        rig.audio.at(0.9).over(0.3).set_bus_pitch("root", 0.4);
        rig.audio.at(1.5).set_gain(right, 1.0);
        let Mix { left, right } = rig.run(2.0).mix();
        assert_eq!(
            left.during(0.0..0.49)
                .distance_from(&right.during(0.0..0.49)),
            0.0
        );
        assert_eq!(right.during(0.61..1.49).peak(), 0.0);
        assert_eq!(
            left.during(1.6..1.9).distance_from(&right.during(1.6..1.9)),
            0.0
        );
    }
}

//! Features in combination: layers, limits, queues, pauses and music, as a game would mix them.

use std::thread::sleep;
use std::time::Duration;

use clangor::tools::{Take, inspect};
use clangor::{Boundary, Scope};
use clangor_testkit::wait_until;

use crate::rig::*;

const BUSES: &str = r#"Bus() { Name("effects"); } Bus() { Name("voice"); }"#;

fn layered(name: &str, properties: &str) -> String {
    format!("SoundLayered() {{ Name(\"{name}\"); {properties} }}\n")
}

/// A bus named `one` that plays one sound at a time.
fn bus_of_one(steal: &str) -> String {
    format!("Bus() {{ Name(\"one\"); MaxInstances(1); Steal(\"{steal}\"); }}\n")
}

/// An engine whose streams come from the worker thread.
fn live(text: &str, profile: &str) -> Rig {
    let settings = Settings::default().profile(profile).seed(0);
    let (audio, renderer) = Engine::with_renderer(bank(text), settings).unwrap();
    Rig {
        audio,
        renderer,
        output: Vec::new(),
        callback: 512,
        decodes: false,
    }
}

/// Runs a live engine until it has so many voices, and returns the events.
fn run_until_voices(rig: &mut Rig, voices: usize) -> Vec<SoundEvent> {
    wait_until("the voices", || {
        sleep(Duration::from_millis(20));
        rig.run(256.0 / 48_000.0).audio.voices() >= voices
    });
    rig.events()
}

fn starts(events: &[SoundEvent], sound: &str) -> Vec<f64> {
    let is_start = |event: &&SoundEvent| {
        event.outcome() == Outcome::Started && event.sound().to_string() == sound
    };
    events
        .iter()
        .filter(is_start)
        .map(SoundEvent::time)
        .collect()
}

/// Whether a scene with no `Duration` is over within 15 seconds.
fn scene_ends(sounds: &str, scene: &str) -> bool {
    let bank = bank(&format!("{sounds} Scene() {{ Name(\"scene\"); {scene} }}"));
    let (mut definitions, problems) = inspect(&bank);
    assert!(problems.is_empty(), "{}", problems[0]);
    let mut take = Take::new(bank, Settings::default(), definitions.scenes.remove(0)).unwrap();
    (0..15 * RATE / 256).any(|_| take.next_audio().is_none())
}

#[test]
fn a_waiting_layered_sound_outlasts_banks_in_which_a_switch_takes_its_name() {
    let before = sound("a", "a", "") + &layered("it", r#"Layer("x", "a"); Layer("y", "a");"#);
    let after = before.clone() + r#"Switch() { Name("it"); Value("v"); Default("a"); }"#;
    let mut rig = Rig::new(&before);
    // A panic allocates, and would otherwise abort every test.
    rig.decodes = true;
    let it = rig.audio.at(0.2).play("it");
    rig.run(0.1).audio.set_bank(bank(&after)).unwrap();
    rig.run(0.2).audio.set_bank(bank(&after)).unwrap();
    assert_eq!(rig.run(1.2).audio.status(it), Status::Ended);
}

#[test]
fn at_the_stream_limit_a_more_important_stream_keeps_what_it_took_while_it_opens() {
    let text = stream("wind", "c", "Looping(1); Priority(0);")
        + &stream("line", "a", "Looping(1);")
        + &profile("Streams(1);");
    let mut rig = live(&text, "test");
    let wind = rig.audio.play("wind");
    run_until_voices(&mut rig, 1);
    let line = rig.audio.play("line");
    let statuses = |rig: &Rig| [wind, line].map(|it| rig.audio.status(it));
    for _ in 0..200 {
        if statuses(&rig)[1] != Status::Audible {
            run_until_voices(&mut rig, 0);
        }
    }
    assert_eq!(statuses(&rig), [Status::Virtual, Status::Audible]);
}

#[test]
fn a_sound_that_is_queued_takes_the_place_of_the_one_before_it_in_a_limit() {
    let text = bus_of_one("none") + &sound("line", "flat", r#"Bus("one");"#);
    let mut rig = Rig::new(&text);
    let first = rig.audio.play("line");
    let second = rig.audio.play(Play::new("line").after(first));
    assert_eq!(
        outcomes(&rig.run(2.1).events(), second),
        [Outcome::Started, Outcome::Ended(Reason::Finished)]
    );
}

#[test]
fn a_queue_has_no_gap_on_a_bus_that_steals() {
    let text = bus_of_one("oldest") + &sound("line", "flat", r#"Bus("one");"#);
    let mut rig = Rig::new(&text);
    let first = rig.audio.play("line");
    rig.audio.play(Play::new("line").after(first));
    let step = rig.run(1.2).mix().left.during(0.9..1.1).largest_step();
    assert!(step < 1e-4, "{step}");
}

#[test]
fn what_is_queued_behind_a_stolen_piece_does_not_steal_the_bus_back() {
    let text = bus_of_one("oldest")
        + &sound("intro", "a", r#"Bus("one");"#)
        + &sound("verse", "b", r#"Bus("one"); Looping(1);"#)
        + &sound("battle", "c", r#"Bus("one"); Looping(1);"#);
    let mut rig = Rig::new(&text);
    let intro = rig.audio.play("intro");
    rig.audio.play(Play::new("verse").after(intro));
    rig.run(0.3).audio.play("battle");
    let heard = tones(rig.run(0.7).mix().left.during(0.5..0.9));
    assert_eq!(heard, [false, false, true]);
}

#[test]
fn a_stop_cancels_the_queue_even_if_the_sample_ends_during_the_fade() {
    let text = sound("first", "a", "Looping(1); FadeOutTime(0.5);") + &sound("second", "b", "");
    let mut rig = Rig::new(&text);
    let first = rig.audio.play("first");
    let second = rig.audio.play(Play::new("second").after(first));
    rig.run(0.8).audio.stop(first);
    assert_eq!(
        outcomes(&rig.run(1.0).events(), second),
        [Outcome::Refused(Reason::Stopped)]
    );
}

#[test]
fn a_stop_cancels_the_queue_even_if_the_last_layer_ends_during_the_fade() {
    let text = sound("a", "a", "") + &layered("first", r#"FadeOutTime(0.5); Layer("x", "a");"#);
    let mut rig = Rig::new(&text);
    let first = rig.audio.play("first");
    let second = rig.audio.play(Play::new("a").after(first));
    rig.run(0.8).audio.stop(Target::ALL);
    assert_eq!(
        outcomes(&rig.run(1.0).events(), second),
        [Outcome::Refused(Reason::Stopped)]
    );
}

#[test]
fn a_sound_follows_a_layered_one_with_no_gap() {
    let text = sound("it", "flat", "") + &layered("whole", r#"Layer("x", "it");"#);
    let mut rig = Rig::new(&text);
    let first = rig.audio.play("whole");
    rig.audio.play(Play::new("it").after(first));
    let step = rig.run(1.2).mix().left.during(0.9..1.1).largest_step();
    assert!(step < 1e-4, "{step}");
}

#[test]
fn looping_stems_are_left_at_the_end_of_their_lap_for_what_is_queued() {
    let text = sound("stem", "a", "Looping(1);")
        + &sound("outro", "b", "")
        + &layered("song", r#"Layer("x", "stem");"#);
    let mut rig = Rig::new(&text);
    let song = rig.audio.play("song");
    rig.audio.play(Play::new("outro").after(song));
    let heard = tones(rig.run(1.6).mix().left.during(1.1..1.5));
    assert_eq!(heard, [false, true, false]);
}

#[test]
fn stems_stay_on_the_same_frame_when_the_pitch_changes_on_a_beat() {
    let stem = |name, pan| {
        sound(
            name,
            "slope",
            &format!("Looping(1); Tempo(120); Bias(0); Pan({pan});"),
        )
    };
    let text = stem("l", -1)
        + &stem("r", 1)
        + &sound("rival", "flat", "Gain(0); Priority(0.5); Bias(1);")
        + &layered("song", r#"Layer("l", "l"); Layer("r", "r");"#)
        + &profile("Voices(2);");
    let mut rig = Rig::new(&text);
    let song = rig.audio.play("song");
    let right = Target::from(song).layer("r");
    rig.audio.at(0.1).set_gain(right, 0.1);
    rig.audio.at(0.2).play("rival");
    rig.audio
        .at(0.3)
        .at_next(Boundary::Beat)
        .set_pitch(song, 1.5);
    rig.audio.at(0.6).set_gain(right, 1.0);
    let Mix { left, right } = rig.run(0.8).mix();
    let frames_apart = (right.at(0.75) - left.at(0.75)) / LEVEL * 48_000.0;
    assert_near!(frames_apart, 0.0, 0.1);
}

#[test]
fn stems_start_together_when_one_must_take_its_stream_from_another_sound() {
    let text = stream("wind", "c", "Looping(1); Priority(0);")
        + &stream("l", "a", "Looping(1); Tempo(120);")
        + &stream("r", "b", "Looping(1); Tempo(120);")
        + &layered("song", r#"Layer("l", "l"); Layer("r", "r");"#)
        + &profile("Streams(2);");
    let mut rig = live(&text, "test");
    let wind = rig.audio.play("wind");
    run_until_voices(&mut rig, 1);
    rig.audio.play("song");
    let mut events = Vec::new();
    wait_until("both stems", || {
        events.extend(run_until_voices(&mut rig, 0));
        if rig.audio.status(wind) == Status::Virtual {
            rig.audio.stop(wind);
        }
        ["l", "r"].iter().all(|it| !starts(&events, it).is_empty())
    });
    assert_eq!(starts(&events, "l"), starts(&events, "r"));
}

#[test]
fn a_switch_keeps_its_choice_while_its_stream_opens() {
    let text = stream("yes", "a", "")
        + &stream("no", "b", "")
        + r#"Switch() { Name("reply"); Value("mood"); Case("glad", "yes"); Case("cross", "no"); }"#;
    let mut rig = live(&text, "modern");
    for mood in ["glad", "cross"] {
        rig.audio.set(Scope::GLOBAL, "mood", mood);
        rig.audio.play("reply");
    }
    let events = run_until_voices(&mut rig, 2);
    assert_eq!(["yes", "no"].map(|it| starts(&events, it).len()), [1, 1]);
}

#[test]
fn a_layered_sound_counts_once_on_a_bus_that_only_some_of_its_layers_use() {
    let text = bus_of_one("oldest")
        + &sound("a", "a", r#"Bus("one");"#)
        + &sound("b", "b", r#"Bus("one");"#)
        + &sound("c", "c", "")
        + &layered(
            "it",
            r#"Layer("a", "a"); Layer("b", "b"); Layer("c", "c");"#,
        );
    let mut rig = Rig::new(&text);
    rig.audio.play("it");
    assert_eq!(tones(rig.run(0.6).mix().left.during(0.1..0.5)), [true; 3]);
}

#[test]
fn a_layered_sound_counts_once_in_a_group_that_only_its_layers_name() {
    let text = sound("a", "a", r#"Group("g");"#)
        + &sound("b", "b", r#"Group("g");"#)
        + r#"SoundGroup() { Name("g"); MaxInstances(1); }"#
        + &layered("it", r#"Layer("a", "a"); Layer("b", "b");"#);
    let mut rig = Rig::new(&text);
    rig.audio.play("it");
    let heard = tones(rig.run(0.6).mix().left.during(0.1..0.5));
    assert_eq!(heard, [true, true, false]);
}

#[test]
fn a_stop_with_a_fade_cancels_the_layers_to_come() {
    let text = sound("a", "a", "")
        + &sound("b", "b", "")
        + &layered(
            "it",
            r#"FadeOutTime(1); Layer("a", "a"); Layer("b", "b", 0.3);"#,
        );
    let mut rig = Rig::new(&text);
    let it = rig.audio.play("it");
    rig.run(0.1).audio.stop(it);
    assert_eq!(starts(&rig.run(1.2).events(), "b"), []);
}

#[test]
fn the_layers_of_a_sound_that_is_fading_to_a_stop_no_longer_count() {
    let text = sound("hum", "flat", "Looping(1); MaxInstances(1);")
        + &layered("it", r#"FadeOutTime(0.3); Layer("x", "hum");"#);
    let mut rig = Rig::new(&text);
    let it = rig.audio.play("it");
    rig.run(0.1).audio.stop(it);
    rig.run(0.1).audio.play("it");
    assert_gains(rig.run(0.5).mix().gains_at(0.6), [1.0; 2]);
}

#[test]
fn a_playlist_can_replace_a_quieter_sound() {
    let text = bus_of_one("quietest")
        + &sound("murmur", "a", r#"Bus("one"); Looping(1); Gain(0.01);"#)
        + r#"Playlist() { Name("radio"); Bus("one"); TrackList() { Track("b"); } }"#;
    let mut rig = Rig::new(&text);
    rig.audio.play("murmur");
    let radio = rig.run(0.1).audio.play("radio");
    assert_eq!(outcomes(&rig.run(0.1).events(), radio), [Outcome::Started]);
}

#[test]
fn pausing_the_buses_of_all_its_layers_holds_a_layered_sounds_delays_and_play_times() {
    let text = sound("hiss", "a", r#"Bus("effects"); Looping(1);"#)
        + &sound("shout", "b", r#"Bus("voice");"#)
        + &layered(
            "it",
            r#"Layer("hiss", "hiss", 0, 0, 0.8); Layer("shout", "shout", 0.6);"#,
        )
        + BUSES;
    let mut rig = Rig::new(&text);
    rig.audio.play("it");
    for bus in ["effects", "voice"] {
        rig.audio.at(0.1).pause_bus(bus);
        rig.audio.at(1.1).resume_bus(bus);
    }
    let heard = tones(rig.run(1.6).mix().left.during(1.2..1.5));
    assert_eq!(heard, [true, false, false]);
}

#[test]
fn resuming_everything_also_resumes_a_layer_that_was_paused_by_its_group() {
    let text = sound("hum", "flat", r#"Looping(1); Group("world");"#)
        + r#"Switch() { Name("it"); Value("v"); Default("hum"); }"#;
    for name in ["hum", "it"] {
        let mut rig = Rig::new(&text);
        rig.audio.play(name);
        rig.run(0.1).audio.pause(Target::group("world"));
        rig.run(0.1).audio.resume(Target::ALL);
        assert_near!(rig.run(0.1).mix().gains_at(0.25)[0], 1.0, 1e-4, "{name}");
    }
}

#[test]
fn a_sound_that_starts_on_a_paused_bus_fades_in_when_the_bus_resumes() {
    let mut rig = Rig::new(&(sound("it", "flat", r#"Bus("effects"); FadeInTime(0.4);"#) + BUSES));
    rig.audio.pause_bus("effects");
    rig.audio.play("it");
    rig.audio.at(0.5).resume_bus("effects");
    assert_near!(rig.run(0.8).mix().gains_at(0.7)[0], 0.5, 0.02);
}

#[test]
fn the_layers_of_a_sound_that_is_played_paused_fade_in_when_it_resumes() {
    let text = sound("pad", "flat", "FadeInTime(0.4);") + &layered("it", r#"Layer("x", "pad");"#);
    let mut rig = Rig::new(&text);
    let it = rig.audio.play(Play::new("it").paused());
    rig.audio.at(0.5).resume(it);
    assert_near!(rig.run(0.8).mix().gains_at(0.7)[0], 0.5, 0.02);
}

#[test]
fn a_sound_that_is_fading_to_a_pause_ends_when_its_emitter_is_removed() {
    let mut rig = Rig::new(&sound("it", "flat", ""));
    let emitter = rig.audio.emitter([0.0; 3]);
    let it = rig.audio.play_on(emitter, "it");
    rig.run(0.1).audio.over(0.2).pause(emitter);
    rig.run(0.1).audio.remove_emitter(emitter);
    assert_eq!(rig.run(1.5).audio.status(it), Status::Ended);
}

#[test]
fn starting_late_allows_for_a_layers_own_pitch() {
    let text = sound("low", "slope", "Pitch(0.5);") + &layered("it", r#"Layer("x", "low");"#);
    let level = |from: f64| {
        let mut rig = Rig::new(&text);
        rig.audio.play(Play::new("it").from_time(from));
        rig.run(1.0).mix().gains_at(0.8 - from)[0]
    };
    assert_near!(level(0.6), level(0.0), 1e-3);
}

#[test]
fn a_pause_does_not_make_older_music_the_latest() {
    let text = sound("old", "a", "Looping(1); Tempo(120);")
        + &sound("new", "b", "Looping(1); Tempo(120);");
    let mut rig = Rig::new(&text);
    let old = rig.audio.play("old");
    rig.audio.at(0.1).pause(old);
    rig.audio.at(0.2).play("new");
    rig.audio.at(0.6).resume(old);
    rig.run(0.65).events();
    rig.run(0.5).audio.update();
    let beat = std::iter::from_fn(|| rig.audio.next_event()).find_map(|event| match event {
        Event::Beat(beat) => Some(beat.sound().to_string()),
        _ => None,
    });
    assert_eq!(beat.as_deref(), Some("new"));
}

#[test]
fn muting_a_bus_does_not_set_its_compressor_off() {
    let text = sound("it", "flat", r#"Looping(1); Bus("b");"#)
        + r#"Bus() { Name("b"); Compressor(1, 4, 0.005, 0.5); }"#;
    let mut rig = Rig::new(&text);
    rig.audio.play("it");
    rig.run(0.2).audio.mute_bus("b", true);
    rig.run(0.2).audio.mute_bus("b", false);
    assert_gains(rig.run(0.4).mix().gains_at(0.6), [1.0; 2]);
}

#[test]
fn muting_a_bus_silences_what_is_playing_under_the_asheron_law() {
    let mut rig = Rig::new(&(sound("it", "flat", "Looping(1);") + &profile(r#"Law("asheron");"#)));
    rig.audio.play("it");
    rig.run(0.1).audio.mute_bus("root", true);
    assert_gains(rig.run(0.2).mix().gains_at(0.25), [0.0; 2]);
}

#[test]
fn a_slow_change_of_mute_does_not_slow_other_changes_on_the_bus() {
    let mut rig = Rig::new(&(sound("it", "flat", r#"Looping(1); Bus("effects");"#) + BUSES));
    let it = rig.audio.play("it");
    rig.run(0.1).audio.over(5.0).mute_bus("effects", false);
    rig.audio.set_gain(it, 0.0);
    assert_gains(rig.run(0.3).mix().gains_at(0.3), [0.0; 2]);
}

#[test]
fn a_scene_ends_when_the_sound_that_a_switch_chose_is_left_paused() {
    let sounds = sound("a", "a", "") + r#"Switch() { Name("it"); Value("v"); Default("a"); }"#;
    let scene = r#"At(0) { Play("it"); } At(0.1) { Pause("a"); }"#;
    assert!(scene_ends(&sounds, scene));
}

#[test]
fn a_scene_ends_when_a_stinger_is_left_waiting_for_paused_music() {
    let sounds =
        sound("theme", "a", "Looping(1); Tempo(120);") + &sound("hit", "b", r#"StartOn("bar");"#);
    let scene = r#"At(0) { Play("theme"); } At(0.1) { Play("hit"); Pause("theme"); }"#;
    assert!(scene_ends(&sounds, scene));
}

#[test]
fn a_voice_fades_out_when_it_is_taken_and_in_when_it_is_given_back() {
    let text = sound("bed", "flat", "Looping(1); Priority(0); Pan(-1);")
        + &sound("shot", "flat", "Pitch(4); Pan(1);")
        + &profile("Voices(1);");
    let mut rig = Rig::new(&text);
    rig.audio.play("bed");
    rig.audio.at(0.1).play("shot");
    let left = rig.run(0.6).mix().left;
    assert_eq!(left.during(0.11..0.34).peak(), 0.0);
    assert_near!(left.at(0.5), LEVEL, 1e-6);
    assert!(left.during(0.05..0.55).largest_step() <= LEVEL / 240.0);
}

#[test]
fn a_graph_scales_the_reverb_send() {
    let text = sound(
        "it",
        "tone",
        r#"Pan(-1); ReverbGain(1); ParameterGraph("wet", "line", "ReverbGain");"#,
    ) + r#"ParameterGraph() { Name("line"); ControlPoint(0, 0); ControlPoint(1, 1); }
        I3DL2ReverbPreset() { Name("hall"); RoomGain(0.3); RoomHFGain(1); ReverbGain(1); }
        Space() { Name("Default"); I3DL2ReverbPreset("hall"); RoomGain(1); RoomHFGain(1); }"#;
    let wet = |amount: f32| {
        let mut rig = Rig::new(&text);
        rig.audio.play(Play::new("it").with("wet", amount));
        rig.run(0.5).mix().right.rms()
    };
    assert_near!(wet(0.25) / wet(1.0), 0.25, 1e-3);
}

#[test]
fn a_graph_gives_a_bus_its_cutoffs() {
    for output in ["LowPass", "HighPass"] {
        let text = sound("it", "tone", r#"Bus("b");"#)
            + r#"ParameterGraph() { Name("line"); ControlPoint(0, 0); ControlPoint(1, 2000); }"#
            + &format!(r#"Bus() {{ Name("b"); ParameterGraph("v", "line", "{output}"); }}"#);
        let mut rig = Rig::new(&text);
        rig.audio.set(Scope::GLOBAL, "v", 0.5);
        rig.audio.play("it");
        let level = rig.run(0.5).mix().left.during(0.2..0.4).level_of(1000.0);
        assert_near!(decibels(level / LEVEL), -3.01, 0.05, "{output}");
    }
}

#[test]
fn the_hf_reference_places_the_shelf_of_the_direct_sound() {
    let level = |reference: f32| {
        let text = sound("it", "tone", "")
            + &format!(r#"I3DL2ReverbPreset() {{ Name("r"); HFReference({reference}); }}"#)
            + r#"Space() { Name("Default"); I3DL2ReverbPreset("r"); DirectHFGain(0.5); }"#;
        let mut rig = Rig::new(&text);
        rig.audio.play_at([0.0, 0.0, -1.0], "it");
        rig.run(0.5).mix().left.during(0.2..0.4).level_of(1000.0) / LEVEL / CENTRE
    };
    assert_near!(level(500.0), 0.5, 0.01);
    assert_near!(level(20_000.0), 1.0, 0.01);
}

#[test]
fn the_stream_property_picks_between_segments_of_one_name() {
    for (folder, hertz) in [("act1", 400.0), ("act2", 700.0)] {
        let wav = |hertz| float_wav(&[&Signal::tone(RATE, hertz, LEVEL, 0.5)]);
        let text = stream("it", "intro", &format!("Stream(\"{folder}\");"));
        let files = Bank::loader()
            .file("it.snd", text)
            .file("act1/intro.wav", wav(400.0))
            .file("act2/intro.wav", wav(700.0));
        let mut rig = Rig {
            decodes: true,
            ..Rig::with(files.load().unwrap(), Settings::default())
        };
        rig.audio.play("it");
        let level = rig.run(0.4).mix().left.during(0.1..0.3).level_of(hertz);
        assert_near!(level, LEVEL, 1e-3, "{folder}");
    }
}

//! Notes and controls at times.

use crate::fonts::*;
use crate::rig::*;

/// `it` is a click at any key, or else these zones.
fn sequence(zones: Option<Vec<ZoneRecord>>, body: &str) -> Rig {
    let zones = zones.unwrap_or_else(|| vec![once(CLICK, &[(SCALE_TUNING, 0)])]);
    let text = format!(r#"Sequence() {{ Name("tune"); Sound("it"); {body} }}"#)
        + &sound("hum", "a", "Looping(1);");
    patch_with(zones, "", &text)
}

const TICKING: &str = "Tempo(160); Looping(1); Length(1); At(0) { Note(60); }";

#[test]
fn notes_fall_on_their_frames_lap_after_lap_though_the_game_stalls() {
    let mut rig = sequence(
        None,
        "Tempo(137); Looping(1); Length(1.5); At(0) { Note(60); } At(0.25) { Note(61); }",
    );
    rig.audio.at(77.0 / 48_000.0).play("tune");
    let heard = clicks(&rig.run(60.0).mix().left);
    let beats = (0..92).flat_map(|lap| [0.0, 0.25].map(|beat| 1.5 * f64::from(lap) + beat));
    let expected: Vec<_> = beats
        .map(|beat| 77 + (beat * 60.0 / 137.0 * 48_000.0).round() as usize)
        .collect();
    assert_eq!(heard, expected);
}

#[test]
fn a_live_tempo_takes_over_on_its_frame() {
    let mut rig = sequence(None, TICKING);
    let tune = rig.audio.play(Play::new("tune").tempo(120.0));
    rig.audio.at(0.75).set_tempo(tune, 600.0);
    // Half a beat is left, at 4,800 frames a beat.
    assert_eq!(
        clicks(&rig.run(1.05).mix().left),
        [0, 24_000, 38_400, 43_200, 48_000]
    );
}

#[test]
fn a_written_change_of_tempo_and_a_bus_pitch_move_the_notes_and_a_pitch_does_not() {
    let body = r#"Tempo(120); At(0) { Note(60); } At(1) { Set("Tempo", 240); Note(60); } At(2) { Note(60); }"#;
    let onsets = |prepare: fn(&mut Engine) -> InstanceId| {
        let mut rig = sequence(None, body);
        let tune = prepare(&mut rig.audio);
        let events = rig.run(2.5).events();
        let starts = events
            .iter()
            .filter(|it| it.outcome() == Outcome::Started && it.sample().is_some());
        assert_eq!(
            outcomes(&events, tune).pop(),
            Some(Outcome::Ended(Reason::Finished))
        );
        starts.map(SoundEvent::time).collect::<Vec<_>>()
    };
    assert_eq!(
        onsets(|audio| audio.play(Play::new("tune").pitch(2.0))),
        [0.0, 0.5, 0.75]
    );
    let slow_motion = |audio: &mut Engine| {
        audio.set_bus_pitch("root", 0.5);
        audio.play("tune")
    };
    assert_eq!(onsets(slow_motion), [0.0, 1.0, 1.5]);
}

#[test]
fn a_note_has_its_key_its_velocity_and_its_length() {
    let mut rig = sequence(
        Some(vec![looped(TONE, &[])]),
        r#"Tempo(60); At(0) { Note(72, 0.25, 0.5); } At(0.5) { Play("hum", 0.25); }"#,
    );
    rig.audio.play("tune");
    let left = rig.run(1.2).mix().left;
    assert_near!(
        left.during(0.0..0.25).level_of(2000.0) / LEVEL,
        (64.0f64 / 127.0).powi(2),
        1e-3
    );
    assert_eq!(left.during(0.27..0.5).peak(), 0.0);
    assert_near!(left.during(0.5..0.75).level_of(400.0), LEVEL, 1e-3);
    assert_eq!(left.sounding().end, 36_240);
}

#[test]
fn controls_reach_what_is_playing_and_what_follows_and_multiply_the_games() {
    let body = r#"Tempo(60); Looping(1); Length(1); At(0) { Note(60, 0.9); } At(0.5) { Set("Gain", 0.5); Set("Cents", 1200); }"#;
    let mut rig = sequence(Some(vec![looped(TONE, &[])]), body);
    rig.audio.play(Play::new("tune").gain(0.8));
    let left = rig.run(1.5).mix().left;
    for (start, hertz, gain) in [(0.1, 1000.0, 0.8), (0.6, 2000.0, 0.4), (1.1, 2000.0, 0.4)] {
        assert_near!(
            left.during(start..start + 0.25).level_of(hertz) / LEVEL,
            gain,
            1e-3
        );
    }
}

#[test]
fn it_pauses_seeks_and_plays_on_through_a_fade() {
    let mut rig = sequence(None, TICKING);
    let tune = rig.audio.play("tune");
    rig.audio.at(0.25).pause(tune);
    rig.audio.at(0.75).resume(tune);
    rig.audio.at(1.0).seek(tune, 0.7);
    rig.audio.at(1.3).over(0.5).stop(tune);
    let left = rig.run(2.5).mix().left;
    assert_eq!(clicks(&left), [0, 42_000, 50_400, 68_400]);
    assert_near!(left.at(1.425) / LEVEL, 0.75, 0.02);
    assert_eq!(
        outcomes(&rig.events(), tune).pop(),
        Some(Outcome::Ended(Reason::Stopped))
    );
}

#[test]
fn a_stop_cuts_a_slow_fade_short() {
    let mut rig = sequence(None, TICKING);
    let tune = rig.audio.play("tune");
    rig.audio.at(0.1).over(100.0).stop(tune);
    rig.audio.at(0.5).stop(tune);
    assert_eq!(clicks(&rig.run(2.5).mix().left), [0, 18_000]);
    assert_eq!(
        outcomes(&rig.events(), tune).pop(),
        Some(Outcome::Ended(Reason::Stopped))
    );
}

#[test]
fn what_is_queued_behind_a_loop_starts_as_its_lap_ends() {
    let mut rig = sequence(None, TICKING);
    let first = rig.audio.play("tune");
    rig.run(0.5)
        .audio
        .play(Play::new("tune").tempo(240.0).after(first));
    assert_eq!(
        clicks(&rig.run(0.6).mix().left),
        [0, 18_000, 36_000, 48_000]
    );
}

#[test]
fn a_note_that_is_never_released_ends_with_the_sequence() {
    let mut rig = sequence(
        Some(vec![looped(TONE, &[])]),
        "Tempo(120); Length(1); At(0) { Note(60); }",
    );
    rig.audio.play("tune");
    assert_near!(
        rig.run(0.7).mix().left.sounding().end as f64,
        24_000.0 + 768.0,
        64.0
    );
    assert_eq!(rig.run(0.01).audio.instances(), 0);
}

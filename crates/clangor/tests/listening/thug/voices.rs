//! Voices for effects, and slots for streams.

use super::*;

#[test]
fn a_forty_ninth_effect_is_refused_whatever_its_priority_until_a_voice_is_free() {
    let mut rig =
        pc(&(sound("it", "flat", "Priority(0); Gain(0.1);") + &sound("c", "c", "Priority(1);")));
    let held = [(); 48].map(|()| rig.audio.play("it"));
    let late = rig.audio.play("c");
    assert_all_near(&speakers(&mut rig), &[4.8 * EFFECT; 2], 1e-5);
    assert_eq!(
        outcomes(&rig.events(), late),
        [Outcome::Refused(Reason::VoiceLimit)]
    );

    rig.audio.stop(held[20]);
    rig.audio.play("c");
    let left = rig.run(0.3).mix().left;
    assert_near!(left.during(0.1..0.3).level_of(1300.0), LEVEL * EFFECT, 1e-4);
}

#[test]
fn streams_and_music_take_no_voice_from_effects_or_from_each_other() {
    let songs = r#"Playlist() { Name("songs"); TrackList() { Track("flat"); } }"#;
    let mut rig = pc(&(sound("it", "flat", "Gain(0.1);") + &stream("voice", "flat", "") + songs));
    for (name, count) in [("it", 48), ("voice", 3), ("songs", 1)] {
        (0..count).for_each(|_| _ = rig.audio.play(name));
    }
    assert_all_near(&speakers(&mut rig), &[4.8 * EFFECT + 1.5 + 1.0; 2], 1e-5);
}

#[test]
fn a_fourth_stream_replaces_the_oldest_of_the_lowest_unless_it_is_lower_still() {
    let heard = |profile, priority| {
        let project = ["a", "b", "c", "tone"]
            .map(|name| stream(name, name, ""))
            .concat();
        let mut rig = under(profile, Layout::Stereo, &project);
        for (name, priority) in [("a", 0.5), ("c", 0.4), ("b", 0.4), ("tone", priority)] {
            rig.audio.play(Play::new(name).priority(priority));
            rig.run(0.05);
        }
        let left = rig.run(0.3).mix().left.during(0.25..0.45);
        (left.level_of(1000.0) > 0.01, tones(left))
    };
    assert_eq!(heard("thug", 0.4), (true, [true, true, false]));
    assert_eq!(heard("thug", 0.39), (false, [true; 3]));
    assert_eq!(heard("thug-remastered", 0.39), (true, [true; 3]));
}

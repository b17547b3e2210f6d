use std::collections::BTreeSet;

use clangor_testkit::pcm_wav;

use crate::rig::*;

/// A playlist of the tracks `1` to `4`, each a tenth of a second at that many sixteenths.
fn radio_bank(properties: &str, tracks: &str) -> Bank {
    let text =
        format!(r#"Playlist() {{ Name("radio"); {properties} TrackList() {{ {tracks} }} }}"#);
    let track =
        |number: i32| pcm_wav(&[&Signal::from_fn(RATE, 4800, |_| f64::from(number) / 16.0)]);
    (1..=4)
        .fold(Bank::loader().file("radio.snd", text), |loader, number| {
            loader.file(format!("{number}.wav"), track(number))
        })
        .load()
        .unwrap()
}

const ALL: &str = r#"Track("1"); Track("2"); Track("3"); Track("4");"#;

fn radio(properties: &str, tracks: &str) -> (Rig, InstanceId) {
    let mut rig = Rig {
        decodes: true,
        ..Rig::with(radio_bank(properties, tracks), Settings::default())
    };
    let radio = rig.audio.play("radio");
    (rig, radio)
}

/// What is heard in the middle of each tenth of a second.
fn heard(rig: &Rig) -> Vec<u32> {
    let left = rig.mix().left;
    left.iter()
        .skip(2400)
        .step_by(4800)
        .map(|sample| (16.0 * sample).round() as u32)
        .collect()
}

#[test]
fn tracks_play_in_order_with_no_gap_and_the_playlist_ends_with_the_last() {
    let (mut rig, radio) = radio("", ALL);
    let events = rig.run(0.5).events();
    let expected = Signal::from_fn(RATE, 23_000, |frame| ((frame / 4800 + 1) % 5) as f64 / 16.0);
    assert!(rig.mix().left[..23_000] == expected[..]);
    let starts = events
        .iter()
        .filter(|event| event.parent() == Some(radio) && event.outcome() == Outcome::Started);
    let starts: Vec<_> = starts
        .map(|event| format!("{} at {}", event.sample().unwrap(), event.time()))
        .collect();
    assert_eq!(starts, ["1 at 0", "2 at 0.1", "3 at 0.2", "4 at 0.3"]);
    assert_eq!(
        outcomes(&events, radio),
        [Outcome::Started, Outcome::Ended(Reason::Finished)]
    );
    assert_eq!(events.last().unwrap().time(), 0.4);
}

#[test]
fn looping_repeats_the_list_and_a_track_has_a_gain_of_its_own() {
    let (mut rig, _) = radio(
        "Looping(1); Gain(2);",
        r#"Track("1"); Track("2", 1.5); Track("absent"); Track("3", 1, 0);"#,
    );
    assert_eq!(heard(rig.run(0.5)), [2, 6, 2, 6, 2]);
}

#[test]
fn a_shuffle_plays_every_track_in_each_round_and_never_repeats_across_a_reshuffle() {
    let (mut rig, _) = radio("Looping(1); Shuffle(1);", ALL);
    let order = heard(rig.run(60.0));
    assert!(order.windows(2).all(|pair| pair[0] != pair[1]));
    assert!(order.chunks(4).all(|round| BTreeSet::from_iter(round.iter().copied()) == BTreeSet::from([1, 2, 3, 4])));
    assert_eq!(BTreeSet::from_iter(order.chunks(4)).len(), 24);
}

#[test]
fn a_shuffle_of_one_track_repeats_it() {
    assert_eq!(
        heard(
            radio("Looping(1); Shuffle(1);", r#"Track("2");"#)
                .0
                .run(0.3)
        ),
        [2, 2, 2]
    );
}

#[test]
fn tracks_are_switched_off_and_on_while_it_plays() {
    let (mut rig, radio) = radio(
        "Looping(1);",
        r#"Track("1"); Track("2"); Track("3", 1, 0);"#,
    );
    rig.audio.at(0.03).switch_track("radio", "2", false);
    rig.audio.at(0.13).switch_track("radio", "3", true);
    for track in ["1", "3"] {
        rig.audio.at(0.33).switch_track("radio", track, false);
    }
    rig.audio.at(0.6).switch_track("radio", "2", true);
    assert_eq!(heard(rig.run(0.8)), [1, 1, 3, 1, 0, 0, 2, 2]);
    assert!(rig.audio.is_playing(radio));
    rig.audio.switch_track("radio", "5", true);
    assert!(
        std::iter::from_fn(|| rig.audio.next_event())
            .any(|event| matches!(event, Event::Ignored(why) if why.contains("`5`")))
    );
}

#[test]
fn a_skip_starts_the_next_track_on_its_frame() {
    let (mut rig, radio) = radio("", ALL);
    rig.audio.at(0.02).skip(radio);
    rig.audio.at(0.03).skip("radio");
    rig.audio.at(0.16).skip(radio);
    let left = rig.run(0.3).mix().left;
    assert_eq!(
        [0.01, 0.028, 0.1, 0.15, 0.2].map(|time| 16.0 * left.at(time)),
        [1.0, 2.0, 3.0, 4.0, 0.0]
    );
    assert!(left[959] == 1.0 / 16.0 && left[960] > 2.0 / 16.0);
    assert!(!rig.audio.is_playing(radio));
}

#[test]
fn cross_fade_overlaps_tracks_at_their_ends_and_at_a_skip() {
    let (mut rig, radio) = radio("CrossFade(0.04);", ALL);
    rig.audio.at(0.11).skip(radio);
    let left = rig.run(0.4).mix().left;
    for (time, sixteenths) in [
        (0.05, 1.0),
        (0.08, 3.0 * CENTRE),
        (0.107, 2.0),
        (0.13, 5.0 * CENTRE),
        (0.19, 7.0 * CENTRE),
        (0.26, 4.0),
    ] {
        assert_near!(16.0 * left.at(time), sixteenths, 0.03, "at {time}");
    }
    assert_eq!(left.sounding().end, 12_960);
}

#[test]
fn one_handle_controls_every_track() {
    let (mut rig, radio) = radio("Looping(1);", ALL);
    rig.audio.set_gain(radio, 2.0);
    rig.audio.at(0.2).pause(radio);
    rig.run(0.3);
    assert_eq!(rig.audio.status(radio), Status::Paused);
    rig.audio.at(0.4).resume(radio);
    rig.audio.at(0.5).seek(radio, 0.0);
    rig.audio.at(0.6).over(0.35).stop(Target::ALL);
    let events = rig.run(0.8).events();
    assert_eq!(heard(&rig), [2, 4, 0, 0, 6, 8, 2, 2, 2, 0, 0]);
    assert_eq!(
        outcomes(&events, radio),
        [Outcome::Started, Outcome::Ended(Reason::Stopped)]
    );
}

#[test]
fn a_radio_on_an_emitter_keeps_time_out_of_range_and_ends_with_the_emitter() {
    let mut rig = Rig {
        decodes: true,
        ..Rig::with(radio_bank("Looping(1);", ALL), Settings::default())
    };
    let emitter = rig.audio.emitter([-500.0, 0.0, 0.0]);
    rig.audio.play_on(emitter, "radio");
    rig.run(0.2).audio.teleport(emitter, [-1.0, 0.0, 0.0]);
    rig.run(0.3).audio.remove_emitter(emitter);
    assert_eq!(heard(rig.run(0.2)), [0, 0, 3, 4, 1, 0, 0]);
    assert_eq!(rig.mix().right.peak(), 0.0);
}

#[test]
fn an_edited_playlist_goes_on_from_its_track_and_remembers_its_switches() {
    let (mut rig, _) = radio("", r#"Track("1"); Track("2"); Track("3");"#);
    rig.audio.switch_track("radio", "3", false);
    let edited = radio_bank("", r#"Track("2"); Track("3"); Track("4"); Track("1");"#);
    rig.run(0.13).audio.set_bank(edited).unwrap();
    assert_eq!(heard(rig.run(0.37)), [1, 2, 4, 1, 0]);
}

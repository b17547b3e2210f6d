use crate::rig::*;

/// `a`, `b` and `c`, with these properties, heard at full level out to 50.
fn text(properties: &str, more: &str) -> String {
    ["a", "b", "c"]
        .map(|tone| sound(tone, tone, &format!("MinDistance(50); {properties}")))
        .concat()
        + more
}

#[test]
fn each_policy_keeps_the_expected_instances_and_says_why() {
    // The first is the oldest, the second the quietest, and the third the farthest.
    let plays = [
        (1.0, 0.6, 10.0),
        (1.5, 0.2, 20.0),
        (2.0, 0.5, 30.0),
        (2.5, 0.4, 15.0),
    ];
    for (steal, loser) in [("none", 3), ("oldest", 0), ("quietest", 1), ("farthest", 2)] {
        let limit = format!(r#"MaxInstances(3); Steal("{steal}");"#);
        for (text, reason) in [
            (text(&limit, ""), Reason::SoundLimit),
            (
                text(
                    r#"Group("g");"#,
                    &format!(r#"SoundGroup() {{ Name("g"); {limit} }}"#),
                ),
                Reason::GroupLimit,
            ),
            (
                text(
                    r#"Bus("low");"#,
                    &format!(
                        r#"Bus() {{ Name("high"); {limit} }} Bus() {{ Name("low"); Parent("high"); }}"#
                    ),
                ),
                Reason::BusLimit,
            ),
        ] {
            let mut rig = Rig::new(&text);
            let ids = plays.map(|(pitch, gain, x)| {
                rig.audio
                    .play(Play::new("a").pitch(pitch).gain(gain).at([x, 0.0, 0.0]))
            });
            let mix = rig.run(0.2).mix().right.during(0.05..0.15);
            for (index, (pitch, gain, _)) in plays.into_iter().enumerate() {
                let expected = if index == loser {
                    0.0
                } else {
                    f64::from(gain) * LEVEL
                };
                assert_near!(
                    mix.level_of(400.0 * f64::from(pitch)),
                    expected,
                    1e-4,
                    "{steal}, {reason}"
                );
            }
            let last = if steal == "none" {
                Outcome::Refused(reason)
            } else {
                Outcome::Stolen(reason)
            };
            assert_eq!(outcomes(&rig.events(), ids[loser]).last(), Some(&last));
        }
    }
}

#[test]
fn a_newcomer_that_is_itself_the_quietest_or_the_farthest_is_refused() {
    for steal in ["quietest", "farthest"] {
        let mut rig = Rig::new(&text(&format!(r#"MaxInstances(1); Steal("{steal}");"#), ""));
        rig.audio.play_at([10.0, 0.0, 0.0], "a");
        let late = rig.audio.play_at([75.0, 0.0, 0.0], "a");
        assert_gains(
            [rig.run(0.2).mix().right.level_of(400.0) / LEVEL; 2],
            [1.0; 2],
        );
        assert_eq!(
            outcomes(&rig.events(), late),
            [Outcome::Refused(Reason::SoundLimit)]
        );
    }
}

#[test]
fn a_hundred_copies_at_once_are_cut_to_the_limit_and_places_come_free_on_the_exact_frame() {
    let mut rig = Rig::new(&sound("it", "flat", "MaxInstances(2);"));
    (0..100).for_each(|_| _ = rig.audio.play("it"));
    rig.audio.at(0.9999).play("it");
    rig.audio.at(1.0).play("it");
    let mix = rig.run(1.2).mix();
    assert_gains([mix.gains_at(0.5)[0], mix.gains_at(1.1)[0]], [2.0, 1.0]);
    assert_eq!(rig.run(0.0).audio.count(Reason::SoundLimit), 99);
}

#[test]
fn nothing_is_stolen_for_a_play_that_another_limit_refuses() {
    let bus = r#"Bus() { Name("b"); MaxInstances(1); }"#;
    let mut rig = Rig::new(&text(r#"Bus("b"); MaxInstances(1); Steal("oldest");"#, bus));
    let [first, second] = ["a", "a"].map(|name| rig.audio.play(name));
    let events = rig.run(0.1).events();
    assert_eq!(outcomes(&events, first), [Outcome::Started]);
    assert_eq!(
        outcomes(&events, second),
        [Outcome::Refused(Reason::BusLimit)]
    );
}

#[test]
fn a_layered_sound_counts_once_and_what_is_stolen_fades_out_in_its_own_time() {
    let more = r#"Bus() { Name("music"); MaxInstances(1); Steal("oldest"); }
        SoundLayered() { Name("pair"); FadeOutTime(0.4); Layer("x", "a"); Layer("y", "b"); }"#;
    let mut rig = Rig::new(&text(r#"Bus("music");"#, more));
    let pair = rig.audio.play("pair");
    rig.audio.at(0.2).play("c");
    let mix = rig.run(0.9).mix().left;
    assert_eq!(tones(mix.during(0.0..0.2)), [true, true, false]);
    assert_near!(mix.during(0.35..0.45).level_of(700.0), LEVEL / 2.0, 0.002);
    assert_eq!(tones(mix.during(0.65..0.85)), [false, false, true]);
    let events = rig.events();
    let last = events
        .iter()
        .rfind(|event| event.instance() == pair)
        .unwrap();
    assert_eq!(
        (last.outcome(), last.rival().unwrap(), last.time()),
        (Outcome::Stolen(Reason::BusLimit), "c".into(), 0.6)
    );
}

#[test]
fn a_new_bank_applies_its_limits_to_what_is_playing() {
    let mut rig = Rig::new(&text("", ""));
    for (name, time) in [("b", 0.02), ("a", 0.01), ("c", 0.03)] {
        rig.audio.at(time).play(name);
    }
    let limited = text(
        "",
        r#"Bus() { Name("Root"); MaxInstances(2); Steal("oldest"); }"#,
    );
    rig.run(0.1).audio.set_bank(bank(&limited)).unwrap();
    rig.audio.at(0.3).play("a");
    let mix = rig.run(0.5).mix().left;
    assert_eq!(tones(mix.during(0.15..0.3)), [false, true, true]);
    assert_eq!(tones(mix.during(0.35..0.55)), [true, false, true]);
}

#[test]
fn a_sound_fades_in_and_out_in_its_own_times_unless_the_game_gives_one() {
    let mut rig = Rig::new(&sound(
        "it",
        "flat",
        "Looping(1); FadeInTime(0.2); FadeOutTime(0.4);",
    ));
    let [first, second] = [0.0, 1.0].map(|time| rig.audio.at(time).play("it"));
    rig.audio.at(0.4).stop(first);
    rig.audio.at(1.3).over(0.1).stop(second);
    let mix = rig.run(1.5).mix();
    for (time, gain) in [
        (0.1, 0.5),
        (0.3, 1.0),
        (0.5, 0.75),
        (0.85, 0.0),
        (1.35, 0.5),
        (1.45, 0.0),
    ] {
        assert_near!(mix.gains_at(time)[0], gain, 1e-3, "at {time}");
    }
}

#[test]
fn queued_plays_wait_their_turns_by_importance_and_only_four_wait() {
    let mut rig = Rig::new(&sound(
        "line",
        "flat",
        r#"Pitch(10); Bias(1); MaxInstances(1); Steal("oldest");"#,
    ));
    let lines = [
        (0.1, 0.0),
        (0.2, 0.5),
        (0.3, 0.2),
        (0.4, 0.5),
        (0.5, 0.9),
        (0.6, 0.3),
        (0.7, 0.1),
    ];
    let ids = lines.map(|(gain, priority)| {
        rig.audio
            .play(Play::new("line").gain(gain).priority(priority).queued())
    });
    let mix = rig.run(0.7).mix();
    for (turn, gain) in [0.1, 0.5, 0.2, 0.4, 0.6, 0.0].into_iter().enumerate() {
        assert_near!(
            mix.gains_at(0.06 + 0.1 * turn as f64)[0],
            gain,
            1e-3,
            "in turn {turn}"
        );
    }
    let events = rig.events();
    for refused in [ids[2], ids[6]] {
        assert_eq!(
            outcomes(&events, refused),
            [Outcome::Refused(Reason::SoundLimit)]
        );
    }
}

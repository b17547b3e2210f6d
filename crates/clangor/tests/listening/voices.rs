use crate::rig::*;

fn contest(properties: [&str; 3], limits: &str) -> Rig {
    let sounds = ["a", "b", "c"]
        .into_iter()
        .zip(properties)
        .map(|(name, properties)| sound(name, name, properties));
    Rig::new(&(sounds.collect::<String>() + &profile(limits)))
}

#[test]
fn importance_blends_audibility_and_priority_by_bias() {
    // The quiet sound has the higher priority, and wins once 0.6 x Bias exceeds 0.4 x (1 - Bias).
    for (bias, quiet_wins) in [(0.0, false), (0.35, false), (0.45, true), (1.0, true)] {
        let loud = format!("Gain(0.5); Priority(0.2); Bias({bias});");
        let mut rig = contest(
            [
                &loud,
                &format!("Gain(0.1); Priority(0.8); Bias({bias});"),
                "",
            ],
            "Voices(1);",
        );
        rig.audio.play("a");
        rig.audio.play("b");
        assert_eq!(
            tones(rig.run(0.2).mix().left),
            [!quiet_wins, quiet_wins, false],
            "with bias {bias}"
        );
    }
}

#[test]
fn a_plays_own_priority_replaces_the_sounds() {
    let mut rig = contest(
        ["Bias(1); Priority(0.9);", "Bias(1); Priority(0.5);", ""],
        "Voices(1);",
    );
    rig.audio.play(Play::new("a").priority(0.1));
    rig.audio.play("b");
    assert_eq!(tones(rig.run(0.2).mix().left), [false, true, false]);
}

#[test]
fn the_least_important_goes_virtual_says_who_took_its_voice_and_comes_back() {
    let mut rig = contest(
        ["Looping(1); Gain(0.2);", "Looping(1); Gain(0.5);", ""],
        "Voices(2);",
    );
    let a = rig.audio.play("a");
    rig.audio.play("b");
    rig.audio.at(0.2).play("c");
    let events = rig.run(1.6).events();
    let left = rig.mix().left;
    assert_eq!(tones(left.during(0.3..1.1)), [false, true, true]);
    assert_eq!(tones(left.during(1.3..1.5)), [true, true, false]);
    assert_eq!(
        outcomes(&events, a),
        [
            Outcome::Started,
            Outcome::Virtual(Reason::VoiceLimit),
            Outcome::Audible
        ]
    );
    let lost = events.iter().find(|event| event.rival().is_some()).unwrap();
    assert_eq!(
        (
            lost.instance(),
            lost.time(),
            lost.rival().unwrap().to_string()
        ),
        (a, 0.2, "c".into())
    );
}

#[test]
fn at_the_instance_limit_only_a_strictly_more_important_sound_gets_in() {
    let mut rig = contest(["Gain(0.2);", "Gain(0.5);", ""], "Voices(2); Instances(2);");
    let [a, b, equal] = ["a", "b", "a"].map(|name| rig.audio.play(name));
    let c = rig.audio.at(0.2).play("c");
    let events = rig.run(0.6).events();
    assert_eq!(tones(rig.mix().left.during(0.3..0.5)), [false, true, true]);
    assert_eq!(
        outcomes(&events, a),
        [Outcome::Started, Outcome::Stolen(Reason::InstanceLimit)]
    );
    assert_eq!(
        outcomes(&events, equal),
        [Outcome::Refused(Reason::InstanceLimit)]
    );
    assert_eq!(
        [b, c].map(|instance| outcomes(&events, instance)),
        [[Outcome::Started]; 2]
    );
}

#[test]
fn close_rivals_do_not_pass_a_voice_back_and_forth() {
    let mut rig = contest(["Looping(1);"; 3], "Voices(1);");
    let (_, b) = (rig.audio.play("a"), rig.audio.play("b"));
    rig.game(1.0, |audio, time| {
        audio.set_gain(b, (1.0 + 0.1 * (40.0 * time).sin()) as f32)
    });
    assert_eq!(tones(rig.mix().left), [true, false, false]);
    assert_eq!(rig.events().len(), 3);
}

#[test]
fn after_ten_seconds_virtual_a_loop_is_on_the_same_frame_as_one_that_never_left() {
    let render = |away: f32| {
        let mut rig = Rig::new(&sound("it", "slope", "Looping(1); Pitch(0.8371);"));
        let emitter = rig.audio.emitter([0.0, 0.0, -1.0]);
        rig.audio.at(0.003).play(Play::new("it").on(emitter));
        rig.run(0.3).audio.teleport(emitter, [0.0, 0.0, away]);
        rig.run(10.0).audio.teleport(emitter, [0.0, 0.0, -1.0]);
        rig.run(0.5).mix().left
    };
    let (stayed, returned) = (render(-1.0), render(-500.0));
    assert_eq!(returned.during(0.4..10.2).peak(), 0.0);
    assert!(returned.during(10.2..10.4).largest_step() < LEVEL / 240.0);
    assert_eq!(returned.during(10.32..10.7), stayed.during(10.32..10.7));
}

#[test]
fn a_virtual_one_shot_ends_when_it_would_have() {
    let mut rig = contest(["Looping(1);", "Gain(0.1); Pitch(2);", ""], "Voices(1);");
    rig.audio.play("a");
    let b = rig.audio.at(0.01).play("b");
    let events = rig.run(0.6).events();
    assert_eq!(
        outcomes(&events, b),
        [
            Outcome::Started,
            Outcome::Virtual(Reason::VoiceLimit),
            Outcome::Ended(Reason::Finished)
        ]
    );
    assert_eq!(events.last().unwrap().time(), 0.51);
}

#[test]
fn of_ten_thousand_emitters_the_nearest_256_are_heard() {
    // Emitter `n` stands `n` to the right, and has a pitch of its own among its neighbours.
    let hertz = |n: usize| 500.0 + 20.0 * (n % 500) as f64;
    let mut rig = Rig::new(&sound(
        "it",
        "tone",
        "Looping(1); Gain(0.01); MinDistance(0); MaxDistance(20000); RollOff(2000);",
    ));
    let instances: Vec<_> = (0..10_000)
        .map(|n| {
            let emitter = rig.audio.emitter([n as f32, 0.0, 0.0]);
            rig.audio
                .play_on(emitter, Play::new("it").pitch(hertz(n) as f32 / 1000.0))
        })
        .collect();
    let audible = |audio: &Engine| -> Vec<usize> {
        (0..10_000)
            .filter(|&n| audio.status(instances[n]) == Status::Audible)
            .collect()
    };

    let right = rig.game(0.5, |_, _| {}).mix().right.during(0.1..0.4);
    assert_eq!((rig.audio.instances(), rig.audio.voices()), (10_000, 256));
    assert_eq!(audible(&rig.audio), Vec::from_iter(0..256));
    for n in 1..500 {
        let level = 0.01 * LEVEL * (20_000.0 - n as f64) / (20_000.0 + 2000.0 * n as f64);
        assert_near!(
            right.level_of(hertz(n)),
            if n < 256 { level } else { 0.0 },
            level * 0.01,
            "for emitter {n}"
        );
    }

    // A voice is kept until a rival is a quarter louder, so the edge of the set is not sharp.
    rig.audio.teleport(rig.audio.listener(), [7250.0, 0.0, 0.0]);
    let left = rig.game(0.7, |_, _| {}).mix().left.during(0.8..1.1);
    let heard = audible(&rig.audio);
    assert_eq!(heard.len(), 256);
    assert!(
        heard.iter().all(|n| n.abs_diff(7250) < 170) && (7155..7345).all(|n| heard.contains(&n))
    );
    assert_near!(
        left.level_of(hertz(7240)),
        0.01 * LEVEL * 19_990.0 / 40_000.0,
        1e-5
    );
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

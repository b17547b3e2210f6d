use crate::rig::*;

/// `calm` is constant on the left and `fight` on the right. Each fades in over 0.2 s and out over 0.4.
fn rig(calm: &str, fight: &str) -> Rig {
    let piece = |name: &str, pan: i32, properties: &str| {
        stream(
            &format!("{name}_stream"),
            "flat",
            &format!("Looping(1); Pan({pan});"),
        ) + &format!(
            r#"Music() {{ Name("{name}"); SoundStream("{name}_stream"); FadeInTime(0.2); FadeOutTime(0.4); {properties} }}"#
        )
    };
    Rig::new(&(piece("calm", -1, calm) + &piece("fight", 1, fight)))
}

#[track_caller]
fn assert_levels(rig: &mut Rig, seconds: f64, levels: &[(f64, [f64; 2])]) {
    let mix = rig.run(seconds).mix();
    for &(time, expected) in levels {
        // One piece follows another within a block.
        (0..2).for_each(|side| {
            assert_near!(mix.gains_at(time)[side], expected[side], 0.03, "at {time}")
        });
    }
}

#[test]
fn a_higher_priority_fades_the_old_piece_right_out_before_it_fades_in_and_then_gives_way_again() {
    let mut rig = rig("Priority(1);", "Priority(30);");
    let calm = rig.audio.play("calm");
    let fight = rig.audio.at(0.5).play("fight");
    rig.audio.at(1.5).stop(fight);
    let levels = [
        (0.1, [0.5, 0.0]),
        (0.45, [1.0, 0.0]),
        (0.7, [0.5, 0.0]),
        (1.0, [0.0, 0.5]),
        (1.7, [0.0, 0.5]),
        (2.0, [0.5, 0.0]),
    ];
    assert_levels(&mut rig, 2.2, &levels);
    let (events, waiting) = (rig.events(), Outcome::Virtual(Reason::OtherMusic));
    assert_eq!(
        outcomes(&events, calm),
        [Outcome::Started, waiting, Outcome::Audible]
    );
    assert_eq!(
        outcomes(&events, fight),
        [
            Outcome::Started,
            waiting,
            Outcome::Audible,
            Outcome::Ended(Reason::Stopped)
        ]
    );
}

#[test]
fn an_equal_or_lower_priority_waits() {
    for priority in ["Priority(2);", "Priority(1);"] {
        let mut rig = rig("Priority(2);", priority);
        rig.audio.play("calm");
        let fight = rig.audio.at(0.1).play("fight");
        assert_levels(&mut rig, 1.0, &[(0.9, [1.0, 0.0])]);
        assert_eq!(rig.audio.status(fight), Status::Virtual);
    }
}

#[test]
fn a_piece_has_its_least_time_before_it_is_displaced_or_stopped_unless_the_stop_has_a_length() {
    type Call = fn(&mut Engine);
    let calls: [(Call, f64); 4] = [
        (|audio| _ = audio.play("fight"), 1.2),
        (|audio| audio.stop("calm"), 1.2),
        (|audio| audio.over(0.2).stop("calm"), 0.4),
        (|audio| audio.stop(Target::ALL), 0.5),
    ];
    for (call, half_way) in calls {
        let mut rig = rig("MinPlaybackTime(1);", "Priority(1);");
        rig.audio.play("calm");
        call(&mut rig.run(0.3).audio);
        assert_levels(&mut rig, 1.2, &[(half_way, [0.5, 0.0])]);
    }
}

#[test]
fn a_piece_stops_at_its_most_time_and_rests_while_a_lower_one_plays() {
    let mut rig = rig(
        "",
        "Priority(1); MaxPlaybackTime(0.5); MinPlaybackTime(9); MinInactiveTime(1);",
    );
    rig.audio.play("calm");
    let fight = rig.audio.play("fight");
    let levels = [
        (0.4, [0.0, 1.0]),
        (0.7, [0.0, 0.5]),
        (1.5, [1.0, 0.0]),
        (2.1, [0.5, 0.0]),
        (2.6, [0.0, 1.0]),
    ];
    assert_levels(&mut rig, 2.7, &levels);
    assert!(outcomes(&rig.events(), fight).contains(&Outcome::Virtual(Reason::Resting)));
}

#[test]
fn a_piece_whose_audio_is_missing_ends_and_says_so() {
    let text = stream("s", "absent", "") + r#"Music() { Name("it"); SoundStream("s"); }"#;
    let mut rig = Rig::with(bank(&text), Settings::default());
    let it = rig.audio.play("it");
    assert_eq!(
        outcomes(&rig.run(0.1).events(), it).last(),
        Some(&Outcome::Ended(Reason::MissingSample))
    );
}

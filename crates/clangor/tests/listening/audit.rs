//! What a run has left unheard.

use clangor::{Audit, Gap};

use crate::rig::*;

fn audit_of(watchers: &str, more: &str, game: impl FnOnce(&mut Rig, clangor::EmitterId)) -> Audit {
    let mut rig = Rig::new(
        &(format!(r#"Watchers() {{ Name("set"); {watchers} }} {more}"#) + &sound("beep", "a", "")),
    );
    let emitter = rig.audio.emitter([0.0; 3]);
    rig.audio.play_on(emitter, "set");
    game(&mut rig, emitter);
    rig.run(0.05).audio.update();
    rig.audio.audit()
}

/// Sets a value to each number in turn.
fn sweep(rig: &mut Rig, emitter: clangor::EmitterId, name: &str, values: &[f32]) {
    for &value in values {
        rig.audio.set(emitter, name, value);
        rig.run(0.02);
    }
}

#[track_caller]
fn assert_finds(audit: &Audit, expected: &[(Gap, &str, &str)]) {
    let is_alike = audit.findings().len() == expected.len()
        && audit
            .findings()
            .iter()
            .zip(expected)
            .all(|(found, (gap, name, words))| {
                (found.gap(), found.name()) == (*gap, name) && found.message().contains(words)
            });
    assert!(is_alike, "{audit}");
}

const BEEP: &str = r#"Match("lock", 1) { Play("beep"); }"#;

#[test]
fn a_run_that_exercises_everything_has_no_findings() {
    let audit = audit_of(BEEP, "", |rig, emitter| {
        sweep(rig, emitter, "lock", &[0.0, 1.0])
    });
    assert_eq!(
        audit.to_string(),
        "coverage 100%: 1 of 1 watchers, 1 of 1 sounds"
    );
    assert_eq!(audit.coverage(), 1.0);
}

#[test]
fn a_misspelt_value_is_found_from_both_sides() {
    let audit = audit_of(BEEP, "", |rig, emitter| {
        sweep(rig, emitter, "lokc", &[0.0, 1.0])
    });
    assert_finds(
        &audit,
        &[
            (Gap::NeverPublished, "lock", "the game sets `lokc`"),
            (Gap::NeverPlayed, "beep", "waits on `Match"),
            (Gap::NeverRead, "lokc", "did you mean `lock`"),
        ],
    );
    assert_eq!(
        (audit.coverage(), audit.findings()[0].place()),
        (0.0, Some(("test.snd".as_ref(), 1)))
    );
}

#[test]
fn a_value_that_never_changes_does_not_cover_the_match_that_it_fires() {
    let audit = audit_of(BEEP, "", |rig, emitter| {
        sweep(rig, emitter, "lock", &[1.0, 1.0])
    });
    assert_finds(&audit, &[(Gap::NeverChanged, "lock", "from 1")]);
    assert_eq!(audit.coverage(), 0.5);
}

#[test]
fn a_watcher_that_never_fires_says_what_it_saw() {
    let watchers = r#"Delta("v") { Play("beep"); } State("v") { Enter(7) { Play("beep"); } } Scale("v", 10, 20) { Drive("beep", "Pitch", 1, 2); }
        MotionScale("v", "x", 0, 1) { Drive("beep", "Pan", 0, 1); }"#;
    let audit = audit_of(watchers, "", |rig, emitter| {
        sweep(rig, emitter, "v", &[2.0, 5.0, 3.0])
    });
    assert_finds(
        &audit,
        &[
            (Gap::NeverPublished, "v", "never to a vector"),
            (
                Gap::NeverFired,
                "v",
                "never fired, though `v` went from 2 to 5",
            ),
            (Gap::NeverFired, "v", "never moved"),
        ],
    );
}

#[test]
fn a_value_that_one_emitter_lacks_and_a_set_that_none_has_are_found() {
    let audit = audit_of(
        BEEP,
        r#"Watchers() { Name("spare"); Delta("lock") { Play("beep"); } }"#,
        |rig, emitter| {
            let other = rig.audio.emitter([0.0; 3]);
            rig.audio.play_on(other, "set");
            sweep(rig, emitter, "lock", &[0.0, 1.0]);
        },
    );
    assert_finds(
        &audit,
        &[
            (Gap::NeverAttached, "spare", "never attached"),
            (Gap::NeverPublished, "lock", "only 1 of its 2"),
        ],
    );
}

#[test]
fn a_sound_that_never_played_says_why() {
    let more = sound("far", "a", "")
        + &sound("hum", "a", "Looping(1);")
        + &sound("idle", "a", "")
        + r#"Sound() { Name("template"); }"#;
    let audit = audit_of(BEEP, &more, |rig, emitter| {
        sweep(rig, emitter, "lock", &[0.0, 1.0]);
        for name in ["far", "far", "hum", "bepe"] {
            rig.audio.play_at([500.0, 0.0, 0.0], name);
        }
    });
    let expected = [
        ("far", "out of range (2 times)"),
        ("hum", "out of range (once)"),
        ("idle", "never asked for"),
        ("bepe", "did you mean `beep`"),
    ];
    assert_finds(
        &audit,
        &expected.map(|(name, words)| (Gap::NeverPlayed, name, words)),
    );
}

#[test]
fn two_writers_of_one_control_are_found() {
    let watchers = r#"Delta("v") { Play("beep"); } Scale("v", 0, 1) { Drive("beep", "Gain", 0, 1); Drive("beep", "Pitch", 1, 2); }
        Match("v", 1) { Set("beep", "Gain", 0.5); }"#;
    let audit = audit_of(watchers, "", |rig, emitter| {
        sweep(rig, emitter, "v", &[0.0, 1.0]);
        rig.audio.set_pitch("beep", 2.0);
        rig.audio.set_pan("beep", 1.0);
    });
    assert_finds(
        &audit,
        &[
            (Gap::Conflict, "beep", "both set the `Gain`"),
            (
                Gap::Conflict,
                "beep",
                "the game and a watcher both set the `Pitch`",
            ),
        ],
    );
}

#[test]
fn a_graphs_missing_value_is_found_and_a_new_plan_forgets_nothing() {
    let more = sound("engine", "a", r#"ParameterGraph("revs", "up", "Gain");"#)
        + r#"ParameterGraph() { Name("up"); ControlPoint(0, 1); }"#;
    let audit = audit_of(BEEP, &more, |rig, emitter| {
        rig.audio.play("engine");
        sweep(rig, emitter, "lock", &[0.0, 1.0]);
        rig.audio.stop(Target::ALL);
        rig.run(0.02).audio.set_profile("battlefront").unwrap();
    });
    assert_finds(
        &audit,
        &[(Gap::NeverPublished, "revs", "`engine` reads `revs`")],
    );
    assert_eq!(audit.coverage(), 1.0);
}

//! What a page can do, measured in the audio.

use std::f64::consts::FRAC_1_SQRT_2;

use clangor::Axes;

use crate::rig::*;

/// The levels of `motor` and `speech` on the left.
fn levels(game: &mut Game) -> [f64; 2] {
    let [left, _] = game.listen();
    [400.0, 1300.0].map(|hertz| (left.level_of(hertz) / LEVEL * 100.0).round() / 100.0)
}

#[test]
fn an_audition_brings_its_values_and_follows_its_controls() {
    let (mut game, mut page) = Game::with_page(PROJECT, Settings::default());
    let speech = page.make(
        &mut game,
        play("either", &Value::Null, json!([["who", "person"]])),
    );
    assert_eq!(levels(&mut game), [0.0, 1.0]);
    page.act(&mut game, json!({ "stop": speech }));

    let many = json!([["a", 0], ["b", 0], ["c", 0], ["d", 0], ["speed", 5]]);
    let motor = page.make(&mut game, play("motor", &Value::Null, many));
    assert_near!(game.listen()[0].frequency(), 600.0, 0.1);
    page.act(&mut game, json!({ "set": [motor, "speed", 10] }));
    assert_near!(game.listen()[0].frequency(), 800.0, 0.1);
    page.act(&mut game, json!({ "set": [motor, "speed", null] }));
    page.act(&mut game, json!({ "pitch": [motor, 0.5] }));
    page.act(&mut game, json!({ "gain": [motor, 2] }));
    assert_near!(game.listen()[0].level_of(200.0), 2.0 * LEVEL, 1e-3);

    page.act(&mut game, json!({ "pause": [motor, true] }));
    page.act(&mut game, json!({ "seek": [motor, 0.75] }));
    assert_eq!(game.listen()[0].peak(), 0.0);
    page.view["subject"] = motor;
    let subject = page.look_until(&mut game, |_| true)["subject"].take();
    assert_eq!(subject["voices"][0]["playhead"], 0.75);
    assert_eq!(
        [&subject["play"]["gain"], &subject["play"]["pitch"]],
        [2.0, 0.5]
    );
}

#[test]
fn faders_mutes_solos_and_the_profile_change_the_mix() {
    let (mut game, mut page) = Game::with_page(PROJECT, Settings::default());
    game.audio.play("motor");
    game.audio.play("speech");
    for (action, expected) in [
        (json!({ "fader": ["world", 2] }), [0.5, 1.0]),
        (json!({ "solo": ["voice", true] }), [0.0, 1.0]),
        (json!({ "solo": ["voice", false] }), [0.5, 1.0]),
        (json!({ "mute": ["world", true] }), [0.0, 1.0]),
        (json!({ "mute": ["world", false] }), [0.5, 1.0]),
        (json!({ "profile": "narrow" }), [0.0, 1.0]),
    ] {
        page.act(&mut game, action.clone());
        assert_eq!(levels(&mut game), expected, "{action}");
    }
}

#[test]
fn placing_and_turning_work_whatever_the_games_axes() {
    let settings = Settings::default().axes(Axes::Z_UP_LEFT_HANDED).unit(0.01);
    let (mut game, mut page) = Game::with_page(PROJECT, settings);
    let placed = page.make(&mut game, json!({ "place": [22, 0, 0] }));
    page.make(&mut game, play("motor", &placed["emitter"], json!([])));
    let sides = |game: &mut Game| game.listen().map(|side| side.level_of(400.0) / LEVEL);
    let [left, right] = sides(&mut game);
    assert_near!(left, 0.0, 1e-3);
    assert_near!(right, 0.5, 1e-3);

    page.act(
        &mut game,
        json!({ "turn": { "emitter": [0, 0], "forward": [1, 0, 0] } }),
    );
    for side in sides(&mut game) {
        assert_near!(side, 0.5 * FRAC_1_SQRT_2, 1e-3);
    }
    page.act(&mut game, json!({ "remove": placed["emitter"] }));
    assert_eq!(sides(&mut game), [0.0; 2]);
}

#[test]
fn a_held_emitter_stays_until_its_page_lets_go_or_closes() {
    let (mut game, mut page) = Game::with_page(PROJECT, Settings::default());
    let emitter = game.audio.emitter([-1.0, 0.0, 0.0]);
    game.audio.play_on(emitter, "motor");
    let level_once_moved = |game: &mut Game| {
        game.audio.teleport(emitter, [-1.0, 0.0, 0.0]);
        levels(game)[0]
    };
    let id =
        page.look_until(&mut game, |it| it["audible"] == 1)["voices"]["rows"][0]["emitter"].take();
    let hold = json!({ "hold": { "emitter": id, "position": [-32, 0, 0], "hasDoppler": false } });
    page.act(&mut game, hold.clone());
    assert_eq!(level_once_moved(&mut game), 0.25);
    page.act(&mut game, json!("release"));
    assert_eq!(levels(&mut game)[0], 0.25);
    assert_eq!(level_once_moved(&mut game), 1.0);

    page.act(&mut game, hold);
    drop(page);
    wait_until("the emitter to be let go", || {
        level_once_moved(&mut game) == 1.0
    });
}

#[test]
fn clearing_leaves_what_is_the_games() {
    let (mut game, mut page) = Game::with_page(PROJECT, Settings::default());
    game.audio.play("speech");
    game.audio.emitter([3.0; 3]);
    let placed = page.make(&mut game, json!({ "place": [0, 0, 0] }));
    page.make(&mut game, play("motor", &placed["emitter"], json!([])));
    page.make(&mut game, play("motor", &Value::Null, json!([])));
    assert!(levels(&mut game)[0] > 0.0);
    page.act(&mut game, json!("clear"));
    assert_eq!(levels(&mut game), [0.0, 1.0]);
    page.look_until(&mut game, |picture| picture["emitters"] == 1);
    assert_eq!(page.dots(), [([3.0; 3], 0)]);
}

#[test]
fn bad_requests_get_reasons_and_do_nothing() {
    let (mut game, mut page) = Game::with_page(PROJECT, Settings::default());
    game.audio.emitter([0.0; 3]);
    for (action, kind, reason) in [
        (json!("dance"), "failed", "unknown variant `dance`"),
        (json!({ "place": [1e30, 0, 0] }), "notMade", "too far away"),
        (
            play("motor", &json!([77, 1]), json!([])),
            "notMade",
            "has been removed",
        ),
        (json!({ "remove": [1, 1] }), "failed", "Only the game"),
    ] {
        page.send(&json!({ "act": action }));
        let answer = page.expect(&mut game, kind);
        assert!(answer.as_str().unwrap().contains(reason), "{answer}");
    }
    assert_eq!(game.listen()[0].peak(), 0.0);
    assert!(game.audio.next_event().is_none());
}

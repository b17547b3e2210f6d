//! What a page does to a game is in the game's capture.

use clangor::tools::{Capture, Changes, Ledger, Likeness, Performance, Replay};

use crate::rig::*;

#[test]
fn a_game_that_a_page_acts_on_replays_to_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.capture");
    let (mut game, mut page) = Game::with_page(PROJECT, Settings::default().capture(&path));
    let passer = game.audio.emitter([-5.0, 0.0, 0.0]);
    game.audio.play_on(passer, "motor");
    let mut picture = page.look_until(&mut game, |it| it["audible"] == 1);
    let passer = picture["voices"]["rows"][0]["emitter"].take();

    let placed = page.make(&mut game, json!({ "place": [9, 0, -3] }))["emitter"].take();
    let motor = page.make(&mut game, play("motor", &placed, json!([["speed", 3]])));
    let who = json!([["who", "person"]]);
    let speech = page.make(&mut game, play("either", &Value::Null, who));
    for action in [
        json!("meterBuses"),
        json!({ "hold": { "emitter": passer, "position": [-20, 0, 4], "hasDoppler": true } }),
        json!({ "hold": { "emitter": placed, "position": [3, 0, 1], "hasDoppler": false } }),
        json!("release"),
        json!({ "turn": { "emitter": [0, 0], "forward": [1, 0, 1] } }),
        json!({ "set": [motor, "speed", null] }),
        json!({ "set": [null, "speed", 7] }),
        json!({ "gain": [speech, 0.5] }),
        json!({ "pitch": [speech, 1.25] }),
        json!({ "pause": [motor, true] }),
        json!({ "seek": [motor, 0.3] }),
        json!({ "pause": [motor, false] }),
        json!({ "fader": ["world", 1.5] }),
        json!({ "mute": ["voice", true] }),
        json!({ "mute": ["voice", false] }),
        json!({ "solo": ["world", true] }),
        json!({ "profile": "narrow" }),
        json!({ "stop": speech }),
        json!({ "remove": placed }),
        json!("clear"),
    ] {
        page.act(&mut game, action);
        page.look_until(&mut game, |_| true);
    }
    let produced = std::mem::take(&mut game.output);
    drop(game);
    // It takes two sounds to be this loud, and the game has played only one.
    assert!(Signal::split(RATE, 2, &produced)[1].peak() > LEVEL);

    let capture = Capture::open(&path).unwrap();
    let mut replay = Replay::new(capture, Changes::default(), Ledger::default()).unwrap();
    let mut replayed: Vec<f32> = Vec::new();
    while let Some(more) = replay.next_audio().unwrap() {
        replayed.extend(more);
    }
    let bits = |audio: &[f32]| audio.iter().map(|it| it.to_bits()).collect::<Vec<_>>();
    assert_eq!(replayed.len(), produced.len());
    assert!(bits(&replayed) == bits(&produced));
    assert_eq!(replay.likeness(), Likeness::Same);
}

//! What a page is told.

use clangor::{Axes, Layout, Shape};

use crate::rig::*;

fn sheet(game: &mut Game, page: &mut Page, sound: &str) -> Value {
    page.send(&json!({ "sheet": sound }));
    page.expect(game, "sheet")["sheet"].take()
}

#[test]
fn voices_are_ranked_and_dots_show_their_states() {
    let (mut game, mut page) = Game::with_page(PROJECT, Settings::default().profile("narrow"));
    let places = [
        [0.0, 0.0, -22.0],
        [50.0, 0.0, 0.0],
        [12.0, 0.0, 0.0],
        [1.0, 2.0, 3.0],
    ];
    let emitters = places.map(|place| game.audio.emitter(place));
    emitters[..3]
        .iter()
        .for_each(|&it| _ = game.audio.play_on(it, "motor"));
    let gone = game.audio.emitter([9.0; 3]);
    game.step();
    game.audio.remove_emitter(gone);
    game.step();

    let picture = page.look_until(&mut game, |picture| picture["virtual"] == 2);
    let voices = &picture["voices"]["rows"];
    assert_eq!(column(voices, "distance"), json!([12.0, 22.0, 50.0]));
    assert_eq!(column(voices, "level"), json!([0.75, 0.5, 0.0]));
    assert_eq!(
        column(voices, "reason"),
        json!([null, "voice limit", "out of range"])
    );
    assert_eq!(
        page.dots(),
        places.into_iter().zip([1, 1, 2, 0]).collect::<Vec<_>>()
    );
    let is_told = |line: &Value| line["kind"] == "virtual" && line["reason"] == "out of range";
    assert!(page.log.iter().any(is_told));
}

#[test]
fn a_page_gets_only_the_voices_that_it_asks_for() {
    let (mut game, mut page) = Game::with_page(PROJECT, Settings::default());
    for step in 1..=30 {
        game.audio.play_at([2.0 + step as f32, 0.0, 0.0], "motor");
        game.audio.play_at(
            [0.0, 0.0, 500.0],
            clangor::Play::new("either").with("who", "nobody"),
        );
    }
    page.view = json!({ "first": 4, "count": 2, "filter": "", "subject": null });
    let picture = page.look_until(&mut game, |picture| picture["voices"]["count"] == 60);
    assert_eq!(
        column(&picture["voices"]["rows"], "distance"),
        json!([7.0, 8.0])
    );
    page.view["filter"] = "EITH".into();
    let picture = page.look_until(&mut game, |picture| picture["voices"]["count"] == 30);
    assert_eq!(column(&picture["voices"]["rows"], "rank"), json!([35, 36]));
}

#[test]
fn places_and_shapes_are_in_the_engines_space() {
    let settings = Settings::default().axes(Axes::Z_UP_RIGHT_HANDED).unit(0.5);
    let (mut game, mut page) = Game::with_page("Space() { Name(\"hall\"); }", settings);
    game.audio.emitter([2.0, 4.0, 6.0]);
    game.audio
        .set_shapes("hall", [Shape::sphere([0.0, 2.0, 0.0], 8.0)]);
    let picture = page.look_until(&mut game, |picture| picture["listeners"][0]["space"] == 1);
    assert_eq!(page.dots(), [([1.0, 3.0, -2.0], 0)]);
    let shape = &picture["shapes"][0];
    assert_eq!(
        (&shape["corners"][7], &shape["radius"]),
        (&json!([0.0, -1.0]), &json!(4.0))
    );
    assert_eq!(page.project["spaces"][1], "hall");
}

#[test]
fn buses_show_ducking_and_are_metered_on_request() {
    let (mut game, mut page) = Game::with_page(PROJECT, Settings::default());
    game.audio.play("motor");
    game.audio.play("speech");
    page.look_until(&mut game, |_| true);
    assert_eq!(
        column(&page.project["buses"], "name"),
        json!(["Root", "world", "voice"])
    );
    let rms = |picture: &Value, bus: usize| number(&picture["buses"][bus]["rms"]);
    let picture = page.look_until(&mut game, |picture| rms(picture, 0) > 0.1);
    assert_eq!(column(&picture["buses"], "ducked"), json!([1.0, 0.25, 1.0]));
    assert_eq!(column(&picture["buses"], "voices"), json!([2, 1, 1]));
    assert_eq!(rms(&picture, 1), 0.0);

    page.act(&mut game, json!("meterBuses"));
    page.look_until(&mut game, |picture| rms(picture, 1) > 0.0);
    game.listen();
    let picture = page.look_until(&mut game, |_| true);
    assert_near!(rms(&picture, 1), 0.25 * LEVEL / 2f64.sqrt(), 2e-3);
    assert_near!(rms(&picture, 2), LEVEL / 2f64.sqrt(), 2e-3);
    assert!(number(&picture["load"]["seconds"]) > 0.0);
}

#[test]
fn a_sheet_has_the_sounds_parameters_and_the_curve_of_the_law_in_use() {
    let (mut game, mut page) = Game::with_page(PROJECT, Settings::default());
    page.look_until(&mut game, |_| true);
    let either = sheet(&mut game, &mut page, "switch:either");
    let parameters = &either["parameters"];
    assert_eq!(column(parameters, "name"), json!(["who", "speed"]));
    assert_eq!(parameters[0]["choices"][0]["setting"], "person");
    assert_eq!(
        parameters[1]["graphs"][0]["points"],
        json!([[0.0, 1.0], [10.0, 2.0]])
    );
    assert_eq!(sheet(&mut game, &mut page, "sound:either"), Value::Null);

    let curve = sheet(&mut game, &mut page, "sound:motor")["curves"][0].take();
    assert_near!(number(&curve["reach"]), 42.0, 1e-3);
    for point in curve["points"].as_array().unwrap() {
        let expected = ((42.0 - number(&point[0])) / 40.0).clamp(0.0, 1.0);
        assert_near!(number(&point[1]), expected, 1e-5);
    }

    game.audio.set_profile("asheron").unwrap();
    page.look_until(&mut game, |_| true);
    page.look_until(&mut game, |_| true);
    let curve = sheet(&mut game, &mut page, "sound:motor")["curves"][0].take();
    // That law goes on well beyond `MaxDistance`, and starts nothing beyond its own reach.
    let reach = number(&curve["reach"]) as f32;
    assert!(reach > 60.0);
    let plays = [0.99, 1.01].map(|part| game.audio.play_at([0.0, 0.0, -reach * part], "motor"));
    game.listen();
    assert_eq!(plays.map(|play| game.audio.is_playing(play)), [true, false]);
}

#[test]
fn problems_go_with_the_sounds_that_they_touch() {
    let text = "Sound() { Name(\"fine\"); SampleList() { Sample(\"low\"); } }
        Sound() { Name(\"broken\"); SampleList() { Sample(\"lwo\"); } }
        SoundLayered() { Name(\"above\"); Layer(\"one\", \"broken\"); }
        Sound() { Name(\"odd\"); Gain(1); Gain(0.5); SampleList() { Sample(\"high\"); } }";
    let (mut game, mut page) = Game::with_page(text, Settings::default());
    page.look_until(&mut game, |_| true);
    let sounds = page.project["sounds"].as_array().unwrap().clone();
    let severity =
        |name: &str| sounds.iter().find(|it| it["name"] == name).unwrap()["severity"].clone();
    assert_eq!(
        json!(["fine", "broken", "above", "odd"].map(severity)),
        json!([null, "error", "error", "warning"])
    );
    for sound in ["sound:broken", "layered:above"] {
        assert_eq!(
            column(&sheet(&mut game, &mut page, sound)["problems"], "line"),
            json!([2])
        );
    }
}

#[test]
fn a_new_bank_is_sent_before_any_picture_of_it() {
    let (mut game, mut page) = Game::with_page(PROJECT, Settings::default());
    page.look_until(&mut game, |_| true);
    game.audio
        .set_bank(bank("Bus() { Name(\"only\"); }"))
        .unwrap();
    page.look_until(&mut game, |picture| {
        picture["buses"].as_array().unwrap().len() == 2
    });
    assert_eq!(
        column(&page.project["buses"], "name"),
        json!(["Root", "only"])
    );
}

/// Runs the game until a page has been sent a tenth of a second of sound, and returns that.
fn hear(game: &mut Game, hearer: &mut Page) -> Vec<f32> {
    hearer.binary.clear();
    wait_until("the mix", || {
        game.step();
        hearer.receive();
        hearer.binary.len() >= 8 * 4800
    });
    let samples = hearer.binary.as_chunks().0.iter().take(2 * 4800);
    samples.map(|&bytes| f32::from_le_bytes(bytes)).collect()
}

#[test]
fn the_last_page_to_ask_is_sent_the_very_mix() {
    let mut game = Game::new(PROJECT, Settings::default());
    let play = game.audio.play_at([5.0, 0.0, -5.0], "motor");
    // So that no two stretches of it are alike.
    game.audio.over(100.0).set_pitch(play, 4.0);
    let mut first = Page::open(game.address(), "/mix");
    let heard = hear(&mut game, &mut first);
    assert!(Signal::split(RATE, 2, &heard)[1].rms() > 0.1);
    assert!(game.output.windows(heard.len()).any(|it| it == heard));

    let mut second = Page::open(game.address(), "/mix");
    first.await_closing();
    assert_ne!(hear(&mut game, &mut second), heard);
}

#[test]
fn surround_is_folded_to_stereo_for_the_page() {
    let mut game = Game::new(PROJECT, Settings::default().layout(Layout::Quad));
    game.audio.play_at([-1.0, 0.0, 1.0], "motor");
    (0..8).for_each(|_| game.step());
    let mut hearer = Page::open(game.address(), "/mix");
    let sides = Signal::split(RATE, 2, &hear(&mut game, &mut hearer));
    assert_near!(sides[0].level_of(400.0), LEVEL / 2f64.sqrt(), 2e-3);
    assert_near!(sides[1].level_of(400.0), 0.0, 2e-3);
}

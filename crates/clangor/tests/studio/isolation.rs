//! What looking, stalling and closing do to the game and its audio: nothing.

use clangor::{EmitterId, Event};

use crate::rig::*;

/// More than are described in one block.
const CROWD: usize = 5000;

fn place(index: usize, step: usize) -> [f32; 3] {
    let (radius, angle) = (2.0 + index as f32 / 20.0, index as f32 + step as f32 / 30.0);
    [radius * angle.cos(), 0.0, radius * angle.sin()]
}

/// What a game has played and been told, and for how many steps.
#[derive(PartialEq)]
struct Run {
    audio: Vec<u32>,
    events: Vec<String>,
    steps: usize,
}

/// Runs a busy game, which keeps changing its profile, for as long as `goes_on` says.
fn run(mut game: Game, mut goes_on: impl FnMut(&mut Game, usize) -> bool) -> Run {
    let crowd = (0..CROWD).map(|index| game.audio.emitter(place(index, 0)));
    let crowd: Vec<EmitterId> = crowd.collect();
    for (index, &emitter) in crowd.iter().enumerate() {
        game.audio.play_on(emitter, ["motor", "speech"][index % 2]);
    }
    let (mut events, mut steps) = (Vec::new(), 0);
    wait_until("the game to end", || {
        for (index, &emitter) in crowd.iter().enumerate().take(500) {
            game.audio.move_to(emitter, place(index, steps));
        }
        game.audio.set(crowd[steps % CROWD], "speed", 5.0);
        if steps % 40 == 39 {
            game.audio
                .set_profile(["narrow", "modern"][steps / 40 % 2])
                .unwrap();
        }
        game.step();
        let read = std::iter::from_fn(|| game.audio.next_event());
        events.extend(read.map(|event: Event| format!("{event:?}")));
        steps += 1;
        !goes_on(&mut game, steps)
    });
    assert!(Signal::split(RATE, 2, &game.output)[0].rms() > 0.05);
    assert!(events.len() > CROWD);
    Run {
        audio: game.output.iter().map(|it| it.to_bits()).collect(),
        events,
        steps,
    }
}

fn assert_is_as_with_no_studio(watched: &Run) {
    let alone = Game::new(PROJECT, Settings::default());
    assert!(*watched == run(alone, |_, steps| steps < watched.steps));
}

#[test]
fn looking_and_hearing_change_no_byte_and_take_no_event() {
    let (mut game, mut page) = Game::with_page(PROJECT, Settings::default());
    let (mut hearer, mut pictures) = (Page::open(game.address(), "/mix"), 0);
    let next = json!({ "next": page.view });
    page.send(&next);
    assert_is_as_with_no_studio(&run(game, |_, steps| {
        hearer.receive();
        if let Some(frame) = page.receive().as_ref().and_then(|it| it.get("frame")) {
            pictures += usize::from(frame["picture"]["emitters"] == CROWD);
            page.send(&next);
        }
        steps < 100 || pictures < 10 || hearer.binary.is_empty()
    }));
}

#[test]
fn pages_that_read_nothing_or_vanish_disturb_nothing() {
    let mut stalled = Vec::new();
    let game = Game::new(PROJECT, Settings::default());
    assert_is_as_with_no_studio(&run(game, |game, steps| {
        if steps % 20 == 1 {
            stalled.truncate(4);
            stalled.extend(["/mix", "/session"].map(|path| Page::open(game.address(), path)));
        }
        for page in stalled.iter_mut().skip(1).step_by(2) {
            _ = page
                .socket
                .send(json!({ "next": page.view }).to_string().into());
        }
        steps < 120
    }));
}

#[test]
fn a_page_is_served_while_another_is_stalled() {
    let (mut game, mut stalled) = Game::with_page(PROJECT, Settings::default());
    // Answers to these are more than the system will hold for a reader that takes none.
    let request = json!({ "sheet": "x".repeat(60_000) }).to_string();
    wait_until("the connection to jam", || {
        (0..100).any(|_| stalled.socket.send(request.clone().into()).is_err())
    });
    game.audio.play("motor");
    let mut page = Page::open(game.address(), "/session");
    page.look_until(&mut game, |picture| picture["audible"] == 1);
    assert_near!(game.listen()[0].level_of(400.0), LEVEL, 1e-3);
}

#[test]
fn requests_do_not_pile_up_for_a_game_that_has_stopped() {
    let (_game, mut page) = Game::with_page(PROJECT, Settings::default());
    (0..1025).for_each(|_| page.send(&json!({ "act": "release" })));
    let answer = wait_for("a refusal", || page.receive());
    assert!(
        answer["failed"]
            .as_str()
            .unwrap()
            .contains("not calling `update`")
    );
}

#[test]
fn a_flood_of_events_is_counted_and_the_latest_are_kept() {
    let (mut game, mut page) = Game::with_page(PROJECT, Settings::default());
    (0..9999).for_each(|_| _ = game.audio.play("earlier"));
    game.audio.play("last");
    (0..8).for_each(|_| game.step());
    page.look_until(&mut game, |_| true);
    assert_eq!((page.log.len(), page.missed), (2048, 10_000 - 2048));
    assert_eq!(page.log[2047]["sound"], "last");
    assert_eq!(
        std::iter::from_fn(|| game.audio.next_event()).count(),
        10_000
    );
}

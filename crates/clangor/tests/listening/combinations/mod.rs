//! Features in combination: layers, limits, queues, pauses and music, as a game would mix them.

mod buses;
mod layers;
mod limits;
mod pauses;
mod queues;
mod streams;

use std::thread::sleep;
use std::time::Duration;

use clangor::tools::Performance;
use clangor::tools::{Take, inspect};
use clangor::{Boundary, Scope};
use clangor_testkit::wait_until;

use crate::rig::*;

const BUSES: &str = r#"Bus() { Name("effects"); } Bus() { Name("voice"); }"#;

/// A bus named `one` that plays one sound at a time.
fn bus_of_one(steal: &str) -> String {
    format!("Bus() {{ Name(\"one\"); MaxInstances(1); Steal(\"{steal}\"); }}\n")
}

/// An engine whose streams come from the worker thread.
fn live(text: &str, profile: &str) -> Rig {
    let settings = Settings::default().profile(profile).seed(0);
    let (audio, renderer) = Engine::with_renderer(bank(text), settings).unwrap();
    Rig {
        audio,
        renderer,
        output: Vec::new(),
        callback: 512,
        decodes: false,
    }
}

/// Runs a live engine until it has so many voices, and returns the events.
fn run_until_voices(rig: &mut Rig, voices: usize) -> Vec<SoundEvent> {
    wait_until("the voices", || {
        sleep(Duration::from_millis(20));
        rig.run(256.0 / 48_000.0).audio.voices() >= voices
    });
    rig.events()
}

fn starts(events: &[SoundEvent], sound: &str) -> Vec<f64> {
    let is_start =
        |event: &&SoundEvent| event.outcome() == Outcome::Started && event.sound() == sound;
    events
        .iter()
        .filter(is_start)
        .map(SoundEvent::time)
        .collect()
}

/// Whether a scene with no `Duration` is over within 15 seconds.
fn scene_ends(sounds: &str, scene: &str) -> bool {
    let bank = bank(&format!("{sounds} Scene() {{ Name(\"scene\"); {scene} }}"));
    let (mut definitions, problems) = inspect(&bank);
    assert!(problems.is_empty(), "{}", problems[0]);
    let mut take = Take::new(bank, Settings::default(), definitions.scenes.remove(0)).unwrap();
    (0..15 * RATE / 256).any(|_| take.next_audio().unwrap().is_none())
}

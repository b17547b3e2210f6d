//! A performance that goes on while its files are edited.

use std::env;

use clangor::tools::Show;
use clangor::{Event, Outcome, ReloadEvent};
use clangor_script::Scene;

use crate::cast::Cast;
use crate::console;
use crate::failure::Result;

/// The most files that are named for one reload.
const MOST_NAMED: usize = 3;

/// Plays until the program is interrupted. A save is heard in what is playing, and starts again what has ended.
pub fn run(mut show: Show, cast: &Cast, seconds: Option<f64>) -> Result {
    console::say(format_args!(
        "Playing `{}`, and watching its files. Ctrl-C ends.",
        cast.scene.name
    ));
    let (mut scene, mut is_playing) = (cast.scene.clone(), true);
    loop {
        if !is_playing {
            show.idle();
        } else if !show.advance() {
            is_playing = false;
            console::say("It has ended. Save a file to hear it again.");
        }
        let mut has_reloaded = false;
        while let Some(event) = show.next_event() {
            has_reloaded |= matches!(event, Event::Reloaded(_));
            tell(event, cast);
        }
        if !has_reloaded {
            continue;
        }
        let latest = show
            .scene_named(&scene.name)
            .filter(|_| cast.soloist.is_none());
        let latest = latest.map(|latest| Scene {
            duration: seconds.or(latest.duration),
            ..latest.clone()
        });
        let edited = latest.filter(|latest| *latest != scene);
        if edited.is_some() || !is_playing {
            scene = edited.unwrap_or(scene);
            (show, is_playing) = (show.then(scene.clone())?, true);
        }
    }
}

fn tell(event: Event, cast: &Cast) {
    match event {
        Event::Reloaded(reload) => announce(&reload),
        Event::Sound(event) => {
            if let (Outcome::Refused(why), Some(_)) = (event.outcome(), &cast.soloist) {
                console::warning(format_args!("`{}` was not heard: {why}", event.sound()));
            }
        }
        Event::Ignored(what) | Event::StreamProblem(what) => console::warning(what),
        _ => {}
    }
}

/// Says which files were reloaded, and what is wrong in them.
pub fn announce(reload: &ReloadEvent) {
    let here = env::current_dir()
        .and_then(|here| here.canonicalize())
        .unwrap_or_default();
    let files = reload
        .files()
        .map(|file| format!("`{}`", file.strip_prefix(&here).unwrap_or(file).display()));
    let what = match files.len() {
        1..=MOST_NAMED => files.collect::<Vec<_>>().join(", "),
        count => console::counted(count, "file"),
    };
    console::diagnostics(reload.errors());
    match console::tally(reload.errors().iter()) {
        None => console::say(format_args!("Reloaded {what}.")),
        Some(tally) => console::say(format_args!(
            "Reloaded {what}, with {tally}. What is broken keeps its last good version."
        )),
    }
}

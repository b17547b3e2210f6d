//! Events as lines of the log.

use std::path::Path;

use serde_json::{Value, json};

use crate::{Event, Name, Outcome};

/// Each event comes with the time at which the game's side had it.
pub(in crate::studio) fn log_lines(events: &[(f64, Event)]) -> Value {
    let lines = events.iter().filter_map(|(time, event)| line(*time, event));
    lines.collect()
}

fn line(time: f64, event: &Event) -> Option<Value> {
    let notice = |kind: &str, text: &str| json!({ "time": time, "kind": kind, "detail": text });
    Some(match event {
        Event::Sound(event) => {
            let kind = match event.outcome() {
                Outcome::Started => "started",
                Outcome::Refused(_) => "refused",
                Outcome::Virtual(_) => "virtual",
                Outcome::Audible => "audible",
                Outcome::Stolen(_) => "stolen",
                Outcome::Ended(_) => "ended",
            };
            let text = |name: Name| name.to_string();
            json!({
                "time": event.time(),
                "kind": kind,
                "sound": text(event.sound()),
                "reason": event.outcome().reason().map(|it| it.to_string()),
                "sample": event.sample().map(text),
                "rival": event.rival().map(text),
            })
        }
        Event::Marker(event) => json!({
            "time": event.time,
            "kind": "marker",
            "sound": event.sound.name().to_string(),
            "detail": event.name.name().to_string(),
        }),
        Event::Reloaded(reload) => {
            let names = reload.files().filter_map(Path::file_name);
            let names: Vec<_> = names.map(|name| name.to_string_lossy()).collect();
            match reload.errors().first() {
                None => notice("reloaded", &names.join(", ")),
                Some(error) => notice(
                    "error",
                    &format!("{}: {}", names.join(", "), error.message()),
                ),
            }
        }
        Event::Beat(_) => return None,
        Event::Device(event) => notice("device", &event.to_string()),
        Event::Ignored(text) => notice("ignored", text),
        Event::StreamProblem(text) => notice("stream", text),
        Event::CaptureFailed(text) => notice("error", text),
    })
}

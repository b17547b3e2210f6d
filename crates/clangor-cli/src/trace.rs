//! The lines that `--trace` writes.

use clangor::{Event, Name, Outcome, SoundEvent};
use serde_json::{Value, json};

/// An event of the mix as a JSON object, with only the keys that apply to it.
pub fn line(event: &Event) -> Option<Value> {
    Some(match event {
        Event::Sound(event) => outcome(event),
        Event::Beat(beat) => {
            let mut line = head(beat.time(), "beat", beat.sound());
            (line["bar"], line["beat"]) = (beat.bar().into(), beat.beat().into());
            line
        }
        Event::Marker(marker) => {
            let mut line = head(marker.time(), "marker", marker.sound());
            line["marker"] = marker.name().to_string().into();
            line
        }
        _ => return None,
    })
}

fn head(time: f64, event: &str, sound: Name) -> Value {
    // Nanoseconds name any frame, and hide the rounding left by taking away a live show's start.
    json!({ "time": (time * 1e9).round() / 1e9, "event": event, "sound": sound.to_string() })
}

fn outcome(event: &SoundEvent) -> Value {
    let word = match event.outcome() {
        Outcome::Started => "start",
        Outcome::Refused(_) => "refuse",
        Outcome::Virtual(_) => "virtual",
        Outcome::Audible => "audible",
        Outcome::Stolen(_) => "steal",
        Outcome::Ended(_) => "stop",
        _ => "other",
    };
    let mut line = head(event.time(), word, event.sound());
    let details = [
        ("sample", event.sample().map(|name| name.to_string())),
        (
            "reason",
            event.outcome().reason().map(|why| why.to_string()),
        ),
        ("by", event.rival().map(|name| name.to_string())),
    ];
    for (key, value) in details {
        if let Some(value) = value {
            line[key] = value.into();
        }
    }
    line
}

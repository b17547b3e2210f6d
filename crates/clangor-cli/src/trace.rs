//! The lines that `--trace` writes.

use clangor::{Outcome, SoundEvent};
use serde_json::{Value, json};

/// One event as a JSON object, with only the keys that apply to it.
pub fn line(event: &SoundEvent) -> Value {
    let word = match event.outcome() {
        Outcome::Started => "start",
        Outcome::Refused(_) => "refuse",
        Outcome::Virtual(_) => "virtual",
        Outcome::Audible => "audible",
        Outcome::Stolen(_) => "steal",
        Outcome::Ended(_) => "stop",
        _ => "other",
    };
    // Nanoseconds name any frame, and hide the rounding left by taking away a live show's start.
    let time = (event.time() * 1e9).round() / 1e9;
    let mut line = json!({ "time": time, "event": word, "sound": event.sound().to_string() });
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

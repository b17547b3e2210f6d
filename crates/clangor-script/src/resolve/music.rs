//! Pieces of music: a stream or a `Midi` each, and the rules by which it comes and goes.

use std::sync::Arc;

use super::project::Project;
use super::sound_names::SoundNames;
use super::{Object, Part, Sound};
use crate::{Diagnostic, SoundKind};

/// When a `Music` plays. Its times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    /// Of the pieces asked for, the highest plays. It may be any finite number.
    pub priority: f32,
    /// How long it plays before it can be stopped or displaced. No more than `max_time`.
    pub min_time: f32,
    /// How long it plays before it stops itself.
    pub max_time: Option<f32>,
    /// How long it rests after stopping.
    pub rest: f32,
}

impl Piece {
    pub(super) fn of(music: &Object) -> Self {
        let max_time = music.optional("MaxPlaybackTime").map(|time| time as f32);
        Self {
            priority: music.number("Priority"),
            min_time: music
                .number("MinPlaybackTime")
                .min(max_time.unwrap_or(f32::INFINITY)),
            max_time,
            rest: music.number("MinInactiveTime"),
        }
    }
}

/// Gives each piece its stream or its `Midi`.
pub(super) fn attach(project: &mut Project, sounds: &mut [Sound], names: &SoundNames) {
    for (index, &object) in names.objects.iter().enumerate() {
        let object = &project.objects[object];
        let (stream, midi) = (object.symbol("SoundStream"), object.symbol("Midi"));
        if let Some((stream, midi)) = stream.zip(midi) {
            let message = format!("`{}` has both a `Midi` and a `SoundStream`", object.name);
            let warning =
                Diagnostic::warning(stream.span(), message).with_label("this one is ignored");
            project
                .diagnostics
                .push(warning.with_related(midi.span(), "this one is used"));
        }
        let player = match midi {
            Some(name) => names.of_kind(SoundKind::Midi, name),
            None => stream.and_then(|name| names.of_kind(SoundKind::Stream, name)),
        };
        if let Some(player) = player {
            sounds[index].bus = sounds[player].bus;
            sounds[index].parts = Arc::new([Part::plain(player)]);
        }
    }
}

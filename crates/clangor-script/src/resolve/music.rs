//! Pieces of music: a stream each, and the rules by which it comes and goes.

use std::sync::Arc;

use super::project::Project;
use super::sound_names::SoundNames;
use super::{Object, Part, Sound};
use crate::SoundKind;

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

/// Gives each piece its stream.
pub(super) fn attach(project: &Project, sounds: &mut [Sound], names: &SoundNames) {
    for (index, &object) in names.objects.iter().enumerate() {
        let name = project.objects[object].symbol("SoundStream");
        if let Some(stream) = name.and_then(|name| names.of_kind(SoundKind::Stream, name)) {
            sounds[index].bus = sounds[stream].bus;
            sounds[index].parts = Arc::new([Part::plain(stream)]);
        }
    }
}

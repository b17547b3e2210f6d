//! A song or a sequence, as one list of cues.

use std::ops::Range;

use clangor_formats::midi::{Message, Song};
use clangor_script::{Sequence, Step, hash};

#[derive(PartialEq)]
pub(crate) enum Cue {
    /// Boxed, since a song has many cues and a step is large.
    Step(Box<Step>),
    Message(Message),
    Beat {
        bar: u32,
        beat: u32,
    },
    /// The hash of its name.
    Marker(u32),
}

/// Times are seconds at its own tempo.
#[derive(PartialEq)]
pub(crate) struct Score {
    pub cues: Box<[(f64, Cue)]>,
    pub tempo: f64,
    pub length: f64,
    /// The times that repeat if it loops, and their cues.
    pub lap: Range<f64>,
    pub lap_cues: Range<usize>,
    pub(super) markers: Vec<String>,
}

impl Score {
    pub(super) fn of_sequence(sequence: &Sequence) -> Self {
        let cues = sequence
            .steps
            .iter()
            .map(|(time, step)| (*time, Cue::Step(Box::new(step.clone()))));
        Self {
            cues: cues.collect(),
            tempo: sequence.tempo,
            length: sequence.length,
            lap: 0.0..sequence.length,
            lap_cues: 0..sequence.steps.len(),
            markers: Vec::new(),
        }
    }

    pub(super) fn of_song(song: &Song) -> Self {
        let beats = song.beats.iter().map(|it| {
            (
                it.time,
                Cue::Beat {
                    bar: it.bar,
                    beat: it.beat,
                },
            )
        });
        let markers = song
            .markers
            .iter()
            .map(|(time, name)| (*time, Cue::Marker(hash(name))));
        let messages = song
            .events
            .iter()
            .map(|&(time, message)| (time, Cue::Message(message)));
        let mut cues: Box<[_]> = beats.chain(markers).chain(messages).collect();
        cues.sort_by(|a, b| a.0.total_cmp(&b.0));
        let first_from = |time: f64| cues.partition_point(|cue| cue.0 < time);
        Self {
            lap_cues: first_from(song.lap.start)..first_from(song.lap.end),
            cues,
            tempo: song.tempo,
            length: song.length,
            lap: song.lap.clone(),
            markers: song.markers.iter().map(|(_, name)| name.clone()).collect(),
        }
    }

    /// The first cue at or after a time.
    pub fn first_from(&self, time: f64) -> usize {
        self.cues.partition_point(|cue| cue.0 < time)
    }

    /// The time in the score after so many seconds of looping.
    pub fn fold(&self, seconds: f64) -> f64 {
        if seconds < self.lap.end {
            seconds
        } else {
            self.lap.start + (seconds - self.lap.start) % (self.lap.end - self.lap.start)
        }
    }
}

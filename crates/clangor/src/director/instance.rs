use std::sync::Arc;

use clangor_dsp::{Position, Step};

use super::glide::Glide;
use crate::channel::{Anchor, Control, Launch};
use crate::law::Heard;
use crate::mixer::{Source, VoiceId};
use crate::{Reason, Status};

/// One playing of a sound: a handle, a clock and a rank. It has a voice only while it is heard.
#[derive(Default)]
pub(crate) struct Instance {
    /// `None` in a free slot.
    pub generation: Option<u32>,
    /// The hashes of the sound's name and of the chosen sample's.
    pub name: u32,
    pub sample: u32,
    /// Its index in the plan, once it has started.
    pub sound: usize,
    /// `None` until it starts.
    pub source: Option<Arc<Source>>,
    pub looping: bool,
    pub anchor: Anchor,

    /// The shares of `GainDev` and `PitchDev` that it drew, kept so that they survive an edit.
    pub gain_draw: f32,
    pub pitch_draw: f32,
    pub priority: Option<f32>,
    /// Seconds into the sample at which to start.
    pub skip: Option<f64>,
    controls: [Glide; 3],
    /// Its voice should take until this frame to follow a jump in a control.
    pub arrival: u64,
    /// The level of a slow start, stop, pause or resume. It applies after the law.
    pub fade: Glide,
    pub after_fade: Option<Halt>,

    pub playhead: Playhead,
    pub is_paused: bool,
    /// The frame on which it started.
    pub started: u64,
    /// The answer of a law that is fixed at the start.
    pub fixed: Option<Heard>,
    pub importance: f32,
    pub voice: Option<VoiceId>,
    /// Why it is virtual, as the game was last told.
    pub silence: Option<Reason>,

    /// Its place in the list of voiced or of unvoiced instances.
    pub listed_at: u32,
    /// The instances before and after it on its emitter.
    pub siblings: [Option<u32>; 2],
}

const _: () = assert!(size_of::<Instance>() < 400, "there may be 100,000 of these");

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Halt {
    Stop,
    Pause,
}

/// A position that was true on one frame, and the rate since then. It is worked out when it is needed.
#[derive(Clone, Copy)]
pub(crate) struct Playhead {
    pub position: Position,
    pub frame: u64,
    pub step: Step,
}

impl Default for Playhead {
    fn default() -> Self {
        Self {
            position: Position::at(0),
            frame: 0,
            step: Step::UNITY,
        }
    }
}

impl Instance {
    pub fn waiting(launch: &Launch) -> Self {
        Self {
            generation: Some(launch.id.generation),
            name: launch.sound,
            anchor: launch.anchor,
            priority: launch.priority,
            skip: launch.skip,
            controls: launch.controls.map(Glide::steady),
            fade: Glide::steady(1.0),
            ..Self::default()
        }
    }

    pub fn has_started(&self) -> bool {
        self.source.is_some()
    }

    pub fn control(&self, control: Control, frame: u64) -> f32 {
        self.controls[control as usize].at(frame)
    }

    pub fn set(&mut self, control: Control, value: f32, frame: u64, frames: u32) {
        self.controls[control as usize].head_for(value, frame, frames);
    }

    /// Brings the playhead up to `frame`, unless it is already later.
    pub fn advance(&mut self, frame: u64) {
        let Playhead {
            position,
            frame: since,
            step,
        } = self.playhead;
        let elapsed = if self.is_paused {
            0
        } else {
            frame.saturating_sub(since)
        };
        self.playhead = Playhead {
            position: position.after(step, elapsed),
            frame: frame.max(since),
            step,
        };
    }

    /// The frame after its last, if it is a one-shot that gets there by `frame`.
    pub fn finish_by(&self, frame: u64) -> Option<u64> {
        let Playhead {
            position,
            frame: since,
            step,
        } = self.playhead;
        let end = Position::at(
            self.source
                .as_ref()
                .filter(|_| !self.looping && !self.is_paused)?
                .frames(),
        );
        let has_finished = position.after(step, frame.saturating_sub(since)) >= end;
        has_finished.then(|| since + position.frames_until(end, step))
    }

    /// What it is doing, and how many seconds into its sample it is.
    pub fn reading(&self) -> (Status, f64) {
        let Some(source) = &self.source else {
            return (Status::Waiting, 0.0);
        };
        let status = match self.voice {
            Some(_) => Status::Audible,
            None if self.is_paused => Status::Paused,
            None => Status::Virtual,
        };
        (
            status,
            source.fold(self.playhead.position.frame(), self.looping) as f64 / source.rate(),
        )
    }
}

//! One playing of a sound.

use std::sync::Arc;

use clangor_dsp::{Position, Step};
use clangor_script::Control;

use super::cruise::{Gist, Rest};
use super::fixing::Fixed;
use super::glide::Glide;
use super::jukebox::Request;
use super::note::Note;
use super::parts::Container;
use super::paths::Separation;
use super::playlists::Turn;
use super::random::Dice;
use super::touch::Touch;
use super::values::List;
use crate::channel::Anchor;

use crate::mixer::{Run, Source, VoiceId};
use crate::name::Key;
use crate::play::WhenFull;
use crate::{InstanceId, Outcome, Reason, Status};

/// One playing of a sound: a handle, a clock and a rank. It has a voice only while it is heard.
///
/// A playlist, a layered sound and a switch are instances with no audio of their own. Each track, layer or
/// choice is a *part*: an instance that the director makes, and whose controls multiply its parent's.
///
/// What is read in every block comes first, so that it takes few lines of the cache.
#[derive(Default)]
#[repr(C)]
pub(crate) struct Instance {
    pub playhead: Playhead,
    pub memo: Memo,
    pub run: Option<Run>,
    /// Its index in the plan. With `run`, `sample` and the draws, it is set when it starts, or when a
    /// stream is made ready to.
    pub sound: usize,
    pub material: Material,
    pub anchor: Anchor,
    pub parent: Option<u32>,
    pub after_fade: Option<Halt>,
    /// `None` in a free slot.
    pub id: Option<InstanceId>,
    /// The instance that has the handle.
    pub root: u32,
    /// Counts the times that it may have been changed.
    pub edits: u32,
    pub audibility: f32,
    pub importance: f32,
    pub voice: Option<VoiceId>,
    /// In a root, how many parts at any depth have voices.
    pub voiced_parts: u16,
    pub stage: Stage,
    /// Why it is virtual, as the game was last told. With parts, it is why the last of them ended.
    pub silence: Option<Reason>,
    /// Why it will end, once the next in its queue has taken over.
    pub handed_over: Option<Reason>,
    /// Whether the game has paused it, and whether that, its parent or its bus has.
    pub is_held: bool,
    pub is_paused: bool,
    /// Pushed audio has run out, so the playhead waits.
    pub is_starved: bool,

    pub name: Key,
    pub dice: Dice,
    /// Seconds into the sample at which to start.
    pub skip: Option<f64>,
    /// The first frame of its run whose beats and markers have not been told, or a score's next cue.
    pub told: u64,
    pub priority: Option<f32>,
    pub values: List,
    /// The hash of its sample's name.
    pub sample: u32,

    /// Its voice should take until this frame to follow a jump in a control.
    pub arrival: u64,
    /// Gain, pitch and pan.
    pub controls: [Glide; 3],
    /// The level of a slow start, stop, pause or resume. It applies after the law.
    pub fade: Glide,
    /// Its share of the power in a crossfade.
    pub cross: Glide,
    /// The shares of `GainDev` and `PitchDev` that it drew, and the gain of its entry in the list.
    pub gain_draw: f32,
    pub pitch_draw: f32,
    pub entry_gain: f32,
    pub separation: Separation,

    /// Its place in the list of voiced or of unvoiced instances.
    pub listed_at: u32,
    /// The instances before and after it on its emitter or, for a part, under its parent.
    pub siblings: [Option<u32>; 2],
    pub newest_part: Option<u32>,
    /// The instances before and after it in a queue.
    pub queue: [Option<u32>; 2],
    /// Its place in its parent's layers or cases.
    pub layer: Option<u16>,

    pub onset: Onset,
    pub touch: Touch,
    pub when_full: WhenFull,
    /// Whether its time has come, and it waits for the music.
    pub is_cued: bool,
    /// Whether it has had a voice that was heard and given up.
    pub has_sounded: bool,
    /// Whether it is a loop that has been stopped for being far away, and will start again.
    pub is_asleep: bool,
    /// Whether it counts against any `MaxInstances`.
    pub is_enrolled: bool,
    /// Whether it counts against the profile's `Streams`, and whether it awaits a tape from the worker.
    pub has_stream: bool,
    pub has_ordered: bool,
}

/// What an instance keeps of how it was last heard.
#[derive(Clone, Copy, Default)]
pub(crate) enum Memo {
    #[default]
    Nothing,
    /// What its law fixed at the start.
    Fixed(Fixed),
    Gist(Gist),
    Rest(Rest),
}

const _: () = assert!(size_of::<Instance>() < 512, "there may be 100,000 of these");

/// Where an instance's audio comes from.
#[derive(Clone, Default)]
pub(crate) enum Material {
    /// The sound's own list.
    #[default]
    List,
    /// The file with this checksum, if the plan has no sound of the instance's name.
    File(u32),
    Pushed(Arc<Source>),
    /// One track of a playlist, or the playlist itself and the last turn that it has taken.
    Track(Turn),
    Playlist {
        last: Option<Turn>,
        failures: u32,
    },
    /// Anything else that is made of parts.
    Parts(Container),
    /// One zone of a note.
    Zone(Note),
    /// A `Music` that has been asked for.
    Request(Request),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Stage {
    /// For its time, or for its turn in a queue.
    #[default]
    Waiting,
    /// Its onset is settled. It starts then, or as soon after as its audio is ready.
    Due,
    Started,
}

/// When and how an instance starts.
#[derive(Clone, Copy, Default)]
#[repr(C, packed)]
pub(crate) struct Onset {
    pub frame: u64,
    /// Frames, with their fraction, from there to its sample's first. The resampler rings before a
    /// sample as it does after one, so a joint is seamless only if the next voice is already running.
    pub lead: f64,
    /// Frames over which it fades in, or crossfades from the instance that it follows.
    pub fade: Option<u32>,
    /// Whether it takes over from another instance.
    pub follows: bool,
    /// It follows an instance that has a voice, and need not compete for one.
    pub inherits_voice: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Halt {
    /// With its last event, and its rival.
    End(Outcome, u32),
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
    pub fn new(id: InstanceId, name: Key, material: Material, dice: Dice) -> Self {
        let (controls, full) = ([1.0, 1.0, 0.0].map(Glide::steady), Glide::steady(1.0));
        Self {
            id: Some(id),
            name,
            material,
            dice,
            controls,
            fade: full,
            cross: full,
            ..Self::default()
        }
    }

    #[inline]
    pub fn fixed(&self) -> Option<&Fixed> {
        match &self.memo {
            Memo::Fixed(fixed) => Some(fixed),
            _ => None,
        }
    }

    #[inline]
    pub fn has_started(&self) -> bool {
        self.stage == Stage::Started
    }

    #[inline]
    pub fn is_playlist(&self) -> bool {
        matches!(self.material, Material::Playlist { .. })
    }

    pub fn is_track(&self) -> bool {
        matches!(self.material, Material::Track(_))
    }

    /// Whether it plays as a piece of its parent's own sound, which has already passed that sound's tests.
    pub fn shares_sound(&self) -> bool {
        matches!(self.material, Material::Track(_) | Material::Zone(_))
    }

    #[inline]
    pub fn note(&self) -> Option<&Note> {
        match &self.material {
            Material::Zone(note) => Some(note),
            _ => None,
        }
    }

    /// The part of its level that a note has left on `frame`, or else 1.
    #[inline(always)]
    pub fn loudness(&self, frame: u64) -> f32 {
        match self.note() {
            Some(note) => note.loudness(self.age(frame)),
            None => 1.0,
        }
    }

    pub fn note_mut(&mut self) -> Option<&mut Note> {
        match &mut self.material {
            Material::Zone(note) => Some(note),
            _ => None,
        }
    }

    pub fn container(&self) -> Option<&Container> {
        match &self.material {
            Material::Parts(container) => Some(container),
            _ => None,
        }
    }

    pub fn container_mut(&mut self) -> Option<&mut Container> {
        match &mut self.material {
            Material::Parts(container) => Some(container),
            _ => None,
        }
    }

    pub fn request_mut(&mut self) -> Option<&mut Request> {
        match &mut self.material {
            Material::Request(request) => Some(request),
            _ => None,
        }
    }

    pub fn is_request(&self) -> bool {
        matches!(self.material, Material::Request(_))
    }

    /// The last event that it will have, if it has been told to stop.
    pub fn last_word(&self) -> Option<Outcome> {
        match self.after_fade {
            Some(Halt::End(outcome, _)) => Some(outcome),
            _ if self.note().is_some_and(Note::is_released) => {
                Some(Outcome::Ended(Reason::Finished))
            }
            _ => Some(self.container()?.ending?.0),
        }
    }

    pub fn is_stopping(&self) -> bool {
        self.last_word().is_some()
    }

    /// The frames for which it has played by `frame`.
    pub fn age(&self, frame: u64) -> u64 {
        let until = if self.is_paused {
            self.playhead.frame
        } else {
            frame
        };
        until.saturating_sub(self.onset.frame)
    }

    #[inline]
    pub fn control(&self, control: Control, frame: u64) -> f32 {
        self.controls[control as usize].at(frame)
    }

    pub fn set(&mut self, control: Control, value: f32, frame: u64, frames: u32) {
        if !self.touch.set(control, value) {
            self.controls[control as usize].head_for(value, frame, frames);
        }
    }

    #[inline]
    pub fn is_running(&self) -> bool {
        self.has_started() && !self.is_paused && !self.is_starved
    }

    /// Brings the playhead up to `frame`, unless it is already later.
    pub fn advance(&mut self, frame: u64) {
        let Playhead {
            position,
            frame: since,
            step,
        } = self.playhead;
        let elapsed = if self.is_running() {
            frame.saturating_sub(since)
        } else {
            0
        };
        if self.is_paused {
            // The time that it is held counts neither towards its age nor towards its fade in.
            self.onset.frame += frame.saturating_sub(since);
            if self.after_fade.is_none() && self.fade.end() > since {
                self.fade.delay(frame.saturating_sub(since));
            }
        }
        self.playhead = Playhead {
            position: position.after(step, elapsed),
            frame: frame.max(since),
            step,
        };
        // Pushed audio that is not heard is used up as it comes, and no sooner.
        if let Some(Run {
            source,
            tape: Some(tape),
            ..
        }) = &self.run
            && source.is_pushed()
        {
            self.playhead.position = self.playhead.position.min(Position::at(tape.shown().end));
        }
    }

    /// False if nothing can come about by itself by `frame`. It reads only the first part of the instance.
    #[inline(always)]
    pub fn may_end_by(&self, frame: u64) -> bool {
        self.after_fade.is_some()
            || self.handed_over.is_some()
            || self.note().is_some_and(|note| note.lifetime().is_some())
            || self.run_out_by(frame).is_some()
    }

    /// The frame after its last, if its run or its envelope has an end and it gets there by `frame`.
    pub fn finish_by(&self, frame: u64) -> Option<u64> {
        let lifetime = self.note().and_then(Note::lifetime);
        let death = lifetime.filter(|&age| self.is_running() && self.age(frame) >= age);
        self.run_out_by(frame)
            .or(death.map(|age| self.onset.frame + age))
    }

    #[inline(always)]
    fn run_out_by(&self, frame: u64) -> Option<u64> {
        let Playhead {
            position,
            frame: since,
            step,
        } = self.playhead;
        let end = Position::at(self.run.as_ref()?.end()?);
        let has_finished =
            self.is_running() && position.after(step, frame.saturating_sub(since)) >= end;
        has_finished.then(|| since + position.frames_until(end, step))
    }

    #[inline]
    pub fn status(&self) -> Status {
        match self.voice {
            Some(_) => Status::Audible,
            None if self.voiced_parts > 0 => Status::Audible,
            None if !self.has_started() => Status::Waiting,
            None if self.is_paused => Status::Paused,
            None => Status::Virtual,
        }
    }
}

//! What the game sees of musical time.

use clangor_script as script;

use crate::event::Spelling;
use crate::{InstanceId, Name};

/// A kind of moment in the music. See [`Engine::at_next`](crate::Engine::at_next).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Boundary {
    /// Any beat.
    Beat,
    /// The first beat of a bar.
    Bar,
    /// A `Marker`, or the end of a loop's lap.
    Marker,
}

impl Boundary {
    pub(crate) fn written(self) -> script::Boundary {
        match self {
            Self::Beat => script::Boundary::Beat,
            Self::Bar => script::Boundary::Bar,
            Self::Marker => script::Boundary::Marker,
        }
    }
}

/// A beat of the music: the sound with a `Tempo` that started last.
#[derive(Clone, Debug)]
pub struct BeatEvent {
    pub(crate) time: f64,
    pub(crate) instance: InstanceId,
    pub(crate) sound: Spelling,
    pub(crate) bar: u32,
    pub(crate) beat: u32,
}

impl BeatEvent {
    /// When, on the clock of [`Engine::time`](crate::Engine::time).
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The handle that the play returned.
    pub fn instance(&self) -> InstanceId {
        self.instance
    }

    /// The sound that has the tempo. It may be a layer of the one that was played.
    pub fn sound(&self) -> Name<'_> {
        self.sound.name()
    }

    /// The bar of the sample, counted from 0. It goes back when the sample loops.
    pub fn bar(&self) -> u32 {
        self.bar
    }

    /// The beat of that bar, counted from 0.
    pub fn beat(&self) -> u32 {
        self.beat
    }
}

/// A sound has passed one of its `Marker`s.
#[derive(Clone, Debug)]
pub struct MarkerEvent {
    pub(crate) time: f64,
    pub(crate) instance: InstanceId,
    pub(crate) sound: Spelling,
    pub(crate) name: Spelling,
}

impl MarkerEvent {
    /// When, on the clock of [`Engine::time`](crate::Engine::time).
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The handle that the play returned.
    pub fn instance(&self) -> InstanceId {
        self.instance
    }

    /// The sound that has the marker. It may be a layer of the one that was played.
    pub fn sound(&self) -> Name<'_> {
        self.sound.name()
    }

    /// The marker's name.
    pub fn name(&self) -> Name<'_> {
        self.name.name()
    }
}

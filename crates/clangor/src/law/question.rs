//! What a law is told. Vectors are right-handed, with +X right, +Y up and -Z forward for a listener that has not turned,
//! and are in the unit that the sounds are written in.

use clangor_script::{Falloff, Sound};

use crate::Layout;
use crate::geometry::{Facing, Motion};

/// How a sound has its place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Placement {
    /// It has none: it is 2D.
    #[default]
    Flat,
    /// It was played at a place, or at the listener.
    Point,
    /// It follows an emitter.
    Emitter,
}

/// One play of a sound at one moment. The gains are kept apart, because games round and cap between them.
#[derive(Debug)]
pub struct Emission<'a> {
    pub(crate) sound: &'a Sound,
    /// The sound's own, as graphs and groups have scaled it.
    pub(crate) falloff: &'a Falloff,
    pub(crate) placement: Placement,
    /// `None` for a 2D sound.
    pub(crate) motion: Option<&'a Motion>,
    pub(crate) authored_gain: f32,
    pub(crate) play_gain: f32,
    pub(crate) bus_gain: f32,
    /// The same without `Root`.
    pub(crate) slider: f32,
    /// Whether it is a playlist's track, or the stream of a `Music`.
    pub(crate) is_music: bool,
    pub(crate) pan: f32,
    pub(crate) pitch: f32,
}

impl Emission<'_> {
    /// How it has its place.
    pub fn placement(&self) -> Placement {
        self.placement
    }

    /// Where it is, unless it is 2D.
    pub fn position(&self) -> Option<[f32; 3]> {
        self.motion.map(|motion| motion.position.0)
    }

    /// How far it goes in a second.
    pub fn velocity(&self) -> [f32; 3] {
        self.motion.map_or([0.0; 3], |motion| motion.velocity.0)
    }

    /// The sound's `Gain`, with this play's deviation or graphs.
    pub fn sound_gain(&self) -> f32 {
        self.authored_gain
    }

    /// What the game, watchers and groups multiply that by.
    pub fn play_gain(&self) -> f32 {
        self.play_gain
    }

    /// The product of its buses, with `Root`. A law must apply it.
    pub fn bus_gain(&self) -> f32 {
        self.bus_gain
    }

    /// The balance of a 2D sound, from -1 (left) to 1 (right).
    pub fn pan(&self) -> f32 {
        self.pan
    }

    /// The sound's pitch times the play's, which the engine applies.
    pub fn pitch(&self) -> f32 {
        self.pitch
    }

    /// Its `MinDistance`, as graphs and groups have scaled it.
    pub fn min_distance(&self) -> f32 {
        self.falloff.min_distance
    }

    /// Its `MaxDistance`, likewise.
    pub fn max_distance(&self) -> f32 {
        self.falloff.max_distance
    }

    /// Its `ModeDoppler`.
    pub fn has_doppler(&self) -> bool {
        self.sound.mode_doppler
    }
}

/// The listener that is nearest to a sound.
#[derive(Clone, Copy, Debug)]
pub struct Listener {
    pub(crate) motion: Motion,
    pub(crate) facing: Facing,
    pub(crate) layout: Layout,
}

impl Listener {
    /// Where a sound is from here, unless it is 2D: how far to the right, above and behind.
    pub fn locate(&self, emission: &Emission) -> Option<[f32; 3]> {
        Some(
            self.facing
                .local(emission.motion?.position - self.motion.position)
                .0,
        )
    }

    /// Where it is.
    pub fn position(&self) -> [f32; 3] {
        self.motion.position.0
    }

    /// How far it goes in a second.
    pub fn velocity(&self) -> [f32; 3] {
        self.motion.velocity.0
    }

    /// The way that it faces.
    pub fn forward(&self) -> [f32; 3] {
        self.facing.forward.0
    }

    /// The speakers.
    pub fn layout(&self) -> Layout {
        self.layout
    }
}

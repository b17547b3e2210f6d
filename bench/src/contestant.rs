//! What an engine must offer to be measured.

use anyhow::Result;

use crate::scene::{Demand, Motion, Scene};
use crate::take::Take;

/// An engine that is playing a scene.
pub trait Player {
    /// Makes the game's calls before a block. `moves` holds all of the voices or none.
    fn steer(&mut self, moves: &[Motion]);

    /// Renders the next block, interleaved.
    fn render(&mut self, out: &mut [f32]);

    /// How many voices the engine says that it is mixing, if it says.
    fn voices(&self) -> Option<usize> {
        None
    }

    /// Stops every voice, and leaves the reverb to ring.
    fn stop(&mut self);

    /// What the engine has said of its sounds by the end of a scene, if that has a crowd.
    fn tally(&mut self) -> Option<Tally> {
        None
    }
}

/// An engine's own account of a crowd.
#[derive(Clone, Default)]
pub struct Tally {
    /// How many of the loops are still playing, heard or not.
    pub loops_alive: usize,
    pub shots_started: usize,
    /// How many times a virtual sound has been given a voice.
    pub promotions: usize,
}

/// Loads a scene into a fresh engine, and starts its voices.
pub type Start = Box<dyn Fn(&Scene) -> Result<Box<dyn Player>>>;

/// A class of resampler. Ratios are taken within one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grade {
    Linear,
    Cubic,
    Sinc,
}

/// A contestant's part in the comparison.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Clangor, on the instruction set of this name.
    Subject(&'static str),
    /// The one that the others of its grade are compared with.
    Baseline,
    /// Any other.
    Peer,
}

/// One engine in one mode.
pub struct Contestant {
    pub engine: &'static str,
    pub version: String,
    pub mode: String,
    pub grade: Grade,
    pub role: Role,
    /// What a reader must know to compare this engine with the others.
    pub note: &'static str,
    /// The scenes that it can play.
    pub meets: &'static [Demand],
    pub start: Start,
}

impl Contestant {
    /// The name that the table shows and that filters match.
    pub fn name(&self) -> String {
        format!("{} {}", self.engine, self.mode)
    }

    /// Clangor's instruction set, if this is Clangor.
    pub fn path(&self) -> Option<&'static str> {
        match self.role {
            Role::Subject(path) => Some(path),
            Role::Baseline | Role::Peer => None,
        }
    }

    /// The whole of a scene, interleaved.
    pub fn record(&self, scene: &Scene) -> Result<Vec<f32>> {
        Ok(Take::of((self.start)(scene)?.as_mut(), scene).audio)
    }
}

//! What an engine must offer to be measured.

use anyhow::Result;

use crate::scene::{BLOCK, CHANNELS, Motion, Scene};

/// One block of interleaved output.
pub type Block = [f32; BLOCK * CHANNELS];

/// An engine that is playing a scene.
pub trait Player {
    /// Moves the voices, of which `moves` holds all or none, and renders the next block.
    fn advance(&mut self, moves: &[Motion], out: &mut Block);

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
    /// After each block, how many sounds had a voice.
    pub voices: Vec<usize>,
    /// How many of the loops are still playing, heard or not.
    pub loops_alive: usize,
    pub shots_started: usize,
    /// How many times a virtual sound has been given a voice.
    pub promotions: usize,
}

/// Plays `blocks`, and gives the output interleaved.
pub fn record(player: &mut dyn Player, blocks: &[Vec<Motion>]) -> Vec<f32> {
    let mut audio = vec![[0.0; _]; blocks.len()];
    for (moves, out) in blocks.iter().zip(&mut audio) {
        player.advance(moves, out);
    }
    audio.into_flattened()
}

/// Loads a scene into a fresh engine, and starts its voices.
pub type Start = Box<dyn Fn(&Scene) -> Result<Box<dyn Player>>>;

/// A class of resampler. Ratios are taken within one.
#[derive(Clone, Copy, PartialEq)]
pub enum Grade {
    Linear,
    Cubic,
    Sinc,
}

/// A contestant's part in the comparison.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Clangor.
    Subject,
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
    pub start: Start,
}

impl Contestant {
    /// The name that the table shows and that filters match.
    pub fn name(&self) -> String {
        format!("{} {}", self.engine, self.mode)
    }

    /// A crowd needs virtual voices, which the peers lack.
    pub fn can_play(&self, scene: &Scene) -> bool {
        scene.crowd.is_none() || self.role == Role::Subject
    }

    /// The whole of a scene, interleaved.
    pub fn record(&self, scene: &Scene) -> Result<Vec<f32>> {
        Ok(record((self.start)(scene)?.as_mut(), &scene.blocks))
    }
}

//! What an engine must offer to be measured.

use anyhow::Result;

use crate::scene::{BLOCK, CHANNELS, Motion, Scene};

/// One block of interleaved output.
pub type Block = [f32; BLOCK * CHANNELS];

/// An engine that is playing a scene.
pub trait Player {
    /// Moves the voices, of which `moves` holds all or none, and renders the next block.
    fn advance(&mut self, moves: &[Motion], out: &mut Block);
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

    /// The whole of a scene, interleaved.
    pub fn record(&self, scene: &Scene) -> Result<Vec<f32>> {
        let mut player = (self.start)(scene)?;
        let mut audio = vec![[0.0; _]; scene.blocks.len()];
        for (moves, out) in scene.blocks.iter().zip(&mut audio) {
            player.advance(moves, out);
        }
        Ok(audio.into_flattened())
    }
}

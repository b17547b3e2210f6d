//! Voices into speakers. The mixer knows nothing of names, files or games.
//!
//! | Module | Job |
//! |---|---|
//! | `source` | Gives any window of a sample's frames, with its loop unrolled |
//! | `voice` | Resamples, fades and pans one source |
//! | `voices` | The pool |

mod source;
mod voice;
mod voices;

use clangor_dsp::{Block, Interpolation, Kernels, Limiter, Resampler};

pub(crate) use self::source::Source;
pub(crate) use self::voice::{Steering, Voice};
pub(crate) use self::voices::{VoiceId, Voices};

/// Channels of output.
pub(crate) const SPEAKERS: usize = 2;
/// The most channels that a source may have.
pub(crate) const MAX_CHANNELS: usize = 2;

/// The mixer's part of a profile.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub interpolation: Interpolation,
    /// Whether gain and pitch ramp across a block, or jump at its start.
    pub ramps: bool,
    pub limiter: bool,
}

/// What voices share while they render.
struct Desk {
    kernels: Kernels,
    resampler: Resampler,
    /// One channel of one voice, before its gains.
    dry: Block,
    speakers: [Block; SPEAKERS],
}

pub(crate) struct Mixer {
    desk: Box<Desk>,
    limiter: Limiter,
}

impl Mixer {
    pub fn new(kernels: Kernels, rate: u32) -> Self {
        let resampler = Resampler::new(kernels);
        let desk = Desk {
            kernels,
            resampler,
            dry: Block::SILENT,
            speakers: [Block::SILENT; _],
        };
        Self {
            desk: Box::new(desk),
            limiter: Limiter::new(rate, SPEAKERS),
        }
    }

    /// Mixes the block that starts on frame `now`.
    pub fn mix(&mut self, voices: &mut Voices, now: u64, style: Style) -> &[Block; SPEAKERS] {
        self.desk.speakers.fill(Block::SILENT);
        voices.retain(|voice| voice.render(&mut self.desk, now, style));
        self.limiter.process(&mut self.desk.speakers, style.limiter);
        &self.desk.speakers
    }
}

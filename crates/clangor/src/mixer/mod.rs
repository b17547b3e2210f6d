//! Voices into speakers. The mixer knows nothing of names or games.
//!
//! | Module | Job |
//! |---|---|
//! | `source` | Audio that can be played, and where its channels go |
//! | `run` | Gives any window of a source's frames, with its loop unrolled |
//! | `tape` | Holds the frames of a source that is not in memory |
//! | `voice` | Resamples, fades and pans one run |
//! | `voices` | The pool |

mod run;
mod source;
mod tape;
mod voice;
mod voices;

use clangor_dsp::{Block, Interpolation, Kernels, Limiter, Resampler};

pub(crate) use self::run::Run;
pub(crate) use self::source::Source;
pub(crate) use self::tape::Tape;
pub(crate) use self::voice::{Steering, Voice};
pub(crate) use self::voices::{VoiceId, Voices};
use crate::Layout;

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
    speakers: Box<[Block]>,
}

pub(crate) struct Mixer {
    desk: Box<Desk>,
    limiter: Limiter,
    channels: usize,
}

impl Mixer {
    pub fn new(kernels: Kernels, rate: u32, layout: Layout) -> Self {
        let speakers = vec![Block::SILENT; layout.mixed_speakers()].into();
        let desk = Desk {
            kernels,
            resampler: Resampler::new(kernels),
            dry: Block::SILENT,
            speakers,
        };
        let channels = layout.channels();
        Self {
            desk: Box::new(desk),
            limiter: Limiter::new(rate, channels),
            channels,
        }
    }

    pub fn channels(&self) -> usize {
        self.channels
    }

    /// Mixes the block that starts on frame `now`, and returns each channel of the output.
    pub fn mix(&mut self, voices: &mut Voices, now: u64, style: Style) -> &[Block] {
        self.desk.speakers.fill(Block::SILENT);
        voices.retain(|voice| voice.render(&mut self.desk, now, style));
        let (output, folded) = self.desk.speakers.split_at_mut(self.channels);
        if let ([mono], [right]) = (&mut *output, folded) {
            mono.iter_mut()
                .zip(right.iter())
                .for_each(|(left, right)| *left = (*left + right) / 2.0);
        }
        self.limiter.process(output, style.limiter);
        output
    }
}

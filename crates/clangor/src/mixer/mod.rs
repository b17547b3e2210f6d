//! Voices into speakers. The mixer knows nothing of names or games.
//!
//! | Module | Job |
//! |---|---|
//! | `source` | Audio that can be played, and where its channels go |
//! | `run` | Gives any window of a source's frames, with its loop unrolled |
//! | `tape` | Holds the frames of a source that is not in memory |
//! | `steering` | What a voice is told |
//! | `voice` | Resamples and fades one run |
//! | `course` | The playhead's pace through a block, for each ear |
//! | `articulation`, `envelope` | What a voice that plays a note adds: envelopes, LFOs and a resonant filter |
//! | `adsr` | The PlayStation's envelope, which some notes have instead |
//! | `voices` | The pool |
//! | `desk` | Filters voices in groups, and pans them |
//! | `binaural` | Places voices for headphones, in place of panning |
//! | `strips` | Buses: their buffers, filters, compressors and meters |
//! | `reverbs` | The pool of reverbs, and the crossfade between rooms |
//! | `racks` | The chorus and reverb of instruments |

mod adsr;
mod articulation;
mod binaural;
mod course;
mod desk;
mod envelope;
mod racks;
mod reverbs;
mod run;
mod source;
mod steering;
mod strips;
mod tape;
mod voice;
mod voices;

use std::mem;
use std::sync::Arc;

use clangor_dsp::{Block, Interpolation, Kernels, Limiter};

pub(crate) use self::adsr::Adsr;
pub(crate) use self::articulation::{
    Articulation, Brightness, OPEN_CUTOFF, Placing, Volume, ZERO_CENTS,
};
use self::binaural::Binaural;
use self::desk::{Desk, Outlets};
pub(crate) use self::envelope::{Envelope, Lfo};
pub(crate) use self::racks::Racks;
pub(crate) use self::reverbs::Ambience;
use self::reverbs::Reverbs;
pub(crate) use self::run::Run;
pub(crate) use self::source::Source;
pub(crate) use self::steering::Steering;
pub(crate) use self::strips::Strips;
pub(crate) use self::tape::{Progress, Tape};
pub(crate) use self::voice::Voice;
pub(crate) use self::voices::{VoiceId, Voices};
use crate::Layout;
use crate::hrtf::Head;
use crate::layout::MAX_CHANNELS;

/// The mixer's part of a profile.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub interpolation: Interpolation,
    /// Whether gain and pitch ramp across a block, or jump at its start.
    pub ramps: bool,
    pub limiter: bool,
}

pub(crate) struct Mixer {
    desk: Box<Desk>,
    binaural: Option<Box<Binaural>>,
    reverbs: Box<Reverbs>,
    limiter: Limiter,
    output: Box<[Block]>,
    rate: f32,
}

impl Mixer {
    pub fn new(kernels: Kernels, rate: u32, layout: Layout, head: Option<Arc<Head>>) -> Self {
        Self {
            desk: Box::new(Desk::new(kernels, layout)),
            binaural: head.map(|head| Box::new(Binaural::new(kernels, head))),
            reverbs: Box::new(Reverbs::new(kernels, rate, layout)),
            limiter: Limiter::new(rate, layout.channels()),
            output: vec![Block::SILENT; layout.channels()].into(),
            rate: rate as f32,
        }
    }

    pub fn channels(&self) -> usize {
        self.output.len()
    }

    /// Each channel of the last block.
    pub fn output(&self) -> &[Block] {
        &self.output
    }

    /// Whether a reverb or the HRTF has anything still to give.
    pub fn is_ringing(&self) -> bool {
        self.reverbs.is_ringing() || self.binaural.as_deref().is_some_and(Binaural::is_ringing)
    }

    /// Mixes the block that starts on frame `now`. The strips must have been set for it.
    pub fn mix(
        &mut self,
        voices: &mut Voices,
        strips: &mut Strips,
        racks: &mut Racks,
        ambience: &Ambience,
        now: u64,
        style: Style,
    ) {
        if let Some(binaural) = &mut self.binaural {
            mem::swap(&mut binaural.trails, &mut voices.trails);
        }
        let binaural = self.binaural.as_deref_mut();
        let (desk, outlets) = (
            &mut *self.desk,
            &mut Outlets {
                strips,
                racks,
                binaural,
            },
        );
        desk.kernels.run(
            #[inline(always)]
            || {
                for slot in voices.slots() {
                    if desk.free_rows() < MAX_CHANNELS
                        && voices
                            .at(slot)
                            .is_some_and(|voice| voice.lines() > desk.free_rows())
                    {
                        desk.flush(voices, outlets);
                    }
                    if let Some(voice) = voices.at(slot)
                        && !voice.render(slot, desk, outlets, now, style)
                    {
                        voices.free(slot);
                    }
                }
            },
        );
        desk.flush(voices, outlets);
        if let Some(binaural) = &mut self.binaural {
            binaural.finish(voices.slots().end, strips);
            mem::swap(&mut binaural.trails, &mut voices.trails);
        }

        racks.process(strips);
        strips.gather(&mut desk.rows.filters, self.rate);
        if let [speakers @ .., send] = strips.outlet(0) {
            self.reverbs.process(ambience, send, speakers);
        }
        strips.process(0, &mut desk.rows.filters, self.rate);

        match (&mut *self.output, &*strips.outlet(0)) {
            ([mono], [left, right, _]) => {
                mono.0 = std::array::from_fn(|frame| (left[frame] + right[frame]) / 2.0)
            }
            (output, speakers) => output.clone_from_slice(&speakers[..output.len()]),
        }
        self.limiter.process(&mut self.output, style.limiter);
    }
}

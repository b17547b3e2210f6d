//! A reverb that can be tuned to either kind of room without allocating.

use crate::spu::SpuReverb;
use crate::{Block, Kernels, Reverb, Room, SpuRoom};

/// The settings of either kind of reverb.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AnyRoom {
    /// Played by a [`Reverb`].
    I3dl2(Room),
    /// Played by the PS2's reverb.
    Spu(SpuRoom),
}

/// One reverb of each kind. Only the one that was last tuned runs.
pub struct AnyReverb {
    i3dl2: Reverb,
    spu: SpuReverb,
    is_spu: bool,
}

impl AnyReverb {
    /// A reverb for 8,000 to 384,000 frames a second. It makes no sound until it is tuned.
    pub fn new(kernels: Kernels, rate: u32) -> Self {
        Self {
            i3dl2: Reverb::new(kernels, rate),
            spu: SpuReverb::new(kernels, rate),
            is_spu: false,
        }
    }

    /// Silences it, and sets it up as `room`.
    pub fn tune(&mut self, room: &AnyRoom) {
        self.is_spu = matches!(room, AnyRoom::Spu(_));
        match room {
            AnyRoom::I3dl2(room) => self.i3dl2.tune(room),
            AnyRoom::Spu(room) => self.spu.tune(room),
        }
    }

    /// Adds the wet signal for `input` to two to seven `outputs`, which run from left to right, times a
    /// gain that moves in a straight line from `gains[0]` to `gains[1]`.
    pub fn process(&mut self, input: &Block, gains: [f32; 2], outputs: &mut [Block]) {
        match self.is_spu {
            true => self.spu.process(input, gains, outputs),
            false => self.i3dl2.process(input, gains, outputs),
        }
    }

    /// Whether it has nothing more to give until there is input.
    pub fn is_silent(&self) -> bool {
        match self.is_spu {
            true => self.spu.is_silent(),
            false => self.i3dl2.is_silent(),
        }
    }

    /// Roughly the peak of what is ringing, before the gains of `process`.
    pub fn level(&self) -> f32 {
        match self.is_spu {
            true => self.spu.level(),
            false => self.i3dl2.level(),
        }
    }
}

//! The reverb of the PS2's sound chip, the SPU2, in its own 16-bit arithmetic.
//!
//! ```text
//! 48 kHz ─ half-band ─ 24 kHz ─ reflections ─ combs ─ all-passes ─ volume ─ half-band ─ 48 kHz
//! ```
//!
//! Each step reads what the last one wrote, so there are no vector kernels.
//!
//! | Module | Job |
//! |---|---|
//! | `presets` | The registers of the nine presets |
//! | `network` | The reflections, combs and all-passes |
//! | `half_band` | Down to half the rate, and back |
//! | `rest` | Ends a tail that rounding would keep up for ever |
//! | `mixed` | The chip in a mix: floats, any rate and any speakers |

mod half_band;
mod mixed;
mod network;
mod presets;
mod rest;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod twin;

use half_band::HalfBand;
pub(crate) use mixed::SpuReverb;
pub use mixed::SpuRoom;
use network::{Network, saturate, times};
pub use presets::SpuPreset;
use rest::Rest;

/// The chip's reverb, on stereo frames at [`Spu::RATE`]. Only [`Spu::new`] allocates.
pub struct Spu {
    network: Network,
    filters: [HalfBand; 2],
    rest: Rest,
    is_on_step: bool,
    is_silent: bool,
}

impl Spu {
    /// Frames a second.
    pub const RATE: u32 = 48_000;

    /// An empty reverb.
    pub fn new(preset: SpuPreset) -> Self {
        Self {
            network: Network::new(preset),
            filters: Default::default(),
            rest: Rest::default(),
            is_on_step: true,
            is_silent: true,
        }
    }

    /// Makes it as [`Spu::new`] would.
    pub fn tune(&mut self, preset: SpuPreset) {
        self.network.tune(preset);
        self.fall_silent();
        self.is_on_step = true;
    }

    /// The wet frame for the next dry one, at a return volume in 32,768ths, or with none just as it is.
    pub fn frame(&mut self, dry: [i16; 2], volume: Option<i16>) -> [i16; 2] {
        let is_on_step = self.is_on_step;
        self.is_on_step = !is_on_step;
        if dry != [0; 2] {
            self.is_silent = false;
            self.rest.feed();
        }
        if self.is_silent {
            return [0; 2];
        }
        if !is_on_step {
            return [0, 1].map(|side| self.filters[side].between(dry[side]));
        }
        let wet = self
            .network
            .step([0, 1].map(|side| self.filters[side].down(dry[side])));
        let wet = self.rest.pass(wet, self.network.lap());
        if self.rest.has_faded() {
            self.network.clear();
            self.fall_silent();
        }
        let wet = volume.map_or(wet, |volume| wet.map(|wet| saturate(times(wet, volume))));
        [0, 1].map(|side| self.filters[side].up(wet[side]))
    }

    /// Whether all its state is zero.
    pub fn is_silent(&self) -> bool {
        self.is_silent
    }

    fn fall_silent(&mut self) {
        (self.filters, self.rest, self.is_silent) = (Default::default(), Rest::default(), true);
    }
}

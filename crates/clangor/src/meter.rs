use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// The level of a bus, where full scale is 1. See [`Engine::meter`](crate::Engine::meter).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Meter {
    /// The greatest recent sample on any speaker. It falls by 20 dB a second.
    pub peak: f32,
    /// The root mean square over all the speakers, and about the last 0.1 s.
    pub rms: f32,
}

/// A [`Meter`] that the audio thread writes and the game reads.
#[derive(Default)]
pub(crate) struct SharedMeter {
    levels: AtomicU64,
    /// Only the game's side uses this.
    is_asked_for: AtomicBool,
}

impl SharedMeter {
    /// Returns true the first time.
    pub fn ask_for(&self) -> bool {
        !self.is_asked_for.swap(true, Relaxed)
    }

    pub fn set(&self, Meter { peak, rms }: Meter) {
        self.levels.store(
            u64::from(peak.to_bits()) << 32 | u64::from(rms.to_bits()),
            Relaxed,
        );
    }

    pub fn get(&self) -> Meter {
        let levels = self.levels.load(Relaxed);
        Meter {
            peak: f32::from_bits((levels >> 32) as u32),
            rms: f32::from_bits(levels as u32),
        }
    }
}

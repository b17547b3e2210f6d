//! Real output, which carries on when the device is absent or lost.
//!
//! This crate is internal to Clangor. Only what `clangor` exports of it is public.
//!
//! | Module | Job |
//! |---|---|
//! | `output` | [`Output`]: starts and stops the two threads |
//! | `source` | The feed, pulled by a device or else by the clock |
//! | `status` | What the game may ask: the device, its latency, and events |
//! | `backend` | Chooses a back end, and opens it again after each loss |
//! | `pulse` | The PulseAudio protocol, on Linux |
//! | `native` | The system's own audio API, through `cpal` |
//! | `convert` | The feed at a device's own rate and speakers, for `native` |
//! | `speakers` | Which speaker each channel is for |
//!
//! The device thread opens a device and serves it until it is lost, then tries again. The clock
//! thread pulls the feed whenever no device does, so nothing that holds up the first stops time.

mod backend;
#[cfg(any(not(target_os = "linux"), feature = "alsa", test))]
mod convert;
#[cfg(any(not(target_os = "linux"), feature = "alsa"))]
mod native;
mod output;
#[cfg(target_os = "linux")]
mod pulse;
mod source;
mod speakers;
mod status;
#[cfg(test)]
mod tests;

use std::fmt;
use std::time::Duration;

pub use output::Output;
#[cfg(target_os = "linux")]
pub use pulse::sockets;

/// Where an [`Output`] gets its audio.
pub trait Feed: Send + 'static {
    /// Overwrites any number of whole frames. It must not allocate or block.
    fn fill(&mut self, interleaved: &mut [f32]);
}

/// What to open.
#[derive(Clone, Debug)]
pub struct Request {
    /// The feed's rate, whatever the device's.
    pub rate: u32,
    /// The feed's channels, in WAV's order.
    pub channels: u16,
    /// How far ahead of the speakers to mix.
    pub buffer: Duration,
    /// A name from [`devices`]. `None` follows the default.
    pub device: Option<String>,
    /// A PulseAudio address, such as `unix:/path`. `None` follows the environment.
    #[cfg_attr(
        not(target_os = "linux"),
        allow(dead_code, reason = "only Linux has servers")
    )]
    pub server: Option<String>,
}

impl Request {
    /// The whole frames that the feed gives in `time`.
    fn frames_in(&self, time: Duration) -> u64 {
        (time.as_nanos() * u128::from(self.rate) / 1_000_000_000) as u64
    }
}

/// A change in where the sound goes. Losses and openings alternate, beginning with a loss.
///
/// The game need do nothing about either: sounds keep their place, and are heard again as soon as
/// there is a device.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeviceEvent {
    /// The device has gone, or there was none at the start.
    #[non_exhaustive]
    Lost {
        /// Why, in words for a user.
        reason: String,
    },
    /// A device is in use again.
    #[non_exhaustive]
    Opened {
        /// Its name, as [`Device::name`] gives it.
        name: String,
    },
}

impl fmt::Display for DeviceEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lost { reason } => write!(f, "no sound device: {reason}"),
            Self::Opened { name } => write!(f, "playing on `{name}`"),
        }
    }
}

/// Something that can play sound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    name: String,
    description: String,
}

impl Device {
    /// The name by which to ask for this device, and to keep in a game's settings.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name to show to a player.
    pub fn description(&self) -> &str {
        &self.description
    }
}

/// The devices that can play sound now. The list is empty where there is no sound system.
///
/// This asks the system and waits for its answer, so it does not belong in every frame.
pub fn devices() -> Vec<Device> {
    backend::devices()
}

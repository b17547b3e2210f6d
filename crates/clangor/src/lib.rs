//! A data-driven audio engine for games.

#[cfg_attr(
    not(test),
    expect(dead_code, reason = "nothing else in the crate opens an output")
)]
mod device;

pub use device::{Device, DeviceEvent, devices};

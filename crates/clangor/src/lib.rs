//! A data-driven audio engine for games.

#[cfg_attr(
    not(all(test, target_os = "linux")),
    expect(unused, reason = "only tests open an output")
)]
mod device;

pub use device::{Device, DeviceEvent, devices};

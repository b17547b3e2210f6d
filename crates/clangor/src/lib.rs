//! A data-driven audio engine for games.

mod bank;
#[cfg_attr(
    not(all(test, target_os = "linux")),
    expect(unused, reason = "only tests open an output")
)]
mod device;
mod error;

pub use bank::{Bank, Loader};
pub use clangor_script::{Diagnostic, Platform, Severity};
pub use device::{Device, DeviceEvent, devices};
pub use error::Error;

//! A data-driven audio engine for games.

mod bank;
mod error;

pub use bank::{Bank, Loader};
pub use clangor_script::{Diagnostic, Platform, Severity};
pub use error::Error;

//! Tony Hawk's Underground.

pub use crate::shuffle::Random;

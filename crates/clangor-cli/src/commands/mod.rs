//! The commands, each in the module of its name.

pub mod audit;
pub mod build;
pub mod check;
pub mod convert;
pub mod demo;
pub mod diff;
pub mod extract;
pub mod init;
pub mod list;
pub mod midi;
pub mod play;
pub mod render;
pub mod replay;
pub mod studio;

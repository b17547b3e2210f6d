//! Each game's pure functions, in a module named for its law.

mod asheron;
mod battlefront;
mod battletech;
mod dothack;
mod modern;
mod ps2;
mod thug;

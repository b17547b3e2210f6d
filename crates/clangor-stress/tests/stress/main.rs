//! The quick, seeded form of each long trial.

mod mutations;

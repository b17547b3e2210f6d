//! Clangor's signal processing kernels (internal).

//! Clangor's reader for the SoundFL language (internal).

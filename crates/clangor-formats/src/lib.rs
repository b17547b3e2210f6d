//! Clangor's audio file readers and writers (internal).

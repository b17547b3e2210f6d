//! A data-driven audio engine for games.

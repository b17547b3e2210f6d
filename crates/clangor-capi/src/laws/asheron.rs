//! Asheron's Call
//!
//! Its axes are +X east, +Y north and +Z up, in metres, with headings in degrees clockwise from north.

use std::collections::VecDeque;

use clangor::law::asheron::{self, Ambience, Ambient, Cue, Random, Ring};

use crate::boundary::*;
use crate::results::*;

/// The level in whole decibels, or `CLANGOR_NONE` where the client would not start the sound.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_asheron_level(
    distance: f32,
    volume: f32,
    slider: f32,
    mut level: Out<i32>,
) -> clangor_result {
    realtime(|| {
        let level = level.cleared("level")?;
        *level = asheron::level(distance, volume, slider).ok_or(Failure::NONE)?;
        Ok(())
    })
}

/// The distance from which there is no level.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_asheron_audible_radius(volume: f32, slider: f32) -> f32 {
    pure(|| asheron::audible_radius(volume, slider))
}

/// The pan in whole decibels, from -15 (left) to 15 (right).
#[unsafe(no_mangle)]
pub extern "C" fn clangor_asheron_pan(
    source: In<[f32; 3]>,
    listener: In<[f32; 3]>,
    heading: f32,
    pan: Out<i32>,
) -> clangor_result {
    realtime(|| {
        let (source, listener) = (source.get("source")?, listener.get("listener")?);
        pan.set("pan", asheron::pan(source, listener, heading))
    })
}

/// The left and right gains that DirectSound makes of a level and a pan.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_asheron_gains(
    level: i32,
    pan: i32,
    gains: Out<[f32; 2]>,
) -> clangor_result {
    realtime(|| gains.set("gains", asheron::gains(level, pan)))
}

/// The angle to the right at which a constant-power panner has the balance of a pan, given that of its right speaker.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_asheron_azimuth(pan: i32, speaker: f32) -> f32 {
    pure(|| asheron::azimuth(pan, speaker))
}

/// The row of a sound table for a `draw` from 0 up to 1, or -1 if it has none. In the shipped client `can_be_last` is
/// false.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_asheron_row(rows: i32, draw: f32, can_be_last: clangor_bool) -> i32 {
    pure(|| asheron::row(rows.max(0) as usize, draw, can_be_last != 0).map_or(-1, |row| row as i32))
}

/// Whether a row plays, given a roll.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_asheron_passes(roll: u16, probability: f32) -> clangor_bool {
    pure(|| asheron::passes(roll, probability).into())
}

/// How much a terrain cell counts at a distance.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_asheron_cell_weight(distance: f32) -> f32 {
    pure(|| asheron::cell_weight(distance))
}

/// An object that is the generator of Microsoft's C library.
pub type clangor_asheron_random = Handle<Random>;

impl Object for Random {
    const NAME: &str = "generator";
}

/// Makes the generator.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_asheron_random_create(
    seed: u32,
    mut generator: Out<clangor_asheron_random>,
) -> clangor_result {
    call(|| {
        let generator = generator.cleared("generator")?;
        Handle::new(Random::new(seed)).map(|made| *generator = made)
    })
}

/// The next number from 0 to 32,767.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_asheron_random_roll(
    generator: clangor_asheron_random,
    mut roll: Out<u16>,
) -> clangor_result {
    realtime(|| {
        let roll = roll.cleared("roll")?;
        generator.with(|it| Ok(it.roll())).map(|it| *roll = it)
    })
}

/// An object that is the client's sixteen slots for sounds.
pub type clangor_asheron_ring = Handle<Ring>;

impl Object for Ring {
    const NAME: &str = "ring";
}

/// Makes a ring whose slots are free.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_asheron_ring_create(
    mut ring: Out<clangor_asheron_ring>,
) -> clangor_result {
    call(|| {
        let ring = ring.cleared("ring")?;
        Handle::new(Ring::default()).map(|made| *ring = made)
    })
}

/// Gives a new sound the first free slot from the cursor on, or else the first with a lower priority, whose sound the
/// caller must stop. With `CLANGOR_NONE`, the new sound is dropped.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_asheron_ring_claim(
    ring: clangor_asheron_ring,
    priority: f32,
    mut slot: Out<u32>,
) -> clangor_result {
    realtime(|| {
        let slot = slot.cleared("slot")?;
        ring.with(|it| Ok(it.claim(priority).ok_or(Failure::NONE)? as u32))
            .map(|it| *slot = it)
    })
}

/// Frees a slot whose sound has ended.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_asheron_ring_release(
    ring: clangor_asheron_ring,
    slot: u32,
) -> clangor_result {
    realtime(|| {
        ring.with(|it| {
            it.release(slot as usize);
            Ok(())
        })
    })
}

/// An ambience, and the cues that are due but have not been taken.
pub struct Cues(Ambience, VecDeque<Cue>);

/// An object that says which ambient sounds to play, from the terrain round the listener.
pub type clangor_asheron_ambience = Handle<Cues>;

impl Object for Cues {
    const NAME: &str = "ambience";
}

growable! {
    /// One entry of the game's ambient tables.
    pub struct clangor_asheron_ambient {
        volume: f32,
        /// With 0 it is continuous, and repeats at `min_rate`.
        chance: f32,
        /// The fewest seconds between attempts.
        min_rate: f32,
        max_rate: f32,
    }
}

growable! {
    /// A terrain cell.
    pub struct clangor_asheron_cell {
        position: [f32; 3],
        /// An array of the indices of the entries that its terrain has.
        entries: In<u32>,
        entry_count: usize,
    }
}

growable! {
    /// A sound to play once, now.
    pub struct clangor_asheron_cue {
        /// The index of its entry.
        entry: u32,
        /// Before any slider.
        volume: f32,
        /// A continuous sound has no place.
        has_position: clangor_bool,
        position: [f32; 3],
    }
}

/// Makes an ambience. The same seed and calls give the same cues.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_asheron_ambience_create(
    entries: In<clangor_asheron_ambient>,
    count: usize,
    seed: u32,
    mut ambience: Out<clangor_asheron_ambience>,
) -> clangor_result {
    call(|| {
        let ambience = ambience.cleared("ambience")?;
        // SAFETY: the count is the caller's.
        let entries = unsafe { entries.read_all(count, "entries") }?;
        let entries = entries
            .iter()
            .map(|it| Ambient::new(it.volume, it.chance, it.min_rate, it.max_rate));
        *ambience = Handle::new(Cues(Ambience::new(entries, seed), VecDeque::new()))?;
        Ok(())
    })
}

/// Moves the listener. The cells are those within 120 m, and count only when it has entered another 24 m cell.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_asheron_ambience_listen_from(
    ambience: clangor_asheron_ambience,
    listener: In<[f32; 3]>,
    cells: In<clangor_asheron_cell>,
    count: usize,
) -> clangor_result {
    call(|| {
        let (listener, mut terrain) = (listener.get("listener")?, Vec::new());
        // SAFETY: the count is the caller's.
        for cell in unsafe { cells.read_all(count, "cells") }? {
            // SAFETY: the count is the caller's.
            let entries = unsafe { cell.entries.slice(cell.entry_count, "entries") }?;
            terrain.push((
                cell.position,
                Vec::from_iter(entries.iter().map(|&it| it as usize)),
            ));
        }
        ambience.with(|it| {
            it.0.listen_from(listener, terrain);
            Ok(())
        })
    })
}

/// Makes the attempts that are due at a time in seconds. Call it once a frame, and then take the cues.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_asheron_ambience_update(
    ambience: clangor_asheron_ambience,
    time: f64,
) -> clangor_result {
    call(|| {
        ambience.with(|Cues(ambience, cues)| {
            cues.extend(ambience.due(time));
            Ok(())
        })
    })
}

/// Takes the next cue, or returns `CLANGOR_NONE`.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_asheron_ambience_next_cue(
    ambience: clangor_asheron_ambience,
    cue: Out<clangor_asheron_cue>,
) -> clangor_result {
    call(|| {
        let fill = cue.filler("cue")?;
        let cue = ambience.with(|it| it.1.pop_front().ok_or(Failure::NONE))?;
        fill(clangor_asheron_cue {
            entry: cue.entry as u32,
            volume: cue.volume,
            has_position: cue.position.is_some().into(),
            position: cue.position.unwrap_or_default(),
            ..Default::default()
        });
        Ok(())
    })
}

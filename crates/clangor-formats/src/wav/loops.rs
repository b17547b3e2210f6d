//! Reads and writes the loop in a `smpl` chunk.

use std::ops::Range;

use super::chunks::Chunk;
use crate::audio::fit_loop;

const LOOP_COUNT: usize = 28;
const FIRST_LOOP: usize = 36;
const FORWARD: u32 = 0;

/// The length of a chunk with one loop, with its header.
pub(super) const CHUNK_BYTES: u32 = 68;

/// A whole chunk that holds `region`, which is not empty.
pub(super) fn chunk(region: &Range<u32>, rate: u32) -> Vec<u8> {
    const MIDDLE_C: u32 = 60;
    let nanoseconds_per_frame = 1_000_000_000 / rate;
    let id = u32::from_le_bytes(*b"smpl");
    let sampler = [
        id,
        CHUNK_BYTES - 8,
        0,
        0,
        nanoseconds_per_frame,
        MIDDLE_C,
        0,
        0,
        0,
        1,
        0,
    ];
    let only_loop = [0, FORWARD, region.start, region.end - 1, 0, 0];
    sampler
        .into_iter()
        .chain(only_loop)
        .flat_map(u32::to_le_bytes)
        .collect()
}

/// The chunk's first loop, made to fit audio of `frames` frames.
pub(super) fn read(chunk: &Chunk, frames: u64, warnings: &mut Vec<String>) -> Option<Range<u64>> {
    let count = chunk.u32(LOOP_COUNT).filter(|count| *count > 0)?;
    let [Some(direction), Some(first), Some(last)] =
        [4, 8, 12].map(|at| chunk.u32(FIRST_LOOP + at))
    else {
        warnings.push("the `smpl` chunk is cut off, so its loop is ignored".to_owned());
        return None;
    };
    // Editors write a loop of zeroes to mean none.
    if (first, last) == (0, 0) {
        return None;
    }
    // The chunk names the last frame that plays, not the one after it.
    let region = fit_loop(first.into()..u64::from(last) + 1, frames, warnings)?;
    if direction != FORWARD {
        warnings.push("the loop is not marked as a forward one, but plays forwards".to_owned());
    }
    if count > 1 {
        warnings.push(format!("only the first of {count} loops is used"));
    }
    Some(region)
}

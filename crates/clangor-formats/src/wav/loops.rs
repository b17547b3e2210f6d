//! Reads the loop from a `smpl` chunk.

use std::ops::Range;

use super::chunks::Chunk;

const LOOP_COUNT: usize = 28;
const FIRST_LOOP: usize = 36;
const FORWARD: u32 = 0;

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
    let (start, end) = (u64::from(first), u64::from(last) + 1);
    if start >= end.min(frames) {
        warnings.push(format!(
            "the loop from frame {first} to {last} holds none of the {frames} frames and is ignored"
        ));
        return None;
    }
    if end > frames {
        warnings.push(format!(
            "the loop ends at frame {last}, past the last frame ({}), and is clamped",
            frames - 1
        ));
    }
    if direction != FORWARD {
        warnings.push("the loop is not marked as a forward one, but plays forwards".to_owned());
    }
    if count > 1 {
        warnings.push(format!("only the first of {count} loops is used"));
    }
    Some(start..end.min(frames))
}

//! Finds the end and the loop from the flags of the first channel's blocks.

use std::io;

use super::Layout;
use crate::input::Input;

const END: u8 = 1;
/// With [`END`]: go back to the loop's start, rather than fall silent.
const REPEAT: u8 = 2;
const LOOP_START: u8 = 4;
/// A block that repeats itself, to park the voice after a sound.
const PARK: u8 = END | REPEAT | LOOP_START;

/// How many blocks play, and the one that follows the last if they loop. `None` if no block is
/// marked as the end.
pub(super) fn read(
    input: &mut Input,
    layout: &Layout,
    warnings: &mut Vec<String>,
) -> io::Result<Option<(u64, Option<u64>)>> {
    let (mut next, mut loop_start, mut ending, mut unplayed) = (0, 0, None, 0);
    let mut streamed = false;
    while next < layout.blocks {
        for [coding, flags, codes @ ..] in layout.read(input, 0, next)? {
            let block = next;
            next += 1;
            // Other bits mean that the byte is not flags at all.
            let flags = if *flags > PARK { 0 } else { *flags };
            // A file made for streaming has the voice jump to another buffer after every run.
            streamed |= next == layout.run && next < layout.blocks && flags & END != 0;
            let hollow = codes.iter().all(|code| *code == codes[0]);
            if ending.is_some() {
                unplayed += u64::from(*coding != 0 && !hollow);
            } else if flags == PARK && hollow && block > 0 {
                ending = Some((block, None));
            } else if !streamed {
                if flags & LOOP_START != 0 {
                    loop_start = block;
                }
                if flags & END != 0 {
                    ending = Some((next, (flags & REPEAT != 0).then_some(loop_start)));
                }
            }
        }
    }
    if unplayed > 0 {
        warnings.push(format!(
            "{unplayed} blocks of sound follow the end flag, and are left out"
        ));
    }
    Ok(ending)
}

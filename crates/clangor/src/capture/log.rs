//! The audio thread's part in a capture.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};

use clangor_dsp::{BLOCK, Block};
use rtrb::{Consumer, Producer, RingBuffer};

use crate::mixer::Progress;

/// Notes that may wait for an update. With ten streams playing, that is minutes' worth.
const ROOM: usize = 1 << 16;
/// The frames between sums of the output.
pub(super) const SUM_EVERY: u64 = 16 * BLOCK as u64;

/// Something whose timing the game's calls do not settle.
#[derive(Clone, Copy)]
pub(crate) enum Note {
    /// The next batch was taken, and the next tape that had been ordered came.
    Batch,
    Answer,
    /// The block's look of this number found more of a tape written. An instance's place would not do, since two may
    /// have it in one block.
    Tape(u32, Progress),
    /// A checksum of all the output up to the end of the block.
    Sum(u32),
}

/// It does nothing unless it has come from [`open`](Self::open).
#[derive(Default)]
pub(crate) struct Log(Option<Writing>);

struct Writing {
    notes: Producer<(u64, Note)>,
    reached: Arc<AtomicU64>,
    has_overflowed: bool,
    sum: u64,
}

/// Set in `reached` once a note has been lost. The rest of it then stays as it was.
const OVERFLOWED: u64 = 1 << 63;

pub(super) struct LogReader {
    notes: Consumer<(u64, Note)>,
    reached: Arc<AtomicU64>,
}

impl Log {
    pub(super) fn open() -> (Self, LogReader) {
        let ((producer, notes), reached) = (RingBuffer::new(ROOM), Arc::<AtomicU64>::default());
        let writing = Writing {
            notes: producer,
            reached: reached.clone(),
            has_overflowed: false,
            sum: 0,
        };
        (Self(Some(writing)), LogReader { notes, reached })
    }

    /// `frame` is the first of the block.
    #[inline]
    pub fn note(&mut self, frame: u64, note: Note) {
        if let Some(log) = self.0.as_mut().filter(|log| !log.has_overflowed) {
            log.has_overflowed = log.notes.push((frame, note)).is_err();
        }
    }

    pub fn close_block(&mut self, frame: u64, speakers: &[Block]) {
        let Some(log) = &mut self.0 else { return };
        if log.has_overflowed {
            log.reached.fetch_or(OVERFLOWED, Release);
            return;
        }
        for speaker in speakers {
            // Each place has an odd weight, so that no change to one sample goes unseen.
            let weighted = speaker
                .iter()
                .zip((1u64..).step_by(2))
                .map(|(sample, weight)| u64::from(sample.to_bits()) * weight);
            log.sum = (log.sum.rotate_left(23) ^ weighted.sum::<u64>())
                .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
        let end = frame + BLOCK as u64;
        // Each sum covers those before it, so they can give way to the notes that matter.
        if end.is_multiple_of(SUM_EVERY) && log.notes.slots() > ROOM / 2 {
            _ = log.notes.push((frame, Note::Sum((log.sum >> 32) as u32)));
        }
        log.reached.store(end, Release);
    }
}

impl LogReader {
    /// Takes the notes of the blocks that are finished. Returns the frame that they reach, and whether they end there.
    pub fn drain(&mut self, mut take: impl FnMut(u64, Note)) -> (u64, bool) {
        let word = self.reached.load(Acquire);
        let reached = word & !OVERFLOWED;
        while let Some(&(frame, note)) =
            self.notes.peek().ok().filter(|(frame, _)| *frame < reached)
        {
            take(frame, note);
            _ = self.notes.pop();
        }
        (reached, word != reached)
    }
}

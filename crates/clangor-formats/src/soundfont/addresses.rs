//! Where a zone starts, ends and loops.

use std::ops::Range;

use super::generator::Generator;
use super::layer::{Amounts, LOOP_MODE};
use super::sample::{Sample, Storage};

const COARSE_FRAMES: i64 = 32_768;
/// The silence that follows a sample, into which a loop may reach. SoundFont 1's often do.
const GAP_FRAMES: i64 = 46;

/// What a zone plays, after its offset generators, in frames from the start of the bank's audio.
///
/// Unless the zone needs the ROM, all of it lies within that audio.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Addresses {
    /// The first frame to play, which may be inside the loop.
    pub start: u32,
    /// The frame after the last; always after `start`.
    pub end: u32,
    /// The frames that repeat, unless the mode is [`LoopMode::Off`]. The range is not empty, and
    /// ends after `start` and no later than `end`.
    pub loop_region: Option<Range<u32>>,
    /// When they repeat.
    pub loop_mode: LoopMode,
}

/// When a zone's loop repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopMode {
    /// Never.
    Off,
    /// To the end of the release.
    Continuous,
    /// While the key is down, after which the rest of the sample plays.
    UntilRelease,
}

impl Addresses {
    /// `None` if nothing is left to play. `warn` is told of whatever had to be changed.
    pub(super) fn new(
        sample: &Sample,
        amounts: &Amounts,
        data_frames: u32,
        mut warn: impl FnMut(&str),
    ) -> Option<Self> {
        use Generator::*;
        let moved = |address: u32, fine, coarse| {
            let amount = |generator| amounts.of(generator).unwrap_or(0.0) as i64;
            i64::from(address) + amount(fine) + COARSE_FRAMES * amount(coarse)
        };
        let limit = i64::from(if sample.storage == Storage::Rom {
            u32::MAX
        } else {
            data_frames
        });
        let wanted = moved(sample.frames.start, StartOffset, StartCoarseOffset)
            ..moved(sample.frames.end, EndOffset, EndCoarseOffset);
        let Range { start, end } = wanted.start.max(0)..wanted.end.min(limit);
        if start >= end {
            warn("is left out: its offsets leave nothing to play");
            return None;
        }
        if (start..end) != wanted {
            warn("is clamped: its offsets reach outside `smpl`");
        }
        let once = Self {
            start: start as u32,
            end: end as u32,
            loop_region: None,
            loop_mode: LoopMode::Off,
        };
        let loop_mode = match amounts.get(LOOP_MODE).unwrap_or(0) & 3 {
            1 => LoopMode::Continuous,
            3 => LoopMode::UntilRelease,
            _ => return Some(once),
        };

        let first = start.min(sample.frames.start.into());
        let last = (end.max(sample.frames.end.into()) + GAP_FRAMES).min(limit);
        let Range {
            start: from,
            end: to,
        } = sample.loop_points;
        let mut wanted = moved(from, LoopStartOffset, LoopStartCoarseOffset)
            ..moved(to, LoopEndOffset, LoopEndCoarseOffset);
        // Offsets to a blank loop that do not reach the sample can only count from its start.
        if sample.has_blank_loop && wanted.start < first {
            let base = i64::from(sample.frames.start);
            wanted = wanted.start + base..wanted.end + base;
        }
        let region = wanted.start.max(first)..if wanted.end > last { end } else { wanted.end };
        if region.is_empty() || region.end <= start {
            warn("plays once: its loop holds none of what it plays");
            return Some(once);
        }
        if region != wanted {
            warn("has its loop clamped to the sample");
        }
        Some(Self {
            end: end.max(region.end) as u32,
            loop_region: Some(region.start as u32..region.end as u32),
            loop_mode,
            ..once
        })
    }
}

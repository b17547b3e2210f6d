use std::num::NonZeroU64;
use std::ops::Range;
use std::sync::Arc;

use clangor_dsp::{Kernels, Position};

use super::source::Audio;
use super::{Source, Tape};
use crate::bank::{Clip, ClipData};

/// A source as voices read it: an endless run of frames, with silence before frame 0, and after the
/// last frame either silence or the loop over and over.
///
/// A resident sample, a stream and pushed audio differ only in where [`fetch`](Self::fetch) finds them.
#[derive(Clone)]
pub(crate) struct Run {
    pub source: Arc<Source>,
    /// The frames that repeat, which are none unless it loops. An `Option` would make every instance larger.
    lap: Range<u64>,
    /// The frame of the run on which a loop is left.
    pub cut: Option<NonZeroU64>,
    /// Where its frames arrive, unless they are resident. A stream has one only while it needs one.
    pub tape: Option<Arc<Tape>>,
}

impl Run {
    pub fn new(source: Arc<Source>, lap: Option<Range<u64>>) -> Self {
        let tape = source.pushed_tape().cloned();
        Self {
            source,
            lap: lap.unwrap_or_default(),
            cut: None,
            tape,
        }
    }

    /// The frames that repeat, if it loops.
    #[inline]
    pub fn lap(&self) -> Option<&Range<u64>> {
        Some(&self.lap).filter(|lap| lap.end > 0)
    }

    /// Stops looping. Returns where a playhead now is, from which it goes on to the end of the source.
    pub fn leave_loop(&mut self, position: Position) -> Position {
        let frame = u64::try_from(position.frame()).map(|frame| self.fold(frame));
        self.lap = 0..0;
        frame.map_or(position, |frame| position.with_frame(frame))
    }

    /// Whether the two have the same frames.
    pub fn is_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source) && self.lap == other.lap
    }

    pub fn is_resident(&self) -> bool {
        !self.source.is_pushed() && self.source.file().is_none()
    }

    /// The frame after its last, if it has one.
    #[inline]
    pub fn end(&self) -> Option<u64> {
        if self.lap().is_some() {
            self.cut.map(u64::from)
        } else {
            self.source.frames()
        }
    }

    /// The frame of the source that is heard at `frame` of the run.
    #[inline]
    pub fn fold(&self, frame: u64) -> u64 {
        match self.lap() {
            Some(lap) if frame >= lap.end => {
                lap.start + (frame - lap.start) % (lap.end - lap.start)
            }
            _ => frame,
        }
    }

    /// The frame of the run on which the lap that holds `frame` ends, or else the source does.
    pub fn end_of_lap(&self, frame: u64) -> Option<u64> {
        self.end()
            .or_else(|| Some(frame + self.lap()?.end - self.fold(frame)))
    }

    /// Fills `window` with one channel, from frame `first` on.
    #[inline(always)]
    pub(super) fn fetch(&self, kernels: Kernels, channel: usize, first: i64, window: &mut [f32]) {
        // Most windows are one stretch of a clip.
        if let (Audio::Clip(clip), Ok(first), None) =
            (&self.source.audio, u64::try_from(first), self.cut)
            && self.tape.is_none()
            && let frame = self.fold(first)
            && frame + window.len() as u64 <= self.lap().map_or(clip.frames, |lap| lap.end)
        {
            self.copy(kernels, clip, channel, frame, window);
        } else {
            self.piece_together(kernels, channel, first, window);
        }
    }

    #[inline(never)]
    fn piece_together(&self, kernels: Kernels, channel: usize, first: i64, window: &mut [f32]) {
        let early = first.min(0).unsigned_abs().min(window.len() as u64) as usize;
        let (before, window) = window.split_at_mut(early);
        let first = first.max(0) as u64;
        let left = self.end().map_or(u64::MAX, |end| end.saturating_sub(first));
        let (window, after) = window.split_at_mut(left.min(window.len() as u64) as usize);
        // Filling nothing would still cost a call.
        for silence in [before, after] {
            if !silence.is_empty() {
                silence.fill(0.0);
            }
        }
        match (&self.tape, &self.source.audio) {
            (Some(tape), _) => tape.fetch(channel, first, window),
            (None, Audio::Clip(clip)) => self.unroll(kernels, clip, channel, first, window),
            (None, Audio::Pushed(_)) => window.fill(0.0),
        }
    }

    /// Unrolls a resident clip into a window that lies within the run.
    fn unroll(
        &self,
        kernels: Kernels,
        clip: &Clip,
        channel: usize,
        first: u64,
        window: &mut [f32],
    ) {
        let lap = self.lap().cloned().unwrap_or(0..clip.frames);
        let frame = self.fold(first);
        let ending = lap.end.saturating_sub(frame).min(window.len() as u64) as usize;
        let (ending, laps) = window.split_at_mut(ending);
        let mut done = (lap.end - lap.start).min(laps.len() as u64) as usize;
        for (part, frame) in [(ending, frame), (&mut laps[..done], lap.start)] {
            if !part.is_empty() {
                self.copy(kernels, clip, channel, frame, part);
            }
        }
        // A short loop is doubled until it fills the rest.
        while (1..laps.len()).contains(&done) {
            let more = done.min(laps.len() - done);
            laps.copy_within(..more, done);
            done += more;
        }
    }

    /// Fills `part` from one stretch of a resident clip. As much again is fetched into the cache, to be there
    /// for the next block: hundreds of voices are more runs through memory than the processor follows by itself.
    #[inline(always)]
    fn copy(&self, kernels: Kernels, clip: &Clip, channel: usize, frame: u64, part: &mut [f32]) {
        let start = self.source.first + channel * clip.frames as usize + frame as usize;
        match &clip.data {
            ClipData::I16(samples) => {
                let samples = &samples[start..][..part.len()];
                kernels.widen(samples, part);
            }
            ClipData::F32(samples) => {
                let samples = &samples[start..][..part.len()];
                kernels.prefetch(samples.as_ptr_range().end, size_of_val(samples));
                part.copy_from_slice(samples);
            }
            ClipData::File(_) => part.fill(0.0),
        }
    }
}

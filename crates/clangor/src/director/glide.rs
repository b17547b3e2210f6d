/// How far through the frames `start..end` a frame is, from 0 to 1.
#[inline(always)]
pub(super) fn progress(frame: u64, start: u64, end: u64) -> f32 {
    if frame >= end {
        1.0
    } else {
        // Signed numbers convert faster, and no frame count comes near the sign bit.
        frame.saturating_sub(start) as i64 as f32 / (end - start).max(1) as i64 as f32
    }
}

/// A value that moves in a straight line and then stays. It is read by time, and never ticked.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
pub(crate) struct Glide {
    end: u64,
    to: f32,
    from: f32,
    frames: u32,
}

impl Glide {
    pub fn steady(value: f32) -> Self {
        Self {
            from: value,
            to: value,
            end: 0,
            frames: 0,
        }
    }

    #[inline]
    pub fn at(&self, frame: u64) -> f32 {
        if frame >= self.end {
            return self.to;
        }
        self.from
            + (self.to - self.from) * progress(frame, self.end - u64::from(self.frames), self.end)
    }

    /// The frame on which it arrives.
    pub fn end(&self) -> u64 {
        self.end
    }

    pub fn delay(&mut self, frames: u64) {
        self.end += frames;
    }

    /// Where it arrives.
    pub fn goal(&self) -> f32 {
        self.to
    }

    /// Sets off from wherever it is on frame `start`.
    pub fn head_for(&mut self, to: f32, start: u64, frames: u32) {
        *self = Self {
            from: self.at(start),
            to,
            end: start + u64::from(frames),
            frames,
        };
    }
}

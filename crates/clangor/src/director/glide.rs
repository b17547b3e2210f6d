/// How far through the frames `start..end` a frame is, from 0 to 1.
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
pub(crate) struct Glide {
    from: f32,
    to: f32,
    start: u64,
    end: u64,
}

impl Glide {
    pub fn steady(value: f32) -> Self {
        Self {
            from: value,
            to: value,
            start: 0,
            end: 0,
        }
    }

    pub fn at(&self, frame: u64) -> f32 {
        if frame >= self.end {
            return self.to;
        }
        self.from + (self.to - self.from) * progress(frame, self.start, self.end)
    }

    /// The frame on which it arrives.
    pub fn end(&self) -> u64 {
        self.end
    }

    /// Sets off from wherever it is on frame `start`.
    pub fn head_for(&mut self, to: f32, start: u64, frames: u32) {
        *self = Self {
            from: self.at(start),
            to,
            start,
            end: start + u64::from(frames),
        };
    }
}

//! Brings the reverb to rest. Floored products never reach zero by themselves: the chip is left with a
//! small offset or whine for ever. So a tail that has stopped falling is faded out.

/// A peak this low is all rounding.
const RESIDUE: u16 = 8;
/// A tail is falling while its peak loses more than one part in this many.
const LEAST_FALL: u16 = 256;
/// Laps for which it may fail to. One is too few, since a tail can stay clipped for so long.
const PATIENCE: u8 = 3;
/// Steps in the fade: 43 ms.
const FADE: i32 = 1024;

/// Watches the network's output, a lap of the ring at a time.
#[derive(Default)]
pub(super) struct Rest {
    /// Steps since this lap began, and whether any had input.
    age: usize,
    was_fed: bool,
    /// The peak of this lap and of the one before.
    peaks: [u16; 2],
    /// The last peak that counted as a fall, and the laps since. Input forgets both.
    lowest: Option<u16>,
    stalled_laps: u8,
    /// How far the fade has gone. It turns back if there is input.
    faded: i32,
}

impl Rest {
    pub fn feed(&mut self) {
        (self.was_fed, self.lowest, self.stalled_laps) = (true, None, 0);
    }

    /// Takes one step's output, and gives it as it should be heard.
    pub fn pass(&mut self, wet: [i16; 2], lap: usize) -> [i16; 2] {
        self.peaks[0] = wet
            .into_iter()
            .map(i16::unsigned_abs)
            .fold(self.peaks[0], u16::max);
        self.age += 1;
        if self.age >= lap {
            if !self.was_fed {
                self.judge(self.peaks[0]);
            }
            (self.age, self.was_fed, self.peaks) = (0, false, [0, self.peaks[0]]);
        }
        let change = if self.stalled_laps >= PATIENCE { 1 } else { -1 };
        self.faded = (self.faded + change).clamp(0, FADE);
        wet.map(|wet| (i32::from(wet) * (FADE - self.faded) / FADE) as i16)
    }

    pub fn has_faded(&self) -> bool {
        self.faded == FADE
    }

    /// The peak of the last lap or two.
    pub fn peak(&self) -> u16 {
        self.peaks[0].max(self.peaks[1])
    }

    /// A peak can fall only so often, so every tail ends.
    fn judge(&mut self, peak: u16) {
        if peak <= RESIDUE {
            self.stalled_laps = PATIENCE;
        } else if self
            .lowest
            .is_none_or(|lowest| peak < lowest - lowest / LEAST_FALL)
        {
            (self.lowest, self.stalled_laps) = (Some(peak), 0);
        } else {
            self.stalled_laps += 1;
        }
    }
}

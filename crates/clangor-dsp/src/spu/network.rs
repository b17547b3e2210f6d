//! The reflections, combs and all-passes, which share one ring and run at half the chip's rate.

use super::presets::{LONGEST_RING, SpuPreset, Wiring};

/// A value times a gain in 32,768ths, floored.
pub(super) fn times(value: i16, gain: i16) -> i32 {
    (i32::from(value) * i32::from(gain)) >> 15
}

pub(super) fn saturate(sum: i32) -> i16 {
    sum.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

pub(super) struct Network {
    wiring: Wiring,
    /// Long enough for any preset. All that lies past this one's ring is zero.
    samples: Box<[i16]>,
    cursor: usize,
}

impl Network {
    pub fn new(preset: SpuPreset) -> Self {
        Self {
            wiring: preset.wiring(),
            samples: vec![0; LONGEST_RING].into(),
            cursor: 0,
        }
    }

    pub fn tune(&mut self, preset: SpuPreset) {
        self.clear();
        self.wiring = preset.wiring();
    }

    pub fn clear(&mut self) {
        self.samples[..self.wiring.ring].fill(0);
        self.cursor = 0;
    }

    /// The steps in which the cursor goes once round. Nothing stays in the ring unheard for longer.
    pub fn lap(&self) -> usize {
        self.wiring.ring
    }

    pub fn step(&mut self, input: [i16; 2]) -> [i16; 2] {
        let wiring = &self.wiring;
        let mut ring = Ring {
            samples: &mut self.samples[..wiring.ring],
            cursor: self.cursor,
        };
        let input = [0, 1].map(|side| saturate(times(input[side], wiring.input_gains[side])));
        for side in [0, 1] {
            ring.reflect(
                wiring,
                input[side],
                wiring.same_sources[side],
                wiring.same_ends[side],
            );
        }
        for side in [0, 1] {
            ring.reflect(
                wiring,
                input[side],
                wiring.cross_sources[1 - side],
                wiring.cross_ends[side],
            );
        }
        let mut wet = [0, 1].map(|side| {
            let taps = wiring.combs.iter().zip(wiring.comb_gains);
            saturate(
                taps.map(|(places, gain)| times(ring.read(places[side]), gain))
                    .sum(),
            )
        });
        for (side, wet) in wet.iter_mut().enumerate() {
            for stage in [0, 1] {
                let (delay, gain) = (wiring.all_pass_delays[stage], wiring.all_pass_gains[stage]);
                *wet = ring.all_pass(*wet, wiring.all_passes[stage][side], delay, gain);
            }
        }
        self.cursor = ring.index(1);
        wet
    }
}

/// What is written at a place is found one place lower after each step.
struct Ring<'a> {
    samples: &'a mut [i16],
    cursor: usize,
}

impl Ring<'_> {
    /// Every preset's places lie within its ring, so one subtraction wraps them.
    fn index(&self, place: usize) -> usize {
        let index = self.cursor + place;
        index.checked_sub(self.samples.len()).unwrap_or(index)
    }

    fn read(&self, place: usize) -> i16 {
        self.samples[self.index(place)]
    }

    fn write(&mut self, place: usize, value: i16) {
        self.samples[self.index(place)] = value;
    }

    /// Adds the input to what comes off a wall, through a one-pole low-pass.
    fn reflect(&mut self, wiring: &Wiring, input: i16, source: usize, end: usize) {
        let last = i32::from(self.read(end - 1));
        let change = saturate(i32::from(input) + times(self.read(source), wiring.wall) - last);
        self.write(end, saturate(times(change, wiring.smoothing) + last));
    }

    fn all_pass(&mut self, input: i16, place: usize, delay: usize, gain: i16) -> i16 {
        let delayed = self.read(place - delay);
        let stored = saturate(i32::from(input) - times(delayed, gain));
        self.write(place, stored);
        saturate(times(stored, gain) + i32::from(delayed))
    }
}

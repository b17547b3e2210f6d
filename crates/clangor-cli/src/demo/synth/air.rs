//! A reverb to bake into the samples of wide or far things: eight delay lines that feed each other.

use super::{Track, decay, seconds};

/// Lengths in frames. They are primes, so that echoes seldom coincide.
const LINES: [usize; 8] = [719, 941, 1171, 1427, 1699, 2011, 2357, 2749];
/// The share of each frame that is blurred into the next, so that high notes die first.
const DULLNESS: f64 = 0.35;

/// Adds `wet` times a tail that falls by 60 dB in `ring` seconds. The track gets no longer.
pub fn air(dry: Track, wet: f64, ring: f64) -> Track {
    let mut lines = LINES.map(|length| Line {
        frames: vec![0.0; length],
        position: 0,
        gain: decay(seconds(length), ring),
        output: 0.0,
    });
    let count = LINES.len() as f64;
    dry.map(|_, sample| {
        let sum: f64 = lines.iter_mut().map(Line::read).sum();
        // A Householder reflection spreads each line over the others and keeps the energy.
        for (line, sign) in lines.iter_mut().zip([1.0, -1.0].into_iter().cycle()) {
            line.write(sign * sample + line.output - 2.0 * sum / count);
        }
        sample + wet * sum / count.sqrt()
    })
}

struct Line {
    frames: Vec<f64>,
    position: usize,
    gain: f64,
    output: f64,
}

impl Line {
    fn read(&mut self) -> f64 {
        let delayed = self.frames[self.position] * self.gain;
        self.output = delayed + (self.output - delayed) * DULLNESS;
        self.output
    }

    fn write(&mut self, sample: f64) {
        self.frames[self.position] = sample;
        self.position = (self.position + 1) % self.frames.len();
    }
}

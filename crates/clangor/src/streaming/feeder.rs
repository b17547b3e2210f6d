use std::fmt;
use std::sync::Arc;

use crate::capture::Tap;
use crate::mixer::Tape;

/// Takes audio that the game makes or decodes itself, such as voice chat or a film's sound track.
/// It comes from [`Engine::play_pushed`](crate::Engine::play_pushed), and may be sent to any thread.
///
/// Keep at least 20 ms waiting, and more than the time between pushes. If the audio runs out, the sound
/// fades, and goes on from the same place when there is more. Dropping the feeder lets what is waiting
/// play out, and then ends the sound.
pub struct Feeder {
    pub(crate) tape: Arc<Tape>,
    pub(crate) channels: usize,
    pub(crate) tap: Option<Tap>,
}

impl Feeder {
    /// Takes as many whole frames of interleaved samples as there is room for, and returns how many.
    /// It never waits.
    pub fn push(&mut self, interleaved: &[f32]) -> usize {
        self.write(interleaved.iter().copied())
    }

    /// Like [`push`](Self::push), for 16-bit samples.
    pub fn push_i16(&mut self, interleaved: &[i16]) -> usize {
        self.write(
            interleaved
                .iter()
                .map(|&sample| f32::from(sample) / 32768.0),
        )
    }

    /// How many frames could be pushed now. An empty feeder takes about 48,000 of mono or stereo.
    pub fn room(&self) -> usize {
        self.tape.room() as usize
    }

    /// How many frames have been pushed and not yet played.
    pub fn waiting(&self) -> usize {
        self.tape.waiting() as usize
    }

    fn write(&mut self, samples: impl ExactSizeIterator<Item = f32> + Clone) -> usize {
        let frames = (samples.len() / self.channels).min(self.room());
        let samples = samples.take(frames * self.channels);
        if let Some(tap) = self.tap.as_ref().filter(|_| frames > 0) {
            tap.push(samples.clone());
        }
        self.tape.write(samples);
        frames
    }
}

impl Drop for Feeder {
    fn drop(&mut self) {
        self.tap.iter().for_each(Tap::end);
        self.tape.complete();
    }
}

impl fmt::Debug for Feeder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Feeder")
            .field("waiting", &self.waiting())
            .finish_non_exhaustive()
    }
}

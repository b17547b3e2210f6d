use std::fmt;
use std::sync::atomic::Ordering::Relaxed;

use clangor_dsp::BLOCK;

use crate::channel::AudioEnd;
use crate::director::Director;
use crate::mixer::Mixer;

/// The audio thread's half of an [`Engine`](crate::Engine), for a game that has its own audio callback
/// or renders offline.
pub struct Renderer {
    channel: AudioEnd,
    director: Box<Director>,
    mixer: Mixer,
    /// The last block, interleaved, and how much of it has been handed out.
    block: Box<[f32]>,
    taken: usize,
}

impl Renderer {
    pub(crate) fn new(channel: AudioEnd, director: Director, mixer: Mixer) -> Self {
        let block = vec![0.0; BLOCK * mixer.channels()].into_boxed_slice();
        Self {
            channel,
            director: Box::new(director),
            mixer,
            taken: block.len(),
            block,
        }
    }

    /// Samples in each frame of the output, in the order of its [`Layout`](crate::Layout).
    pub fn channels(&self) -> usize {
        self.mixer.channels()
    }

    /// Overwrites `out` with the next interleaved samples.
    ///
    /// The slice may have any length, and the audio is the same however it is cut up. This never
    /// allocates, frees, locks or waits, except that an offline engine decodes its streams here.
    pub fn render(&mut self, out: &mut [f32]) {
        self.hand_out(out, <[f32]>::copy_from_slice);
    }

    /// Like [`render`](Self::render), for 16-bit samples. They are rounded to the nearest, and clipped.
    pub fn render_i16(&mut self, out: &mut [i16]) {
        self.hand_out(out, |out, mix| {
            out.iter_mut()
                .zip(mix)
                .for_each(|(out, &sample)| *out = whole(sample) as i16)
        });
    }

    /// Like [`render`](Self::render), but adds to what `out` holds, as for a game that mixes other audio itself.
    pub fn add_to(&mut self, out: &mut [f32]) {
        self.hand_out(out, |out, mix| {
            out.iter_mut()
                .zip(mix)
                .for_each(|(out, sample)| *out += sample)
        });
    }

    /// Like [`add_to`](Self::add_to), for 16-bit samples. The sums are clipped.
    pub fn add_to_i16(&mut self, out: &mut [i16]) {
        self.hand_out(out, |out, mix| {
            out.iter_mut()
                .zip(mix)
                .for_each(|(out, &sample)| *out = (f32::from(*out) + whole(sample)) as i16)
        });
    }

    fn hand_out<T>(&mut self, mut out: &mut [T], put: impl Fn(&mut [T], &[f32])) {
        while !out.is_empty() {
            if self.taken == self.block.len() {
                self.mix_block();
            }
            let ready = &self.block[self.taken..];
            let (filled, rest) = out.split_at_mut(ready.len().min(out.len()));
            put(filled, &ready[..filled.len()]);
            self.taken += filled.len();
            out = rest;
        }
        let waiting = (self.block.len() - self.taken) / self.channels();
        self.channel
            .shared
            .delivered
            .store(self.director.now() - waiting as u64, Relaxed);
    }

    fn mix_block(&mut self) {
        #[cfg(feature = "studio")]
        let began = self.channel.probes.begin_block();
        let speakers = self.director.run_block(&mut self.channel, &mut self.mixer);
        if let [left, right] = speakers {
            let frames = self
                .block
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(left.iter().zip(right.iter()));
            frames.for_each(|(frame, (&left, &right))| *frame = [left, right]);
        } else {
            for (index, frame) in self.block.chunks_exact_mut(speakers.len()).enumerate() {
                frame
                    .iter_mut()
                    .zip(speakers)
                    .for_each(|(sample, speaker)| *sample = speaker[index]);
            }
        }
        self.taken = 0;
        #[cfg(feature = "studio")]
        self.channel
            .probes
            .end_block(began, &self.director, &self.block);
    }
}

/// A sample in 16-bit steps.
fn whole(sample: f32) -> f32 {
    (sample * 32_768.0).round_ties_even()
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer")
            .field("frame", &self.director.now())
            .finish_non_exhaustive()
    }
}

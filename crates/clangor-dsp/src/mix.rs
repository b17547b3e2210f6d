//! Conversion from 16 bits, products and accumulation. Lanes hold consecutive frames of one channel.

use fearless_simd::{dispatch, prelude::*};

use crate::simd::{load, store};
use crate::{BLOCK, Block, Kernels};

/// How far a ramp has gone at each frame. The last frame is on the target.
pub(crate) static PROGRESS: Block = {
    let mut progress = Block::SILENT;
    let mut frame = 0;
    while frame < BLOCK {
        progress.0[frame] = (frame + 1) as f32 / BLOCK as f32;
        frame += 1;
    }
    progress
};

impl Kernels {
    /// Fills `out` with the first of `samples`, as floats in -1..1, and prefetches as many again after them.
    #[inline(always)]
    pub fn widen(self, samples: &[i16], out: &mut [f32]) {
        let samples = &samples[..out.len()];
        dispatch!(self.level, simd => widen(Self { level: simd.level() }, samples, out));
    }

    /// Asks for so many bytes to be brought into the cache, since they will be read before long. They need not exist.
    #[inline(always)]
    pub fn prefetch<T>(self, first: *const T, bytes: usize) {
        #[cfg(target_arch = "x86_64")]
        if let Some(sse2) = self.level.as_sse2() {
            for line in 0..bytes.div_ceil(CACHE_LINE) {
                prefetch(sse2, first.cast::<i8>().wrapping_add(line * CACHE_LINE));
            }
        }
        let _ = (first, bytes);
    }

    /// Multiplies each frame of `block` by its own gain.
    #[inline]
    pub fn scale(self, block: &mut Block, gains: &Block) {
        dispatch!(self.level, simd => scale(simd, block, gains));
    }

    /// Adds `input` to each of `outputs`, with a gain that moves in a straight line from that
    /// output's entry in `from` to its entry in `to`.
    #[inline]
    pub fn spread(self, input: &Block, from: &[f32], to: &[f32], outputs: &mut [Block]) {
        dispatch!(self.level, simd => spread(simd, input, from, to, outputs));
    }
}

#[inline(always)]
fn scale<S: Simd>(simd: S, block: &mut Block, gains: &Block) {
    for frame in (0..BLOCK).step_by(S::f32s::LEN) {
        let product = load(simd, &block[frame..]) * load(simd, &gains[frame..]);
        store::<S>(product, &mut block[frame..]);
    }
}

#[inline(always)]
fn spread<S: Simd>(simd: S, input: &Block, from: &[f32], to: &[f32], outputs: &mut [Block]) {
    let mut waiting = None;
    for ((output, &from), &to) in outputs.iter_mut().zip(from).zip(to) {
        if from != 0.0 || to != 0.0 {
            match waiting.take() {
                Some(first) => add_ramped(simd, input, [first, (output, [from, to])]),
                None => waiting = Some((output, [from, to])),
            }
        }
    }
    if let Some(last) = waiting {
        add_ramped(simd, input, [last]);
    }
}

const CACHE_LINE: usize = 64;

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn prefetch(sse2: Sse2, address: *const i8) {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(address);
    }
);

#[inline(always)]
fn widen(kernels: Kernels, samples: &[i16], out: &mut [f32]) {
    const CHUNK: usize = CACHE_LINE / size_of::<i16>();
    let one = |sample: i16| f32::from(sample) * (1.0 / 32768.0);
    // Each chunk is read whole before any is written, or the compiler would not use vectors.
    let chunk = |out: &mut [f32; CHUNK], samples: [i16; CHUNK]| {
        *out = std::array::from_fn(|lane| one(samples[lane]));
    };
    for (out, part) in out.as_chunks_mut().0.iter_mut().zip(samples.as_chunks().0) {
        kernels.prefetch(part.as_ptr().wrapping_add(samples.len() + CHUNK), 1);
        chunk(out, *part);
    }
    kernels.prefetch(samples.as_ptr().wrapping_add(2 * samples.len()), 1);
    // The last chunk overlaps the one before it, which is quicker than finishing one at a time.
    match out.last_chunk_mut().zip(samples.last_chunk()) {
        Some((out, samples)) => chunk(out, *samples),
        None => (out.iter_mut().zip(samples)).for_each(|(out, &sample)| *out = one(sample)),
    }
}

/// An output, and its gains before the block and at the end of it.
type Ramped<'a> = (&'a mut Block, [f32; 2]);

/// Outputs that are done together share the loads of the input and of the ramp.
#[inline(always)]
fn add_ramped<S: Simd, const OUTPUTS: usize>(
    simd: S,
    input: &Block,
    mut outputs: [Ramped; OUTPUTS],
) {
    for vector in 0..BLOCK / S::f32s::LEN {
        let frame = vector * S::f32s::LEN;
        let (input, progress) = (load(simd, &input[frame..]), load(simd, &PROGRESS[frame..]));
        for (output, gains) in &mut outputs {
            ramped(simd, input, progress, *gains, &mut output[frame..]);
        }
    }
}

/// Adds one vector to the start of `output`, at the gain that a ramp has there.
#[inline(always)]
pub(crate) fn ramped<S: Simd>(
    simd: S,
    input: S::f32s,
    progress: S::f32s,
    [from, to]: [f32; 2],
    output: &mut [f32],
) {
    let gain = progress.mul_add_precise(to - from, from);
    store::<S>(input.mul_add_precise(gain, load(simd, output)), output);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::resample::twin::{every_path, noise};

    #[test]
    fn every_path_accumulates_as_the_scalar_twin_does() {
        let input = Block(std::array::from_fn(|frame| noise(frame as i64)));
        let before = Block(std::array::from_fn(|frame| noise(frame as i64 + 1000)));
        let (from, to) = ([0.3f32, 0.0, -0.7, 0.0], [0.9f32, 0.0, 0.0, 0.1]);
        for kernels in every_path() {
            let mut outputs = vec![before.clone(); 4];
            kernels.spread(&input, &from, &to, &mut outputs);
            for (speaker, output) in outputs.iter().enumerate() {
                let twin: [f32; BLOCK] = std::array::from_fn(|frame| {
                    let progress = (frame + 1) as f32 / BLOCK as f32;
                    let gain = progress.mul_add(to[speaker] - from[speaker], from[speaker]);
                    input[frame].mul_add(gain, before[frame])
                });
                assert_eq!(output.0, twin, "{:?}", kernels.path());
            }
        }
    }

    #[test]
    fn every_path_scales_frame_by_frame() {
        let gains = Block(std::array::from_fn(|frame| noise(frame as i64)));
        for kernels in every_path() {
            let mut block = Block(std::array::from_fn(|frame| frame as f32));
            kernels.scale(&mut block, &gains);
            assert_eq!(
                block.0,
                std::array::from_fn(|frame| frame as f32 * gains[frame])
            );
        }
    }

    #[test]
    fn every_16_bit_value_widens_exactly() {
        let samples: Vec<i16> = (i16::MIN..=i16::MAX).skip(1).chain([i16::MIN, 7]).collect();
        for kernels in every_path() {
            let mut out = vec![0.0; samples.len()];
            kernels.widen(&samples, &mut out);
            assert!(
                samples
                    .iter()
                    .zip(out)
                    .all(|(&sample, out)| out * 32768.0 == f32::from(sample))
            );
        }
    }
}

//! The two files of an `.st4` list's segment, as one piece of quad audio.

use std::io;

use clangor_formats::Error;

use super::decode::{Derived, FileDecoder, Recipe, floats};
use super::resampling::resample;

/// Front left and right, then back left and right.
const SPEAKERS: u32 = 0x33;
const CHANNELS: usize = 4;

/// The rear is brought to the front's rate, and the shorter is filled up with silence.
pub(super) fn join(front: FileDecoder, rear: FileDecoder) -> Result<FileDecoder, Error> {
    for (side, half) in [("front", &front), ("rear", &rear)] {
        if let channels @ 3.. = half.info().channels {
            let cause = format!("its {side} file has {channels} channels, and should have 2");
            return Err(io::Error::other(cause).into());
        }
    }
    let mut info = front.info().clone();
    let rear = resample(rear, info.rate)?;
    let (ahead, behind) = (info.frames, rear.info().frames);
    let mut warnings = Vec::new();
    if ahead.abs_diff(behind) > 1 {
        warnings.push(format!(
            "it has {ahead} frames and its rear file has {behind}, so the shorter ends in silence"
        ));
    }
    info.channels = CHANNELS as u16;
    info.channel_mask = SPEAKERS;
    info.frames = ahead.max(behind);
    info.fits_16_bits &= rear.info().fits_16_bits;
    Ok(Derived::open(Halves([front, rear]), info, warnings))
}

struct Halves([FileDecoder; 2]);

impl Recipe for Halves {
    fn make(&mut self, first: u64, out: &mut [f32]) -> Result<(), Error> {
        out.fill(0.0);
        let (frames, _) = out.as_chunks_mut::<CHANNELS>();
        for (side, half) in self.0.iter_mut().enumerate() {
            let channels = usize::from(half.info().channels);
            let samples = floats(half, first, frames.len())?;
            for (frame, pair) in frames.iter_mut().zip(samples.chunks_exact(channels)) {
                // Mono goes to both speakers.
                frame[2 * side] = pair[0];
                frame[2 * side + 1] = pair[channels - 1];
            }
        }
        Ok(())
    }

    fn sources(&self) -> &[FileDecoder] {
        &self.0
    }
}

//! Audio in the form that the mixer reads.

use std::hint::black_box;
use std::iter::repeat_n;
use std::ops::Range;
use std::sync::Arc;

use clangor_formats::{Error, Samples, fit_loop};

use super::audio_file::{AudioFile, StreamFile};
use super::decode::FileDecoder;
use crate::layout::MAX_CHANNELS;

/// Floats are limited to this, 60 dB over full scale, so that no sum of voices can overflow.
const LOUDEST: f32 = 1024.0;
/// Floats under this become 0, so that no gain makes them subnormal, which is slow.
const QUIETEST: f32 = 1e-20;
/// The most samples in memory for one clip, over all its channels: 93 minutes of stereo at 48 kHz.
const MOST_RESIDENT: u64 = 1 << 29;
/// The frames that are decoded at a time, on their way into a resident clip.
const BATCH: usize = 4096;

/// A sample in memory, or a file to stream. Clones share the audio.
#[derive(Clone)]
pub(crate) struct Clip {
    /// Frames a second; never 0.
    pub rate: u32,
    /// From 1 to 8.
    pub channels: usize,
    /// The speakers that the channels are meant for, as in WAV, or 0 if that is not known.
    pub channel_mask: u32,
    /// At least 1.
    pub frames: u64,
    /// The frames that repeat. The range is not empty, and lies within the clip.
    pub loop_region: Option<Range<u64>>,
    pub data: ClipData,
    pub source: Provenance,
}

/// The file that resident audio was decoded from, for a built bank to hold as it is.
#[derive(Clone, Default)]
pub(crate) struct Provenance(pub(super) Option<Arc<AudioFile>>);

impl Provenance {
    /// A file in memory is not noted, since that would keep its bytes alive.
    pub(super) fn of(file: &AudioFile) -> Self {
        let is_cheap = file.halves().all(|half| !half.place.holds_memory());
        Self(is_cheap.then(|| Arc::new(file.clone())))
    }
}

/// Samples in memory are planar: channel `c` is `data[c * frames..][..frames]`.
#[derive(Clone)]
pub(crate) enum ClipData {
    /// Full scale is 32,768.
    I16(Arc<[i16]>),
    /// Full scale is 1. Each has been through [`tame`].
    F32(Arc<[f32]>),
    File(StreamFile),
}

impl ClipData {
    /// How many it holds, over all channels, if it is resident.
    pub(super) fn samples(&self) -> Option<usize> {
        match self {
            Self::I16(data) => Some(data.len()),
            Self::F32(data) => Some(data.len()),
            Self::File(_) => None,
        }
    }

    /// Whether anything else holds a clone of it.
    pub(super) fn is_shared(&self) -> bool {
        match self {
            Self::I16(data) => Arc::strong_count(data) > 1,
            Self::F32(data) => Arc::strong_count(data) > 1,
            Self::File(file) => file.is_shared(),
        }
    }
}

impl PartialEq for ClipData {
    /// Most of a reloaded bank is the very memory that it was, and need not be read.
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::I16(ours), Self::I16(theirs)) => Arc::ptr_eq(ours, theirs) || ours == theirs,
            (Self::F32(ours), Self::F32(theirs)) => Arc::ptr_eq(ours, theirs) || ours == theirs,
            (Self::File(ours), Self::File(theirs)) => ours == theirs,
            _ => false,
        }
    }
}

impl Clip {
    /// Decodes a file, or only reads the headers of one to stream, or says why it cannot be played.
    pub(super) fn load(
        file: &AudioFile,
        is_streamed: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Self, String> {
        let mut decoder = file.open().map_err(|error| error.to_string())?;
        let info = decoder.info().clone();
        let channels = usize::from(info.channels);
        if channels > MAX_CHANNELS {
            return Err(format!(
                "it has {channels} channels, and at most {MAX_CHANNELS} can be played"
            ));
        }
        let data = match is_streamed {
            true => StreamFile::new(file, &info).map(ClipData::File),
            false => decode(&mut decoder),
        };
        warnings.extend_from_slice(decoder.warnings());
        let given = file.loop_region.clone();
        let given = given.and_then(|region| fit_loop(region, info.frames, warnings));
        Ok(Self {
            rate: info.rate,
            channels,
            channel_mask: info.channel_mask,
            frames: info.frames,
            loop_region: given.or(info.loop_region),
            data: data.map_err(|error| error.to_string())?,
            source: Provenance::of(file),
        })
    }
}

/// All of a decoder's audio, which is never in memory twice.
pub(super) fn decode(decoder: &mut FileDecoder) -> Result<ClipData, Error> {
    let info = decoder.info().clone();
    let count = info.frames.saturating_mul(info.channels.into());
    if count > MOST_RESIDENT {
        let cause = format!(
            "it has {count} samples, and the limit in memory is {MOST_RESIDENT}; play it as a stream"
        );
        return Err(std::io::Error::other(cause).into());
    }
    let mut batch = info.empty_samples();
    let mut data = match batch {
        Samples::I16(_) => ClipData::I16(silence(count)?),
        Samples::F32(_) => ClipData::F32(silence(count)?),
    };
    let frames = info.frames as usize;
    for first in (0..frames).step_by(BATCH) {
        batch.clear();
        decoder.read(BATCH, &mut batch)?;
        match (&batch, &mut data) {
            (Samples::I16(from), ClipData::I16(to)) => {
                spread(from, Arc::make_mut(to), frames, first, |sample| sample);
            }
            (Samples::F32(from), ClipData::F32(to)) => {
                spread(from, Arc::make_mut(to), frames, first, tame);
            }
            _ => unreachable!("the clip was made to match the batch"),
        }
    }
    Ok(data)
}

fn silence<T: Clone + Default>(samples: u64) -> Result<Arc<[T]>, Error> {
    let count = usize::try_from(samples).unwrap_or(usize::MAX);
    // An `Arc` that cannot be allocated ends the process, so a `Vec` asks for the room first.
    let mut trial = Vec::<T>::new();
    trial
        .try_reserve_exact(count)
        .map_err(|_| Error::TooLarge { samples })?;
    drop(black_box(trial));
    Ok(repeat_n(T::default(), count).collect())
}

/// Copies interleaved frames into planes of `frames` frames, from frame `first` on.
fn spread<T: Copy>(from: &[T], to: &mut [T], frames: usize, first: usize, map: impl Fn(T) -> T) {
    let channels = to.len() / frames;
    for (channel, plane) in to.chunks_exact_mut(frames).enumerate() {
        for (sample, frame) in plane[first..].iter_mut().zip(from.chunks_exact(channels)) {
            *sample = map(frame[channel]);
        }
    }
}

/// Makes a sample safe to mix: 0, or between [`QUIETEST`] and [`LOUDEST`] in size.
pub(crate) fn tame(sample: f32) -> f32 {
    if sample.abs() >= QUIETEST {
        sample.clamp(-LOUDEST, LOUDEST)
    } else {
        0.0
    }
}

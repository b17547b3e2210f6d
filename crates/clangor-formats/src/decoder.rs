//! Decoding any supported file, piece by piece or whole.

use std::io::{Cursor, Read, Seek};
use std::ops::Range;

use crate::input::{Input, Window};
use crate::stream::{Opened, Stream};
use crate::{Audio, Error, Info, RawFormat, Samples, container, munged, raw};

/// Decodes a whole file, which is recognised by its content.
///
/// # Errors
///
/// Fails if the file is malformed, is of an unsupported kind, holds no audio, or will not fit in
/// memory. Lesser faults become [`Audio::warnings`].
pub fn decode(bytes: &[u8]) -> Result<Audio, Error> {
    Decoder::new(Cursor::new(bytes))?.read_all()
}

/// Decodes a file piece by piece, in memory that does not depend on the file's length.
///
/// It reads in batches of its own, so the source needs no buffering. Any sequence of reads and
/// seeks gives the same samples as [`decode`], except that Opus only comes very close after a seek.
/// It is [`Send`] if its source is.
#[derive(Debug)]
pub struct Decoder<R> {
    source: R,
    info: Info,
    window: Window,
    stream: Box<dyn Stream>,
    warnings: Vec<String>,
    warned_of_damage: bool,
    position: u64,
    batch: Samples,
    /// The frames that `batch` holds.
    batch_frames: Range<u64>,
}

impl<R: Read + Seek> Decoder<R> {
    /// Reads the headers of the file that is the whole of `source`.
    ///
    /// # Errors
    ///
    /// Fails if the file is malformed, is of an unsupported kind, holds no audio, or cannot be read.
    pub fn new(source: R) -> Result<Self, Error> {
        Self::with_track(source, 0)
    }

    /// Opens one of a file's [tracks](Info::tracks), which are counted from 0.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new), or if there is no such track.
    pub fn with_track(source: R, track: usize) -> Result<Self, Error> {
        let decoder = Self::open(source, |input, warnings| {
            container::open(input, track, warnings)
        })?;
        match decoder.info.tracks {
            tracks if track >= tracks => Err(Error::NoTrack { track, tracks }),
            _ => Ok(decoder),
        }
    }

    /// Opens audio that has no header and is the whole of `source`.
    ///
    /// # Errors
    ///
    /// Fails if the format is impossible, or if the source holds no frame or cannot be read.
    pub fn raw(source: R, format: RawFormat) -> Result<Self, Error> {
        Self::open(source, |input, warnings| raw::open(input, format, warnings))
    }

    /// Opens the entry of a munged bank whose bytes are the whole of `source`.
    ///
    /// # Errors
    ///
    /// Fails if the coding is impossible or unsupported, or if the source holds no frame or cannot
    /// be read.
    pub fn munged(source: R, coding: &munged::Coding) -> Result<Self, Error> {
        Self::open(source, |input, _| munged::open(input, coding))
    }

    fn open(
        mut source: R,
        read_headers: impl FnOnce(&mut Input, &mut Vec<String>) -> Result<Opened, Error>,
    ) -> Result<Self, Error> {
        let mut warnings = Vec::new();
        let mut window = Window::new(&mut source)?;
        let mut input = window.on(&mut source);
        let (info, stream) = read_headers(&mut input, &mut warnings)?;
        if info.frames == 0 {
            return Err(Error::no_audio(input.length()));
        }
        Ok(Self {
            source,
            batch: info.empty_samples(),
            info,
            window,
            stream,
            warnings,
            warned_of_damage: false,
            position: 0,
            batch_frames: 0..0,
        })
    }

    /// What the file holds.
    pub fn info(&self) -> &Info {
        &self.info
    }

    /// What has been found wrong with the file so far, and what was done about it.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The frame that the next read begins with.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Makes the next read begin with exactly `frame`, or at the end if that is past it.
    pub fn seek(&mut self, frame: u64) {
        self.position = frame.min(self.info.frames);
    }

    /// Appends up to `frames` frames to `out`, converted to its kind of sample, and returns how
    /// many. It returns fewer only at the end of the audio.
    ///
    /// # Errors
    ///
    /// Fails if the source does. The frames before [`position`](Self::position) are then in `out`,
    /// and the read may be tried again.
    pub fn read(&mut self, frames: usize, out: &mut Samples) -> Result<usize, Error> {
        let start = self.position;
        let end = start.saturating_add(frames as u64).min(self.info.frames);
        let channels = usize::from(self.info.channels);
        while self.position < end {
            if !self.batch_frames.contains(&self.position) {
                self.load_batch()?;
            }
            let stop = end.min(self.batch_frames.end);
            let index = |frame: u64| (frame - self.batch_frames.start) as usize * channels;
            out.append(&self.batch, index(self.position)..index(stop));
            self.position = stop;
        }
        Ok((end - start) as usize)
    }

    /// Decodes the whole file, wherever the position is.
    ///
    /// # Errors
    ///
    /// Fails if the source does, or if the audio will not fit in memory.
    pub fn read_all(mut self) -> Result<Audio, Error> {
        let mut samples = self.info.empty_samples();
        samples.reserve(self.info.frames.saturating_mul(self.info.channels.into()))?;
        self.seek(0);
        self.read(usize::MAX, &mut samples)?;
        Ok(Audio {
            rate: self.info.rate,
            channels: self.info.channels,
            channel_mask: self.info.channel_mask,
            samples,
            loop_region: self.info.loop_region,
            warnings: self.warnings,
        })
    }

    /// Decodes a run of frames that includes the position.
    fn load_batch(&mut self) -> Result<(), Error> {
        self.batch_frames = 0..0;
        self.batch.clear();
        let mut input = self.window.on(&mut self.source);
        let run = self
            .stream
            .load(&mut input, self.position, &mut self.batch)?;
        let frames = self.batch.len() / usize::from(self.info.channels);
        self.batch_frames = run.first..run.first + frames as u64;
        if let Some(damage) = run.damage.filter(|_| !self.warned_of_damage) {
            self.warned_of_damage = true;
            self.warnings
                .push(format!("{damage} were replaced with silence"));
        }
        Ok(())
    }
}

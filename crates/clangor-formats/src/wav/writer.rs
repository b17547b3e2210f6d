//! Writes WAV files.

use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::ops::Range;

use super::format::{EXTENSIBLE, FLOAT, GUID_TAIL, PCM};
use super::loops;
use crate::audio::narrow;
use crate::{Info, Samples};

/// How many samples are encoded for each write to the sink.
const BATCH: usize = 8192;

/// How a [`WavWriter`] stores samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SampleFormat {
    /// 32-bit floating point. Samples are stored as they are, even beyond full scale.
    F32,
    /// 24-bit integers: the sample times 8,388,608, rounded to nearest and clamped.
    S24,
    /// 16-bit integers: the sample times 32,768, rounded to nearest and clamped.
    S16,
}

impl SampleFormat {
    /// The smallest format that holds exactly what a [`Decoder`](crate::Decoder) gives.
    pub fn exact_for(info: &Info) -> Self {
        if info.fits_16_bits {
            Self::S16
        } else {
            Self::F32
        }
    }

    fn bytes(self) -> u16 {
        match self {
            Self::F32 => 4,
            Self::S24 => 3,
            Self::S16 => 2,
        }
    }

    fn encode(self, samples: &[f32], out: &mut Vec<u8>) {
        const FULL_SCALE_24: i32 = 1 << 23;
        let samples = samples.iter();
        match self {
            Self::F32 => out.extend(samples.flat_map(|sample| sample.to_le_bytes())),
            Self::S16 => out.extend(samples.flat_map(|sample| narrow(*sample).to_le_bytes())),
            Self::S24 => out.extend(samples.flat_map(|sample| {
                let value = (sample * FULL_SCALE_24 as f32).round_ties_even() as i32;
                let [a, b, c, _] = value.clamp(-FULL_SCALE_24, FULL_SCALE_24 - 1).to_le_bytes();
                [a, b, c]
            })),
        }
    }
}

/// Writes a WAV file of up to 4 GiB. The file is whole only after [`finish`](Self::finish).
#[derive(Debug)]
pub struct WavWriter<W: Write + Seek> {
    sink: W,
    /// Where the file begins in the sink.
    start: u64,
    header: Header,
    /// The most samples that the header's 32-bit lengths can describe.
    capacity: u64,
    bytes: Vec<u8>,
}

impl<W: Write + Seek> WavWriter<W> {
    /// Begins a file at the sink's position, with the plain header that every program reads.
    ///
    /// # Errors
    ///
    /// Fails if the sink does, or if WAV cannot describe this rate and number of channels.
    pub fn new(sink: W, rate: u32, channels: u16, format: SampleFormat) -> io::Result<Self> {
        Self::begin(sink, Header::new(rate, channels, format, None)?)
    }

    /// Begins a file with an extensible header, and a channel for each speaker in `mask`.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn with_channel_mask(
        sink: W,
        rate: u32,
        mask: u32,
        format: SampleFormat,
    ) -> io::Result<Self> {
        let channels = mask.count_ones() as u16;
        Self::begin(sink, Header::new(rate, channels, format, Some(mask))?)
    }

    /// Begins a copy of the audio that `info` describes, with its rate, speakers and loop. With
    /// [`SampleFormat::exact_for`], the copy decodes to the same samples.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new) and [`set_loop`](Self::set_loop).
    pub fn like(sink: W, info: &Info, format: SampleFormat) -> io::Result<Self> {
        // Mono and stereo for the usual speakers need no mask.
        let mask = Some(info.channel_mask).filter(|mask| !matches!(mask, 0 | 0x3 | 0x4));
        let mut writer = Self::begin(sink, Header::new(info.rate, info.channels, format, mask)?)?;
        if let Some(region) = &info.loop_region {
            writer.set_loop(region.clone())?;
        }
        Ok(writer)
    }

    /// Marks the frames that repeat, all of which must be written before the file is finished.
    ///
    /// # Errors
    ///
    /// Fails if the region is empty, or lies beyond what a WAV file can hold.
    pub fn set_loop(&mut self, region: Range<u64>) -> io::Result<()> {
        match u32::try_from(region.end) {
            Ok(end) if !region.is_empty() => {
                self.header.loop_region = Some(region.start as u32..end);
                Ok(())
            }
            _ => {
                let what = format!("a WAV file cannot loop over frames {region:?}");
                Err(io::Error::new(ErrorKind::InvalidInput, what))
            }
        }
    }

    fn begin(mut sink: W, header: Header) -> io::Result<Self> {
        let start = sink.stream_position()?;
        let bytes = header.to_bytes();
        sink.write_all(&bytes)?;
        let room = u64::from(u32::MAX - loops::CHUNK_BYTES) - bytes.len() as u64;
        let capacity = room / u64::from(header.format.bytes());
        Ok(Self {
            sink,
            start,
            header,
            capacity,
            bytes,
        })
    }

    /// Says beforehand whether so many more samples can be written.
    ///
    /// # Errors
    ///
    /// Fails if the file would pass 4 GiB.
    pub fn check_room(&self, samples: u64) -> io::Result<()> {
        if samples > self.capacity - self.header.samples {
            let advice = "a WAV file cannot pass 4 GiB: write less audio, or use fewer bits";
            return Err(io::Error::new(ErrorKind::FileTooLarge, advice));
        }
        Ok(())
    }

    /// Appends interleaved samples, whose full scale is 1. A call may end in the middle of a frame.
    ///
    /// # Errors
    ///
    /// Fails if the sink does. Also fails if the file would pass 4 GiB; it then writes nothing, and
    /// the file can still be finished.
    pub fn write(&mut self, samples: &[f32]) -> io::Result<()> {
        self.check_room(samples.len() as u64)?;
        for batch in samples.chunks(BATCH) {
            self.bytes.clear();
            self.header.format.encode(batch, &mut self.bytes);
            self.sink.write_all(&self.bytes)?;
            self.header.samples += batch.len() as u64;
        }
        Ok(())
    }

    /// Appends decoded samples of either kind.
    ///
    /// # Errors
    ///
    /// As for [`write`](Self::write).
    pub fn write_samples(&mut self, samples: &Samples) -> io::Result<()> {
        match samples {
            Samples::F32(samples) => self.write(samples),
            Samples::I16(_) => self.write(&samples.to_f32()),
        }
    }

    /// Fills in the lengths, flushes the sink and returns it, positioned at the end of the file.
    ///
    /// # Errors
    ///
    /// Fails if the sink does, if the last frame is incomplete, or if the loop passes the end.
    pub fn finish(mut self) -> io::Result<W> {
        let Header {
            samples, channels, ..
        } = self.header;
        if !samples.is_multiple_of(channels.into()) {
            let what = format!("{samples} samples do not make whole frames of {channels} channels");
            return Err(io::Error::new(ErrorKind::InvalidInput, what));
        }
        if self.header.data_bytes() % 2 == 1 {
            self.sink.write_all(&[0])?;
        }
        if let Some(region) = &self.header.loop_region {
            let frames = samples / u64::from(channels);
            if u64::from(region.end) > frames {
                let what = format!("the loop over frames {region:?} passes the {frames} written");
                return Err(io::Error::new(ErrorKind::InvalidInput, what));
            }
            self.sink
                .write_all(&loops::chunk(region, self.header.rate))?;
        }
        let end = self.sink.stream_position()?;
        self.sink.seek(SeekFrom::Start(self.start))?;
        self.sink.write_all(&self.header.to_bytes())?;
        self.sink.seek(SeekFrom::Start(end))?;
        self.sink.flush()?;
        Ok(self.sink)
    }
}

/// Everything but the audio.
#[derive(Debug)]
struct Header {
    rate: u32,
    channels: u16,
    format: SampleFormat,
    mask: Option<u32>,
    samples: u64,
    loop_region: Option<Range<u32>>,
}

impl Header {
    fn new(rate: u32, channels: u16, format: SampleFormat, mask: Option<u32>) -> io::Result<Self> {
        let frame_bytes = channels.checked_mul(format.bytes());
        match frame_bytes.and_then(|bytes| rate.checked_mul(bytes.into())) {
            Some(1..) => Ok(Self {
                rate,
                channels,
                format,
                mask,
                samples: 0,
                loop_region: None,
            }),
            _ => {
                let what = format!("a WAV file cannot hold {channels} channels at {rate} Hz");
                Err(io::Error::new(ErrorKind::InvalidInput, what))
            }
        }
    }

    fn data_bytes(&self) -> u32 {
        (self.samples * u64::from(self.format.bytes())) as u32
    }

    fn to_bytes(&self) -> Vec<u8> {
        let chunk = |id: &[u8], size: u32, body: &[u8]| [id, &size.to_le_bytes(), body].concat();
        let format = self.format_chunk();
        let mut body = b"WAVE".to_vec();
        body.extend(chunk(b"fmt ", format.len() as u32, &format));
        if self.format == SampleFormat::F32 {
            let frames = (self.samples / u64::from(self.channels)) as u32;
            body.extend(chunk(b"fact", 4, &frames.to_le_bytes()));
        }
        body.extend(chunk(b"data", self.data_bytes(), &[]));
        let sampler = self.loop_region.as_ref().map_or(0, |_| loops::CHUNK_BYTES);
        chunk(
            b"RIFF",
            body.len() as u32 + self.data_bytes().next_multiple_of(2) + sampler,
            &body,
        )
    }

    fn format_chunk(&self) -> Vec<u8> {
        let codec = if self.format == SampleFormat::F32 {
            FLOAT
        } else {
            PCM
        };
        let tag = if self.mask.is_some() {
            EXTENSIBLE
        } else {
            codec
        };
        let frame_bytes = self.channels * self.format.bytes();
        let bits = self.format.bytes() * 8;

        let mut body = Vec::new();
        body.extend(tag.to_le_bytes());
        body.extend(self.channels.to_le_bytes());
        body.extend(self.rate.to_le_bytes());
        body.extend((self.rate * u32::from(frame_bytes)).to_le_bytes());
        body.extend(frame_bytes.to_le_bytes());
        body.extend(bits.to_le_bytes());
        // Every tag but PCM is followed by the length of an extension.
        if let Some(mask) = self.mask {
            body.extend([22, bits].map(u16::to_le_bytes).as_flattened());
            body.extend(mask.to_le_bytes());
            body.extend([codec, 0, 0, 0x10].map(u16::to_le_bytes).as_flattened());
            body.extend(GUID_TAIL);
        } else if tag != PCM {
            body.extend([0, 0]);
        }
        body
    }
}

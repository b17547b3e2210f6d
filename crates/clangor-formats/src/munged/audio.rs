//! Decodes a munged sample or segment.
//!
//! A segment's substreams take turns, and so may the channels within each. Each strand of bytes
//! that results is a lane with a decoder of its own, and the lanes side by side make the frames.

use std::io;
use std::ops::Range;

use super::weave::{Strand, Weave};
use crate::codec::pcm::ByteOrder;
use crate::codec::{Codec, Narrow, Track};
use crate::input::{Input, Window};
use crate::stream::{Opened, Run, Stream};
use crate::{Error, Info, Samples, vag};

const MOST_CHANNELS: u64 = 8;
const VAG_BLOCK: u64 = 16;
const IMA_BLOCK: u64 = 36;

/// How an [`Entry`](super::Entry) is stored, as its bank says. Nothing in it has been checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Coding {
    pub(super) format: u32,
    pub(super) rate: u32,
    /// In each substream.
    pub(super) channels: u32,
    pub(super) channel_interleave: u32,
    /// At least 1.
    pub(super) substreams: u32,
    pub(super) substream_interleave: u32,
    /// In bytes, over all substreams.
    pub(super) size: u32,
    /// It leaves out what fills up the last block. It is 0 if the bank does not say.
    pub(super) frames: u32,
    /// Where the bank's `Info` chunk is.
    pub(super) declared_at: u64,
}

impl Coding {
    /// Its numbers, for storing apart from its file.
    pub fn to_words(self) -> [u32; 8] {
        [
            self.format,
            self.rate,
            self.channels,
            self.channel_interleave,
            self.substreams,
            self.substream_interleave,
            self.size,
            self.frames,
        ]
    }

    /// The reverse of [`to_words`](Self::to_words).
    pub fn from_words(
        [
            format,
            rate,
            channels,
            channel_interleave,
            substreams,
            substream_interleave,
            size,
            frames,
        ]: [u32; 8],
    ) -> Self {
        Self {
            format,
            rate,
            channels,
            channel_interleave,
            substreams,
            substream_interleave,
            size,
            frames,
            declared_at: 0,
        }
    }

    /// Whether the same bytes would give the same audio.
    pub fn is_like(&self, other: &Self) -> bool {
        let declared_at = other.declared_at;
        Self {
            declared_at,
            ..*self
        } == *other
    }

    fn fault(&self, what: String) -> Error {
        Error::malformed(format!("the `Info` chunk gives {what}"), self.declared_at)
    }

    /// The codec, which for VAG is none, and the bytes of one channel's block.
    fn codec(&self) -> Result<(Option<Narrow>, u64), Error> {
        Ok(match self.format {
            1 => (None, VAG_BLOCK),
            2 => (Some(Narrow::S16(ByteOrder::Little)), 2),
            3 => (Some(Narrow::U8), 1),
            // The game's IMA decoder gives a block's first sample and 63 more, as the Xbox does.
            4 | 5 => (Some(Narrow::XboxAdpcm), IMA_BLOCK),
            6 => {
                let what = "munged format 6 (ATRAC3plus, in the PSP's streams)";
                return Err(Error::unsupported(what, self.declared_at));
            }
            format => return Err(self.fault(format!("the unknown format {format}"))),
        })
    }

    /// The weaves that lead to each lane, in the order of WAV's speakers, and a lane's channels.
    fn lanes(&self, block: u64) -> Result<(Vec<Vec<Weave>>, u16), Error> {
        let (channels, substreams) = (u64::from(self.channels), u64::from(self.substreams));
        if !(1..=MOST_CHANNELS).contains(&(channels * substreams)) {
            return Err(self.fault(format!("{substreams} substreams of {channels} channels")));
        }
        let run = match substreams {
            1 => u64::from(self.size).max(1),
            _ => self.substream_interleave.into(),
        };
        if run == 0 {
            return Err(self.fault("substreams with no interleave".to_owned()));
        }
        // IMA's channels take turns within a block, whatever the header says.
        let channel_run = u64::from(self.channel_interleave).max(block);
        let is_split = channels > 1 && block != IMA_BLOCK && channel_run > block.min(2);
        if is_split && !channel_run.is_multiple_of(block) {
            return Err(self.fault(format!(
                "an interleave of {channel_run} bytes for blocks of {block}"
            )));
        }
        let mut order: Vec<_> = (0..substreams).collect();
        if (channels, substreams) == (2, 3) {
            // The centre and LFE are stored after the rear pair.
            order.swap(1, 2);
        }
        let mut lanes = Vec::new();
        for strand in order {
            let outer = Weave {
                strand,
                strands: substreams,
                run,
                total: self.size.into(),
            };
            let inner = |strand| Weave {
                strand,
                strands: channels,
                run: channel_run,
                total: outer.strand_bytes(),
            };
            match is_split {
                true => lanes.extend((0..channels).map(|channel| vec![outer, inner(channel)])),
                false => lanes.push(vec![outer]),
            }
        }
        Ok((lanes, if is_split { 1 } else { channels as u16 }))
    }
}

/// Opens the audio that is the whole of `input`.
pub(crate) fn open(input: &mut Input, coding: &Coding) -> Result<Opened, Error> {
    let (codec, block) = coding.codec()?;
    if coding.rate == 0 {
        return Err(coding.fault("a rate of 0".to_owned()));
    }
    let (paths, channels) = coding.lanes(block)?;
    let mut frames = match coding.frames {
        0 => u64::MAX,
        frames => frames.into(),
    };
    let mut lanes = Vec::new();
    for weaves in paths {
        let within = |present, weave: &Weave| weave.bytes_within(present);
        let length = weaves.iter().fold(input.length(), within);
        let (present, stream): (u64, Box<dyn Stream>) = match codec.clone() {
            None => vag::unflagged(0..length)?,
            Some(codec) => {
                let block_bytes = block as usize * usize::from(channels);
                let track = Track::new(Codec::Narrow(codec), channels, block_bytes, 0..length, 0)?;
                (track.frames_in(length), Box::new(track))
            }
        };
        frames = frames.min(present);
        let mut strand = Strand {
            source: input.source,
            weaves: &weaves,
            length,
            position: 0,
        };
        lanes.push(Lane {
            window: Window::new(&mut strand)?,
            weaves,
            length,
            stream,
            batch: Samples::I16(Vec::new()),
            frames: 0..0,
        });
    }
    if frames == 0 {
        return Err(coding.fault("an entry that has no audio".to_owned()));
    }
    let mut info = Info::new(coding.rate, channels * lanes.len() as u16, frames, true);
    match (coding.channels, coding.substreams) {
        (2, 2) => info.channel_mask = 0x33,
        (2, 3) => info.channel_mask = 0x3F,
        _ => {}
    }
    Ok((
        info,
        Box::new(Lanes {
            lanes,
            channels: channels.into(),
        }),
    ))
}

struct Lane {
    weaves: Vec<Weave>,
    length: u64,
    window: Window,
    stream: Box<dyn Stream>,
    batch: Samples,
    /// The frames that `batch` holds.
    frames: Range<u64>,
}

struct Lanes {
    lanes: Vec<Lane>,
    /// In each lane.
    channels: usize,
}

impl Stream for Lanes {
    fn load(&mut self, input: &mut Input, frame: u64, out: &mut Samples) -> io::Result<Run> {
        let mut damage = None;
        let mut end = u64::MAX;
        for lane in &mut self.lanes {
            if !lane.frames.contains(&frame) {
                let mut strand = Strand {
                    source: input.source,
                    weaves: &lane.weaves,
                    length: lane.length,
                    position: 0,
                };
                lane.frames = 0..0;
                lane.batch.clear();
                let run =
                    lane.stream
                        .load(&mut lane.window.on(&mut strand), frame, &mut lane.batch)?;
                lane.frames = run.first..run.first + (lane.batch.len() / self.channels) as u64;
                damage = damage.or(run.damage);
            }
            end = end.min(lane.frames.end);
        }
        let width = self.lanes.len() * self.channels;
        out.resize((end - frame) as usize * width);
        for (index, lane) in self.lanes.iter().enumerate() {
            let (Samples::I16(from), Samples::I16(to)) = (&lane.batch, &mut *out) else {
                unreachable!("every munged format fits 16 bits");
            };
            let from = &from[(frame - lane.frames.start) as usize * self.channels..];
            for (to, from) in to
                .chunks_exact_mut(width)
                .zip(from.chunks_exact(self.channels))
            {
                to[index * self.channels..][..self.channels].copy_from_slice(from);
            }
        }
        Ok(Run {
            first: frame,
            damage,
        })
    }
}

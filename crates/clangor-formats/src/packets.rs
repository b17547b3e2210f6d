//! Exact seeking for codecs whose audio comes in packets: Bink, Vorbis, Opus, FLAC and MP3.
//!
//! A seek goes back to a known place, passes over packets without decoding them, and decodes the
//! last few before its target to rebuild the codec's state. A packet's time is found the same way
//! as when reading straight through, so the two agree even in a damaged file.

use std::io;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::input::Input;
use crate::seek_index::SeekIndex;
use crate::stream::{Opened, Run, Stream};
use crate::{Info, Samples};

/// The most frames of silence that are given at a time.
const SILENT_RUN: u64 = 4096;

/// The longest that a file's headers are believed to say it is, before its packets are counted.
/// It is about 6 kbit/s, which little but silence gets under.
pub(crate) fn credible_frames(input: &Input) -> u64 {
    input.length().saturating_mul(64)
}

/// Finds a container's packets.
pub(crate) trait Demuxer: Send + 'static {
    /// A place between two packets. It alone decides what comes next.
    type Cursor: Clone + Send;

    /// Moves past the next packet, and gives the frames that it holds. Packets never overlap, and
    /// a gap between two is lost audio.
    fn next(
        &mut self,
        input: &mut Input,
        cursor: &mut Self::Cursor,
    ) -> io::Result<Option<Range<u64>>>;

    /// The packet that [`next`](Self::next) last passed.
    fn bytes<'a>(&'a self, input: &'a mut Input) -> io::Result<&'a [u8]>;

    /// A place not long before `frame` and the frame it is at, if one can be found without reading
    /// up to it.
    fn search(
        &mut self,
        _input: &mut Input,
        _frame: u64,
    ) -> io::Result<Option<(u64, Self::Cursor)>> {
        Ok(None)
    }

    /// Moves past every packet that is left, and gives the end of the last.
    fn finish(&mut self, input: &mut Input, cursor: &mut Self::Cursor) -> io::Result<u64> {
        let mut end = 0;
        while let Some(frames) = self.next(input, cursor)? {
            end = frames.end;
        }
        Ok(end)
    }
}

/// Turns packets into samples.
pub(crate) trait PacketCodec: Send {
    /// How many frames before a target must be decoded for it to come out right.
    fn pre_roll(&self) -> u64;

    /// Forgets all earlier packets.
    fn reset(&mut self);

    /// Fills the empty `out` from the start of `bytes`, and says how many it used: `None` if they
    /// are damaged.
    fn decode(&mut self, bytes: &[u8], out: &mut Samples) -> Option<usize>;
}

/// Runs a dependency's code on a file's bytes, and takes a panic for a failure.
pub(crate) fn contained<T>(work: impl FnOnce() -> Option<T>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok().flatten()
}

/// The stream of the packets from `start`, without their first `skip` frames.
pub(crate) fn open<D: Demuxer>(
    info: Info,
    demuxer: D,
    start: D::Cursor,
    codec: Box<dyn PacketCodec>,
    skip: u64,
) -> Opened {
    let packets = Packets {
        demuxer,
        codec,
        channels: info.channels.into(),
        skip,
        index: SeekIndex::new(start.clone()),
        cursor: start,
        packet: 0..0,
        used: None,
        reached: 0,
    };
    (info, Box::new(packets))
}

/// Frames here count those that are skipped.
struct Packets<D: Demuxer> {
    demuxer: D,
    codec: Box<dyn PacketCodec>,
    channels: usize,
    skip: u64,
    index: SeekIndex<D::Cursor>,
    cursor: D::Cursor,
    /// The frames of the packet before the cursor.
    packet: Range<u64>,
    /// How many of its bytes have been decoded, until it is finished with.
    used: Option<usize>,
    /// The frame that has been decoded up to.
    reached: u64,
}

impl<D: Demuxer> Packets<D> {
    fn go_before(&mut self, input: &mut Input, frame: u64) -> io::Result<()> {
        let found = self.demuxer.search(input, frame)?;
        let (at, cursor) = found.unwrap_or_else(|| self.index.before(frame).clone());
        (self.cursor, self.packet, self.used, self.reached) = (cursor, at..at, None, at);
        self.codec.reset();
        Ok(())
    }

    /// Moves to the next packet, and passes over it if it ends before `needed`.
    fn advance(&mut self, input: &mut Input, needed: u64) -> io::Result<()> {
        let mut cursor = self.cursor.clone();
        let frames = self.demuxer.next(input, &mut cursor)?;
        if let Some(frames) = &frames {
            self.index.note(frames.end, &cursor);
        }
        // After the last packet comes a gap with no end.
        let frames = frames.unwrap_or(u64::MAX..u64::MAX);
        if frames.start != self.packet.end {
            self.codec.reset();
        }
        self.used = (frames.end >= needed).then_some(0);
        (self.cursor, self.packet) = (cursor, frames);
        Ok(())
    }

    /// Decodes as much of the packet as the codec takes at once.
    fn decode(&mut self, input: &mut Input, used: usize, out: &mut Samples) -> io::Result<()> {
        let bytes = &self.demuxer.bytes(input)?[used..];
        let taken = contained(|| self.codec.decode(bytes, out)).filter(|_| out.is_finite());
        if taken.is_none() {
            self.codec.reset();
            out.clear();
        }
        let frames = ((out.len() / self.channels) as u64).min(self.packet.end - self.reached);
        out.resize(frames as usize * self.channels);
        self.reached += frames;
        let more = |taken: &usize| *taken < bytes.len() && self.reached < self.packet.end;
        self.used = taken.filter(more).map(|taken| used + taken);
        Ok(())
    }
}

impl<D: Demuxer> Stream for Packets<D> {
    fn load(&mut self, input: &mut Input, frame: u64, out: &mut Samples) -> io::Result<Run> {
        let target = frame + self.skip;
        let needed = target.saturating_sub(self.codec.pre_roll());
        if !(needed..=target).contains(&self.reached) {
            self.go_before(input, needed)?;
        }
        loop {
            let Some(used) = self.used else {
                self.advance(input, needed)?;
                continue;
            };
            out.clear();
            if target < self.packet.start {
                let frames = SILENT_RUN.min(self.packet.start - target);
                out.resize(frames as usize * self.channels);
                self.reached = target + frames;
                return Ok(Run {
                    first: frame,
                    damage: Some("damaged or missing packets"),
                });
            }
            self.reached = self.reached.max(self.packet.start);
            let first = self.reached;
            self.decode(input, used, out)?;
            if self.reached > target {
                out.remove_first(self.skip.saturating_sub(first) as usize * self.channels);
                return Ok(Run {
                    first: first.saturating_sub(self.skip),
                    damage: None,
                });
            }
        }
    }
}

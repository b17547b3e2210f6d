//! The Ogg container, with Vorbis or Opus in it.
//!
//! | Module | Job |
//! |---|---|
//! | `page` | Finds pages, and checks them |
//! | `reader` | Joins one stream's segments into packets |
//! | `timeline` | Gives packets their times, and the stream its length |
//! | `vorbis`, `opus` | Each codec's headers |

#[cfg(feature = "opus")]
mod opus;
mod page;
mod reader;
mod timeline;
#[cfg(feature = "vorbis")]
mod vorbis;

use std::io::{self, Read};

use crate::input::Input;
use crate::packets::{self, PacketCodec};
use crate::stream::Opened;
use crate::tags::{Tags, comments};
use crate::{Error, Info};
use page::Page;
use reader::{Place, Reader};
use timeline::{Measure, Timeline};

/// The file's channel for each place in WAV's order, and their speakers. Both codecs agree on these.
fn speakers(channels: u8) -> (Vec<usize>, u32) {
    match channels {
        1 => (vec![0], 0x4),
        2 => (vec![0, 1], 0x3),
        3 => (vec![0, 2, 1], 0x7),
        4 => (vec![0, 1, 2, 3], 0x33),
        5 => (vec![0, 2, 1, 3, 4], 0x37),
        6 => (vec![0, 2, 1, 5, 3, 4], 0x3F),
        7 => (vec![0, 2, 1, 6, 5, 3, 4], 0x70F),
        8 => (vec![0, 2, 1, 7, 5, 6, 3, 4], 0x63F),
        _ => ((0..channels.into()).collect(), 0),
    }
}

/// What a codec's headers say.
struct Headers {
    rate: u32,
    channels: u16,
    channel_mask: u32,
    /// The frames at the start that are not played.
    pre_skip: u64,
    measure: Measure,
    codec: Box<dyn PacketCodec>,
}

#[derive(Clone, Copy)]
enum Kind {
    Vorbis,
    Opus,
}

/// Opens the first audio stream of the file that begins at `start`.
pub(crate) fn open(
    input: &mut Input,
    start: u64,
    warnings: &mut Vec<String>,
) -> Result<Opened, Error> {
    let (kind, page) = find_stream(input, start)?;
    let (offset, mut place) = (page.body, Place::start_of(&page));
    let mut reader = Reader::new(page);
    let header = |reader: &mut Reader, input: &mut Input, place: &mut Place| match reader
        .next(input, place)?
    {
        Some(false) => Ok(std::mem::take(&mut reader.packet)),
        _ => Err(Error::malformed(
            "the Ogg headers are cut off or damaged",
            start,
        )),
    };
    let identity = header(&mut reader, input, &mut place)?;
    let tags = read_tags(reader.stream(input, &mut place), kind)?;
    let headers: Headers = match kind {
        #[cfg(not(feature = "vorbis"))]
        Kind::Vorbis => {
            return Err(Error::NotBuilt {
                what: "Vorbis",
                feature: "vorbis",
            });
        }
        #[cfg(feature = "vorbis")]
        Kind::Vorbis => vorbis::read(&identity, &header(&mut reader, input, &mut place)?, offset)?,
        #[cfg(feature = "opus")]
        Kind::Opus => opus::read(&identity, offset)?,
        #[cfg(not(feature = "opus"))]
        Kind::Opus => {
            return Err(Error::NotBuilt {
                what: "Opus",
                feature: "opus",
            });
        }
    };

    let (mut timeline, first) = Timeline::new(input, reader, place, headers.measure)?;
    let skip = timeline.lead_in() + headers.pre_skip;
    let frames = timeline.end(input, &first, warnings)?.saturating_sub(skip);
    let mut info = Info::new(headers.rate, headers.channels, frames, false);
    info.channel_mask = headers.channel_mask;
    tags.set_loop(&mut info, warnings);
    Ok(packets::open(info, timeline, first, headers.codec, skip))
}

/// Every stream's first page comes before any other page, and names its codec.
fn find_stream(input: &mut Input, start: u64) -> Result<(Kind, Page), Error> {
    let (mut offset, mut other) = (start, None);
    while let Some(page) =
        Page::find(input, offset)?.filter(|page| page.is_first && page.granule.is_some())
    {
        offset = page.end;
        let name = match input.at(page.body, 7)? {
            b"\x01vorbis" => return Ok((Kind::Vorbis, page)),
            b"OpusHea" => return Ok((Kind::Opus, page)),
            [0x7F, b'F', b'L', b'A', b'C', ..] => "FLAC in Ogg",
            b"Speex  " => "Speex in Ogg",
            b"\x80theora" => "Theora video with no sound",
            _ => "an unknown codec in Ogg",
        };
        other = Some(Error::unsupported(name, page.body));
    }
    Err(other
        .unwrap_or_else(|| Error::malformed("the first Ogg page is cut off or damaged", start)))
}

/// Reads the whole of the comment packet.
fn read_tags(mut packet: impl Read, kind: Kind) -> io::Result<Tags> {
    let signature = match kind {
        Kind::Vorbis => "\x03vorbis",
        Kind::Opus => "OpusTags",
    };
    let mut tags = Tags::default();
    io::copy(
        &mut packet.by_ref().take(signature.len() as u64),
        &mut io::sink(),
    )?;
    comments::read(&mut packet, &mut tags)?;
    io::copy(&mut packet, &mut io::sink())?;
    Ok(tags)
}

//! Tells kinds of file apart by their first bytes, and opens them.

use std::io::{self, Read, Seek, SeekFrom};

use crate::input::Input;
use crate::stream::Opened;
use crate::tags::{Tags, id3};
use crate::{Error, bink, vag, wav};

/// Reads the headers of whatever kind of file `input` is, or says why it cannot be decoded.
pub(crate) fn open(
    input: &mut Input,
    track: usize,
    warnings: &mut Vec<String>,
) -> Result<Opened, Error> {
    if read_at(&mut input.source, 0, 1)?.is_empty() {
        return Err(Error::malformed("the file is empty", 0));
    }
    // Music taggers put ID3 in front of any kind of file.
    let mut tags = Tags::default();
    let start = id3::read(input, 0, &mut tags)?;
    let head = input.at(start, 12)?.to_vec();
    let tag = |at: usize| head.get(at..at + 4).unwrap_or_default();
    let name = match (tag(0), tag(8)) {
        (b"RIFF" | b"RIFX" | b"RF64" | b"BW64", b"WAVE") => {
            return wav::open(&mut input.source, start, warnings);
        }
        (b"RIFF" | b"RIFX" | b"RF64" | b"BW64", []) => {
            return Err(Error::short_header(start));
        }
        (b"RIFF", b"XWMA") => "xWMA",
        (b"riff", _) => "Wave64",
        (b"OggS", _) => cfg_select! {
            any(feature = "opus", feature = "vorbis") => return crate::ogg::open(input, start, warnings),
            _ => return match input.at(start, 36)?.ends_with(b"OpusHead") {
                true => not_built("Opus", "opus"),
                false => not_built("Vorbis", "vorbis"),
            },
        },
        (b"fLaC", _) => cfg_select! {
            feature = "flac" => return crate::flac::open(input, start, tags, warnings),
            _ => return not_built("FLAC", "flac"),
        },
        (b"FORM", b"AIFF" | b"AIFC") => "AIFF",
        (b"caff", _) => "Core Audio Format",
        (b".snd", _) => "Sun AU",
        (b"VAGp" | b"VAGi", _) => return vag::open(input, start, warnings),
        ([b'B', b'I', b'K', _], _) => return bink::open(input, start, track, warnings),
        ([b'K', b'B', b'2', _], _) => "Bink 2",
        ([0x30, 0x26, 0xB2, 0x75], _) => "Windows Media Audio",
        ([0x1A, 0x45, 0xDF, 0xA3], _) => "Matroska or WebM",
        _ if tag(4) == b"ftyp" => "MP4 (AAC or ALAC)",
        ([0xFF, 0xF0 | 0xF1 | 0xF8 | 0xF9, ..], _) => "AAC",
        ([0xFF, 0xF4 | 0xF5 | 0xFC | 0xFD, ..], _) => "MPEG layer II audio",
        (tag, _)
            if start > 0 || matches!(tag, [0xFF, 0xE2 | 0xE3 | 0xF2 | 0xF3 | 0xFA | 0xFB, ..]) =>
        {
            cfg_select! {
                feature = "mp3" => return crate::mp3::open(input, start, &tags, warnings),
                _ => return not_built("MP3", "mp3"),
            }
        }
        _ => return Err(Error::malformed("this is no known kind of audio file", 0)),
    };
    Err(Error::unsupported(name, start))
}

#[cfg(not(all(
    feature = "flac",
    feature = "mp3",
    any(feature = "opus", feature = "vorbis")
)))]
fn not_built(what: &'static str, feature: &'static str) -> Result<Opened, Error> {
    Err(Error::NotBuilt { what, feature })
}

/// Up to `limit` bytes from `offset`: fewer where the file ends first.
pub(crate) fn read_at(
    source: &mut (impl Read + Seek),
    offset: u64,
    limit: u64,
) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.seek(SeekFrom::Start(offset))?;
    source.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

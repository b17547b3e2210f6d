//! Tells kinds of file apart by their first bytes, and opens them.

use std::io::{self, Read, Seek, SeekFrom};

use crate::input::Input;
use crate::stream::Opened;
use crate::{Error, vag, wav};

/// Reads the headers of whatever kind of file `input` is, or says why it cannot be decoded.
pub(crate) fn open(input: &mut Input, warnings: &mut Vec<String>) -> Result<Opened, Error> {
    let source = &mut input.source;
    let mut head = read_at(source, 0, 12)?;
    if head.is_empty() {
        return Err(Error::malformed("the file is empty", 0));
    }
    // Music taggers put ID3 in front of any kind of file.
    let start = id3_length(&head).unwrap_or(0);
    if start > 0 {
        head = read_at(source, start, 12)?;
    }
    let tag = |at: usize| head.get(at..at + 4).unwrap_or_default();
    let name = match (tag(0), tag(8)) {
        (b"RIFF" | b"RIFX" | b"RF64" | b"BW64", b"WAVE") => {
            return wav::open(source, start, warnings);
        }
        (b"RIFF" | b"RIFX" | b"RF64" | b"BW64", []) => {
            return Err(Error::short_header(start));
        }
        (b"RIFF", b"XWMA") => "xWMA",
        (b"riff", _) => "Wave64",
        (b"OggS", _) => "Ogg",
        (b"fLaC", _) => "FLAC",
        (b"FORM", b"AIFF" | b"AIFC") => "AIFF",
        (b"caff", _) => "Core Audio Format",
        (b".snd", _) => "Sun AU",
        (b"VAGp" | b"VAGi", _) => return vag::open(input, start, warnings),
        ([b'B', b'I', b'K', _] | [b'K', b'B', b'2', _], _) => "Bink",
        _ if tag(4) == b"ftyp" => "MP4",
        ([0xFF, 0xF0 | 0xF1 | 0xF8 | 0xF9, ..], _) => "AAC",
        // FF FE would be an MPEG frame too, but is far more often the start of UTF-16 text.
        ([0xFF, 0xE2..=0xFD, ..], _) => "MP3",
        _ if start > 0 => "MP3",
        _ => return Err(Error::malformed("this is no known kind of audio file", 0)),
    };
    Err(Error::unsupported(name, start))
}

/// The whole length of the ID3v2 tag that `head` begins, if it begins one.
fn id3_length(head: &[u8]) -> Option<u64> {
    const HEADER: u64 = 10;
    const HAS_FOOTER: u8 = 0x10;
    let [b'I', b'D', b'3', _, _, flags, size @ ..] = head.get(..HEADER as usize)? else {
        return None;
    };
    let body = size
        .iter()
        .fold(0, |sum, byte| sum << 7 | u64::from(byte & 0x7F));
    Some(HEADER + body + if flags & HAS_FOOTER == 0 { 0 } else { HEADER })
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

//! Finds the header and the tracks of a Standard MIDI File.

use std::io::{self, Read, Seek};

use super::clock::Division;
use super::track::{self, Track};
use super::warnings::Warnings;
use crate::Error;
use crate::container::read_at;

const HEADER: &[u8] = b"MThd";
const TRACK: &[u8] = b"MTrk";
/// The bytes of a chunk's name and size, and of the header's fields.
const LABEL: usize = 8;
const FIELDS: usize = 6;
/// Files from old Macintoshes begin with so many bytes about themselves.
const MAC_BINARY: usize = 128;

/// Whether `source` begins as a MIDI file does, bare or in RIFF.
///
/// # Errors
///
/// Fails if the source does.
pub fn is_midi(source: &mut (impl Read + Seek)) -> io::Result<bool> {
    let head = read_at(source, 0, 12)?;
    Ok(head.starts_with(b"MThd\0") || is_riff(&head))
}

fn is_riff(bytes: &[u8]) -> bool {
    bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"RMID")
}

/// A file's tracks, still in ticks.
pub(super) struct Chunks<'a> {
    /// Whether the tracks play one after another, as in format 2.
    pub is_serial: bool,
    pub division: Division,
    pub tracks: Vec<Track<'a>>,
}

impl<'a> Chunks<'a> {
    pub fn read(file: &'a [u8], warnings: &mut Warnings) -> Result<Self, Error> {
        let (start, file) = unwrap(file)?;
        let malformed = |what: &str, offset: usize| Error::malformed(what, offset as u64);
        let Some(fields) = file.get(start + LABEL..start + LABEL + FIELDS) else {
            return Err(Error::short_header(file.len() as u64));
        };
        let [format, count, division] = [0, 2, 4].map(|at| [fields[at], fields[at + 1]]);
        let (format, count) = (u16::from_be_bytes(format), u16::from_be_bytes(count).into());
        if format > 2 {
            let what = format!("its format is {format}, and MIDI has only 0, 1 and 2");
            return Err(malformed(&what, start + LABEL));
        }
        let division = Division::new(division)
            .ok_or_else(|| malformed("its ticks have no length", start + LABEL + 4))?;

        let mut tracks = Vec::new();
        let header_end = end_of(file, start).filter(|end| *end <= file.len());
        let mut at = header_end.unwrap_or(0).max(start + LABEL + FIELDS);
        while let Some(end) = end_of(file, at) {
            let name = &file[at..at + 4];
            if name == TRACK {
                let track = track::read(&file[..end.min(file.len())], at + LABEL, warnings);
                // A size that is too large must not swallow the next track.
                let is_followed = file[track.stop..].starts_with(TRACK);
                at = if is_followed { track.stop } else { end };
                tracks.push(track);
            } else if end <= file.len() && name.iter().all(|byte| (b' '..=b'~').contains(byte)) {
                at = end;
            } else if let Some(gap) = file[at..].windows(4).position(|name| name == TRACK) {
                warnings.add(at, "bytes that belong to no chunk are skipped");
                at += gap;
            } else {
                break;
            }
        }
        if tracks.is_empty() {
            return Err(malformed("the file has no tracks", start + LABEL + FIELDS));
        }
        if tracks.len() < count {
            warnings.add(
                at.min(file.len()),
                "the file has fewer tracks than its header says",
            );
        }
        Ok(Self {
            is_serial: format == 2,
            division,
            tracks,
        })
    }
}

/// Where the header begins, and the file without whatever follows the song.
fn unwrap(file: &[u8]) -> Result<(usize, &[u8]), Error> {
    let has_header = |at: usize| file.get(at..).is_some_and(|rest| rest.starts_with(HEADER));
    if !is_riff(file) {
        let start = [0, MAC_BINARY].into_iter().find(|&at| has_header(at));
        let start = start.ok_or_else(|| Error::malformed("this is not a MIDI file", 0))?;
        return Ok((start, file));
    }
    let mut at = 12;
    while let Some(size) = size_of_chunk(file, at) {
        let size = u32::from_le_bytes(size) as usize;
        let end = (at + LABEL).saturating_add(size).min(file.len());
        if file[at..].starts_with(b"data") && has_header(at + LABEL) {
            return Ok((at + LABEL, &file[..end]));
        }
        at = end + size % 2;
    }
    Err(Error::malformed(
        "the RIFF file has no `data` chunk of MIDI",
        12,
    ))
}

fn size_of_chunk(file: &[u8], at: usize) -> Option<[u8; 4]> {
    file.get(at..)?.get(4..)?.first_chunk().copied()
}

/// Where the chunk at `at` says that it ends.
fn end_of(file: &[u8], at: usize) -> Option<usize> {
    let size = u32::from_be_bytes(size_of_chunk(file, at)?);
    Some((at + LABEL).saturating_add(size as usize))
}

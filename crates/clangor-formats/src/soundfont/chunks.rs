//! Finds the chunks of a bank, without reading them.

use std::io::{self, Read, Seek};
use std::ops::Range;

use super::warning::Warnings;
use crate::Error;
use crate::container::read_at;
use crate::input::{Input, field};

/// Far more chunks than any list has a use for.
const MAX_CHUNKS: usize = 1024;

/// Whether `source` begins as a SoundFont of any version does.
///
/// # Errors
///
/// Fails if the source does.
pub fn is_soundfont(source: &mut (impl Read + Seek)) -> io::Result<bool> {
    let head = read_at(source, 0, 12)?;
    Ok(head.starts_with(b"RIFF") && head.get(8..) == Some(b"sfbk"))
}

/// The version of the format, from `ifil`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    /// 1 or 2.
    pub major: u16,
    /// 4 in version 2.04.
    pub minor: u16,
}

#[derive(Clone, Debug)]
pub(super) struct Chunk {
    /// For a list, the name of its form.
    pub(super) name: String,
    /// The part of the body that is there.
    pub(super) body: Range<u64>,
    pub(super) is_cut: bool,
}

impl Chunk {
    pub(super) fn size(&self) -> u64 {
        self.body.end - self.body.start
    }
}

/// The chunks inside a bank's three lists.
pub(super) struct Chunks {
    chunks: Vec<Chunk>,
    /// The first place where the chunks stop making sense, which explains any that is missing.
    first_break: Option<(String, u64)>,
    file_length: u64,
}

impl Chunks {
    pub(super) fn find(input: &mut Input, warnings: &mut Warnings) -> Result<Self, Error> {
        if !is_soundfont(&mut input.source)? {
            return Err(Error::malformed("this is not a SoundFont", 0));
        }
        let mut found = Self {
            chunks: Vec::new(),
            first_break: None,
            file_length: input.length(),
        };
        // The size of the whole is not needed, so it cannot be wrong.
        let riff = Chunk {
            name: "RIFF".to_owned(),
            body: 12..input.length(),
            is_cut: false,
        };
        let lists = found.walk(input, &riff, warnings)?;
        for name in ["INFO", "sdta", "pdta"] {
            if let Some(list) = lists.iter().find(|list| list.name == name) {
                let chunks = found.walk(input, list, warnings)?;
                found.chunks.extend(chunks);
            }
        }
        Ok(found)
    }

    fn walk(
        &mut self,
        input: &mut Input,
        parent: &Chunk,
        warnings: &mut Warnings,
    ) -> io::Result<Vec<Chunk>> {
        let mut chunks: Vec<Chunk> = Vec::new();
        let Range { start: mut at, end } = parent.body;
        while at + 8 <= end && chunks.len() < MAX_CHUNKS {
            let Some(header) = input.array::<8>(at)? else {
                break;
            };
            if !header[..4].iter().all(|byte| (b' '..=b'~').contains(byte)) {
                let last = &chunks.last().unwrap_or(parent).name;
                let what = format!("what follows `{last}` is not a chunk");
                self.note_break(&parent.name, at, what, warnings);
                break;
            }
            let size = u64::from(u32::from_le_bytes(field(&header, 4)));
            let mut chunk = Chunk {
                name: text(&header[..4]),
                body: at + 8..end.min(at + 8 + size),
                is_cut: at + 8 + size > end,
            };
            if chunk.name == "LIST" && chunk.size() >= 4 {
                chunk.name = text(input.at(chunk.body.start, 4)?);
                chunk.body.start += 4;
            }
            if chunk.is_cut {
                let what = format!(
                    "`{}` claims {size} bytes but has {}",
                    chunk.name,
                    end - at - 8
                );
                self.note_break(&chunk.name, at, what, warnings);
            }
            at = chunk.body.end;
            // Many SoundFont 1 banks do not pad an odd chunk.
            if size % 2 == 1 && !input.at(at, 1)?.iter().all(u8::is_ascii_alphabetic) {
                at += 1;
            }
            chunks.push(chunk);
        }
        Ok(chunks)
    }

    fn note_break(&mut self, chunk: &str, at: u64, what: String, warnings: &mut Warnings) {
        warnings.add(chunk, at, &what);
        self.first_break.get_or_insert((what, at));
    }

    pub(super) fn get(&self, name: &str) -> Option<&Chunk> {
        self.chunks.iter().find(|chunk| chunk.name == name)
    }

    /// A chunk without which nothing can play.
    pub(super) fn require(&self, name: &str) -> Result<&Chunk, Error> {
        self.get(name).ok_or_else(|| match &self.first_break {
            Some((what, at)) => {
                Error::malformed(format!("{what}, and there is no `{name}` chunk"), *at)
            }
            None => Error::malformed(format!("there is no `{name}` chunk"), self.file_length),
        })
    }

    pub(super) fn version(&self, input: &mut Input) -> Result<Version, Error> {
        let ifil = self.require("ifil")?;
        let at = ifil.body.start;
        let Some(bytes) = input.array::<4>(at)?.filter(|_| ifil.size() >= 4) else {
            return Err(Error::malformed(
                "`ifil` is too short to hold a version",
                at,
            ));
        };
        let (major, minor) = (word(&bytes, 0), word(&bytes, 2));
        match major {
            1 | 2 => Ok(Version { major, minor }),
            3 => Err(Error::unsupported("SoundFont 3, with Vorbis samples,", at)),
            _ => Err(Error::malformed(
                format!("`ifil` gives version {major}, not 1 or 2"),
                at,
            )),
        }
    }
}

/// A name in Latin-1, up to its first zero and without the spaces that pad it.
pub(super) fn text(bytes: &[u8]) -> String {
    let characters = bytes
        .iter()
        .take_while(|byte| **byte != 0)
        .map(|byte| char::from(*byte));
    let printable = characters.map(|character| {
        if character.is_control() {
            ' '
        } else {
            character
        }
    });
    printable.collect::<String>().trim_end().to_owned()
}

/// The 16 bits at `at`, which the caller knows to be within `bytes`.
pub(super) fn word(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes(field(bytes, at))
}

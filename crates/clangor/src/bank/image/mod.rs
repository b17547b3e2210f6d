//! A bank in a form that a file can hold.
//!
//! An [`Image`] is a bank as it stands after loading, so opening one searches no folder and does not depend on how a
//! later version would. Its configs are their text, since the language is the one form of them that never changes.
//! Texts, audio and instruments are *assets*, known by number, so that several images can share them.
//!
//! | Module | Job |
//! |---|---|
//! | `packer` | Makes images, and numbers their assets |
//! | `writer` | Writes the assets |
//! | `unpacker` | Makes banks of them again |

mod packer;
mod unpacker;
mod writer;

use std::ops::Range;
use std::path::PathBuf;

use clangor_formats::{RawEncoding, RawFormat};
use clangor_script::{Patchwork, Platform, SampleKey, SoundKind};

pub(crate) use self::packer::Packer;
pub(crate) use self::unpacker::Unpacker;
pub(crate) use self::writer::Failure as PackingFailure;
use super::instruments::Kind;
use crate::name::Key;
use crate::wire::{Blob, Wire, wire_enum, wire_struct};

pub(crate) struct Image {
    pub(super) platform: Platform,
    holds_battlefront_files: bool,
    pub(super) languages: Vec<String>,
    pub(super) language: Option<String>,
    configs: Vec<ConfigImage>,
    clips: Vec<ClipImage>,
    /// Under the manual's loader rules, and under Battlefront's.
    selections: [SelectionImage; 2],
    instruments: Vec<InstrumentImage>,
}

struct ConfigImage {
    text: Option<u32>,
    places: Vec<(u32, u32)>,
    patchwork: Option<Patchwork<u32>>,
}

struct ClipImage {
    asset: u32,
    /// A stream's path. Resident audio has none.
    streamed: Option<PathBuf>,
    rate: u32,
    channels: usize,
    channel_mask: u32,
    frames: u64,
    loop_region: Option<Range<u64>>,
}

/// Indices into the clips: by key, and by checksum for the files that play under their own names.
#[derive(Default)]
struct SelectionImage {
    clips: Vec<(SampleKey, usize)>,
    bare: Option<(Key, Vec<(u32, usize)>)>,
}

struct InstrumentImage {
    asset: u32,
    kind: Kind,
    path: PathBuf,
    names: Vec<u32>,
}

/// How an asset is stored.
pub(crate) enum Asset {
    Text(PathBuf, String),
    /// With the rear half of a pair, and the rate to bring them to.
    Audio(Coded, Option<Coded>, Option<u32>),
    /// With a PS2 bank's waves.
    Instrument(Blob, Option<Blob>),
}

/// A file's bytes, and their format unless they say it themselves.
pub(crate) struct Coded {
    bytes: Blob,
    raw: Option<RawFormat>,
    munged: Option<[u32; 8]>,
}

wire_struct!(Image {
    platform,
    holds_battlefront_files,
    languages,
    language,
    configs,
    clips,
    selections,
    instruments
});
wire_struct!(ConfigImage {
    text,
    places,
    patchwork
});
wire_struct!(Patchwork<u32> { pieces, stop });
wire_struct!(ClipImage {
    asset,
    streamed,
    rate,
    channels,
    channel_mask,
    frames,
    loop_region
});
wire_struct!(SelectionImage { clips, bare });
wire_struct!(InstrumentImage {
    asset,
    kind,
    path,
    names
});
wire_struct!(Coded { bytes, raw, munged });
wire_struct!(RawFormat {
    encoding,
    rate,
    channels
});
wire_struct!(Key { hash, kind });
wire_enum!(Asset { 0 => Text(path, text), 1 => Audio(front, rear, rate), 2 => Instrument(file, waves) });
wire_enum!(Kind { 0 => Font, 1 => Song });
wire_enum!(RawEncoding {
    0 => U8, 1 => S16Le, 2 => S24Le, 3 => S32Le, 4 => F32Le, 5 => ImaAdpcm { block_bytes }, 6 => XboxAdpcm,
    7 => PsAdpcm { interleave },
});
wire_enum!(SoundKind {
    0 => Sound, 1 => Stream, 2 => Layered, 3 => Parameterized, 4 => Switch, 5 => Playlist, 6 => Sequence, 7 => Midi,
    8 => Watchers, 9 => Music,
});

/// Which assets a name stands for, under either set of loader rules.
impl Image {
    pub fn resident_by_key(&self) -> impl Iterator<Item = (SampleKey, u32)> {
        let clips = self
            .selections
            .iter()
            .flat_map(|selection| &selection.clips);
        clips.filter_map(|&(key, clip)| Some((key, self.resident(clip)?)))
    }

    pub fn resident_by_checksum(&self) -> impl Iterator<Item = (u32, u32)> {
        let clips = self
            .selections
            .iter()
            .flat_map(|selection| &selection.bare)
            .flat_map(|(_, clips)| clips);
        clips.filter_map(|&(checksum, clip)| Some((checksum, self.resident(clip)?)))
    }

    pub fn instruments_by_name(&self) -> impl Iterator<Item = (u32, u32)> {
        self.instruments
            .iter()
            .flat_map(|one| one.names.iter().map(|&name| (name, one.asset)))
    }

    fn resident(&self, clip: usize) -> Option<u32> {
        self.clips
            .get(clip)
            .filter(|clip| clip.streamed.is_none())
            .map(|clip| clip.asset)
    }
}

/// Its name in the language.
impl Wire for Platform {
    fn put(&self, out: &mut Vec<u8>) {
        self.to_string().put(out);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        String::take(bytes)?.parse().ok()
    }
}

/// An image is one bank, so that is not stored.
impl Wire for SampleKey {
    fn put(&self, out: &mut Vec<u8>) {
        (self.is_streamed, (self.stream, self.name)).put(out);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let (is_streamed, (stream, name)) = Wire::take(bytes)?;
        Some(Self {
            is_streamed,
            stream,
            name,
            bank: 0,
        })
    }
}

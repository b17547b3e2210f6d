//! A bank in a form that a file can hold.
//!
//! An [`Image`] is a bank as it stands after loading, so opening one searches no folder and does not depend on how a
//! later version would. Its configs are their text, since the language is the one form of them that never changes.
//! Texts, audio and instruments are *assets*, known by number, so that several images can share them.
//!
//! | Module | Job |
//! |---|---|
//! | `packer` | Makes images, and writes their assets |
//! | `unpacker` | Makes banks of them again |

mod packer;
mod unpacker;

use std::ops::Range;
use std::path::PathBuf;

use clangor_formats::{RawEncoding, RawFormat};
use clangor_script::{Patchwork, Platform, SampleKey, SoundKind};

pub(crate) use self::packer::{Failure as PackingFailure, Packer};
pub(crate) use self::unpacker::Unpacker;
use super::instruments::Kind;
use crate::name::Key;
use crate::wire::{Extent, Wire, wire_enum, wire_struct};

/// The kind of the records that hold an asset's bytes.
const BLOB: u8 = b'B';

pub(crate) struct Image {
    platform: Platform,
    profile: String,
    holds_battlefront_files: bool,
    languages: Vec<String>,
    language: Option<String>,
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
    Instrument(Extent, Option<Extent>),
}

/// A file's bytes, and their format unless they say it themselves.
pub(crate) struct Coded {
    bytes: Extent,
    raw: Option<RawFormat>,
    munged: Option<[u32; 8]>,
}

wire_struct!(Image {
    platform,
    profile,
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
wire_struct!(SampleKey {
    is_streamed,
    stream,
    name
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

/// Its name in the language.
impl Wire for Platform {
    fn put(&self, out: &mut Vec<u8>) {
        self.to_string().put(out);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        String::take(bytes)?.parse().ok()
    }
}

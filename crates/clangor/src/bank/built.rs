//! The file that `clangor build` writes.
//!
//! Its records are the blobs of its audio, then the [`Index`], and last one that says where that is. It holds no time
//! and no path outside the project, so one project always gives the same bytes.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clangor_script::Platform;

use super::image::{Asset, Image, Packer, PackingFailure, Unpacker};
use super::place::{Place, Reader};
use super::{Bank, Contents, languages};
use crate::wire::{Fault, Format, RecordReader, RecordWriter, Wire, wire_struct};

pub(super) const FORMAT: Format = Format {
    magic: *b"CLANGBNK",
    version: 1,
    noun: "bank",
};

const INDEX: u8 = b'X';
/// The byte at which the index begins, as eight bytes.
const END: u8 = b'E';
const END_LENGTH: u64 = 21;

/// A file up to this long is checked whole when it is opened. In a longer one, a stream is checked as it plays.
const CHECKED_WHOLE: u64 = 32 << 20;

struct Index {
    profile: String,
    assets: Vec<(u32, Asset)>,
    /// The bank in each language, the default one first. One that was built from other built banks has several images.
    editions: Vec<Vec<Image>>,
}

wire_struct!(Index {
    profile,
    assets,
    editions
});

/// What a load asks of a built bank.
#[derive(Clone, Default)]
pub(super) struct Wishes {
    pub platform: Option<Platform>,
    pub language: Option<String>,
    pub checks_everything: bool,
}

/// A file that has been opened.
#[derive(Clone)]
pub(super) struct Built {
    pub profile: String,
    pub parts: Vec<Arc<Contents>>,
}

/// Writes the `editions` of one bank, with `roots` left out of its paths.
pub(super) fn write(
    editions: &[Bank],
    roots: Vec<PathBuf>,
    out: impl Write,
) -> Result<(), PackingFailure> {
    let (mut out, mut packer) = (RecordWriter::new(out, &FORMAT)?, Packer::for_build(roots));
    let images = |bank: &Bank| bank.parts.iter().map(|part| packer.image(part)).collect();
    let mut index = Index {
        profile: editions[0].profile().to_owned(),
        editions: editions.iter().map(images).collect(),
        assets: Vec::new(),
    };
    for number in packer.waiting() {
        index
            .assets
            .extend(packer.write(number, &mut out)?.map(|asset| (number, asset)));
    }
    let start = out.position();
    out.write(INDEX, &index.to_wire())?;
    out.write(END, &start.to_le_bytes())?;
    Ok(out.flush()?)
}

/// Reads the definitions and decodes the resident audio, or says why that cannot be done.
pub(super) fn open(path: &Path, place: &Place, wishes: &Wishes) -> Result<Built, String> {
    let file = place.open().map_err(|cause| cause.to_string())?;
    let mut records = RecordReader::new(file, &FORMAT)?;
    let Index {
        profile,
        assets,
        editions,
    } = read_index(&mut records)?;
    if wishes.checks_everything || records.length() <= CHECKED_WHOLE {
        check(&mut records)?;
    }
    let images = choose_edition(&editions, wishes)?;
    let mut unpacker = Unpacker::new(place.clone(), path.to_owned());
    unpacker.assets.extend(assets);
    let parts = images.iter().map(|image| unpacker.contents(image));
    Ok(Built {
        profile,
        parts: parts.collect::<Result<_, _>>()?,
    })
}

type Records = RecordReader<Box<dyn Reader>>;

fn read_index(records: &mut Records) -> Result<Index, String> {
    let end = records.length().saturating_sub(END_LENGTH);
    let mut record = |kind: u8, at: u64, damage: &str| {
        let mut bytes = Vec::new();
        records.go_to(at).map_err(|_| damage)?;
        match records.next(|found| found == kind, &mut bytes) {
            Ok(Some((found, _))) if found == kind => Ok(bytes),
            Err(Fault::Io(cause)) => Err(cause.to_string()),
            _ => Err(damage.to_owned()),
        }
    };
    let (cut, spoilt) = (
        "it is damaged: it is cut short, or its end has been written over",
        "it is damaged in its table of contents",
    );
    let start = record(END, end, cut)?.try_into().map_err(|_| cut)?;
    let bytes = record(INDEX, u64::from_le_bytes(start), spoilt)?;
    Ok(Index::take(&mut &bytes[..]).ok_or(spoilt)?)
}

fn check(records: &mut Records) -> Result<(), String> {
    records.rewind().map_err(|cause| cause.to_string())?;
    let (mut bytes, mut last) = (Vec::new(), 0);
    loop {
        match records.next(|_| false, &mut bytes) {
            Ok(Some((_, at))) => last = at,
            Ok(None) => return Ok(()),
            Err(Fault::Io(cause)) => return Err(cause.to_string()),
            Err(Fault::Damaged(at)) => return Err(format!("it is damaged at byte {at}")),
            Err(Fault::Cut) => return Err(format!("it is damaged after byte {last}")),
        }
    }
}

fn choose_edition<'a>(editions: &'a [Vec<Image>], wishes: &Wishes) -> Result<&'a [Image], String> {
    let language = |images: &Vec<Image>| images.iter().find_map(|image| image.language.clone());
    let held: Vec<_> = editions.iter().filter_map(language).collect();
    let chosen = match &wishes.language {
        // One with no dialogue goes with every language.
        Some(asked) if !held.is_empty() => {
            languages::find(&held, asked).map_err(|error| error.to_string())?
        }
        _ => 0,
    };
    let images = editions.get(chosen).map_or(&[][..], Vec::as_slice);
    match (wishes.platform, images.first()) {
        (Some(asked), Some(Image { platform, .. })) if asked != *platform => Err(format!(
            "it was built for `{platform}`, and not for `{asked}`"
        )),
        _ => Ok(images),
    }
}

impl From<PackingFailure> for io::Error {
    fn from(failure: PackingFailure) -> Self {
        match failure {
            PackingFailure::Output(error) => error,
            PackingFailure::Source(path, cause) => {
                Self::other(format!("cannot read `{}`: {cause}", path.display()))
            }
        }
    }
}

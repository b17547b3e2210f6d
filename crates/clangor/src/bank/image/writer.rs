use std::collections::HashMap;
use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;

use clangor_formats::RawFormat;

use super::{Asset, Coded};
use crate::bank::ClipData;
use crate::bank::audio_file::AudioFile;
use crate::bank::instruments::Loaded;
use crate::bank::place::{Identity, Place};
use crate::wire::{Blob, RecordWriter};

/// Why an asset could not be written.
pub(crate) enum Failure {
    /// The file that it came from, which is no longer as it was.
    Source(PathBuf, io::Error),
    Output(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Where each file, or each section of an archive, has been written.
pub(super) type Copied = HashMap<(Identity, Option<Range<u64>>), Blob>;

pub(super) struct Writer<'a, W> {
    pub out: &'a mut RecordWriter<W>,
    /// Unless files may change between one write and the next.
    pub copied: Option<&'a mut Copied>,
}

impl<W: Write> Writer<'_, W> {
    /// Decoded audio, if that is what `data` is.
    pub fn samples(
        &mut self,
        data: &ClipData,
        format: RawFormat,
    ) -> Result<Option<Asset>, Failure> {
        let bytes = match data {
            ClipData::I16(data) => interleave(data, format.channels.into(), i16::to_le_bytes),
            ClipData::F32(data) => interleave(data, format.channels.into(), f32::to_le_bytes),
            ClipData::File(_) => return Ok(None),
        };
        let bytes = Blob::write(&bytes[..], bytes.len() as u64, self.out)??;
        let coded = Coded {
            bytes,
            raw: Some(format),
            munged: None,
        };
        Ok(Some(Asset::Audio(coded, None, None)))
    }

    pub fn audio(&mut self, file: &AudioFile) -> Result<Asset, Failure> {
        let mut write = |half: &AudioFile| -> Result<Coded, Failure> {
            let bytes = self.copy(&half.place, half.section.clone())?;
            Ok(Coded {
                bytes: bytes.map_err(|cause| Failure::Source(half.path.clone(), cause))?,
                raw: half.raw,
                munged: half.munged.map(|coding| coding.to_words()),
            })
        };
        Ok(Asset::Audio(
            write(file)?,
            file.rear.as_deref().map(write).transpose()?,
            file.resample,
        ))
    }

    pub fn instrument(&mut self, Loaded { entry, stamp, .. }: &Loaded) -> Result<Asset, Failure> {
        let blame = |cause| Failure::Source(entry.path.clone(), cause);
        entry.place.confirm(*stamp).map_err(blame)?;
        let mut write = |place| self.copy(place, None)?.map_err(blame);
        Ok(Asset::Instrument(
            write(&entry.place)?,
            entry.waves.as_ref().map(write).transpose()?,
        ))
    }

    /// The inner error is the source's.
    fn copy(&mut self, place: &Place, section: Option<Range<u64>>) -> io::Result<io::Result<Blob>> {
        let key = (place.identity(), section.clone());
        if let Some(blob) = self.copied.as_ref().and_then(|copied| copied.get(&key)) {
            return Ok(Ok(*blob));
        }
        let opened = place.open().and_then(|mut file| {
            let length = file.seek(SeekFrom::End(0))?;
            let bytes = section.unwrap_or(0..length);
            file.seek(SeekFrom::Start(bytes.start))?;
            Ok((file, bytes.end.min(length).saturating_sub(bytes.start)))
        });
        let blob = match opened {
            Ok((file, length)) => Blob::write(file, length, self.out)?,
            Err(cause) => Err(cause),
        };
        if let (Some(copied), Ok(blob)) = (&mut self.copied, &blob) {
            copied.insert(key, *blob);
        }
        Ok(blob)
    }
}

fn interleave<T: Copy, const N: usize>(
    planes: &[T],
    channels: usize,
    to_bytes: impl Fn(T) -> [u8; N],
) -> Vec<u8> {
    let frames = planes.len() / channels;
    let samples = (0..frames)
        .flat_map(|frame| (0..channels).map(move |channel| planes[channel * frames + frame]));
    samples.flat_map(to_bytes).collect()
}

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;

use clangor_formats::{RawEncoding, RawFormat};
use clangor_script::{Config, Patchwork, SampleKey, Text};

use super::{Asset, BLOB, ClipImage, Coded, ConfigImage, Image, InstrumentImage, SelectionImage};
use crate::bank::audio_file::AudioFile;
use crate::bank::instruments::{Instrument, Loaded};
use crate::bank::place::Place;
use crate::bank::samples::Selection;
use crate::bank::{Bank, Clip, ClipData, StreamFile};
use crate::wire::{Extent, RecordWriter};

/// Numbers assets, so that what two images share is written once and is the same thing when they are opened.
#[derive(Default)]
pub(crate) struct Packer {
    count: u32,
    /// By a hash of the path and the text.
    texts: HashMap<u64, u32>,
    /// Each is kept alive, so that its address is its own, until nothing else has it.
    resident: HashMap<usize, (ClipData, u32)>,
    instruments: HashMap<usize, (Instrument, u32)>,
    streams: HashMap<PathBuf, Vec<(StreamFile, u32)>>,
    /// What has yet to be written. A stream is not here, but with the others of its path.
    waiting: BTreeMap<u32, Item>,
}

enum Item {
    Text(Text),
    /// With the address of its data.
    Resident(RawFormat, usize),
    Stream(PathBuf),
    Instrument(Box<Loaded>),
}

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

impl Packer {
    pub fn image(&mut self, bank: &Bank) -> Image {
        let contents = &bank.contents;
        let configs = contents
            .configs
            .iter()
            .map(|config| self.config(config))
            .collect();
        let (mut clips, mut places) = (Vec::new(), HashMap::new());
        let mut place = |clip: &Clip| {
            let image = self.clip(clip);
            *places.entry(image.asset).or_insert_with(|| {
                clips.push(image);
                clips.len() - 1
            })
        };
        let selection = |selection: &Selection| SelectionImage {
            clips: selection
                .clips
                .iter()
                .map(|(key, clip)| (*key, place(clip)))
                .collect(),
            bare: selection.bare.as_ref().map(|bare| {
                (
                    bare.template,
                    bare.by_checksum
                        .iter()
                        .map(|(checksum, clip)| (*checksum, place(clip)))
                        .collect(),
                )
            }),
        };
        let selections = [&contents.samples.modern, &contents.samples.battlefront].map(selection);
        Image {
            platform: contents.platform,
            profile: contents.profile.clone(),
            holds_battlefront_files: contents.holds_battlefront_files,
            languages: contents.languages.clone(),
            language: contents.language.clone(),
            configs,
            clips,
            selections,
            instruments: contents
                .instruments
                .loaded()
                .into_iter()
                .map(|one| self.instrument(one))
                .collect(),
        }
    }

    fn number(&mut self, item: Item) -> u32 {
        self.waiting.insert(self.count, item);
        self.count += 1;
        self.count - 1
    }

    fn config(&mut self, config: &Config) -> ConfigImage {
        let mut known = HashMap::new();
        let mut text = |text: Text| {
            *known
                .entry(text.as_str().as_ptr())
                .or_insert_with(|| self.text(text))
        };
        ConfigImage {
            text: config.text().map(&mut text),
            places: config.places().collect(),
            patchwork: config
                .patchwork()
                .map(|Patchwork { pieces, stop }| Patchwork {
                    pieces: pieces
                        .into_iter()
                        .map(|(file, start)| (text(file), start))
                        .collect(),
                    stop,
                }),
        }
    }

    fn text(&mut self, text: Text) -> u32 {
        let mut hasher = DefaultHasher::new();
        (text.path(), text.as_str()).hash(&mut hasher);
        let known = self.texts.get(&hasher.finish()).copied();
        let asset = known.unwrap_or_else(|| self.number(Item::Text(text)));
        *self.texts.entry(hasher.finish()).or_insert(asset)
    }

    fn clip(&mut self, clip: &Clip) -> ClipImage {
        let mut resident = |address: usize, encoding| {
            let format = RawFormat {
                encoding,
                rate: clip.rate,
                channels: clip.channels as u16,
            };
            let known = self.resident.get(&address).map(|(_, asset)| *asset);
            let asset = known.unwrap_or_else(|| self.number(Item::Resident(format, address)));
            self.resident.insert(address, (clip.data.clone(), asset));
            (asset, None)
        };
        let (asset, streamed) = match &clip.data {
            ClipData::I16(data) => resident(data.as_ptr().addr(), RawEncoding::S16Le),
            ClipData::F32(data) => resident(data.as_ptr().addr(), RawEncoding::F32Le),
            ClipData::File(file) => {
                let path = file.path().to_owned();
                let asset = self
                    .stream(file)
                    .unwrap_or_else(|| self.number(Item::Stream(path.clone())));
                let namesakes = self.streams.entry(path.clone()).or_default();
                if !namesakes.iter().any(|(known, _)| known.is(file)) {
                    namesakes.push((file.clone(), asset));
                }
                (asset, Some(path))
            }
        };
        let &Clip {
            rate,
            channels,
            channel_mask,
            frames,
            ..
        } = clip;
        ClipImage {
            asset,
            streamed,
            rate,
            channels,
            channel_mask,
            frames,
            loop_region: clip.loop_region.clone(),
        }
    }

    /// The asset of a stream that is in an image.
    pub fn stream(&self, file: &StreamFile) -> Option<u32> {
        let mut namesakes = self.streams.get(file.path())?.iter();
        namesakes
            .find(|(known, _)| known.is(file) || known == file)
            .map(|(_, asset)| *asset)
    }

    fn instrument(&mut self, loaded: Loaded) -> InstrumentImage {
        let (kind, path, names) = (
            loaded.entry.kind,
            loaded.entry.path.clone(),
            loaded.names.clone(),
        );
        let (address, instrument) = (loaded.instrument.sharing().0, loaded.instrument.clone());
        let known = self.instruments.get(&address).map(|(_, asset)| *asset);
        let asset = known.unwrap_or_else(|| self.number(Item::Instrument(loaded.into())));
        self.instruments.insert(address, (instrument, asset));
        InstrumentImage {
            asset,
            kind,
            path,
            names,
        }
    }

    /// Lets go of the audio that is in no bank any more.
    pub fn prune(&mut self) {
        let clips = self.resident.extract_if(|_, (data, _)| !data.is_shared());
        let mut gone: Vec<_> = clips.map(|(_, (_, asset))| asset).collect();
        let ours = |asset: &u32| 1 + usize::from(self.waiting.contains_key(asset));
        let instruments = self
            .instruments
            .extract_if(|_, (instrument, asset)| instrument.sharing().1 <= ours(asset));
        gone.extend(instruments.map(|(_, (_, asset))| asset));
        gone.iter().for_each(|asset| _ = self.waiting.remove(asset));
        self.streams.retain(|_, namesakes| {
            namesakes.retain(|(file, _)| file.is_shared());
            !namesakes.is_empty()
        });
    }

    /// The texts that have yet to be written.
    pub fn waiting_texts(&self) -> Vec<u32> {
        self.waiting
            .iter()
            .filter(|(_, item)| matches!(item, Item::Text(_)))
            .map(|(asset, _)| *asset)
            .collect()
    }

    /// Writes an asset's bytes and says where they are, unless that has been tried before.
    pub fn write(
        &mut self,
        asset: u32,
        out: &mut RecordWriter<impl Write>,
    ) -> Result<Option<Asset>, Failure> {
        let Some(item) = self.waiting.remove(&asset) else {
            return Ok(None);
        };
        Ok(Some(match item {
            Item::Text(text) => Asset::Text(text.path().to_owned(), text.as_str().to_owned()),
            Item::Resident(format, address) => {
                let bytes = match &self.resident[&address].0 {
                    ClipData::I16(data) => {
                        interleave(data, format.channels.into(), i16::to_le_bytes)
                    }
                    ClipData::F32(data) => {
                        interleave(data, format.channels.into(), f32::to_le_bytes)
                    }
                    ClipData::File(_) => return Ok(None),
                };
                Asset::Audio(
                    Coded {
                        bytes: out.write(BLOB, &bytes)?,
                        raw: Some(format),
                        munged: None,
                    },
                    None,
                    None,
                )
            }
            Item::Stream(path) => {
                let mut namesakes = self.streams.get(&path).into_iter().flatten();
                let Some((file, _)) = namesakes.find(|(_, its)| *its == asset) else {
                    return Ok(None);
                };
                write_audio(
                    file.unchanged()
                        .map_err(|cause| Failure::Source(path, cause))?,
                    out,
                )?
            }
            Item::Instrument(loaded) => {
                let Loaded { entry, stamp, .. } = *loaded;
                let blame = |cause| Failure::Source(entry.path.clone(), cause);
                entry.place.confirm(stamp).map_err(blame)?;
                let mut write = |place| copy(place, None, out)?.map_err(blame);
                Asset::Instrument(
                    write(&entry.place)?,
                    entry.waves.as_ref().map(write).transpose()?,
                )
            }
        }))
    }
}

fn write_audio(file: &AudioFile, out: &mut RecordWriter<impl Write>) -> Result<Asset, Failure> {
    let mut write = |half: &AudioFile| -> Result<Coded, Failure> {
        let bytes = copy(&half.place, half.section.clone(), out)?;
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

/// The inner error is the source's.
fn copy(
    place: &Place,
    section: Option<Range<u64>>,
    out: &mut RecordWriter<impl Write>,
) -> io::Result<io::Result<Extent>> {
    let opened = place.open().and_then(|mut file| {
        let length = file.seek(SeekFrom::End(0))?;
        let bytes = section.unwrap_or(0..length);
        file.seek(SeekFrom::Start(bytes.start))?;
        Ok((bytes.end.min(length).saturating_sub(bytes.start), file))
    });
    opened.map_or_else(
        |cause| Ok(Err(cause)),
        |(length, file)| out.copy(BLOB, length, file),
    )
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

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clangor_formats::{RawEncoding, RawFormat};
use clangor_script::{Config, Patchwork, Text};

use super::writer::{Copied, Failure, Writer};
use super::{Asset, ClipImage, ConfigImage, Image, InstrumentImage, SelectionImage};
use crate::bank::audio_file::AudioFile;
use crate::bank::instruments::{Instrument, Loaded};
use crate::bank::samples::Selection;
use crate::bank::{Clip, ClipData, Contents, StreamFile};
use crate::wire::RecordWriter;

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
    build: Option<Build>,
}

/// A built bank is written at once, so it can hold resident audio as its files have it. A capture cannot, since they
/// may have been edited by the time that a sound is played.
struct Build {
    /// The folders that are left out of paths, so that the bytes do not depend on where the project is.
    roots: Vec<PathBuf>,
    copied: Copied,
}

enum Item {
    Text(PathBuf, Text),
    Coded(Arc<AudioFile>),
    /// With the address of its data.
    Resident(RawFormat, usize),
    Stream(PathBuf),
    Instrument(Box<Loaded>),
}

impl Packer {
    pub fn for_build(roots: Vec<PathBuf>) -> Self {
        let copied = Copied::new();
        Self {
            build: Some(Build { roots, copied }),
            ..Self::default()
        }
    }

    pub fn image(&mut self, contents: &Contents) -> Image {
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
        let asset = known.unwrap_or_else(|| self.number(Item::Text(self.label(text.path()), text)));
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
            let coded = clip.source.0.clone().filter(|_| self.build.is_some());
            let item = coded.map_or(Item::Resident(format, address), Item::Coded);
            let asset = known.unwrap_or_else(|| self.number(item));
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
                (asset, Some(self.label(&path)))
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
            self.label(&loaded.entry.path),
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
            .filter(|(_, item)| matches!(item, Item::Text(..)))
            .map(|(asset, _)| *asset)
            .collect()
    }

    /// Every asset that has yet to be written.
    pub fn waiting(&self) -> Vec<u32> {
        self.waiting.keys().copied().collect()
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
        let mut writer = Writer {
            out,
            copied: self.build.as_mut().map(|build| &mut build.copied),
        };
        match item {
            Item::Text(path, text) => Ok(Some(Asset::Text(path, text.as_str().to_owned()))),
            Item::Resident(format, address) => writer.samples(&self.resident[&address].0, format),
            Item::Coded(file) => writer.audio(&file).map(Some),
            Item::Stream(path) => {
                let mut namesakes = self.streams.get(&path).into_iter().flatten();
                let Some((file, _)) = namesakes.find(|(_, its)| *its == asset) else {
                    return Ok(None);
                };
                let file = file
                    .unchanged()
                    .map_err(|cause| Failure::Source(path, cause))?;
                writer.audio(file).map(Some)
            }
            Item::Instrument(loaded) => writer.instrument(&loaded).map(Some),
        }
    }

    /// What an image calls a file.
    fn label(&self, path: &Path) -> PathBuf {
        let Some(Build { roots, .. }) = &self.build else {
            return path.to_owned();
        };
        let within = roots.iter().filter_map(|root| path.strip_prefix(root).ok());
        let shortest = within
            .filter(|rest| rest.is_relative())
            .min_by_key(|rest| rest.components().count());
        shortest
            .unwrap_or(Path::new(path.file_name().unwrap_or_default()))
            .to_owned()
    }
}

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clangor_formats::munged::Coding;
use clangor_script::{Config, Diagnostic, Patchwork, Platform};

use super::{Asset, ClipImage, Coded, ConfigImage, Image, InstrumentImage, SelectionImage};
use crate::bank::Disk;
use crate::bank::audio_file::AudioFile;
use crate::bank::clip::Provenance;
use crate::bank::instruments::{Entry, Instrument, Instruments, Loaded};
use crate::bank::place::{Place, share};
use crate::bank::samples::{Samples, Selection};
use crate::bank::{Bare, Clip, ClipData, Contents, StreamFile};
use crate::layout::MAX_CHANNELS;
use crate::wire::Blob;

const NOT_CAPTURED: &str =
    "the game never played it, so it is not in the capture; give the project's path as well";
const SENSELESS: &str = "it is damaged: its table of contents makes no sense";

/// Makes banks from the images in one file. What two of them share is in memory once.
pub(crate) struct Unpacker {
    file: Arc<Place>,
    /// What goes before each path in messages.
    prefix: PathBuf,
    pub assets: HashMap<u32, Asset>,
    texts: HashMap<u32, (Config, Vec<Diagnostic>)>,
    clips: HashMap<u32, ClipData>,
    instruments: HashMap<u32, Instrument>,
}

impl Unpacker {
    pub fn on_disk(path: &Path) -> Self {
        Self::new(Place::stored(&share(Disk::GROWING), path), PathBuf::new())
    }

    pub(in crate::bank) fn new(file: Place, prefix: PathBuf) -> Self {
        Self {
            file: Arc::new(file),
            prefix,
            assets: HashMap::new(),
            texts: HashMap::new(),
            clips: HashMap::new(),
            instruments: HashMap::new(),
        }
    }

    /// Decodes an image's resident audio, or says what is wrong with the file.
    pub fn contents(&mut self, image: &Image) -> Result<Arc<Contents>, String> {
        self.clips.retain(|_, data| data.is_shared());
        self.instruments
            .retain(|_, instrument| instrument.sharing().1 > 1);
        let mut diagnostics = Vec::new();
        let configs = image
            .configs
            .iter()
            .map(|config| self.config(config, image.platform, &mut diagnostics));
        let configs = configs.collect::<Option<_>>().ok_or(SENSELESS)?;
        let clips = image
            .clips
            .iter()
            .map(|clip| self.clip(clip))
            .collect::<Result<Vec<_>, _>>()?;
        let [modern, battlefront] = image
            .selections
            .each_ref()
            .map(|image| selection(image, &clips).ok_or(SENSELESS));
        let instruments = image
            .instruments
            .iter()
            .filter_map(|one| self.instrument(one).transpose());
        Ok(Arc::new(Contents {
            configs,
            samples: Samples {
                modern: modern?,
                battlefront: battlefront?,
                spare: Default::default(),
            },
            instruments: Instruments::of(instruments.collect::<Result<_, _>>()?),
            platform: image.platform,
            is_built: true,
            holds_battlefront_files: image.holds_battlefront_files,
            languages: image.languages.clone(),
            language: image.language.clone(),
            diagnostics,
        }))
    }

    fn config(
        &mut self,
        image: &ConfigImage,
        platform: Platform,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Config> {
        let pieces = || {
            image
                .patchwork
                .iter()
                .flat_map(|patchwork| &patchwork.pieces)
        };
        for asset in pieces().map(|(asset, _)| asset).chain(&image.text) {
            let Asset::Text(path, text) = self.assets.get(asset)? else {
                return None;
            };
            self.texts.entry(*asset).or_insert_with(|| {
                let mut found = Vec::new();
                (
                    Config::read(
                        self.prefix.join(path),
                        text.as_bytes(),
                        platform,
                        &mut found,
                    ),
                    found,
                )
            });
        }
        let (mut config, found) = image
            .text
            .map(|asset| self.texts[&asset].clone())
            .unwrap_or_default();
        diagnostics.extend(found);
        if let Some(Patchwork { stop, .. }) = image.patchwork {
            let pieces = pieces()
                .map(|(asset, start)| (&self.texts[asset].0, *start))
                .collect();
            config.patch(Patchwork { pieces, stop });
        }
        image
            .places
            .iter()
            .for_each(|&(sequence, position)| config.place_in(sequence, position));
        Some(config)
    }

    fn place(&self, blob: &Blob) -> Place {
        Place::Within(Arc::clone(&self.file), *blob)
    }

    fn clip(&mut self, image: &ClipImage) -> Result<Clip, String> {
        let &ClipImage {
            asset,
            rate,
            channels,
            channel_mask,
            frames,
            ..
        } = image;
        let loop_region = image.loop_region.clone();
        let is_loop_sound = loop_region
            .as_ref()
            .is_none_or(|region| !region.is_empty() && region.end <= frames);
        if rate == 0
            || !(1..=MAX_CHANNELS).contains(&channels)
            || !(1..1 << 40).contains(&frames)
            || !is_loop_sound
        {
            return Err(SENSELESS.into());
        }
        let file = self.audio_file(image)?;
        let data = match self.clips.get(&asset) {
            Some(data) => data.clone(),
            // The length of what was not captured still counts while it is virtual.
            None if image.streamed.is_some() || matches!(file.place, Place::Nowhere(_)) => {
                ClipData::File(StreamFile::stored(file.clone(), (rate, channels, frames)))
            }
            None => {
                let clip = Clip::load(&file, false, &mut Vec::new());
                clip.map_err(|cause| format!("a sample cannot be read: {cause}"))?
                    .data
            }
        };
        if data
            .samples()
            .is_some_and(|samples| samples as u64 != frames * channels as u64)
        {
            return Err(SENSELESS.into());
        }
        self.clips.insert(asset, data.clone());
        Ok(Clip {
            rate,
            channels,
            channel_mask,
            frames,
            loop_region,
            data,
            source: Provenance::of(&file),
        })
    }

    fn audio_file(&self, image: &ClipImage) -> Result<AudioFile, String> {
        let path = self
            .prefix
            .join(image.streamed.as_deref().unwrap_or(Path::new("a sample")));
        let half = |coded: &Coded| AudioFile {
            raw: coded.raw,
            munged: coded.munged.map(Coding::from_words),
            ..AudioFile::new(path.clone(), self.place(&coded.bytes))
        };
        match self.assets.get(&image.asset) {
            Some(Asset::Audio(front, rear, rate)) => Ok(AudioFile {
                rear: rear.as_ref().map(|rear| half(rear).into()),
                resample: *rate,
                ..half(front)
            }),
            None => Ok(AudioFile::new(path, Place::Nowhere(NOT_CAPTURED))),
            Some(_) => Err(SENSELESS.into()),
        }
    }

    /// `None` if it was never stored.
    fn instrument(&mut self, image: &InstrumentImage) -> Result<Option<Loaded>, String> {
        let Some(Asset::Instrument(file, waves)) = self.assets.get(&image.asset) else {
            return Ok(None);
        };
        let waves = waves.as_ref().map(|waves| self.place(waves));
        let entry = Entry::known(
            image.kind,
            self.prefix.join(&image.path),
            self.place(file),
            waves,
        );
        let instrument = match self.instruments.get(&image.asset) {
            Some(instrument) => instrument.clone(),
            None => Instrument::read(&entry, &mut Vec::new())
                .map_err(|cause| format!("`{}` cannot be read: {cause}", image.path.display()))?,
        };
        self.instruments.insert(image.asset, instrument.clone());
        Ok(Some(Loaded {
            entry,
            stamp: Default::default(),
            instrument,
            names: image.names.clone(),
        }))
    }
}

fn selection(image: &SelectionImage, clips: &[Clip]) -> Option<Selection> {
    fn table<K: Copy + Ord>(places: &[(K, usize)], clips: &[Clip]) -> Option<BTreeMap<K, Clip>> {
        places
            .iter()
            .map(|&(key, place)| Some((key, clips.get(place)?.clone())))
            .collect()
    }
    let bare = match &image.bare {
        Some((template, places)) => Some(Bare {
            template: *template,
            by_checksum: table(places, clips)?,
        }),
        None => None,
    };
    Some(Selection {
        clips: table(&image.clips, clips)?,
        bare,
        ..Selection::default()
    })
}

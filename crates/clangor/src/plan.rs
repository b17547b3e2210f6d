//! Links banks and a profile into flat tables, off the audio thread.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use clangor_dsp as dsp;
use clangor_script::{self as script, Definitions, Diagnostic, Profile, Sound, SoundKind, Symbol};

use crate::audit::{Ledger, Tallies};
use crate::bank::{Bare, Clip, Resolved, SampleKey};
use crate::director::Material;
use crate::hrtf::Head;
use crate::instrument::Instruments;
use crate::law::Laws;
use crate::layout::Outlay;
use crate::meter::SharedMeter;
use crate::mixer::{Source, Style};
use crate::name::Key;
use crate::{Axes, Error, Interpolation, Layout, Settings};

/// Everything that the renderer needs to know about the sounds. It never changes: loading a bank or
/// switching profile makes a new one.
pub(crate) struct Plan {
    pub sounds: Vec<Sound>,
    /// For each sound, the one that keeps the place in its list.
    pub list_keepers: Vec<usize>,
    /// Parents come before their children.
    pub buses: Vec<script::Bus>,
    /// One for each bus. With the tallies, they are the only part that changes.
    pub meters: Box<[SharedMeter]>,
    pub has_ducking: bool,
    pub groups: Vec<script::Group>,
    pub snapshots: Vec<script::Snapshot>,
    pub spaces: Vec<script::Space>,
    /// The reverb of each space.
    pub rooms: Vec<Option<dsp::AnyRoom>>,
    /// Whether any space changes the way from a sound to a listener.
    pub has_acoustics: bool,
    pub profile: Profile,
    pub laws: Laws,
    pub style: Style,
    pub layout: Layout,
    /// For binaural output. Every plan of an engine has the same one.
    pub head: Option<Arc<Head>>,
    /// The game's axes and unit, for the places that it gives as values.
    pub axes: Axes,
    pub unit: f32,
    pub instruments: Instruments,
    pub has_watchers: bool,
    /// The hashes of the values that watchers read.
    pub watched_values: BTreeSet<u32>,
    pub tallies: Tallies,
    sources: BTreeMap<SampleKey, Arc<Source>>,
    /// Files that play under their own names, by checksum, each with the sound whose properties it takes.
    files: BTreeMap<u32, (usize, Arc<Source>)>,
    /// By the hash of the name and a kind, or no kind for the one that wins the name.
    sound_indices: BTreeMap<(u32, Option<SoundKind>), usize>,
    pub foley: Vec<script::Surface>,
    pub regions: Vec<script::Region>,
    #[cfg_attr(
        not(feature = "device"),
        expect(
            dead_code,
            reason = "only a show through a device looks for its scene again"
        )
    )]
    pub scenes: Vec<script::Scene>,
    pub bus_indices: Indices,
    pub group_indices: Indices,
    pub snapshot_indices: Indices,
    pub space_indices: Indices,
}

/// From the hash of a name to its place in one of the plan's tables.
pub(crate) struct Indices(BTreeMap<u32, usize>);

impl Indices {
    fn of<T>(table: &[T], name: impl Fn(&T) -> &Symbol) -> Self {
        Self(
            table
                .iter()
                .map(|entry| name(entry).hash())
                .zip(0..)
                .collect(),
        )
    }

    pub fn get(&self, name: u32) -> Option<usize> {
        self.0.get(&name).copied()
    }
}

impl Plan {
    /// Audio that has not changed since `previous` keeps its [`Source`], so that voices play straight on.
    /// `linked_as` is the profile whose loader rules resolved it.
    pub fn link(
        resolved: Resolved,
        settings: &Settings,
        linked_as: &str,
        previous: Option<&Self>,
        ledger: &mut Ledger,
    ) -> Result<(Self, Vec<Diagnostic>), Error> {
        let Resolved {
            definitions,
            clips,
            bare,
            fonts,
            songs,
            mut diagnostics,
        } = resolved;
        let Definitions {
            mut sounds,
            buses,
            groups,
            snapshots,
            spaces,
            profiles,
            foley,
            regions,
            scenes,
            ..
        } = definitions;

        let profile =
            find_profile(&profiles, settings.profile.as_deref().unwrap_or(linked_as))?.clone();
        let rules = find_profile(&profiles, linked_as)?.rules;
        let mut laws = settings
            .laws
            .link(&profile, &profiles, &sounds, &mut diagnostics);
        let mut head = previous.and_then(|plan| plan.head.clone());
        if settings.layout == Layout::Binaural {
            let hrtf = || settings.hrtf.clone().unwrap_or_default();
            head.get_or_insert_with(|| Arc::new(Head::new(&hrtf(), settings.rate)));
            laws = laws.unpanned();
        }
        let outlay = Outlay {
            layout: settings.layout,
            upmixes: profile.upmixes,
        };
        let same_outlay = previous.filter(|plan| plan.outlay() == outlay);
        let instruments = Instruments::link(
            &mut sounds,
            fonts,
            &songs,
            &profile,
            previous.map(|plan| &plan.instruments),
        );
        let sets = || sounds.iter().flat_map(|sound| &sound.watchers);
        let sound_indices = index_sounds(&sounds, rules);
        let mut files = BTreeMap::new();
        for Bare {
            template,
            by_checksum,
        } in bare
        {
            let Some(&template) = sound_indices.get(&(template.hash, template.kind)) else {
                continue;
            };
            for (checksum, clip) in by_checksum {
                let old = same_outlay
                    .and_then(|plan| plan.files.get(&checksum))
                    .map(|(_, source)| source);
                files
                    .entry(checksum)
                    .or_insert_with(|| (template, link_source(clip, old, outlay)));
            }
        }
        let link = |(key, clip): (SampleKey, Clip)| {
            // A bank's number changes when one before it is removed.
            let namesakes =
                same_outlay.map(|plan| plan.sources.range(key.in_bank(0)..=key.in_bank(u32::MAX)));
            let old = namesakes.into_iter().flatten().map(|(_, source)| source);
            (key, link_source(clip, old, outlay))
        };
        let plan = Self {
            has_watchers: sets().next().is_some(),
            watched_values: sets()
                .flat_map(|set| &set.watchers)
                .map(|watcher| watcher.value.hash())
                .collect(),
            tallies: ledger.tallies(&sounds),
            instruments,
            axes: settings.axes,
            unit: settings.unit,
            list_keepers: list_keepers(&sounds, rules),
            sound_indices,
            foley,
            regions,
            scenes,
            bus_indices: Indices::of(&buses, |bus| &bus.name),
            group_indices: Indices::of(&groups, |group| &group.name),
            snapshot_indices: Indices::of(&snapshots, |snapshot| &snapshot.name),
            space_indices: Indices::of(&spaces, |space| &space.name),
            meters: buses.iter().map(|_| SharedMeter::default()).collect(),
            rooms: spaces
                .iter()
                .map(|space| crate::rooms::of_space(space, &profile))
                .collect(),
            has_ducking: buses.iter().any(|bus| bus.ducking.is_some()),
            has_acoustics: spaces.iter().any(|space| {
                [
                    space.direct_gain,
                    space.direct_hf_gain,
                    space.obstruction_hf_gain,
                    space.occlusion_hf_gain,
                ] != [1.0; 4]
            }),
            sources: clips.into_iter().map(link).collect(),
            files,
            style: Style {
                interpolation: interpolation(settings, &profile),
                ramps: profile.smoothing,
                limiter: profile.limiter,
            },

            layout: settings.layout,
            head,
            sounds,
            buses,
            groups,
            snapshots,
            spaces,
            laws,
            profile,
        };
        Ok((plan, diagnostics))
    }

    pub fn outlay(&self) -> Outlay {
        Outlay {
            layout: self.layout,
            upmixes: self.profile.upmixes,
        }
    }

    pub fn sound_index(&self, name: Key) -> Option<usize> {
        self.sound_indices.get(&(name.hash, name.kind)).copied()
    }

    /// The name that means this sound, and no other kind's.
    pub fn key(&self, sound: usize) -> Key {
        let sound = &self.sounds[sound];
        Key {
            hash: sound.name.hash(),
            kind: Some(sound.kind),
        }
    }

    /// A bus, and then each one above it.
    pub fn buses_from(&self, bus: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bus), |&bus| self.buses[bus].parent)
    }

    /// The audio of one entry of a sound's list.
    pub fn source(&self, sound: &Sound, sample: u32) -> Option<&Arc<Source>> {
        self.sources.get(&SampleKey::of(sound, sample))
    }

    /// The file that a play asks for by its own name, and the index of the sound that it plays as.
    pub fn file(&self, material: &Material) -> Option<(usize, &Arc<Source>)> {
        let Material::File(checksum) = material else {
            return None;
        };
        self.files
            .get(checksum)
            .map(|(template, source)| (*template, source))
    }

    /// The sound that a play comes to.
    pub fn sound_of(&self, name: Key, material: &Material) -> Option<&Sound> {
        let index = self
            .sound_index(name)
            .or_else(|| Some(self.file(material)?.0));
        index.map(|index| &self.sounds[index])
    }

    pub fn is_streamed(&self, name: Key, material: &Material) -> bool {
        self.sound_of(name, material)
            .is_some_and(|sound| sound.has_streams)
    }

    pub fn all_sources(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.sources
            .values()
            .chain(self.files.values().map(|(_, source)| source))
            .chain(self.instruments.sources())
    }
}

fn index_sounds(
    sounds: &[Sound],
    rules: script::Rules,
) -> BTreeMap<(u32, Option<SoundKind>), usize> {
    let mut indices = BTreeMap::new();
    for &kind in rules.precedence() {
        for (index, sound) in sounds
            .iter()
            .enumerate()
            .filter(|(_, sound)| sound.kind == kind)
        {
            indices.insert((sound.name.hash(), Some(kind)), index);
            indices.entry((sound.name.hash(), None)).or_insert(index);
        }
    }
    indices
}

fn list_keepers(sounds: &[Sound], rules: script::Rules) -> Vec<usize> {
    let mut firsts = BTreeMap::new();
    let keeper = |(index, sound): (usize, &Sound)| {
        let is_shared =
            rules.shares_lists() && sound.kind != SoundKind::Playlist && !sound.samples.is_empty();
        if is_shared {
            *firsts.entry(sound.samples.as_ptr()).or_insert(index)
        } else {
            index
        }
    };
    sounds.iter().enumerate().map(keeper).collect()
}

fn link_source<'a>(
    clip: Clip,
    old: impl IntoIterator<Item = &'a Arc<Source>>,
    outlay: Outlay,
) -> Arc<Source> {
    let unchanged = old.into_iter().find(|source| source.plays(&clip));
    unchanged
        .cloned()
        .unwrap_or_else(|| Arc::new(Source::new(clip, outlay)))
}

fn interpolation(settings: &Settings, profile: &Profile) -> dsp::Interpolation {
    use script::Interpolation as Written;
    match (settings.interpolation, profile.interpolation) {
        (Some(Interpolation::Sinc), _) | (None, Written::Sinc) => dsp::Interpolation::Sinc,
        (Some(Interpolation::Cubic), _) | (None, Written::Cubic) => dsp::Interpolation::Cubic,
        (Some(Interpolation::Linear), _) | (None, Written::Linear) => dsp::Interpolation::Linear,
        (Some(Interpolation::Gaussian), _) | (None, Written::Gaussian) => {
            dsp::Interpolation::Gaussian
        }
    }
}

fn find_profile<'a>(profiles: &'a [Profile], name: &str) -> Result<&'a Profile, Error> {
    profiles
        .iter()
        .find(|profile| profile.name.hash() == script::hash(name))
        .ok_or_else(|| {
            let known: Vec<_> = profiles.iter().map(|profile| profile.name.text()).collect();
            Error::new(format!(
                "no profile named `{name}`; there is `{}`",
                known.join("`, `")
            ))
        })
}

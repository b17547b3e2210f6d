//! Finds the errors that touch one object, so that a tool can carry on past the rest.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{Definitions, SampleKey};
use crate::schema::KINDS;
use crate::{Diagnostic, Faults, hash};

/// The indices that lead from a name to its errors.
#[derive(Clone, Debug)]
pub(super) struct Blame {
    by_name: HashMap<(&'static str, u32), usize>,
    /// The object of each sound, in rising order.
    sound_objects: Vec<usize>,
    sample_errors: HashMap<SampleKey, Diagnostic>,
    /// By the index of the sound.
    sound_errors: HashMap<usize, Vec<Diagnostic>>,
}

impl Blame {
    pub fn new(by_name: HashMap<(&'static str, u32), usize>, sound_objects: Vec<usize>) -> Self {
        Self {
            by_name,
            sound_objects,
            sample_errors: HashMap::default(),
            sound_errors: HashMap::default(),
        }
    }
}

impl Definitions {
    /// The errors in one object's text, in its parts and their audio, and in whatever any of those
    /// names or inherits from. The sounds that a scene plays are not counted with the scene.
    ///
    /// `kind` is a word that [`Object::kind`](super::Object::kind) gives, such as `sound`.
    pub fn errors_touching(&self, kind: &str, name: &str) -> Vec<Diagnostic> {
        self.errors_touching_any([(kind, name)])
    }

    /// [`Self::errors_touching`] for many objects at once, which visits what they share only once.
    pub fn errors_touching_any<'a>(
        &self,
        objects: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Vec<Diagnostic> {
        let blame = &self.blame;
        let find = |(kind, name)| {
            let kind = KINDS.iter().find(|known| known.word == kind)?;
            blame.by_name.get(&(kind.word, hash(name))).copied()
        };
        let asked: Vec<_> = objects.into_iter().filter_map(find).collect();
        let sounds = asked
            .iter()
            .filter_map(|object| blame.sound_objects.binary_search(object).ok());
        let mut heard = reach(sounds, |sound| {
            self.sounds[sound].parts.iter().map(|part| part.sound)
        });
        let starts = heard.iter().map(|&sound| blame.sound_objects[sound]);
        let objects = reach(starts.chain(asked), |object| {
            self.objects[object].needs.iter().copied()
        });
        let in_instruments: Vec<_> = heard
            .iter()
            .filter_map(|sound| blame.sound_errors.get(sound))
            .flatten()
            .collect();
        let mut lists = HashSet::default();
        heard.retain(|&index| {
            let sound = &self.sounds[index];
            lists.insert((Arc::as_ptr(&sound.samples), SampleKey::of(sound, 0)))
        });

        let in_text = objects
            .iter()
            .flat_map(|&index| &self.objects[index].errors);
        let in_audio = heard.iter().flat_map(|&index| {
            let sound = &self.sounds[index];
            let keys = sound
                .samples
                .iter()
                .map(|choice| SampleKey::of(sound, choice.name.hash()));
            keys.filter_map(|key| blame.sample_errors.get(&key))
        });
        let mut seen = HashSet::default();
        let errors = in_text.chain(in_audio).chain(in_instruments);
        errors
            .filter(|error| seen.insert(error.identity()))
            .cloned()
            .collect()
    }

    /// The errors in what each object itself says, including the audio that it names.
    pub fn faults(&self) -> Faults {
        let blame = &self.blame;
        let mut faults = Faults::default();
        for (index, object) in self.objects.iter().enumerate() {
            let mut errors = object.errors.clone();
            if let Ok(number) = blame.sound_objects.binary_search(&index) {
                let sound = &self.sounds[number];
                let has_own_list = sound.kind.list().is_some_and(|list| object.mentions(list));
                let keys = sound
                    .samples
                    .iter()
                    .filter(|_| has_own_list)
                    .map(|choice| SampleKey::of(sound, choice.name.hash()));
                errors.extend(
                    keys.filter_map(|key| blame.sample_errors.get(&key))
                        .cloned(),
                );
                errors.extend(
                    blame
                        .sound_errors
                        .get(&number)
                        .into_iter()
                        .flatten()
                        .cloned(),
                );
            }
            faults.add(object.span(), errors);
        }
        faults
    }

    /// Records why a sample, segment or track cannot be played, for [`Self::errors_touching`].
    pub fn blame_sample(&mut self, sample: SampleKey, error: Diagnostic) {
        self.blame.sample_errors.insert(sample, error);
    }

    /// The same for the SoundFont, preset or song of the sound with this index.
    pub fn blame_sound(&mut self, sound: usize, error: Diagnostic) {
        let errors = self.blame.sound_errors.entry(sound).or_default();
        errors.push(error);
    }
}

/// `starts` and all that `next` leads to from them, each once and the nearest first.
pub(super) fn reach<I: Iterator<Item = usize>>(
    starts: impl IntoIterator<Item = usize>,
    next: impl Fn(usize) -> I,
) -> Vec<usize> {
    let mut waiting: VecDeque<_> = starts.into_iter().collect();
    let mut seen = HashSet::default();
    let mut reached = Vec::new();
    while let Some(index) = waiting.pop_front() {
        if seen.insert(index) {
            reached.push(index);
            waiting.extend(next(index));
        }
    }
    reached
}

//! Warnings for what is written, loads, and still cannot be heard as its author meant.
//!
//! | Module | Job |
//! |---|---|
//! | `properties` | Properties of one object that need, or defeat, one another |
//! | `game` | A game's defaults that silence a sound, and music and foley that cannot play |
//! | `notes` | What needs a patch or is defeated by one, and sequences that play nothing |
//! | `reverbs` | What an `SpuPreset` defeats |
//! | `scaling` | Graphs and group controls that scale nothing |
//! | `signals` | Values that nothing reads, and beats that nothing gives |
//! | `collisions` | Different names that the engine would take for one |

mod collisions;
mod game;
mod notes;
mod properties;
mod reverbs;
mod scaling;
mod signals;

use foldhash::HashSet;

use super::bus::Buses;
use super::project::Project;
use super::{Group, Object, Scene, Sound};
use crate::{Diagnostic, Span};

/// What has been built from a project.
pub(super) struct Built<'a> {
    pub sounds: &'a [Sound],
    /// The index of each sound's object.
    pub sound_objects: &'a [usize],
    pub buses: &'a Buses,
    pub groups: &'a [Group],
    pub scenes: &'a [Scene],
}

pub(super) fn warn(project: &mut Project, built: &Built) {
    let heard = heard(project, built);
    let mut doubts = Doubts::default();
    properties::check(project, built, &heard, &mut doubts);
    game::check(project, &heard, &mut doubts);
    notes::check(built, &heard, &mut doubts);
    reverbs::check(project, &mut doubts);
    scaling::check(built, &heard, &mut doubts);
    signals::check(project, built, &mut doubts);
    collisions::check(project, &mut doubts);
    project.diagnostics.append(&mut doubts.warnings);
}

/// The sounds with their indices and objects, but for templates, which their heirs may complete.
fn heard<'a>(project: &'a Project, built: &Built<'a>) -> Vec<Heard<'a>> {
    let objects = built
        .sound_objects
        .iter()
        .map(|&index| &project.objects[index]);
    let parent = |object: &'a Object| Some((object.kind.word, object.symbol("Inherit")?));
    let parents: HashSet<_> = objects.clone().filter_map(parent).collect();
    let all = (0..).zip(built.sounds).zip(objects);
    all.map(|((index, sound), object)| Heard {
        index,
        sound,
        object,
    })
    .filter(|Heard { sound, .. }| {
        has_audio(sound) || !parents.contains(&(sound.kind.word(), &sound.name))
    })
    .collect()
}

/// Whether it names samples, a patch or a song of its own.
fn has_audio(sound: &Sound) -> bool {
    let has_song = sound.midi.as_ref().is_some_and(|midi| midi.song.is_some());
    !sound.samples.is_empty() || sound.patch.is_some() || has_song
}

struct Heard<'a> {
    index: usize,
    sound: &'a Sound,
    object: &'a Object,
}

#[derive(Default)]
struct Doubts {
    warnings: Vec<Diagnostic>,
    /// The address of each text that has been warned of, with the advice that it got.
    given: HashSet<(usize, &'static str)>,
}

impl Doubts {
    /// Warns of a text once, however many heirs it reaches.
    fn add(&mut self, span: &Span, message: impl Into<String>, help: &'static str) {
        if self.given.insert((span.text().as_ptr().addr(), help)) {
            self.warnings
                .push(Diagnostic::warning(span, message).with_help(help));
        }
    }
}

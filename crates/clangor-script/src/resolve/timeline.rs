//! Turns a scene's `At` blocks into cues, following its emitters from start to end.

use foldhash::{HashMap, HashSet};

use super::cast::Cast;
use super::project::{Project, Use};
use super::{Boundary, Cue, Object, Scene, Target};
use crate::check::Setting;
use crate::schema::SCENE;
use crate::{Diagnostic, Symbol};

/// The actions that make, move, turn or remove emitters and listeners.
const NEVER_HELD: [&str; 8] = [
    "Listener",
    "MoveListener",
    "Face",
    "Place",
    "Move",
    "Aim",
    "Listen",
    "Remove",
];

/// An action, its time and the boundary that it waits for.
type Step<'a> = (f64, Option<Boundary>, &'a Setting);

pub(super) fn build(project: &mut Project, mut cast: Cast) -> Vec<Scene> {
    let mut scenes = Vec::new();
    for index in project.all(&SCENE) {
        let mut timeline = Timeline {
            project,
            index,
            cast: &mut cast,
            emitters: Vec::new(),
            indices: HashMap::default(),
            missing_emitters: Vec::new(),
            played: HashSet::default(),
            problems: Vec::new(),
        };
        scenes.push(timeline.scene());
        let Timeline {
            emitters,
            missing_emitters,
            problems,
            ..
        } = timeline;
        for problem in problems {
            project.report([index], problem);
        }
        let placed = emitters
            .into_iter()
            .filter(|emitter| emitter.state != State::NeverPlaced);
        let placed: Vec<_> = placed.map(|emitter| emitter.name).collect();
        project.report_missing("emitter", &missing_emitters, &placed);
    }
    cast.report(project, &scenes);
    scenes
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// No `Place` or `Move` in the scene names it.
    NeverPlaced,
    NotYetPlaced,
    Placed,
    Removed,
}

struct Emitter {
    name: Symbol,
    state: State,
}

/// Follows one scene from start to end.
pub(super) struct Timeline<'a, 'c> {
    pub project: &'a Project<'a>,
    pub index: usize,
    pub cast: &'a mut Cast<'c>,
    emitters: Vec<Emitter>,
    indices: HashMap<u32, usize>,
    missing_emitters: Vec<Use>,
    /// The indices of the sounds that have been played or queued so far.
    pub played: HashSet<usize>,
    pub problems: Vec<Diagnostic>,
}

impl<'a> Timeline<'a, '_> {
    fn scene(&mut self) -> Scene {
        let object = &self.project.objects[self.index];
        let duration = object.optional("Duration");
        let steps = self.steps(object, duration);
        let placings = steps
            .iter()
            .filter(|(.., step)| step.is("Place") || step.is("Move"));
        for name in placings.filter_map(|(.., step)| step.name(0)) {
            self.emitter(name, State::NotYetPlaced);
        }
        let cue = |&(time, on, step): &Step| {
            Some(Cue {
                time,
                on,
                action: self.action(step)?,
            })
        };
        let cues = steps.iter().filter_map(cue).collect();
        let emitters = self
            .emitters
            .iter()
            .map(|emitter| emitter.name.clone())
            .collect();
        Scene {
            name: object.name.clone(),
            duration,
            emitters,
            cues,
        }
    }

    /// Every action with its time, in the order in which they happen.
    fn steps(&mut self, object: &'a Object, duration: Option<f64>) -> Vec<Step<'a>> {
        let mut steps = Vec::new();
        for at in object.every("At") {
            let Some(time) = at.number(0) else { continue };
            if let Some(end) = duration.filter(|end| time > *end) {
                let message = format!("`At({time})` comes after the scene's `Duration` ({end})");
                self.problems.push(Diagnostic::warning(&at.span, message));
            }
            let on = at.choice(1).and_then(Boundary::named);
            for step in &at.block {
                let is_held = !NEVER_HELD.contains(&step.property.name);
                if let Some(boundary) = at.choice(1).filter(|_| !is_held) {
                    let message =
                        format!("`{}` does not wait for the {boundary}", step.property.name);
                    let warning = Diagnostic::warning(&step.span, message);
                    self.problems
                        .push(warning.with_help(format!("put it in an `At({time})` of its own")));
                }
                steps.push((time, on.filter(|_| is_held), &**step));
            }
        }
        steps.sort_by(|(a, ..), (b, ..)| a.total_cmp(b));
        steps
    }

    /// The emitter's index. If it is new, it starts in `state`.
    fn emitter(&mut self, name: &Symbol, state: State) -> usize {
        *self.indices.entry(name.hash()).or_insert_with(|| {
            self.emitters.push(Emitter {
                name: name.clone(),
                state,
            });
            self.emitters.len() - 1
        })
    }

    pub fn place(&mut self, name: &Symbol) -> usize {
        let index = self.emitter(name, State::Placed);
        self.emitters[index].state = State::Placed;
        index
    }

    pub fn remove(&mut self, name: &Symbol) -> usize {
        let index = self.standing(name);
        if self.emitters[index].state == State::Placed {
            self.emitters[index].state = State::Removed;
        }
        index
    }

    /// An emitter that should have a place by now.
    pub fn standing(&mut self, name: &Symbol) -> usize {
        let index = self.emitter(name, State::NeverPlaced);
        let when = match self.emitters[index].state {
            State::Placed => return index,
            State::NeverPlaced => {
                self.missing_emitters.push((name.clone(), self.index));
                return index;
            }
            State::NotYetPlaced => "before it is placed",
            State::Removed => "after it is removed",
        };
        let warning = Diagnostic::warning(name.span(), format!("emitter `{name}` is used {when}"));
        self.problems
            .push(warning.with_help("put a `Place` before this"));
        self.place(name)
    }

    /// A name is taken whole if it can be, and otherwise as `target/layer`.
    pub fn target(&mut self, name: &Symbol) -> Option<Target> {
        let is_known =
            self.indices.contains_key(&name.hash()) || self.cast.is_target(self.project, name);
        let Some(slash) = name.text().rfind('/').filter(|_| !is_known) else {
            return self.whole_target(name);
        };
        let target = self.whole_target(&name.part(0..slash))?;
        let layer = name.part(slash + 1..name.text().len());
        let has_layer = self.cast.has_layer(&target, &layer, self.index);
        has_layer.then(|| Target::Layer(Box::new(target), layer))
    }

    fn whole_target(&mut self, name: &Symbol) -> Option<Target> {
        let Some(&index) = self.indices.get(&name.hash()) else {
            return self.cast.target(self.project, name, self.index);
        };
        if self.emitters[index].state == State::NotYetPlaced {
            self.standing(name);
        }
        Some(Target::Emitter(index))
    }
}

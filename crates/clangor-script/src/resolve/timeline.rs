//! Turns a scene's `At` blocks into cues, looking up the names in them.

use std::collections::{HashMap, HashSet};

use super::cast::Cast;
use super::project::{Project, Use};
use super::{Action, Cue, Object, Scene, Sound, Target};
use crate::check::Setting;
use crate::schema::SCENE;
use crate::{Diagnostic, Symbol};

pub(super) fn build(project: &mut Project, sounds: &[Sound]) -> Vec<Scene> {
    let mut cast = Cast::new(sounds);
    let mut scenes = Vec::new();
    for index in project.all(&SCENE) {
        let mut timeline = Timeline {
            project,
            index,
            cast: &mut cast,
            emitters: Vec::new(),
            indices: HashMap::new(),
            missing_emitters: Vec::new(),
            played: HashSet::new(),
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
struct Timeline<'a, 'c> {
    project: &'a Project<'a>,
    index: usize,
    cast: &'a mut Cast<'c>,
    emitters: Vec<Emitter>,
    indices: HashMap<u32, usize>,
    missing_emitters: Vec<Use>,
    /// The indices of the sounds that have been played or queued so far.
    played: HashSet<usize>,
    problems: Vec<Diagnostic>,
}

impl<'a> Timeline<'a, '_> {
    fn scene(&mut self) -> Scene {
        let object = &self.project.objects[self.index];
        let duration = object.optional("Duration");
        let steps = self.steps(object, duration);
        let placings = steps
            .iter()
            .filter(|(_, step)| step.is("Place") || step.is("Move"));
        for name in placings.filter_map(|(_, step)| step.name(0)) {
            self.emitter(name, State::NotYetPlaced);
        }
        let cue = |&(time, step): &(f64, &Setting)| {
            Some(Cue {
                time,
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
    fn steps(&mut self, object: &'a Object, duration: Option<f64>) -> Vec<(f64, &'a Setting)> {
        let mut steps = Vec::new();
        for at in object.own.iter().filter(|setting| setting.is("At")) {
            let Some(time) = at.number(0) else { continue };
            if let Some(end) = duration.filter(|end| time > *end) {
                let message = format!("`At({time})` comes after the scene's `Duration` ({end})");
                self.problems.push(Diagnostic::warning(&at.span, message));
            }
            steps.extend(at.block.iter().map(|step| (time, &**step)));
        }
        steps.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        steps
    }

    fn action(&mut self, step: &Setting) -> Option<Action> {
        let number = |index| step.number(index).map(|value| value as f32);
        let point = |x: usize| Some([number(x)?, number(x + 1)?, number(x + 2)?]);
        let name = step.name(0);
        Some(match step.property.name {
            "Listener" => Action::Listener {
                position: point(0)?,
            },
            "MoveListener" => Action::MoveListener {
                to: point(0)?,
                seconds: step.number(3)?,
            },
            "Face" => Action::Face {
                degrees: number(0)?,
                seconds: step.number(1),
            },
            "Place" => Action::Place {
                emitter: self.place(name?),
                position: point(1)?,
            },
            "Move" => Action::Move {
                emitter: self.place(name?),
                to: point(1)?,
                seconds: step.number(4)?,
            },
            "Remove" => Action::Remove {
                emitter: self.remove(name?),
            },
            "Play" => Action::Play {
                sound: self.sound(name?),
                emitter: step.name(1).map(|name| self.standing(name)),
            },
            "PlayAt" => Action::PlayAt {
                sound: self.sound(name?),
                position: point(1)?,
            },
            "Queue" => self.queue(name?, step.name(1)?, step.number(2))?,
            "Skip" => Action::Skip {
                target: self.target(name?)?,
                seconds: step.number(1),
            },
            "SwitchTrack" => self.switch_track(name?, step.name(1)?, number(2)? > 0.0)?,
            "Stop" => Action::Stop {
                target: self.target(name?)?,
                seconds: step.number(1),
            },
            "Pause" => Action::Pause {
                target: self.target(name?)?,
                seconds: step.number(1),
            },
            "Resume" => Action::Resume {
                target: self.target(name?)?,
                seconds: step.number(1),
            },
            "Seek" => Action::Seek {
                target: self.target(name?)?,
                position: step.number(1)?,
            },
            "Gain" => Action::Gain {
                target: self.target(name?)?,
                value: number(1)?,
                seconds: step.number(2),
            },
            "Pitch" => Action::Pitch {
                target: self.target(name?)?,
                value: number(1)?,
                seconds: step.number(2),
            },
            "Pan" => Action::Pan {
                target: self.target(name?)?,
                value: number(1)?,
                seconds: step.number(2),
            },
            "FadeBus" => Action::FadeBus {
                bus: self.cast.bus(self.project, name?, self.index)?,
                gain: number(1)?,
                seconds: step.number(2),
            },
            other => {
                debug_assert!(step.property.unplayed.is_some(), "`{other}` has no action");
                return None;
            }
        })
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

    fn place(&mut self, name: &Symbol) -> usize {
        let index = self.emitter(name, State::Placed);
        self.emitters[index].state = State::Placed;
        index
    }

    fn remove(&mut self, name: &Symbol) -> usize {
        let index = self.standing(name);
        if self.emitters[index].state == State::Placed {
            self.emitters[index].state = State::Removed;
        }
        index
    }

    /// An emitter that should have a place by now.
    fn standing(&mut self, name: &Symbol) -> usize {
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

    /// An unknown sound keeps its action, so that the engine refuses it with a reason.
    fn sound(&mut self, name: &Symbol) -> Symbol {
        self.played.extend(self.cast.sound(name, self.index));
        name.clone()
    }

    fn queue(&mut self, sound: &Symbol, after: &Symbol, seconds: Option<f64>) -> Option<Action> {
        let earlier = self.cast.sound(after, self.index);
        let has_played = earlier.is_some_and(|earlier| self.played.contains(&earlier));
        if has_played {
            return Some(Action::Queue {
                sound: self.sound(sound),
                after: after.clone(),
                seconds,
            });
        }
        self.cast.sound(sound, self.index);
        if earlier.is_some() {
            let message = format!("the scene has not played `{after}` by this time");
            let error = Diagnostic::error(after.span(), message);
            self.problems
                .push(error.with_help("the new sound comes first, then the one that it follows"));
        }
        None
    }

    fn switch_track(&mut self, playlist: &Symbol, track: &Symbol, is_on: bool) -> Option<Action> {
        let exists = self.cast.has_track(playlist, track, self.index);
        exists.then(|| Action::SwitchTrack {
            playlist: playlist.clone(),
            track: track.clone(),
            is_on,
        })
    }

    fn target(&mut self, name: &Symbol) -> Option<Target> {
        let Some(&index) = self.indices.get(&name.hash()) else {
            return self.cast.target(name, self.index);
        };
        if self.emitters[index].state == State::NotYetPlaced {
            self.standing(name);
        }
        Some(Target::Emitter(index))
    }
}

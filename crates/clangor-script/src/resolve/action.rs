//! Turns one statement of a scene into an action.

use super::bus::low_pass;
use super::timeline::Timeline;
use super::{Action, BusControl, Control, Output, Value};
use crate::check::Setting;
use crate::schema::{BUS, FOLEY_GROUP, GROUP, Kind, PROFILE, REGION, SNAPSHOT, SPACE};
use crate::{Diagnostic, Symbol};

impl Timeline<'_, '_> {
    pub fn action(&mut self, step: &Setting) -> Option<Action> {
        let number = |index| step.float(index);
        let point = |index| step.point(index);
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
            "Play" | "PlayQueued" => Action::Play {
                is_queued: step.is("PlayQueued"),
                sound: self.sound(name?),
                emitter: step.name(1).map(|name| self.standing(name)),
                note: None,
            },
            "PlayNote" => Action::Play {
                is_queued: false,
                sound: self.sound(name?),
                emitter: step.name(3).map(|name| self.standing(name)),
                note: Some((number(1)? as u8, number(2)?)),
            },
            "Control" => {
                let word = step.choice(1)?;
                let control = Control::ALL
                    .into_iter()
                    .find(|control| control.word() == word)?;
                let (value, warning) =
                    super::controlling::clamp(control, control.range(), number(2)?, &step.span);
                self.problems.extend(warning);
                Action::Control {
                    target: self.target(name?)?,
                    control,
                    value,
                }
            }
            "Message" => Action::Message {
                target: self.target(name?)?,
                bytes: (1..=3).filter_map(number).map(|byte| byte as u8).collect(),
            },
            "SetVector" => Action::SetVector {
                emitter: self.standing(name?),
                name: step.name(1)?.clone(),
                vector: point(2)?,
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
            "ScaleGroup" => Action::ScaleGroup {
                group: self.cast.group(name?, self.index)?,
                output: Output::named(step.choice(1)?)?,
                factor: number(2)?,
                seconds: step.number(3),
            },
            "FadeBus" => self.set_bus(step, BusControl::Gain, number(1)?)?,
            "PitchBus" => self.set_bus(step, BusControl::Pitch, number(1)?)?,
            "LowPassBus" => self.set_bus(step, BusControl::LowPass, low_pass(step.number(1)))?,
            "HighPassBus" => self.set_bus(step, BusControl::HighPass, number(1)?)?,
            "MuteBus" => self.set_bus(step, BusControl::Mute, number(1)?)?,
            "SoloBus" => self.set_bus(step, BusControl::Solo, number(1)?)?,
            "PauseBus" => self.set_bus(step, BusControl::Pause, 1.0)?,
            "ResumeBus" => self.set_bus(step, BusControl::Pause, 0.0)?,
            "Snapshot" => Action::Snapshot {
                snapshot: self.existing(&SNAPSHOT, name?)?,
                weight: number(1)?,
                seconds: step.number(2),
            },
            "Set" => {
                let emitter = self.standing(name?);
                self.set(Some(emitter), step, 1)?
            }
            "Focus" => Action::Focus {
                is_on: number(0)? > 0.0,
            },
            "SwitchProfile" => Action::SwitchProfile {
                profile: self.existing(&PROFILE, name?)?,
            },
            "SetGlobal" => self.set(None, step, 0)?,
            "Unset" => Action::Unset {
                emitter: Some(self.standing(name?)),
                name: step.name(1)?.clone(),
            },
            "UnsetGlobal" => Action::Unset {
                emitter: None,
                name: name?.clone(),
            },
            "Aim" => Action::Aim {
                emitter: self.standing(name?),
                degrees: number(1)?,
                seconds: step.number(2),
            },
            "Listen" => Action::Listen {
                emitter: self.standing(name?),
                is_on: number(1)? > 0.0,
            },
            "Enter" => Action::Enter {
                emitter: step.name(1).map(|name| self.standing(name)),
                space: Some(self.existing(&SPACE, name?)?),
            },
            "Leave" => Action::Enter {
                space: None,
                emitter: name.map(|name| self.standing(name)),
            },
            "Occlude" => Action::Occlude {
                emitter: self.standing(name?),
                amount: number(1)?,
                seconds: step.number(2),
            },
            "Obstruct" => Action::Obstruct {
                emitter: self.standing(name?),
                amount: number(1)?,
                seconds: step.number(2),
            },
            "Foley" => self.foley(step)?,
            "Region" => Action::Region {
                region: self.existing(&REGION, name?)?,
                side: step.name(1)?.clone(),
                reinforcements: number(2)?,
                centre: point(3)?,
                seconds: step.number(6)?,
            },
            "EnableGroup" => Action::EnableGroup {
                group: self.existing(&GROUP, name?)?,
                is_on: number(1)? > 0.0,
            },
            other => {
                debug_assert!(false, "`{other}` has no action");
                return None;
            }
        })
    }

    /// The name, if an object has it. One that none has was reported with the other references.
    fn existing(&self, kind: &Kind, name: &Symbol) -> Option<Symbol> {
        self.project.find(kind.word, name).map(|_| name.clone())
    }

    fn set_bus(&self, step: &Setting, control: BusControl, value: f32) -> Option<Action> {
        Some(Action::SetBus {
            bus: self.existing(&BUS, step.name(0)?)?,
            control,
            value,
            seconds: step.number(if control == BusControl::Pause { 1 } else { 2 }),
        })
    }

    /// `first` is the index of the argument that names the value.
    fn set(&mut self, emitter: Option<usize>, step: &Setting, first: usize) -> Option<Action> {
        let value = Value::of(step, first + 1)?;
        let mut seconds = step.number(first + 2);
        if let Value::Word(word) = &value
            && seconds.take().is_some_and(|seconds| seconds > 0.0)
        {
            let warning = Diagnostic::warning(word.span(), "only a number can change over time");
            self.problems
                .push(warning.with_label("this word is set at once"));
        }
        Some(Action::Set {
            emitter,
            name: step.name(first)?.clone(),
            value,
            seconds,
        })
    }

    /// An unknown sound keeps its action, so that the engine refuses it with a reason.
    fn sound(&mut self, name: &Symbol) -> Symbol {
        self.played
            .extend(self.cast.sound(self.project, name, self.index));
        name.clone()
    }

    fn queue(&mut self, sound: &Symbol, after: &Symbol, seconds: Option<f64>) -> Option<Action> {
        let earlier = self.cast.sound(self.project, after, self.index);
        let has_played = earlier.is_some_and(|earlier| self.played.contains(&earlier));
        if has_played {
            return Some(Action::Queue {
                sound: self.sound(sound),
                after: after.clone(),
                seconds,
            });
        }
        self.cast.sound(self.project, sound, self.index);
        if earlier.is_some() {
            let message = format!("the scene has not played `{after}` by this time");
            let error = Diagnostic::error(after.span(), message);
            self.problems
                .push(error.with_help("the new sound comes first, then the one that it follows"));
        }
        None
    }

    fn foley(&mut self, step: &Setting) -> Option<Action> {
        let emitter = step.name(3).map(|name| self.standing(name));
        let surface = self.existing(&FOLEY_GROUP, step.name(0)?)?;
        let (class, event) = (step.name(1)?.clone(), step.name(2)?.clone());
        let member = self.cast.foley(&surface, &class, self.index)?;
        if !member
            .events
            .iter()
            .any(|(known, _)| *known == event.hash())
        {
            let message = format!("`{}` has no sound for `{event}`", member.name);
            let warning = Diagnostic::warning(event.span(), message).with_label("nothing plays");
            self.problems
                .push(warning.with_related(member.name.span(), "add it to this"));
        }
        Some(Action::Foley {
            surface,
            class,
            event,
            emitter,
        })
    }

    fn switch_track(&mut self, playlist: &Symbol, track: &Symbol, is_on: bool) -> Option<Action> {
        let exists = self.cast.has_track(playlist, track, self.index);
        exists.then(|| Action::SwitchTrack {
            playlist: playlist.clone(),
            track: track.clone(),
            is_on,
        })
    }
}

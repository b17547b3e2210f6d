//! What a watcher does with the value that it has read: its rule, and the plays and controls that follow.

use std::mem;

use clangor_script::{Combine, Deed, Rule, Sink, Value};

use super::Director;
use super::instance::Instance;
use super::watch::Cell;
use super::watching::Poll;
use crate::channel::Act;
use crate::value::Datum;
use crate::{Outcome, Reason};

fn datum(value: &Value) -> Datum {
    match value {
        Value::Number(number) => Datum::Number(*number),
        Value::Word(word) => Datum::Word(word.hash()),
    }
}

impl Director {
    /// Returns whether it has fired. A scale does when its result moves.
    pub(super) fn apply_rule(
        &mut self,
        poll: &mut Poll,
        rule: &Rule,
        cell: &mut Cell,
        value: Datum,
    ) -> bool {
        let before = cell.known.replace(value);
        let deeds =
            match (rule, value) {
                (
                    Rule::Scale {
                        range: [from, to],
                        drives,
                        ..
                    },
                    Datum::Number(number),
                ) => {
                    let part = ((number - from) / (to - from)).clamp(0.0, 1.0);
                    cell.known = Some(Datum::Number(part));
                    for &(sink, [first, last]) in drives {
                        self.write(poll, sink, first * (1.0 - part) + last * part);
                    }
                    return before.is_some() && before != cell.known;
                }
                (
                    Rule::Trigger {
                        threshold,
                        hysteresis,
                        rise,
                        fall,
                    },
                    Datum::Number(number),
                ) => {
                    let is_above = number
                        > if cell.is_risen {
                            threshold - hysteresis
                        } else {
                            *threshold
                        };
                    (mem::replace(&mut cell.is_risen, is_above) != is_above)
                        .then_some(if is_above { rise } else { fall })
                }
                (Rule::Delta(least, deeds), _) => {
                    let has_moved = before.is_some_and(|before| before.distance_to(value) > *least);
                    if !has_moved {
                        cell.known = before.or(Some(value));
                    }
                    has_moved.then_some(deeds)
                }
                _ if before == Some(value) => None,
                (Rule::Match(wanted, deeds), _) => (datum(wanted) == value).then_some(deeds),
                (Rule::Enter(state, deeds), _) => {
                    (before.is_some() && datum(state) == value).then_some(deeds)
                }
                (Rule::Leave(state, deeds), _) => (before == Some(datum(state))).then_some(deeds),
                (Rule::Scale { .. } | Rule::Trigger { .. }, _) => None,
            };
        deeds
            .into_iter()
            .flat_map(|deeds| deeds.iter())
            .for_each(|deed| self.carry_out(poll, deed));
        deeds.is_some()
    }

    fn carry_out(&mut self, poll: &mut Poll, deed: &Deed) {
        let (index, frame) = (poll.index, poll.frame);
        match *deed {
            Deed::Play(place) => {
                let is_it = |part: u32| {
                    self.instances[part].layer == Some(place as u16) && self.lasts(part)
                };
                if !self.instances.parts(index).any(is_it) {
                    self.play_part(index, place, &poll.watch.controls[place].1, frame, None);
                }
            }
            Deed::PlayAt(place, ref name) => {
                let given = match name
                    .as_ref()
                    .and_then(|name| self.value(index, name.hash(), frame))
                {
                    Some(Datum::Vector(vector)) => self.plan.axes.vector(vector, self.plan.unit),
                    _ => None,
                };
                let point = given.unwrap_or(self.motion(self.instances[index].anchor).position);
                self.play_part(
                    index,
                    place,
                    &poll.watch.controls[place].1,
                    frame,
                    Some(point),
                );
            }
            Deed::Stop(place, fade) => {
                let fade = fade.map(|seconds| self.frames(seconds.into()) as u32);
                self.with_plays(index, place, |director, part| {
                    director.stop_part(part, frame, fade, Outcome::Ended(Reason::Stopped))
                });
            }
            Deed::Set(sink, value) => {
                self.write(poll, sink, value);
                if matches!(sink, Sink::Input(..)) {
                    self.run_mixers(poll);
                }
            }
        }
    }

    pub(super) fn run_mixers(&mut self, poll: &mut Poll) {
        for (place, mixer) in poll.written.mixers.iter().enumerate() {
            let inputs = poll.watch.inputs[place].iter().map(|(_, value)| *value);
            let value = match mixer.combine {
                Combine::Sum => inputs.sum(),
                Combine::Product => inputs.product(),
                Combine::Min => inputs.fold(f32::MAX, f32::min),
                Combine::Max => inputs.fold(f32::MIN, f32::max),
                Combine::Average => inputs.sum::<f32>() / mixer.inputs.len() as f32,
            };
            mixer
                .outputs
                .iter()
                .for_each(|&sink| self.write(poll, sink, value));
        }
    }

    fn write(&mut self, poll: &mut Poll, sink: Sink, value: f32) {
        match sink {
            _ if !value.is_finite() => {}
            Sink::Input(mixer, input) => poll.watch.inputs[mixer][input].1 = value,
            Sink::Control(place, control) => {
                let (value, frame) = (
                    value.clamp(*control.range().start(), *control.range().end()),
                    poll.frame,
                );
                if poll.watch.controls[place].1[control as usize].replace(value) != Some(value) {
                    self.with_plays(poll.index, place, |director, part| {
                        director.act(part, Act::Set(control, value), frame, None)
                    });
                }
            }
        }
    }

    fn with_plays(&mut self, index: u32, place: usize, mut visit: impl FnMut(&mut Self, u32)) {
        self.with_parts(index, |director, part| {
            if director.instances[part].layer == Some(place as u16) {
                visit(director, part);
            }
        });
    }

    /// Notes for the audit that the game sets a control of a play, if a watcher has set it too.
    pub(super) fn note_clash(&mut self, index: u32, act: Act) {
        let &Instance {
            parent: Some(parent),
            layer: Some(place),
            sound,
            ..
        } = &self.instances[index]
        else {
            return;
        };
        if let Act::Set(control, _) = act
            && self.is_watching(&self.instances[parent])
            && let Some(Some(watch)) = self.instances.watch(parent)
            && watch.controls[usize::from(place)].1[control as usize].is_some()
        {
            self.plan.tallies.sound(sound).note_clash(control);
        }
    }
}

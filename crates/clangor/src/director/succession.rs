use std::mem;
use std::sync::Arc;

use clangor_dsp::Position;
use clangor_script::Sound;

use super::Director;
use super::buses::Buses;
use super::choice::{Choices, Roll};
use super::instance::{Instance, Material};
use crate::channel::Anchor;
use crate::name::Key;
use crate::plan::Plan;
use crate::{Outcome, Reason};

/// Seconds over which playing sounds glide to a new plan's values.
const CHANGEOVER: f64 = 0.05;

/// A new plan with its state allocated, and the way to it from the one before. After the swap it holds
/// the old plan and state, to be freed on the game's side.
pub(crate) struct Succession {
    plan: Arc<Plan>,
    choices: Choices,
    buses: Buses,
    /// For each sound and each bus of the old plan, its place in the new one.
    new_sounds: Vec<Option<Heir>>,
    new_buses: Vec<Option<usize>>,
}

struct Heir {
    index: usize,
    /// For each entry of the old sound's list, its place in the new one's.
    entries: Vec<Option<usize>>,
}

impl Heir {
    fn find(old: &Sound, plan: &Plan) -> Option<Self> {
        let index = plan.sound_index(Key {
            hash: old.name.hash(),
            kind: Some(old.kind),
        })?;
        let new = &plan.sounds[index].samples;
        // Most entries have not moved, so the search for each begins where it was.
        let find = |(place, entry): (usize, &clangor_script::SampleChoice)| {
            (0..new.len())
                .map(|later| (place + later) % new.len())
                .find(|&at| new[at].name == entry.name)
        };
        Some(Self {
            index,
            entries: old.samples.iter().enumerate().map(find).collect(),
        })
    }
}

impl Succession {
    pub fn new(old: &Plan, plan: Arc<Plan>) -> Self {
        Self {
            choices: Choices::new(&plan),
            buses: Buses::new(&plan),
            new_sounds: old
                .sounds
                .iter()
                .map(|sound| Heir::find(sound, &plan))
                .collect(),
            new_buses: old
                .buses
                .iter()
                .map(|bus| plan.bus_index(bus.name.hash()))
                .collect(),
            plan,
        }
    }
}

impl Director {
    pub(super) fn succeed(&mut self, next: &mut Succession) {
        // Sounds that are over, or gone from the new plan, end while the old one is still in force.
        self.for_each_started(|director, index| {
            director.drop_waiting_parts(index);
            if director.catch_up(index, director.now)
                && next.new_sounds[director.instances[index].sound].is_none()
            {
                director.end(index, director.now, Outcome::Ended(Reason::Unloaded), 0);
            }
        });

        for (old, heir) in self.choices.0.iter().zip(&next.new_sounds) {
            heir.as_ref()
                .inspect(|heir| next.choices.0[heir.index].inherit(old, &heir.entries));
        }
        for (old, new) in self.buses.0.iter().zip(&next.new_buses) {
            new.inspect(|&new| next.buses.0[new].fader = old.fader);
        }
        mem::swap(&mut self.plan, &mut next.plan);
        mem::swap(&mut self.choices, &mut next.choices);
        mem::swap(&mut self.buses, &mut next.buses);
        self.buses.0[0].arrival = self.now + self.smoothing(CHANGEOVER);
        self.buses.multiply_out(&self.plan, self.block_end());

        // Every index is mended before any instance looks for a voice, since that consults the others.
        self.for_each_started(|director, index| {
            let instance = &mut director.instances[index];
            let Some(heir) = &next.new_sounds[instance.sound] else {
                return;
            };
            instance.sound = heir.index;
            instance.fixed = instance.fixed.filter(|_| director.plan.is_fixed_at_start);
            if let Material::Playlist {
                last: Some(turn), ..
            } = &mut instance.material
            {
                turn.track = heir
                    .entries
                    .get(turn.track as usize)
                    .copied()
                    .flatten()
                    .map_or(turn.track, |at| at as u32);
            }
        });
        self.for_each_started(Self::adopt_sample);

        self.instances.forget_rankings();
        while self.instances.voiced().len() > self.plan.profile.voices as usize
            && let Some((weakest, _)) = self.instances.weakest_voiced()
        {
            self.make_virtual(weakest, self.now, Reason::VoiceLimit, 0);
        }
    }

    /// Visits every instance that has started, parts included.
    fn for_each_started(&mut self, visit: impl FnMut(&mut Self, u32)) {
        self.instances.targets.clear();
        self.instances.target_all(Instance::has_started);
        self.visit_targets(visit);
    }

    /// Crossfades an instance whose audio or loop has changed, at the same time into the sample.
    /// A loop whose sample has left the list takes another; a one-shot finishes with the one it has.
    fn adopt_sample(&mut self, index: u32) {
        let instance = &mut self.instances[index];
        let sound = &self.plan.sounds[instance.sound];
        let is_leaving = instance.handed_over.is_some()
            || sound.looping && matches!(instance.anchor, Anchor::Orphan(..));
        let Some(old) = instance
            .run
            .clone()
            .filter(|run| !is_leaving && !run.source.is_pushed())
        else {
            return;
        };
        let loops = sound.looping && instance.parent.is_none();
        let new = if instance.sample == 0 {
            self.plan.file(&instance.material).map(|(_, source)| source)
        } else {
            let roll = Roll {
                frame: self.now,
                rate: self.rate,
                dice: instance.dice,
            };
            let another = || {
                self.choices.0[instance.sound]
                    .picks(sound, roll)
                    .ok()
                    .filter(|_| loops)
            };
            if let Some(place) = sound
                .samples
                .iter()
                .position(|entry| entry.name.hash() == instance.sample)
                .or_else(another)
            {
                (instance.sample, instance.entry_gain) =
                    (sound.samples[place].name.hash(), sound.samples[place].gain);
            }
            self.plan.source(sound, instance.sample)
        };
        let Some(new) = new.or((!loops).then_some(&old.source)) else {
            return self.end(index, self.now, Outcome::Ended(Reason::MissingSample), 0);
        };
        let new = self.run_for(index, new.clone());
        if old.is_like(&new) {
            return;
        }

        self.release_voice(index, self.now);
        self.close_stream(index);
        let instance = &mut self.instances[index];
        instance.advance(self.now);
        let position = instance.playhead.position;
        let (frame, rates) = (
            old.fold(position.frames_played()),
            [old.source.rate(), new.source.rate()],
        );
        instance.playhead.position = if rates[0] == rates[1] {
            position.with_frame(frame)
        } else {
            Position::at((frame as f64 * rates[1] / rates[0]) as u64)
        };
        instance.run = Some(new);
        if self.catch_up(index, self.now) {
            self.review(index, self.now);
        }
    }
}

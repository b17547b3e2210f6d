use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::mem;
use std::sync::Arc;

use clangor_dsp::Position;
use clangor_script::{Sound, SoundKind, Symbol};

use super::Director;
use super::buses::Buses;
use super::choice::{Choices, Roll};
use super::instance::Material;
use super::instance::Memo;
use super::limits::Rosters;
use super::music::keeps_time;
use super::shaping::Scalings;
use super::slots::Slots;
use crate::atlas::Atlas;
use crate::channel::Anchor;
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
    scalings: Scalings,
    rosters: Rosters,
    slots: Slots,
    /// For each sound, bus, group and snapshot of the old plan, its place in the new one.
    new_sounds: Vec<Option<Heir>>,
    new_buses: Vec<Option<usize>>,
    new_groups: Vec<Option<usize>>,
    new_snapshots: Vec<Option<usize>>,
    /// The layers that each sound of the new plan has gained, if it has any.
    added_layers: BTreeMap<usize, Vec<usize>>,
}

struct Heir {
    index: usize,
    /// For each entry of the old sound's list, its place in the new one's.
    entries: Vec<Option<usize>>,
    /// The same for its layers or cases.
    parts: Vec<Option<usize>>,
    /// Whether it has the same score, or still none.
    has_same_score: bool,
}

impl Heir {
    fn find(old_plan: &Plan, old_index: usize, plan: &Plan) -> Option<Self> {
        let index = plan.sound_index(old_plan.key(old_index))?;
        let (old, new) = (&old_plan.sounds[old_index], &plan.sounds[index]);
        Some(Self {
            index,
            has_same_score: old_plan.instruments.score(old_index) == plan.instruments.score(index),
            entries: places(entries(old), entries(new)),
            parts: places(parts(old_plan, old), parts(plan, new)),
        })
    }
}

fn entries(sound: &Sound) -> impl ExactSizeIterator<Item = &Symbol> + Clone {
    sound.samples.iter().map(|entry| &entry.name)
}

fn parts<'a>(
    plan: &'a Plan,
    sound: &'a Sound,
) -> impl ExactSizeIterator<Item = impl Eq + Hash> + Clone {
    sound
        .parts
        .iter()
        .map(|part| (&part.name, plan.key(part.sound)))
}

/// Where each entry of an old list is in a new one. Of several that are alike, it takes the next from where it was.
fn places<T: Eq + Hash>(
    old: impl ExactSizeIterator<Item = T> + Clone,
    new: impl Iterator<Item = T> + Clone,
) -> Vec<Option<usize>> {
    if old.clone().eq(new.clone()) {
        return (0..old.len()).map(Some).collect();
    }
    let mut alike = HashMap::<_, Vec<_>>::new();
    for (place, entry) in new.enumerate() {
        alike.entry(entry).or_default().push(place);
    }
    let find = |(place, entry)| {
        let places = alike.get(&entry)?;
        Some(places[places.partition_point(|&at| at < place) % places.len()])
    };
    old.enumerate().map(find).collect()
}

impl Succession {
    pub fn new(old: &Plan, plan: Arc<Plan>) -> Self {
        let new_sounds: Vec<_> = (0..old.sounds.len())
            .map(|sound| Heir::find(old, sound, &plan))
            .collect();
        let added = |heir: &Heir| {
            let sound = &plan.sounds[heir.index];
            let is_layered = matches!(sound.kind, SoundKind::Layered | SoundKind::Parameterized);
            let places = (0..sound.parts.len())
                .filter(|place| is_layered && !heir.parts.contains(&Some(*place)));
            Some((heir.index, places.collect::<Vec<_>>())).filter(|(_, places)| !places.is_empty())
        };
        Self {
            added_layers: new_sounds.iter().flatten().filter_map(added).collect(),
            new_sounds,
            choices: Choices::new(&plan),
            buses: Buses::new(&plan),
            scalings: Scalings::new(&plan),
            rosters: Rosters::new(&plan),
            slots: Slots::new(&plan),
            new_buses: old
                .buses
                .iter()
                .map(|bus| plan.bus_indices.get(bus.name.hash()))
                .collect(),
            new_groups: old
                .groups
                .iter()
                .map(|group| plan.group_indices.get(group.name.hash()))
                .collect(),
            new_snapshots: old
                .snapshots
                .iter()
                .map(|it| plan.snapshot_indices.get(it.name.hash()))
                .collect(),
            plan,
        }
    }
}

impl Director {
    pub(super) fn succeed(&mut self, next: &mut Succession, atlas: &mut Atlas) {
        self.drop_what_is_gone(next);
        self.hand_on_state(next);
        mem::swap(&mut self.plan, &mut next.plan);
        mem::swap(&mut self.choices, &mut next.choices);
        mem::swap(&mut self.buses, &mut next.buses);
        mem::swap(&mut self.scalings, &mut next.scalings);
        mem::swap(&mut self.rosters, &mut next.rosters);
        mem::swap(&mut self.slots, &mut next.slots);
        mem::swap(&mut self.atlas, atlas);
        self.buses.states[0].mix.arrival = self.now + self.smoothing(CHANGEOVER);
        self.work_out_buses();
        self.locate_listeners();

        // Every index is mended before any instance looks for a voice, since that consults the others.
        self.mend_indices(next);
        self.instances.target_started();
        self.instances.sort_targets_by_age();
        self.visit_targets(Self::adopt_rules);
        self.for_each_started(Self::adopt_sample);
        if !next.added_layers.is_empty() {
            self.for_each_started(|director, index| director.add_layers(index, &next.added_layers));
        }
        self.follow_paused_buses(self.now);

        self.instances.forget_rankings();
        while self.is_ranked()
            && self.instances.voiced().len() > self.plan.profile.voices as usize
            && let Some((weakest, _)) = self.instances.weakest_voiced()
        {
            self.make_virtual(weakest, self.now, Reason::VoiceLimit, 0);
        }
    }

    /// Sounds and layers that are over, or gone from the new plan, end while the old one is still in force.
    fn drop_what_is_gone(&mut self, next: &Succession) {
        let unloaded = Outcome::Ended(Reason::Unloaded);
        for index in self.instances.slots() {
            let instance = &self.instances[index];
            if instance.is_playlist() {
                self.discard_waiting_parts(index);
            } else if instance.container().is_some() {
                let heir = next.new_sounds[instance.sound].as_ref();
                let is_switch = self.plan.sounds[instance.sound].kind == SoundKind::Switch;
                // The name of one that has not started may now mean another sound.
                let meaning = next.plan.sound_index(instance.name);
                if !instance.has_started() && heir.is_none_or(|heir| Some(heir.index) != meaning) {
                    self.discard_waiting_parts(index);
                    self.instances[index].material = Material::List;
                    continue;
                }
                let Some(heir) = heir else { continue };
                if !heir.has_same_score {
                    // The new score may never release what the old one struck.
                    self.let_go(index, self.now);
                }
                self.with_parts(index, |director, part| {
                    let instance = &director.instances[part];
                    match instance
                        .layer
                        .and_then(|layer| heir.parts[usize::from(layer)])
                    {
                        Some(_) => {}
                        None if instance.note().is_some() => {}
                        None if !instance.has_started() => director.discard(part),
                        // What a switch has chosen plays on, whatever it would choose now.
                        None if is_switch => director.instances[part].layer = None,
                        None => director.end(part, director.now, unloaded, 0),
                    }
                });
            }
        }
        self.for_each_started(|director, index| {
            if director.catch_up(index, director.now)
                && next.new_sounds[director.instances[index].sound].is_none()
            {
                director.end(index, director.now, unloaded, 0);
            }
        });
    }

    fn hand_on_state(&mut self, next: &mut Succession) {
        for (old, heir) in self.choices.0.iter().zip(&next.new_sounds) {
            heir.as_ref()
                .inspect(|heir| next.choices.0[heir.index].inherit(old, &heir.entries));
        }
        for (old, new) in next.new_buses.iter().enumerate() {
            new.inspect(|&new| next.buses.inherit(new, &self.buses, old));
        }
        for (old, new) in self.buses.snapshots.iter().zip(&next.new_snapshots) {
            new.inspect(|&new| next.buses.snapshots[new] = *old);
        }
        for (old, new) in self.scalings.0.iter().zip(&next.new_groups) {
            new.inspect(|&new| next.scalings.0[new] = *old);
        }
        self.voices.reroute(|bus| next.new_buses[bus].unwrap_or(0));
        self.racks.reroute(|bus| next.new_buses[bus].unwrap_or(0));
    }

    fn mend_indices(&mut self, next: &Succession) {
        let is_same_law = self.plan.profile.law == next.plan.profile.law;
        for index in self.instances.slots() {
            let instance = &self.instances[index];
            if let Some((parent, layer)) = instance.parent.zip(instance.layer) {
                let heir = next.new_sounds[self.instances[parent].sound].as_ref();
                let place = heir.and_then(|heir| heir.parts[usize::from(layer)]);
                self.instances[index].layer = place.map(|place| place as u16);
            }
        }
        for index in self.instances.slots() {
            let instance = &mut self.instances[index];
            // One that has not been cast has no index yet, and gets one before it is needed.
            let heir = next.new_sounds.get(instance.sound).and_then(Option::as_ref);
            instance.sound = heir.map_or(0, |heir| heir.index);
            let new_score = heir
                .filter(|heir| !heir.has_same_score)
                .and_then(|heir| self.plan.instruments.score(heir.index));
            if let Some(score) = new_score.filter(|_| instance.container().is_some()) {
                instance.advance(self.now);
                let seconds = instance.playhead.position.to_f64() / self.rate;
                let time = if self.plan.sounds[instance.sound].looping {
                    score.fold(seconds)
                } else {
                    seconds
                };
                (instance.playhead.position, instance.told) = (
                    Position::near(time * self.rate),
                    score.first_from(time) as u64,
                );
            }
            instance.is_enrolled = false;
            if !is_same_law {
                instance.memo = Memo::Nothing;
            }
            if let (
                Material::Playlist {
                    last: Some(turn), ..
                },
                Some(heir),
            ) = (&mut instance.material, heir)
            {
                let place = heir.entries.get(turn.track as usize).copied().flatten();
                turn.track = place.map_or(turn.track, |at| at as u32);
            }
        }
    }

    /// Counts an instance against the new limits, and has it looked at if its sound now needs that.
    fn adopt_rules(&mut self, index: u32) {
        self.stir(index, self.now, 0);
        let instance = &mut self.instances[index];
        if !self.plan.sounds[instance.sound].is_open_ended()
            && (keeps_time(&self.plan.sounds[instance.sound]) || instance.container().is_some())
        {
            instance.advance(self.now);
            instance.told = instance
                .told
                .max(instance.playhead.position.frames_played());
            self.instances.tend(index);
        }
        if !self.instances[index].is_stopping()
            && let Err(reason) = self.enrol(index, self.now)
        {
            self.stop(index, self.now, None, Outcome::Stolen(reason), 0);
        }
        // One that finds no slot waits for one, so that a change of profile ends no loop.
        if self.instances[index].voice.is_some()
            && let Err(reason) = self.claim_slot(index, self.now)
        {
            self.make_virtual(index, self.now, reason, 0);
        }
    }

    /// Gives a playing sound its new layers: those that loop, and those whose time is yet to come.
    fn add_layers(&mut self, index: u32, added: &BTreeMap<usize, Vec<usize>>) {
        let instance = &self.instances[index];
        let is_leaving = matches!(instance.anchor, Anchor::Emitter(emitter) if self.bodies.body(emitter).is_removed);
        if instance.container().is_none() || instance.is_stopping() || is_leaving {
            return;
        }
        for &place in added.get(&instance.sound).into_iter().flatten() {
            let instance = &mut self.instances[index];
            instance.advance(self.now);
            let (layer, age) = (
                &self.plan.sounds[instance.sound].parts[place],
                instance.playhead.position.to_f64() / self.rate,
            );
            if self.plan.sounds[layer.sound].is_endless || f64::from(layer.delay) > age {
                self.add_part(index, place);
                self.instances[index]
                    .container_mut()
                    .into_iter()
                    .for_each(|it| it.has_cues = true);
                self.instances.tend(index);
            }
        }
    }

    /// Crossfades an instance whose audio or loop has changed, at the same time into the sample.
    /// A loop whose sample has left the list takes another; a one-shot finishes with the one it has.
    fn adopt_sample(&mut self, index: u32) {
        // A note finishes with the zone that it has.
        if self.instances[index].note().is_some() {
            self.articulate(index);
            return;
        }
        let instance = &mut self.instances[index];
        let sound = &self.plan.sounds[instance.sound];
        let is_leaving = instance.handed_over.is_some()
            || sound.looping
                && matches!(instance.anchor, Anchor::Emitter(emitter) if self.bodies.body(emitter).is_removed);
        let Some(old) = instance
            .run
            .clone()
            .filter(|run| !is_leaving && !run.source.is_pushed())
        else {
            return;
        };
        let loops = sound.looping && !instance.is_track();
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
                    .picks(sound, roll, &self.plan.profile)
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
        (instance.run, instance.told) = (Some(new), instance.playhead.position.frames_played());
        if self.catch_up(index, self.now) {
            self.review(index, self.now);
        }
    }
}

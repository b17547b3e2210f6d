//! A sound's properties as one instance has them now: after its deviations, the game's controls, its
//! groups and its graphs.

use clangor_script::{Control, Falloff, Mapping, Output, Sound, hash};

use super::Director;
use super::buses::{OPEN_HIGH_PASS, OPEN_LOW_PASS};
use super::glide::Glide;
use super::instance::Instance;
use crate::channel::Anchor;
use crate::law::modern::scaled_roll;
use crate::plan::Plan;
use crate::value::Datum;

/// The values that the engine gives to graphs, unless the game does.
pub(crate) const TIME: u32 = hash("time");
pub(crate) const DISTANCE: u32 = hash("distance");
/// No product of factors is greater, so that any number of them stays finite.
const MAX_FACTOR: f32 = 1e6;
/// The least pitch that graphs can give.
const LOWEST_PITCH: f32 = 0.1;

/// The game's factors for one group, by [`Output`].
#[derive(Clone, Copy)]
pub(super) struct Scaling {
    factors: [Glide; Output::ALL.len()],
    is_used: bool,
    /// Its voices should take until this frame to follow a jump.
    arrival: u64,
}

/// In the order of the plan's groups.
pub(super) struct Scalings(pub Box<[Scaling]>);

impl Scalings {
    pub fn new(plan: &Plan) -> Self {
        let neutral = Scaling {
            factors: [Glide::steady(1.0); _],
            is_used: false,
            arrival: 0,
        };
        Self(vec![neutral; plan.groups.len()].into())
    }
}

/// What the game and the groups ask of an instance, through all that it is a part of.
#[derive(Clone, Copy, Default)]
pub(super) struct Controls {
    pub gain: f32,
    pub pitch: f32,
    pub pan: f32,
    pub arrival: u64,
    /// Whether a layer's graphs, a group's factors or a touch apply as well.
    pub is_scaled: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Shaping {
    pub controls: Controls,
    pub gain: f32,
    pub pitch: f32,
    pub pan: f32,
    pub reverb_gain: f32,
    pub low_pass: f32,
    pub high_pass: f32,
    pub brightness: Option<f32>,
    pub falloff: Falloff,
}

impl Shaping {
    fn dim(&mut self, factor: f32) {
        self.brightness = Some(self.brightness.unwrap_or(1.0) * factor);
    }
}

/// The products of everything that scales each [`Output`], if anything does.
#[derive(Default)]
struct Factors([Option<f32>; Output::ALL.len()]);

impl Factors {
    fn scale(&mut self, output: Output, factor: f32) {
        let least =
            if output == Output::Pan || output == Output::RollOff || output == Output::RollIn {
                -MAX_FACTOR
            } else {
                0.0
            };
        self.0[output as usize] = Some((self.of(output) * factor).clamp(least, MAX_FACTOR));
    }

    fn of(&self, output: Output) -> f32 {
        self.0[output as usize].unwrap_or(1.0)
    }

    fn has(&self, output: Output) -> bool {
        self.0[output as usize].is_some()
    }

    fn apply(&self, shaping: &mut Shaping) {
        let old = shaping.falloff;
        let max_distance = old.max_distance * self.of(Output::MaxDistance);
        // A sound that is not cut off early has its `MuteDistance` follow its `MaxDistance`.
        let follows = old.mute_distance >= old.max_distance && !self.has(Output::MuteDistance);
        let mute_distance = if follows {
            max_distance
        } else {
            old.mute_distance * self.of(Output::MuteDistance)
        };
        shaping.falloff = Falloff {
            roll_in: scaled_roll(old.roll_in, self.of(Output::RollIn)),
            roll_in_distance: old.roll_in_distance * self.of(Output::RollInDistance),
            min_distance: old.min_distance * self.of(Output::MinDistance),
            mute_distance: mute_distance.min(max_distance),
            max_distance,
            roll_off: scaled_roll(old.roll_off, self.of(Output::RollOff)),
        };
        shaping.gain *= self.of(Output::Gain);
        shaping.pitch *= self.of(Output::Pitch);
        shaping.pan *= self.of(Output::Pan);
        shaping.reverb_gain *= self.of(Output::ReverbGain);
        if self.has(Output::Brightness) {
            shaping.dim(self.of(Output::Brightness));
        }
        if self.has(Output::LowPass) {
            shaping.low_pass = shaping.low_pass.min(OPEN_LOW_PASS) * self.of(Output::LowPass);
        }
        if self.has(Output::HighPass) {
            shaping.high_pass = shaping.high_pass.max(OPEN_HIGH_PASS) * self.of(Output::HighPass);
        }
    }
}

impl Director {
    pub(super) fn scale_group(
        &mut self,
        name: u32,
        output: Output,
        factor: f32,
        frame: u64,
        over: Option<u32>,
    ) {
        let arrival = self.settling(frame);
        if let Some(group) = self.plan.group_indices.get(name) {
            let scaling = &mut self.scalings.0[group];
            scaling.factors[output as usize].head_for(factor, frame, over.unwrap_or(0));
            if !std::mem::replace(&mut scaling.is_used, true) {
                self.instances.forget_memos();
            }
            if over.is_none() {
                scaling.arrival = arrival;
            }
        }
    }

    /// An instance's group, unless something that it is a part of already counts for that group.
    #[inline]
    pub(super) fn group_of(&self, instance: &Instance) -> Option<usize> {
        let group = |instance: &Instance| self.plan.sounds[instance.sound].group;
        group(instance).filter(|&own| {
            self.instances
                .lineage(instance)
                .skip(1)
                .all(|above| group(above) != Some(own))
        })
    }

    #[inline(always)]
    pub(super) fn controls(&self, instance: &Instance) -> Controls {
        let frame = self.block_end();
        let mut controls = Controls {
            gain: 1.0,
            pitch: 1.0,
            pan: 0.0,
            arrival: 0,
            is_scaled: false,
        };
        for instance in self.instances.lineage(instance) {
            controls.gain *= instance.control(Control::Gain, frame);
            controls.pitch *= instance.control(Control::Pitch, frame);
            controls.pan += instance.control(Control::Pan, frame);
            controls.arrival = controls.arrival.max(instance.arrival);
            controls.is_scaled |= instance.touch.is_given();
            controls.is_scaled |= self
                .entry_of(instance)
                .is_some_and(|layer| !layer.mappings.is_empty());
            if let Some(group) = self.group_of(instance) {
                controls.gain *= self.plan.groups[group].gain;
                controls.pitch *= self.plan.groups[group].pitch;
                controls.is_scaled |= self.scalings.0[group].is_used;
            }
        }
        controls
    }

    /// `distance` is from the listener, for a 3D sound.
    #[inline(always)]
    pub(super) fn shape(
        &self,
        index: u32,
        sound: &Sound,
        distance: impl FnOnce() -> Option<f32>,
        shaping: &mut Shaping,
    ) {
        let instance = &self.instances[index];
        *shaping = Shaping {
            controls: self.controls(instance),
            gain: (sound.gain + sound.gain_dev * instance.gain_draw).max(0.0),
            pitch: (sound.pitch + sound.pitch_dev * instance.pitch_draw).max(0.0),
            pan: sound.pan,
            reverb_gain: sound.reverb_gain,
            low_pass: sound.low_pass,
            high_pass: sound.high_pass,
            brightness: sound.brightness,
            falloff: sound.falloff,
        };
        if shaping.controls.is_scaled || !sound.mappings.is_empty() {
            self.follow_graphs(index, sound, distance(), shaping);
            self.follow_groups(instance, shaping);
            self.follow_touches(instance, shaping);
        }
    }

    #[inline(never)]
    fn follow_graphs(
        &self,
        index: u32,
        sound: &Sound,
        distance: Option<f32>,
        shaping: &mut Shaping,
    ) {
        let (instance, frame) = (&self.instances[index], self.block_end());
        let mut factors = Factors::default();
        let mut follow = |mappings: &[Mapping], owner: &Instance| {
            for mapping in mappings {
                let input = match (
                    self.value(index, mapping.input.hash(), frame),
                    mapping.input.hash(),
                ) {
                    (Some(Datum::Number(number)), _) => Some(number),
                    (None, TIME) => Some((owner.age(frame) as f64 / self.rate) as f32),
                    (None, DISTANCE) => distance,
                    _ => None,
                };
                match (input.map(|input| mapping.graph.at(input)), mapping.output) {
                    (None, _) => {}
                    (Some(hertz), Output::LowPass) => {
                        shaping.low_pass = shaping.low_pass.min(hertz)
                    }
                    (Some(hertz), Output::HighPass) => {
                        shaping.high_pass = shaping.high_pass.max(hertz)
                    }
                    (Some(factor), output) => factors.scale(output, factor),
                }
            }
        };
        follow(&sound.mappings, instance);
        for part in self.instances.lineage(instance) {
            if let Some((layer, parent)) = self.entry_of(part).zip(part.parent) {
                follow(&layer.mappings, &self.instances[parent]);
            }
        }

        // A graph takes the place of the random deviation.
        if factors.has(Output::Gain) {
            shaping.gain = sound.gain;
        }
        if factors.has(Output::Pitch) {
            shaping.pitch = sound.pitch;
        }
        factors.apply(shaping);
        if factors.has(Output::Pitch) {
            shaping.pitch = shaping.pitch.max(LOWEST_PITCH);
        }
        if !self.plan.profile.smooths_graphs {
            return;
        }
        let arrival = &mut shaping.controls.arrival;
        *arrival = self.values.arrival.max(*arrival);
        if let Anchor::Emitter(emitter) = instance.anchor {
            *arrival = self.bodies.aspect(emitter).arrival.max(*arrival);
        }
    }

    #[inline(never)]
    fn follow_touches(&self, instance: &Instance, shaping: &mut Shaping) {
        self.touches(instance, Control::Brightness)
            .for_each(|factor| shaping.dim(factor));
        shaping.controls.pitch *=
            libm::exp2f(self.touches(instance, Control::Cents).sum::<f32>() / 1200.0);
    }

    #[inline(never)]
    fn follow_groups(&self, instance: &Instance, shaping: &mut Shaping) {
        let groups = self
            .instances
            .lineage(instance)
            .filter_map(|instance| self.group_of(instance));
        for scaling in groups
            .map(|group| &self.scalings.0[group])
            .filter(|scaling| scaling.is_used)
        {
            let mut factors = Factors::default();
            for output in Output::ALL {
                let factor = scaling.factors[output as usize].at(self.block_end());
                if factor != 1.0 {
                    factors.scale(output, factor);
                }
            }
            factors.apply(shaping);
            shaping.controls.arrival = shaping.controls.arrival.max(scaling.arrival);
        }
    }
}

//! Turns one bus down while another sounds.

use clangor_dsp::BLOCK;
use clangor_script::DuckingRule;

use super::Director;

impl Director {
    /// Starts the ducking of each bus that has come to have a voice under it, and ends that of each that has none.
    pub(super) fn duck(&mut self) {
        let (states, rule) = (&mut self.buses.states, self.plan.profile.ducking);
        states.iter_mut().for_each(|bus| bus.presence = 0.0);
        let unheard = if rule == DuckingRule::Playing {
            self.instances.unvoiced()
        } else {
            &[]
        };
        let playing = self
            .instances
            .voiced()
            .iter()
            .chain(unheard)
            .map(|&index| &self.instances[index]);
        for instance in playing.filter(|instance| instance.run.is_some() && !instance.is_paused) {
            let bus = &mut states[self.plan.sounds[instance.sound].bus];
            // The player's volume for a bus does not change how much room it needs.
            let loudness = || (instance.audibility / bus.mix.gain.max(f32::MIN_POSITIVE)).min(1.0);
            bus.presence = bus.presence.max(if rule == DuckingRule::Loudness {
                loudness()
            } else {
                1.0
            });
        }
        for (index, written) in self.plan.buses.iter().enumerate().rev() {
            let presence = states[index].presence;
            if let Some(parent) = written.parent {
                states[parent].presence = states[parent].presence.max(presence);
            }
            let Some(ducking) = &written.ducking else {
                continue;
            };
            let (duck, level) = (
                &mut states[index].desk.duck,
                1.0 - ducking.attenuation * presence,
            );
            if duck.goal() == level {
                continue;
            }
            let change = level - duck.at(self.now);
            let seconds = if change < 0.0 {
                ducking.lead_in
            } else {
                ducking.lead_out
            };
            let frames = f64::from(seconds) * self.rate;
            let frames = match rule {
                // A goal that moves in every block is followed at the slope of a whole duck.
                DuckingRule::Loudness => {
                    // A new plan's attenuation may be less than the duck in force, or 0.
                    let part = (change.abs() / ducking.attenuation).min(1.0);
                    (frames * f64::from(part)).max(BLOCK as f64)
                }
                DuckingRule::Heard | DuckingRule::Playing => frames,
            };
            duck.head_for(level, self.now, frames.round() as u32);
        }
    }
}

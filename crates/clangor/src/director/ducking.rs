//! Turns one bus down while another sounds.

use super::Director;

impl Director {
    /// Starts the ducking of each bus that has come to have a voice under it, and ends that of each that has none.
    pub(super) fn duck(&mut self) {
        let states = &mut self.buses.states;
        states.iter_mut().for_each(|bus| bus.is_sounding = false);
        let unheard = if self.plan.profile.ducking == clangor_script::DuckingRule::Playing {
            self.instances.unvoiced()
        } else {
            &[]
        };
        for instance in self
            .instances
            .voiced()
            .iter()
            .chain(unheard)
            .map(|&index| &self.instances[index])
        {
            states[self.plan.sounds[instance.sound].bus].is_sounding |=
                instance.run.is_some() && !instance.is_paused;
        }
        for (index, written) in self.plan.buses.iter().enumerate().rev() {
            let is_sounding = states[index].is_sounding;
            if let Some(parent) = written.parent {
                states[parent].is_sounding |= is_sounding;
            }
            let Some(ducking) = &written.ducking else {
                continue;
            };
            let (level, seconds) = if is_sounding {
                (1.0 - ducking.attenuation, ducking.lead_in)
            } else {
                (1.0, ducking.lead_out)
            };
            let duck = &mut states[index].desk.duck;
            if duck.goal() != level {
                duck.head_for(
                    level,
                    self.now,
                    (f64::from(seconds) * self.rate).round() as u32,
                );
            }
        }
    }
}

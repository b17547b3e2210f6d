use super::glide::Glide;
use crate::plan::Plan;

/// The highest product of gains. It keeps any depth of loud buses finite.
const MAX_GAIN: f32 = 1e6;

#[derive(Clone, Copy)]
pub(super) struct Bus {
    /// The game's gain, which multiplies the authored one.
    pub fader: Glide,
    /// Its voices should take until this frame to follow a jump in its gain.
    pub arrival: u64,
    /// The product of this bus and those above it. A bus has no buffer: this folds into its voices.
    pub gain: f32,
}

/// In the order of the plan's buses.
pub(super) struct Buses(pub Box<[Bus]>);

impl Buses {
    pub fn new(plan: &Plan) -> Self {
        Self(
            vec![
                Bus {
                    fader: Glide::steady(1.0),
                    arrival: 0,
                    gain: 1.0
                };
                plan.buses.len()
            ]
            .into(),
        )
    }

    pub fn multiply_out(&mut self, plan: &Plan, frame: u64) {
        for (index, authored) in plan.buses.iter().enumerate() {
            let above = authored.parent.map(|parent| self.0[parent]);
            let (gain, arrival) = above.map_or((1.0, 0), |bus| (bus.gain, bus.arrival));
            let bus = &mut self.0[index];
            bus.gain = (gain * authored.gain * bus.fader.at(frame)).min(MAX_GAIN);
            bus.arrival = bus.arrival.max(arrival);
        }
    }
}

//! The chorus and reverb that instruments bring with them. Unlike a room's reverb, they return to the notes' own bus.

use clangor_dsp::{AnyReverb, AnyRoom, Block, Chorus, Kernels};

use super::Strips;

const RACKS: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct RackId(u8);

struct Rack {
    bus: usize,
    room: Option<AnyRoom>,
    chorus: Chorus,
    reverb: AnyReverb,
    /// For the chorus and the reverb, and whether each has been given anything in this block.
    inputs: [Block; 2],
    is_fed: [bool; 2],
    /// Whether a voice has had it in the last block, and in this one.
    is_held: [bool; 2],
}

impl Rack {
    fn is_ringing(&self) -> bool {
        !(self.chorus.is_silent() && self.reverb.is_silent())
    }
}

#[derive(Default)]
pub(crate) struct Racks(Box<[Rack]>);

impl Racks {
    pub fn new(kernels: Kernels, rate: u32) -> Self {
        let rack = |_| Rack {
            bus: 0,
            room: None,
            chorus: Chorus::new(kernels, rate),
            reverb: AnyReverb::new(kernels, rate),
            inputs: [Block::SILENT; 2],
            is_fed: [false; 2],
            is_held: [false; 2],
        };
        Self((0..RACKS).map(rack).collect())
    }

    /// The rack for a bus and a reverb. When all are taken, one on the same bus will do.
    pub fn claim(&mut self, bus: usize, room: Option<&AnyRoom>) -> Option<RackId> {
        let find = |fits: &dyn Fn(&Rack) -> bool| self.0.iter().position(fits);
        let index = match find(&|rack| rack.bus == bus && rack.room.as_ref() == room) {
            Some(index) => index,
            None => match find(&|rack| rack.is_held == [false; 2] && !rack.is_ringing()) {
                Some(index) => {
                    let rack = &mut self.0[index];
                    (rack.bus, rack.room) = (bus, room.copied());
                    room.inspect(|room| rack.reverb.tune(room));
                    index
                }
                None => find(&|rack| rack.bus == bus)?,
            },
        };
        let id = RackId(index as u8);
        self.hold(id);
        Some(id)
    }

    /// Points every rack at its bus in a new plan.
    pub fn reroute(&mut self, new_bus: impl Fn(usize) -> usize) {
        self.0
            .iter_mut()
            .for_each(|rack| rack.bus = new_bus(rack.bus));
    }

    pub fn is_ringing(&self) -> bool {
        self.0.iter().any(Rack::is_ringing)
    }

    /// Keeps a rack for its bus through the next block.
    pub(super) fn hold(&mut self, id: RackId) {
        self.0[usize::from(id.0)].is_held[1] = true;
    }

    /// Adds to the chorus and the reverb, by gains for the start of the block and for its end.
    pub(super) fn feed(
        &mut self,
        kernels: Kernels,
        id: RackId,
        block: &Block,
        [from, to]: &[[f32; 2]; 2],
    ) {
        let rack = &mut self.0[usize::from(id.0)];
        kernels.spread(block, from, to, &mut rack.inputs);
        for effect in 0..2 {
            rack.is_fed[effect] |= from[effect] != 0.0 || to[effect] != 0.0;
        }
    }

    /// Adds each rack's output to the front speakers of its bus.
    pub(super) fn process(&mut self, strips: &mut Strips) {
        for rack in &mut self.0 {
            let [has_chorus, has_reverb] = std::mem::take(&mut rack.is_fed);
            let [left, right, ..] = strips.outlet(rack.bus) else {
                continue;
            };
            if has_chorus || !rack.chorus.is_silent() {
                rack.chorus.process(&rack.inputs[0], [left, right]);
            }
            if has_reverb && rack.room.is_some() || !rack.reverb.is_silent() {
                rack.reverb
                    .process(&rack.inputs[1], [1.0; 2], &mut strips.outlet(rack.bus)[..2]);
            }
            if has_chorus || has_reverb {
                rack.inputs = [Block::SILENT; 2];
            }
            rack.is_held = [rack.is_held[1], false];
        }
    }
}

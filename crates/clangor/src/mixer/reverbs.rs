//! A few reverbs, so that the tail of one room rings out while the send fades into the next.

use clangor_dsp::{AnyReverb, AnyRoom, BLOCK, Block, Kernels};

use crate::Layout;

const REVERBS: usize = 4;
/// Seconds over which the send goes from one room to another.
const CROSSFADE: f32 = 0.5;
/// Seconds over which a tail is faded out, when its reverb is needed for another room.
const EVICTION: f32 = 0.05;

/// The reverb that is wanted in this block.
pub(crate) struct Ambience {
    pub room: Option<AnyRoom>,
    /// The gain of all that the reverbs return, at the start of the block and at its end.
    pub gains: [f32; 2],
}

struct Slot {
    reverb: AnyReverb,
    room: Option<AnyRoom>,
    /// Its share of the send's power. The tails of two rooms are unrelated, so their powers add.
    feed: f32,
    /// The level of its return, once it is being faded out.
    eviction: Option<f32>,
}

impl Slot {
    fn plays(&self, room: Option<&AnyRoom>) -> bool {
        room.is_some() && self.room.as_ref() == room && self.eviction.is_none()
    }

    fn is_free(&self) -> bool {
        self.eviction == Some(0.0) || self.feed == 0.0 && self.reverb.is_silent()
    }
}

pub(super) struct Reverbs {
    kernels: Kernels,
    slots: Box<[Slot]>,
    /// The speakers that play reverb, from left to right, and a block for each.
    speakers: Box<[usize]>,
    wet: Box<[Block]>,
    input: Block,
    block_seconds: f32,
    was_fed: bool,
}

impl Reverbs {
    pub fn new(kernels: Kernels, rate: u32, layout: Layout) -> Self {
        let slot = |_| Slot {
            reverb: AnyReverb::new(kernels, rate),
            room: None,
            feed: 0.0,
            eviction: None,
        };
        let speakers: Box<[usize]> = match layout.ring() {
            [] => [0, 1].into(),
            ring => ring.iter().map(|&(_, channel)| channel).collect(),
        };
        Self {
            kernels,
            slots: (0..REVERBS).map(slot).collect(),
            wet: vec![Block::SILENT; speakers.len()].into(),
            speakers,
            input: Block::SILENT,
            block_seconds: BLOCK as f32 / rate as f32,
            was_fed: false,
        }
    }

    pub fn is_ringing(&self) -> bool {
        self.slots.iter().any(|slot| !slot.reverb.is_silent())
    }

    pub fn process(&mut self, ambience: &Ambience, send: &Block, speakers: &mut [Block]) {
        let is_fed = send.iter().fold(0, |bits, sample| bits | sample.to_bits()) << 1 != 0;
        // With nothing in the send, there is nothing to crossfade.
        let step = if std::mem::replace(&mut self.was_fed, is_fed) {
            self.block_seconds / CROSSFADE
        } else {
            1.0
        };
        if let Some(room) = ambience.room.as_ref().filter(|_| is_fed) {
            self.find_reverb(room);
        }
        let room = ambience.room.as_ref();
        // The other rooms lose what this one gains, unless it has yet to get a reverb.
        let others: f32 = (self.slots.iter().filter(|slot| !slot.plays(room)))
            .map(|slot| slot.feed)
            .sum();
        let is_waiting =
            room.is_some() && step < 1.0 && !self.slots.iter().any(|slot| slot.plays(room));
        let kept = if is_waiting {
            1.0
        } else if others > step {
            1.0 - step / others
        } else {
            0.0
        };
        let mut is_wet = false;
        for slot in &mut self.slots {
            let feed = if slot.plays(room) {
                (slot.feed + step).min(1.0 - others * kept)
            } else {
                slot.feed * kept
            };
            let before = if step < 1.0 { slot.feed } else { feed };
            slot.feed = feed.max(0.0);
            let levels = slot.eviction.map_or([1.0; 2], |level| {
                [level, (level - self.block_seconds / EVICTION).max(0.0)]
            });
            slot.eviction = slot.eviction.and(Some(levels[1]));
            if slot.reverb.is_silent() && !(is_fed && before + slot.feed > 0.0) {
                continue;
            }
            if !std::mem::replace(&mut is_wet, true) {
                self.wet.fill(Block::SILENT);
            }
            let [from, to] = [before, slot.feed].map(|feed| [feed.max(0.0).sqrt()]);
            self.input = Block::SILENT;
            self.kernels
                .spread(send, &from, &to, std::slice::from_mut(&mut self.input));
            let gains = [0, 1].map(|end| levels[end] * ambience.gains[end]);
            slot.reverb.process(&self.input, gains, &mut self.wet);
        }
        for (wet, &speaker) in self.wet.iter().zip(&self.speakers).filter(|_| is_wet) {
            speakers[speaker]
                .iter_mut()
                .zip(wet.iter())
                .for_each(|(sum, wet)| *sum += wet);
        }
    }

    /// Sees that some reverb is tuned to `room`, or soon will be.
    fn find_reverb(&mut self, room: &AnyRoom) {
        if self.slots.iter().any(|slot| slot.plays(Some(room))) {
            return;
        }
        if let Some(slot) = self.slots.iter_mut().find(|slot| slot.is_free()) {
            slot.reverb.tune(room);
            (slot.room, slot.feed, slot.eviction) = (Some(*room), 0.0, None);
        } else if self.slots.iter().all(|slot| slot.eviction.is_none()) {
            let quietest = self
                .slots
                .iter_mut()
                .min_by(|a, b| a.reverb.level().total_cmp(&b.reverb.level()));
            quietest
                .into_iter()
                .for_each(|slot| slot.eviction = Some(1.0));
        }
    }
}

//! Decides, at the start of each block, what is heard. It runs on the audio thread and counts time in
//! frames, so a stalled game does not disturb it.
//!
//! [`Director`]'s work is in these modules, in the order that a sound meets them:
//!
//! | Module | Job |
//! |---|---|
//! | `intake` | Takes batches, and runs their commands now or when they fall due |
//! | `trigger` | Starts a play, or refuses it with a reason |
//! | `hearing` | Asks the law how an instance is heard |
//! | `voicing` | Gives the voices to the most important instances |
//! | `transport` | Stops, pauses, seeks and ends instances |
//! | `streams` | Gets tapes for streams, and watches that they have frames |
//! | `queues`, `playlists` | Instances that follow one another |
//! | `tending` | Looks at those three in every block |
//! | `succession` | Swaps the plan under playing sounds |
//!
//! Its state is in these:
//!
//! | Module | Holds |
//! |---|---|
//! | `instance`, `instances` | One playing of a sound, and the table of them |
//! | `bodies` | Emitters and the listener, gliding between the game's updates |
//! | `buses` | Faders and their products |
//! | `choice` | Each sound's intervals and its place in its sample list |
//! | `agenda` | Commands for later |
//! | `ranking` | Which instance is least important |
//! | `reports` | Events on their way to the game |
//! | `glide`, `random` | A value that moves in a line, and the seeded generator |

mod agenda;
mod bodies;
mod buses;
mod choice;
mod glide;
mod hearing;
mod instance;
mod instances;
mod intake;
mod playlists;
mod queues;
mod random;
mod ranking;
mod reports;
mod streams;
mod succession;
mod tending;
mod transport;
mod trigger;
mod voicing;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use clangor_dsp::{BLOCK, Block};

pub(crate) use self::agenda::Agenda;
use self::bodies::Bodies;
pub(crate) use self::bodies::Body;
use self::buses::Buses;
use self::choice::Choices;
pub(crate) use self::instance::Material;
pub(crate) use self::instances::Instances;
use self::intake::Intake;
use self::random::Dice;
pub(crate) use self::succession::Succession;
use crate::channel::AudioEnd;
use crate::mixer::{Mixer, Voices};
use crate::plan::Plan;
use crate::streaming::Supply;

/// Seconds over which a voice fades when it stops, or starts anywhere but at its sample's first frame.
const DECLICK: f64 = 0.005;

/// Larger pools, on their way to the director.
#[derive(Default)]
pub(crate) struct Growth {
    pub instances: Option<Instances>,
    pub voices: Option<Voices>,
    pub bodies: Option<Box<[Body]>>,
    pub agenda: Option<Agenda>,
}

pub(crate) struct Director {
    /// The first frame of the block being prepared.
    now: u64,
    rate: f64,
    plan: Arc<Plan>,
    choices: Choices,
    buses: Buses,
    bodies: Bodies,
    instances: Instances,
    voices: Voices,
    agenda: Agenda,
    intake: Intake,
    supply: Supply,
    /// How many instances count against the profile's `Streams`.
    open_streams: u32,
    /// Whether tending has made anything due that it should go round again for.
    has_new_onsets: bool,
    dice: Dice,
    instances_made: u64,
}

/// The director's first pools.
pub(crate) struct Pools {
    pub instances: Instances,
    pub voices: Voices,
    pub bodies: Box<[Body]>,
    pub agenda: Agenda,
}

impl Director {
    pub fn new(plan: Arc<Plan>, rate: u32, seed: u64, pools: Pools, supply: Supply) -> Self {
        Self {
            now: 0,
            rate: rate.into(),
            choices: Choices::new(&plan),
            buses: Buses::new(&plan),
            bodies: Bodies::new(pools.bodies, plan.layout),
            plan,
            instances: pools.instances,
            voices: pools.voices,
            agenda: pools.agenda,
            intake: Intake::default(),
            supply,
            open_streams: 0,
            has_new_onsets: false,
            dice: Dice(seed).derive(0),
            instances_made: 0,
        }
    }

    pub fn now(&self) -> u64 {
        self.now
    }

    /// Directs and mixes one block.
    pub fn run_block<'a>(&mut self, channel: &mut AudioEnd, mixer: &'a mut Mixer) -> &'a [Block] {
        channel.shared.next_block.store(self.block_end(), Relaxed);
        self.buses.multiply_out(&self.plan, self.block_end());
        self.bodies.locate_listener(self.block_end());
        self.receive_tapes();
        self.take_commands(channel);
        self.steer_voices();
        self.tend_instances();
        self.review_virtuals();

        let speakers = mixer.mix(&mut self.voices, self.now, self.plan.style);

        self.follow_voices();
        self.wind_tapes();
        self.instances.reports.send(&mut channel.reports);
        channel
            .shared
            .audible
            .store(self.instances.voiced().len() as u32, Relaxed);
        channel.shared.timed_done.store(self.agenda.done, Relaxed);
        self.now = self.block_end();
        speakers
    }

    /// The moment at which positions and glides are read. Voices ramp to arrive there.
    fn block_end(&self) -> u64 {
        self.now + BLOCK as u64
    }

    fn frames(&self, seconds: f64) -> u64 {
        (seconds * self.rate).round() as u64
    }

    /// The frames that a smoothing time takes: none, in a profile that does not smooth.
    fn smoothing(&self, seconds: f64) -> u64 {
        if self.plan.profile.smoothing {
            self.frames(seconds)
        } else {
            0
        }
    }

    fn declick(&self) -> u32 {
        self.smoothing(DECLICK) as u32
    }
}

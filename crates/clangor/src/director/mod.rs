//! Decides, at the start of each block, what is heard. It runs on the audio thread and counts time in
//! frames, so a stalled game does not disturb it.
//!
//! [`Director`]'s work is in these modules, in the order that a sound meets them:
//!
//! | Module | Job |
//! |---|---|
//! | `intake` | Takes the game's batches |
//! | `launching` | Makes the instance for a play |
//! | `orders` | Runs commands, now or when they fall due |
//! | `targets` | Finds the instances that a command acts on |
//! | `casting` | Works out what a play would come to |
//! | `trigger` | Starts a play, or refuses it with a reason |
//! | `limits` | Keeps sounds, groups and buses within their `MaxInstances` |
//! | `parts`, `cues` | Layers and the choices of switches, and their times |
//! | `note`, `notes`, `synths` | The zones of patches, and of MIDI's notes |
//! | `ports` | Tags, controls and priorities for single notes, on a PS2 synthesizer |
//! | `scores` | Sequences and songs |
//! | `watching`, `deeds` | Polls watchers, and carries out their rules |
//! | `touch` | Sets a play's controls |
//! | `shaping` | Applies controls, groups and graphs to a sound's properties |
//! | `hearing` | Asks the law how an instance is heard |
//! | `fixing` | Keeps what a law settles at the start |
//! | `cruise`, `lanes` | Or does that in batches, for instances that only move |
//! | `paths` | Cones, spaces, occlusion and obstruction |
//! | `voicing` | Gives the voices to the most important instances |
//! | `slots` | Or gives them out as an older policy does |
//! | `rounds` | Steers every voice and reviews the virtual instances, block after block |
//! | `fades` | Applies fades and crossfades |
//! | `tracking` | Stops a sound that has gone far away, and starts it again |
//! | `bearings` | Tells the mixer where each voice is, for binaural output |
//! | `transport` | Stops, pauses, seeks and ends instances |
//! | `streams` | Gets tapes for streams, and watches that they have frames |
//! | `queues`, `playlists` | Instances that follow one another |
//! | `music` | Beats, markers, and the commands that wait for them |
//! | `jukebox` | Chooses between the pieces of `Music` that are asked for |
//! | `tending` | Looks in every block at the instances that need it |
//! | `succession` | Swaps the plan under playing sounds |
//! | `inspection` | Describes all of this for the studio |
//!
//! Its state is in these:
//!
//! | Module | Holds |
//! |---|---|
//! | `instance`, `instances` | One playing of a sound, and the table of them |
//! | `bodies` | Emitters, gliding between the game's updates |
//! | `listeners` | The listeners, and their spaces |
//! | `values` | Named values |
//! | `watch` | What a set of watchers remembers |
//! | `buses`, `snapshots`, `ducking` | What each bus does now |
//! | `choice` | Each sound's intervals and its place in its sample list |
//! | `agenda` | Commands for later |
//! | `ranking` | Which instance is least important |
//! | `reports` | Events on their way to the game |
//! | `glide`, `random` | A value that moves in a line, and the seeded generator |

mod agenda;
mod bearings;
mod bodies;
mod buses;
mod casting;
mod choice;
mod cruise;
mod cues;
mod deeds;
mod ducking;
mod fades;
mod fixing;
mod glide;
mod hearing;
#[cfg(feature = "studio")]
mod inspection;
mod instance;
mod instances;
mod intake;
mod jukebox;
mod lanes;
mod launching;
mod limits;
mod listeners;
mod music;
mod note;
mod notes;
mod orders;
mod parts;
mod paths;
mod playlists;
mod ports;
mod queues;
mod random;
mod ranking;
mod reports;
mod rounds;
mod scores;
mod shaping;
mod slots;
mod snapshots;
mod streams;
mod succession;
mod synths;
mod targets;
mod tending;
mod touch;
mod tracking;
mod transport;
mod trigger;
mod values;
mod voicing;
mod watch;
mod watching;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use clangor_dsp::{BLOCK, Block, Kernels};

pub(crate) use self::agenda::Agenda;
pub(crate) use self::bodies::BodyTable;
use self::buses::Buses;
use self::choice::Choices;
pub(crate) use self::instance::Material;
pub(crate) use self::instances::Instances;
use self::intake::Intake;
use self::limits::Rosters;
use self::listeners::Listeners;
pub(crate) use self::listeners::MAX_LISTENERS;
use self::random::Dice;
use self::shaping::Scalings;
pub(crate) use self::shaping::{DISTANCE, TIME};
use self::slots::Slots;
pub(crate) use self::slots::{ring_scan, stream_scan};
pub(crate) use self::succession::Succession;
pub(crate) use self::synths::Synths;
pub(crate) use self::touch::Touch;
pub(crate) use self::values::ValuePool;
pub(crate) use self::watch::Watch;
use crate::InstanceId;
use crate::atlas::Atlas;
use crate::capture::Log;
use crate::channel::AudioEnd;
use crate::mixer::{Ambience, Mixer, Racks, Voices};
use crate::plan::Plan;
use crate::shuffle::Random;
use crate::streaming::Supply;

/// Seconds over which a voice fades when it stops, or starts anywhere but at its sample's first frame.
const DECLICK: f64 = 0.005;

/// Larger pools, on their way to the director.
#[derive(Default)]
pub(crate) struct Growth {
    pub instances: Option<Instances>,
    pub voices: Option<Voices>,
    pub bodies: Option<BodyTable>,
    pub values: Option<ValuePool>,
    pub agenda: Option<Agenda>,
    /// These come once, with the first plan that has any use for them.
    pub instruments: Option<(Synths, Racks)>,
}

pub(crate) struct Director {
    /// The first frame of the block being prepared.
    now: u64,
    rate: f64,
    kernels: Kernels,
    plan: Arc<Plan>,
    choices: Choices,
    buses: Buses,
    scalings: Scalings,
    rosters: Rosters,
    slots: Slots,
    atlas: Atlas,
    bodies: BodyTable,
    listeners: Listeners,
    values: ValuePool,
    instances: Instances,
    voices: Voices,
    synths: Synths,
    racks: Racks,
    /// The frame on which the watchers that await a poll were stirred.
    stirred_on: u64,
    agenda: Agenda,
    intake: Intake,
    supply: Supply,
    log: Log,
    /// How many instances count against the profile's `Streams`.
    open_streams: u32,
    /// How many tapes have been looked at in this block.
    looks: u32,
    /// Whether tending has made anything due that it should go round again for.
    has_new_onsets: bool,
    dice: Dice,
    shuffler: Random,
    has_focus: bool,
    instances_made: u64,
    parts_made: u64,
    /// The handle of the last play to start a sound with a tempo.
    latest_music: Option<InstanceId>,
    /// Whether the last block had no voice and no reverb, so that there is nothing to smooth.
    was_silent: bool,
}

/// The director's first pools.
pub(crate) struct Pools {
    pub instances: Instances,
    pub voices: Voices,
    pub bodies: BodyTable,
    pub values: ValuePool,
    pub agenda: Agenda,
}

impl Director {
    pub fn new(
        plan: Arc<Plan>,
        kernels: Kernels,
        rate: u32,
        seed: u64,
        pools: Pools,
        supply: Supply,
        log: Log,
    ) -> Self {
        Self {
            now: 0,
            rate: rate.into(),
            kernels,
            choices: Choices::new(&plan),
            buses: Buses::new(&plan),
            scalings: Scalings::new(&plan),
            rosters: Rosters::new(&plan),
            slots: Slots::new(&plan),
            atlas: Atlas::new(&plan, &Default::default()),
            bodies: pools.bodies,
            listeners: Listeners::new(plan.layout),
            values: pools.values,
            plan,
            instances: pools.instances,
            voices: pools.voices,
            synths: Synths::default(),
            racks: Racks::default(),
            stirred_on: 0,
            agenda: pools.agenda,
            intake: Intake::default(),
            supply,
            log,
            open_streams: 0,
            looks: 0,
            has_new_onsets: false,
            dice: Dice(seed).derive(0),
            shuffler: Random::offset_by(seed),
            has_focus: true,
            instances_made: 0,
            parts_made: 0,
            latest_music: None,
            was_silent: true,
        }
    }

    pub fn now(&self) -> u64 {
        self.now
    }

    /// Directs and mixes one block.
    pub fn run_block<'a>(&mut self, channel: &mut AudioEnd, mixer: &'a mut Mixer) -> &'a [Block] {
        channel.shared.next_block.store(self.block_end(), Relaxed);
        self.tend_buses();
        self.locate_listeners();
        self.receive_tapes();
        self.take_commands(channel);
        self.steer_voices();
        self.choose_music();
        self.tend_instances();
        self.keep_time();
        self.review_virtuals();
        if self.plan.has_ducking {
            self.duck();
        }
        self.aim_voices();

        let ambience = Ambience {
            gains: self.set_strips(),
            room: self.plan.rooms[self.listeners[0].space],
        };
        self.was_silent = self.instances.voiced().is_empty();
        mixer.mix(
            &mut self.voices,
            &mut self.buses.strips,
            &mut self.racks,
            &ambience,
            self.now,
            self.plan.style,
        );
        let is_ringing = mixer.is_ringing() || self.racks.is_ringing();
        self.was_silent &= !is_ringing;

        self.follow_voices();
        self.wind_tapes();
        self.conduct_idle_playlists();
        self.instances.reports.send(&mut channel.reports);
        for (bus, meter) in self.buses.strips.meters() {
            self.plan.meters[bus].set(meter);
        }
        let shared = &channel.shared;
        shared
            .audible
            .store(self.instances.voiced().len() as u32, Relaxed);
        shared.is_ringing.store(is_ringing, Relaxed);
        shared.timed_done.store(self.agenda.done, Relaxed);
        shared.values_done.store(self.values.done, Relaxed);
        self.log.close_block(self.now, mixer.output());
        self.now = self.block_end();
        mixer.output()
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

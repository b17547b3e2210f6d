//! The game's part in a capture. It only turns values into bytes, and leaves the disk to the scribe.

use std::collections::HashSet;
use std::mem;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::format::{Cause, Feed, Setup, put_batch};
use super::log::{Log, LogReader, SUM_EVERY};
use super::needs::Ask;
use super::scribe::{Errand, Scribe};
use super::{Step, Tap};
use crate::channel::{Batch, Order, Shared, Supplied};
use crate::plan::Plan;
use crate::wire::Wire;
use crate::{Bank, Error, Name, Reason, Settings};

/// The most names of each kind that are spelt out. A game may make names up without end.
const MOST_NAMES: usize = 1 << 16;

pub(crate) struct Recorder {
    scribe: Scribe,
    log: LogReader,
    shared: Arc<Shared>,
    /// What has yet to go to the scribe.
    steps: Vec<u8>,
    asks: Vec<Ask>,
    /// The last frame that has been given as reached.
    reached: u64,
    /// The pushed audio of the open batch, and how many there have been.
    feeds: Vec<Feed>,
    feed_count: u32,
    asked: HashSet<Ask>,
    strangers: HashSet<u32>,
    values: HashSet<u32>,
    has_failed: bool,
}

impl Recorder {
    pub fn start(
        path: &Path,
        settings: &Settings,
        seed: u64,
        is_live: bool,
        shared: Arc<Shared>,
    ) -> Result<(Self, Log), Error> {
        let setup = Setup {
            version: env!("CARGO_PKG_VERSION").into(),
            was_live: is_live,
            rate: settings.rate,
            layout: settings.layout,
            hrtf: settings.hrtf.clone(),
            seed,
            interpolation: settings.interpolation,
            axes: settings.axes,
            unit: settings.unit,
            laws: settings.laws.own_names(),
        };
        let (scribe, (log, reader)) = (Scribe::start(path, &setup)?, Log::open());
        shared.tray.take(true);
        let recorder = Self {
            scribe,
            log: reader,
            shared,
            steps: Vec::new(),
            asks: Vec::new(),
            reached: 0,
            feeds: Vec::new(),
            feed_count: 0,
            asked: HashSet::new(),
            strangers: HashSet::new(),
            values: HashSet::new(),
            has_failed: false,
        };
        Ok((recorder, log))
    }

    pub fn step(&mut self, step: Step) {
        step.put(&mut self.steps);
    }

    pub fn link(&mut self, bank: Bank, linked_as: &str, plan: &Arc<Plan>) {
        self.hand_over();
        self.scribe.send(Errand::Link {
            bank,
            linked_as: linked_as.into(),
            plan: plan.clone(),
        });
    }

    /// One that is about to be sent.
    pub fn batch(&mut self, batch: &Batch) {
        put_batch(batch, &mem::take(&mut self.feeds), &mut self.steps);
        for command in &batch.commands {
            if let Order::Play(launch) = &command.order {
                let checksum = if let Supplied::Checksum(checksum) = launch.supplied {
                    Some(checksum)
                } else {
                    None
                };
                let ask = Ask {
                    sound: launch.sound,
                    checksum,
                };
                // One that is not remembered is merely passed on again.
                if !self.asked.contains(&ask)
                    && (self.asked.len() == MOST_NAMES || self.asked.insert(ask))
                {
                    self.asks.push(ask);
                }
            }
        }
    }

    /// For pushed audio that has just been put in the open batch.
    pub fn tap(&mut self, rate: u32, channels: usize, upmixes: bool) -> Tap {
        let number = self.feed_count;
        self.feed_count = number.wrapping_add(1);
        self.feeds.push(Feed {
            number,
            rate,
            channels,
            upmixes,
        });
        Tap {
            feed: number,
            shared: self.shared.clone(),
        }
    }

    pub fn stranger(&mut self, name: Name) {
        if !name.text.is_empty()
            && self.strangers.len() < MOST_NAMES
            && self.strangers.insert(name.key.hash)
        {
            self.step(Step::Stranger(name.text.into()));
        }
    }

    pub fn value(&mut self, name: Name) {
        if self.values.len() < MOST_NAMES && self.values.insert(name.key.hash) {
            self.step(Step::ValueName(name.text.into()));
        }
    }

    pub fn refusal(&mut self, frame: u64, sound: u32, reason: Reason) {
        self.step(Step::Refusal {
            frame,
            sound,
            cause: Cause::of(reason),
        });
    }

    /// Passes on all that has happened since the last time, or says why the capture has ended.
    pub fn update(&mut self) -> Result<(), String> {
        let has_overflowed = self.gather(SUM_EVERY);
        self.hand_over();
        let cause = has_overflowed.then_some("the game went too long without an update");
        self.scribe
            .check(cause)
            .inspect_err(|_| self.has_failed = true)
    }

    /// With nothing else to say, it gives the frame reached only if that has gone on by `stride`. Returns whether notes were lost.
    fn gather(&mut self, stride: u64) -> bool {
        let (reached, has_overflowed) = self
            .log
            .drain(|frame, note| Step::Note(frame, note).put(&mut self.steps));
        // After the notes, so that it has all that they refer to.
        let mut tray = self.shared.tray.take(true);
        self.steps.append(&mut tray.steps);
        if !tray.streams.is_empty() {
            self.scribe.send(Errand::Streams(tray.streams));
        }
        if reached > self.reached && (!self.steps.is_empty() || reached >= self.reached + stride) {
            self.reached = reached;
            self.step(Step::Reached(reached));
        }
        has_overflowed
    }

    fn hand_over(&mut self) {
        if !self.steps.is_empty() {
            let room = Vec::with_capacity(self.steps.len().next_power_of_two());
            self.scribe.send(Errand::Steps(
                mem::replace(&mut self.steps, room),
                mem::take(&mut self.asks),
            ));
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        let delivered = self.shared.delivered.load(Relaxed);
        if !self.has_failed {
            if !self.gather(0) {
                self.step(Step::End(delivered.min(self.reached)));
            }
            self.hand_over();
            self.scribe.finish();
        }
        self.shared.tray.take(false);
    }
}

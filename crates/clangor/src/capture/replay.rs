//! Renders a capture.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use clangor_dsp::BLOCK;

use super::format::Feed;
use super::ids::Ids;
use super::log::{Log, LogReader};
use super::{Capture, Note, Script, Step};
use crate::audit::Ledger;
use crate::bank::Contents;
use crate::channel::Order;
use crate::engine::Timing;
use crate::layout::Outlay;
use crate::mixer::{Source, Tape};
use crate::tools::Performance;
use crate::{
    Audit, Bank, Engine, Error, Event, Feeder, Hrtf, Interpolation, Layout, Reason, Renderer,
    Settings, Simd,
};

/// What a replay has in place of the game's own.
#[derive(Clone, Default)]
pub struct Changes {
    /// In place of every bank that the game had.
    pub bank: Option<Bank>,
    /// In place of every profile that it had.
    pub profile: Option<String>,
    /// The speakers, and for binaural output the ears.
    pub layout: Option<(Layout, Option<Hrtf>)>,
    /// How samples are resampled.
    pub interpolation: Option<Interpolation>,
    /// For the random choices.
    pub seed: Option<u64>,
    /// This changes no byte.
    pub simd: Simd,
    /// Where to stop, if that is before the end.
    pub seconds: Option<f64>,
}

/// How a replay compares with what the game produced, by the checksums in the capture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Likeness {
    /// Every checksum so far agrees.
    Same,
    /// They agreed up to this many seconds.
    SameUntil(f64),
    /// It was not meant to be the same, or is too short to have a checksum.
    Unknown,
}

/// A capture being rendered. Unlike a scene, it keeps the limiter's delay, as the game's output did.
pub struct Replay {
    capture: Capture,
    changes: Changes,
    engine: Engine,
    renderer: Renderer,
    script: Script,
    log: LogReader,
    ids: Ids,
    /// What has been read and is not yet due: the game's steps, and the audio thread's.
    calls: VecDeque<Step>,
    notes: VecDeque<(u64, Note)>,
    read_to: u64,
    /// Batches that are due, and for which the engine has had no room.
    owed: usize,
    feeds: HashMap<u32, Pushing>,
    /// The banks in force, each with the number of its image.
    banks: Vec<(usize, Arc<Contents>)>,
    frame: u64,
    agreed_to: u64,
    likeness: Likeness,
    audio: Vec<f32>,
    events: VecDeque<Event>,
}

/// Pushed audio on its way to its feeder. `None` is its end.
#[derive(Default)]
struct Pushing {
    feeder: Option<Feeder>,
    pieces: VecDeque<(u64, Option<Vec<f32>>)>,
}

impl Replay {
    /// Its audit goes on from `ledger`.
    ///
    /// # Errors
    /// If the capture's first bank cannot be read, or the changes do not fit it.
    pub fn new(mut capture: Capture, changes: Changes, ledger: Ledger) -> Result<Self, Error> {
        let first = std::iter::from_fn(|| capture.next_steps().transpose()).find_map(|steps| {
            match steps.map(|mut steps| steps.pop()) {
                Ok(Some(Step::Link {
                    banks, linked_as, ..
                })) => Some(Ok((banks, linked_as))),
                other => other.err().map(Err),
            }
        });
        let (numbers, linked_as) = first.ok_or_else(|| capture.failure("it has no bank"))??;
        let mut banks = Vec::new();
        let bank = choose_bank(&mut capture, &changes, &numbers, &mut banks)?;

        if let Some(seconds) = changes.seconds {
            let frames = (seconds * f64::from(capture.setup.rate)).round() as u64;
            capture.frames = capture.frames.min(frames);
        }
        let setup = &capture.setup;
        let (layout, hrtf) = changes
            .layout
            .clone()
            .unwrap_or((setup.layout, setup.hrtf.clone()));
        let settings = Settings {
            profile: Some(changes.profile.clone().unwrap_or_else(|| linked_as.clone())),
            rate: setup.rate,
            layout,
            hrtf,
            seed: Some(changes.seed.unwrap_or(setup.seed)),
            interpolation: changes.interpolation.or(setup.interpolation),
            simd: changes.simd,
            axes: setup.axes,
            unit: setup.unit,
            ..Settings::default()
        };
        let (script, (log, reader)) = (Script::new(setup.was_live), Log::open());
        if !changes.are_none() {
            script.abandon();
        }
        let timing = Timing::Scripted(script.clone(), log);
        let (engine, renderer) = Engine::assemble(bank, Some(linked_as), settings, timing, ledger)?;
        Ok(Self {
            capture,
            changes,
            engine,
            renderer,
            script,
            log: reader,
            ids: Ids::new(),
            calls: VecDeque::new(),
            notes: VecDeque::new(),
            read_to: 0,
            owed: 0,
            feeds: HashMap::new(),
            banks,
            frame: 0,
            agreed_to: 0,
            likeness: Likeness::Unknown,
            audio: Vec::new(),
            events: VecDeque::new(),
        })
    }

    /// What a user should know before trusting it: a cut, missing audio, and what only the game has.
    pub fn caveats(&self) -> Vec<String> {
        let (setup, mut caveats) = (&self.capture.setup, self.capture.caveats.clone());
        let laws = setup.laws.iter();
        caveats.extend(
            laws.map(|law| format!("the game had a law of its own, `{law}`, which a replay lacks")),
        );
        if setup.version != env!("CARGO_PKG_VERSION") {
            caveats.push(format!(
                "it is from Clangor {}, and only that version is sure to give the same bytes",
                setup.version
            ));
        }
        caveats
    }

    /// How it has compared so far.
    pub fn likeness(&self) -> Likeness {
        self.likeness
    }

    /// Reads on until every note of the next block is in hand.
    fn read_ahead(&mut self) -> Result<(), Error> {
        while self.read_to <= self.frame
            && let Some(steps) = self.capture.next_steps()?
        {
            for step in steps {
                match step {
                    Step::Note(frame, note) => self.notes.push_back((frame, note)),
                    Step::Reached(frame) => self.read_to = frame,
                    Step::Push {
                        feed,
                        frame,
                        samples,
                    } => self
                        .feeds
                        .entry(feed)
                        .or_default()
                        .pieces
                        .push_back((frame, Some(samples))),
                    Step::PushEnd { feed, frame } => self
                        .feeds
                        .entry(feed)
                        .or_default()
                        .pieces
                        .push_back((frame, None)),
                    Step::Link { .. } | Step::Shapes(..) | Step::Batch { .. } => {
                        self.calls.push_back(step)
                    }
                    remark => self.engine.take_remark(remark),
                }
            }
        }
        Ok(())
    }

    /// Makes the game's calls up to its next batch, and sends that.
    fn send_batch(&mut self) -> Result<(), Error> {
        while let Some(step) = self.calls.pop_front() {
            match step {
                Step::Link { banks, profile, .. } => {
                    let bank =
                        choose_bank(&mut self.capture, &self.changes, &banks, &mut self.banks)?;
                    let profile = self.changes.profile.as_ref().unwrap_or(&profile);
                    self.engine.link_recorded(bank, profile)?;
                }
                Step::Batch {
                    interval,
                    mut moves,
                    mut commands,
                    pushed,
                } => {
                    moves.iter_mut().for_each(|one| self.ids.map_move(one));
                    commands.retain_mut(|command| {
                        let has_room = self.ids.map_command(command, self.engine.handle_count());
                        if let (Order::Play(launch), false) = (&command.order, has_room) {
                            self.engine.report_refusal(
                                self.frame,
                                launch.sound.hash,
                                Reason::Overload,
                            );
                        }
                        has_room
                    });
                    let pushed = pushed
                        .into_iter()
                        .map(|feed| self.open_feed(feed))
                        .collect();
                    self.engine
                        .send_recorded(interval, moves, commands, pushed, self.ids.extent());
                    break;
                }
                shapes => self.engine.take_remark(shapes),
            }
        }
        Ok(())
    }

    fn open_feed(
        &mut self,
        Feed {
            number,
            rate,
            channels,
            upmixes,
        }: Feed,
    ) -> Source {
        let tape = Arc::new(Tape::new(channels, 0));
        self.feeds.entry(number).or_default().feeder = Some(Feeder {
            tape: tape.clone(),
            channels,
            tap: None,
        });
        Source::pushed(
            tape,
            rate,
            channels,
            Outlay {
                layout: self.layout(),
                upmixes,
            },
        )
    }

    /// Audio that was pushed during a block may have been seen in it.
    fn push_audio(&mut self) {
        let due = self.frame
            + if self.script.is_followed() {
                BLOCK as u64
            } else {
                0
            };
        self.feeds.retain(|_, Pushing { feeder, pieces }| {
            while let (Some(feeder), Some((frame, piece))) = (&mut *feeder, pieces.front_mut())
                && *frame <= due
            {
                let Some(samples) = piece else { return false };
                samples.drain(..feeder.push(samples) * feeder.channels);
                if samples.len() >= feeder.channels {
                    // Nothing more is wanted of a feed whose sound has ended.
                    return Arc::strong_count(&feeder.tape) > 1;
                }
                pieces.pop_front();
            }
            true
        });
    }

    fn compare(&mut self, theirs: Option<u32>) {
        let mut ours = None;
        self.log.drain(|_, note| {
            if let Note::Sum(sum) = note {
                ours = Some(sum)
            }
        });
        if let Some((ours, theirs)) = ours.zip(theirs).filter(|_| self.script.is_followed()) {
            if ours == theirs {
                (self.likeness, self.agreed_to) = (Likeness::Same, self.frame);
            } else {
                self.likeness = Likeness::SameUntil(self.agreed_to as f64 / f64::from(self.rate()));
                self.script.abandon();
            }
        }
    }
}

impl Changes {
    fn are_none(&self) -> bool {
        self.bank.is_none()
            && self.profile.is_none()
            && self.layout.is_none()
            && self.interpolation.is_none()
            && self.seed.is_none()
    }
}

fn choose_bank(
    capture: &mut Capture,
    changes: &Changes,
    numbers: &[usize],
    open: &mut Vec<(usize, Arc<Contents>)>,
) -> Result<Bank, Error> {
    if let Some(bank) = &changes.bank {
        return Ok(bank.clone());
    }
    let mut banks = Vec::new();
    for &number in numbers {
        let known = open
            .iter()
            .find(|(its, _)| *its == number)
            .map(|(_, bank)| Ok(bank.clone()));
        let bank = known.unwrap_or_else(|| capture.unpacker.contents(&capture.images[number]));
        banks.push((number, bank.map_err(|cause| capture.failure(cause))?));
    }
    *open = banks;
    Ok(Bank::of(
        open.iter().map(|(_, part)| part.clone()).collect(),
    ))
}

impl Performance for Replay {
    fn rate(&self) -> u32 {
        self.engine.rate()
    }

    fn layout(&self) -> Layout {
        self.engine.layout()
    }

    fn seconds(&self) -> Option<f64> {
        Some(self.capture.seconds())
    }

    fn next_audio(&mut self) -> Result<Option<&[f32]>, Error> {
        let frames = self
            .capture
            .frames
            .saturating_sub(self.frame)
            .min(BLOCK as u64) as usize;
        if frames == 0 {
            return Ok(None);
        }
        self.read_ahead()?;
        let (mut block, mut sum) = (VecDeque::new(), None);
        while let Some((_, note)) = self.notes.pop_front_if(|(frame, _)| *frame <= self.frame) {
            match note {
                Note::Batch => self.owed += 1,
                Note::Sum(theirs) => sum = Some(theirs),
                Note::Answer | Note::Tape(..) => block.push_back(note),
            }
        }
        while self.owed > 0 && self.engine.has_room() {
            self.send_batch()?;
            self.owed -= 1;
        }
        self.push_audio();
        self.script.turn_to(block);

        let channels = self.renderer.channels();
        self.audio.resize(BLOCK * channels, 0.0);
        self.renderer.render(&mut self.audio);
        self.frame += BLOCK as u64;
        self.compare(sum);
        self.engine.collect();
        while let Some(event) = self.engine.next_event() {
            if let Event::Sound(event) = &event
                && event.outcome().is_final()
            {
                self.ids.release(event.instance());
            }
            self.events.push_back(event);
        }
        Ok(Some(&self.audio[..frames * channels]))
    }

    fn next_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    fn audit(&self) -> Audit {
        self.engine.audit()
    }

    fn take_ledger(&mut self) -> Ledger {
        std::mem::take(&mut self.engine.ledger)
    }
}

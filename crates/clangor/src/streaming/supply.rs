use std::collections::VecDeque;
use std::convert::Infallible;
use std::io;
use std::sync::{Arc, Mutex};
use std::thread::{self, Thread};
use std::time::Duration;

use rtrb::{Consumer, Producer, RingBuffer};

use super::streamer::{Streamer, WORTHWHILE};
use crate::InstanceId;
use crate::capture::{Note, Script};
use crate::channel::Shared;
use crate::mixer::{Progress, Run, Tape};

/// Orders that may be unanswered at once. This bounds the tapes made for sounds that have since ended.
const UNANSWERED: usize = 64;
/// How long the worker sleeps when every tape is full, and when there are none. An order wakes it.
const NAP: Duration = Duration::from_millis(5);
const SLEEP: Duration = Duration::from_millis(500);

/// A request for a tape. It comes back with the tape in its run.
pub(crate) struct Order {
    /// The instance that wants it, and its id, in case its slot has been used again.
    pub index: u32,
    pub id: Option<InstanceId>,
    pub run: Run,
    pub playhead: u64,
}

pub(crate) struct Supply(Way);

enum Way {
    /// Offline, the renderer decodes what it needs as it needs it, so that no stream is ever late.
    InStep(Streamer),
    /// The same, but for as long as a script lasts, tapes come and fill just when they did in a captured run.
    Scripted {
        streamer: Streamer,
        script: Script,
        orders: VecDeque<Order>,
    },
    Worker {
        orders: Producer<Order>,
        answers: Consumer<Order>,
        unanswered: usize,
        worker: Worker,
    },
}

enum Worker {
    Thread(Thread),
    /// The audio thread never locks it. It only keeps it alive, so that tapes are not freed there if the engine goes.
    Game(Arc<Mutex<Pump>>),
}

/// The other end of a live supply.
pub(crate) struct Pump {
    streamer: Streamer,
    orders: Consumer<Order>,
    answers: Producer<Order>,
}

impl Supply {
    pub fn in_step(shared: Arc<Shared>) -> Self {
        Self(Way::InStep(Streamer::new(shared)))
    }

    pub fn scripted(shared: Arc<Shared>, script: Script) -> Self {
        Self(Way::Scripted {
            streamer: Streamer::new(shared),
            script,
            orders: VecDeque::new(),
        })
    }

    /// Starts the worker, which ends soon after this is dropped.
    pub fn from_worker(shared: Arc<Shared>) -> io::Result<Self> {
        Self::live(shared, |pump| {
            let thread = thread::Builder::new().name("clangor streams".into());
            Ok(Worker::Thread(
                thread.spawn(|| pump.serve())?.thread().clone(),
            ))
        })
    }

    /// The game's side turns its [`pump`](Self::pump).
    pub fn pumped(shared: Arc<Shared>) -> Self {
        let Ok::<_, Infallible>(supply) =
            Self::live(shared, |pump| Ok(Worker::Game(Arc::new(pump.into()))));
        supply
    }

    fn live<E>(
        shared: Arc<Shared>,
        start: impl FnOnce(Pump) -> Result<Worker, E>,
    ) -> Result<Self, E> {
        let (orders, take_orders) = RingBuffer::new(UNANSWERED);
        let (give_answers, answers) = RingBuffer::new(UNANSWERED);
        let worker = start(Pump {
            streamer: Streamer::new(shared),
            orders: take_orders,
            answers: give_answers,
        })?;
        Ok(Self(Way::Worker {
            orders,
            answers,
            unanswered: 0,
            worker,
        }))
    }

    pub fn pump(&self) -> Option<Arc<Mutex<Pump>>> {
        match &self.0 {
            Way::Worker {
                worker: Worker::Game(pump),
                ..
            } => Some(pump.clone()),
            _ => None,
        }
    }

    /// The most frames that a tape is sure to be filled to, ahead of its playhead.
    pub fn look_ahead(channels: usize) -> u64 {
        Tape::look_ahead(channels) - WORTHWHILE
    }

    /// Whether a tape is asked for and had in one step, so that no more than is needed need be waited for.
    pub fn is_in_step(&self) -> bool {
        match &self.0 {
            Way::InStep(_) => true,
            Way::Scripted { script, .. } => !script.times_streams(),
            Way::Worker { .. } => false,
        }
    }

    pub fn can_order(&self) -> bool {
        match &self.0 {
            Way::InStep(_) => true,
            Way::Scripted { orders, .. } => orders.len() < UNANSWERED,
            Way::Worker { unanswered, .. } => *unanswered < UNANSWERED,
        }
    }

    /// Asks for a tape. If it is not returned, it comes later from [`next_answer`](Self::next_answer).
    pub fn order(&mut self, order: Order) -> Option<Arc<Tape>> {
        match &mut self.0 {
            Way::Scripted { script, orders, .. } if script.times_streams() => {
                orders.push_back(order);
                None
            }
            Way::InStep(streamer) | Way::Scripted { streamer, .. } => {
                Some(streamer.open(&order.run, order.playhead))
                    .inspect(|tape| tape.show(tape.written()))
            }
            Way::Worker {
                orders,
                unanswered,
                worker,
                ..
            } => {
                *unanswered += usize::from(orders.push(order).is_ok());
                if let Worker::Thread(thread) = worker {
                    thread.unpark();
                }
                None
            }
        }
    }

    pub fn next_answer(&mut self) -> Option<Order> {
        match &mut self.0 {
            Way::InStep(streamer) => {
                streamer.close_unwanted();
                None
            }
            Way::Scripted {
                streamer,
                script,
                orders,
            } => {
                streamer.close_unwanted();
                let is_due = |_: &mut Order| {
                    !script.times_streams()
                        || script
                            .next_if(|note| matches!(note, Note::Answer))
                            .is_some()
                };
                let mut order = orders.pop_front_if(is_due)?;
                order.run.tape = Some(streamer.open(&order.run, order.playhead));
                Some(order)
            }
            Way::Worker {
                answers,
                unanswered,
                ..
            } => answers.pop().ok().inspect(|_| *unanswered -= 1),
        }
    }

    /// Shows a tape how far it is written, and returns that if it is news. `number` counts the block's looks.
    pub fn look(&mut self, number: u32, tape: &Arc<Tape>) -> Option<Progress> {
        let progress = match &mut self.0 {
            Way::Scripted {
                streamer, script, ..
            } if script.is_followed() => {
                let Note::Tape(_, progress) =
                    script.next_if(|note| matches!(note, Note::Tape(its, _) if *its == number))?
                else {
                    return None;
                };
                streamer.fill(tape, progress.end);
                progress
            }
            _ => Some(tape.written()).filter(|written| *written != tape.shown())?,
        };
        tape.show(progress);
        Some(progress)
    }

    /// Whether a tape has `frames` from `first` on, or all that there are.
    pub fn provides(&mut self, tape: &Arc<Tape>, first: u64, frames: u64) -> bool {
        if !tape.shown().reaches(first + frames)
            && self.is_in_step()
            && let Way::InStep(streamer) | Way::Scripted { streamer, .. } = &mut self.0
            && streamer.fill(tape, first + frames)
        {
            tape.show(tape.written());
        }
        tape.shown().reaches(first + frames)
    }
}

impl Pump {
    /// Does a little work, and says whether there was any.
    pub fn turn(&mut self) -> bool {
        // One order for each turn of decoding, so that a burst of starts starves no stream that is playing.
        let order = self.orders.pop().map(|mut order| {
            order.run.tape = Some(self.streamer.open(&order.run, order.playhead));
            self.answers.push(order)
        });
        let was_busy = self.streamer.work() || order.is_ok();
        if !was_busy {
            self.streamer.close_unwanted();
        }
        was_busy
    }

    fn serve(mut self) {
        while !self.orders.is_abandoned() {
            if !self.turn() {
                thread::park_timeout(if self.streamer.is_idle() { SLEEP } else { NAP });
            }
        }
    }
}

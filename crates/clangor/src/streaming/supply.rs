use std::io;
use std::sync::Arc;
use std::thread::{self, Thread};
use std::time::Duration;

use rtrb::{Consumer, Producer, RingBuffer};

use super::streamer::{Streamer, WORTHWHILE};
use crate::InstanceId;
use crate::channel::Shared;
use crate::mixer::{Run, Tape};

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
    Worker {
        orders: Producer<Order>,
        answers: Consumer<Order>,
        unanswered: usize,
        worker: Thread,
    },
}

impl Supply {
    pub fn in_step(shared: Arc<Shared>) -> Self {
        Self(Way::InStep(Streamer::new(shared)))
    }

    /// Starts the worker, which ends soon after this is dropped.
    pub fn from_worker(shared: Arc<Shared>) -> io::Result<Self> {
        let (orders, take_orders) = RingBuffer::new(UNANSWERED);
        let (give_answers, answers) = RingBuffer::new(UNANSWERED);
        let work = move || serve(Streamer::new(shared), take_orders, give_answers);
        let worker = thread::Builder::new()
            .name("clangor streams".into())
            .spawn(work)?
            .thread()
            .clone();
        Ok(Self(Way::Worker {
            orders,
            answers,
            unanswered: 0,
            worker,
        }))
    }

    /// The most frames that a tape is sure to be filled to, ahead of its playhead.
    pub fn look_ahead(channels: usize) -> u64 {
        Tape::look_ahead(channels) - WORTHWHILE
    }

    /// Whether a tape is asked for and had in one step, so that no more than is needed need be waited for.
    pub fn is_in_step(&self) -> bool {
        matches!(self.0, Way::InStep(_))
    }

    pub fn can_order(&self) -> bool {
        !matches!(
            self.0,
            Way::Worker {
                unanswered: UNANSWERED,
                ..
            }
        )
    }

    /// Asks for a tape. If it is not returned, it comes later from [`next_answer`](Self::next_answer).
    pub fn order(&mut self, order: Order) -> Option<Arc<Tape>> {
        match &mut self.0 {
            Way::InStep(streamer) => Some(streamer.open(&order.run, order.playhead)),
            Way::Worker {
                orders,
                unanswered,
                worker,
                ..
            } => {
                *unanswered += usize::from(orders.push(order).is_ok());
                worker.unpark();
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
            Way::Worker {
                answers,
                unanswered,
                ..
            } => answers.pop().ok().inspect(|_| *unanswered -= 1),
        }
    }

    /// Whether a tape has `frames` from `first` on, or all that there are.
    pub fn provides(&mut self, tape: &Arc<Tape>, first: u64, frames: u64) -> bool {
        if let Way::InStep(streamer) = &mut self.0
            && !tape.holds(first, frames)
        {
            streamer.fill(tape, first, frames);
        }
        tape.holds(first, frames)
    }
}

fn serve(mut streamer: Streamer, mut orders: Consumer<Order>, mut answers: Producer<Order>) {
    while !orders.is_abandoned() {
        // One order for each turn of decoding, so that a burst of starts starves no stream that is playing.
        let order = orders.pop().map(|mut order| {
            order.run.tape = Some(streamer.open(&order.run, order.playhead));
            answers.push(order)
        });
        if !streamer.work() && order.is_err() {
            streamer.close_unwanted();
            thread::park_timeout(if streamer.is_idle() { SLEEP } else { NAP });
        }
    }
}

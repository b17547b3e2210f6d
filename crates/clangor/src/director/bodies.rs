use super::glide::progress;
use crate::channel::{Anchor, Move};
use crate::geometry::{Facing, Motion};
use crate::law::Listener;
use crate::pool::Pool;
use crate::{EmitterId, Layout};

/// An emitter, on its way from where it was to where the game last put it.
#[derive(Clone, Default)]
pub(crate) struct Body {
    from: Motion,
    to: Motion,
    start: u64,
    end: u64,
    /// `None` once it is removed.
    generation: Option<u32>,
    /// The head of the list of its instances.
    pub(super) first_instance: Option<u32>,
}

impl Body {
    pub(super) fn at(&self, frame: u64) -> Motion {
        if frame >= self.end {
            return self.to;
        }
        let part = progress(frame, self.start, self.end);
        Motion {
            position: self.from.position.towards(self.to.position, part),
            velocity: self.from.velocity.towards(self.to.velocity, part),
        }
    }
}

/// The listener's turn, from the facing that it had to the one that the game last gave.
struct Turn {
    from: Facing,
    to: Facing,
    start: u64,
    end: u64,
}

impl Turn {
    fn at(&self, frame: u64) -> Facing {
        if frame >= self.end {
            return self.to;
        }
        self.from
            .towards(self.to, progress(frame, self.start, self.end))
    }
}

pub(super) struct Bodies {
    table: Box<[Body]>,
    turn: Turn,
    /// As of the end of this block.
    pub listener: Listener,
}

impl Bodies {
    pub fn new(mut table: Box<[Body]>, layout: Layout) -> Self {
        table[EmitterId::LISTENER.index as usize].generation = Some(EmitterId::LISTENER.generation);
        let turn = Turn {
            from: Facing::AHEAD,
            to: Facing::AHEAD,
            start: 0,
            end: 0,
        };
        Self {
            table,
            turn,
            listener: Listener {
                motion: Motion::default(),
                facing: Facing::AHEAD,
                layout,
            },
        }
    }

    pub fn grow(&mut self, larger: &mut Option<Box<[Body]>>) {
        self.table.grow(larger);
    }

    pub fn get(&mut self, emitter: EmitterId) -> Option<&mut Body> {
        let body = self.table.get_mut(emitter.index as usize)?;
        (body.generation == Some(emitter.generation)).then_some(body)
    }

    /// Starts a move on frame `now`. With no `arrival` it is over at once.
    pub fn start_move(&mut self, change: &Move, now: u64, arrival: Option<u64>) {
        let body = &mut self.table[change.emitter.index as usize];
        // Nobody hears a silent emitter travel, and a sound that starts on it should be where it was put.
        let is_heard = body.first_instance.is_some() || change.emitter == EmitterId::LISTENER;
        let glide = arrival.zip(change.extra_frames).filter(|_| is_heard);
        let end = glide.map_or(now, |(arrival, extra)| arrival + u64::from(extra));
        let generation = Some(change.emitter.generation);
        *body = Body {
            from: body.at(now),
            to: change.to,
            start: now,
            end,
            generation,
            ..*body
        };
    }

    pub fn start_turn(&mut self, to: Facing, now: u64, arrival: Option<u64>) {
        self.turn = Turn {
            from: self.turn.at(now),
            to,
            start: now,
            end: arrival.unwrap_or(now),
        };
    }

    /// Forgets an emitter. Returns where it was last put, and the first of its instances.
    pub fn remove(&mut self, emitter: EmitterId) -> Option<(Motion, Option<u32>)> {
        let body = std::mem::take(self.get(emitter)?);
        Some((body.to, body.first_instance))
    }

    pub fn locate_listener(&mut self, frame: u64) {
        let motion = self.table[EmitterId::LISTENER.index as usize].at(frame);
        self.listener = Listener {
            motion,
            facing: self.turn.at(frame),
            ..self.listener
        };
    }

    #[inline]
    pub fn motion(&self, anchor: Anchor, frame: u64) -> Motion {
        match anchor {
            Anchor::Nowhere => self.listener.motion,
            Anchor::Point(position) | Anchor::Orphan(_, position) => Motion::still(position),
            Anchor::Emitter(emitter) => self.table[emitter.index as usize].at(frame),
        }
    }
}

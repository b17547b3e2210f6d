use std::mem;

use clangor_dsp::Kernels;

use super::glide::{Glide, progress};
use super::values::List;
use crate::EmitterId;
use crate::channel::Move;
use crate::geometry::{Facing, Motion, Vec3};
use crate::pool::Pool;

/// How many moves ahead their memory is asked for.
const AHEAD: usize = 16;

/// An emitter, on its way from where it was to where the game last put it.
#[derive(Clone, Default)]
pub(super) struct Body {
    from: Motion,
    to: Motion,
    start: u64,
    end: u64,
    generation: u32,
    /// The head of the list of its instances.
    pub first_instance: Option<u32>,
    pub is_listener: bool,
    pub is_removed: bool,
    /// Whether the game has ever given it occlusion or obstruction.
    pub is_muffled: bool,
}

/// The rest of an emitter. Most sounds never look at it, so it is kept out of the way of the bodies.
#[derive(Clone, Default)]
pub(super) struct Aspect {
    turn: Option<Turn>,
    /// The hash of the space that the game says it is in.
    pub space: Option<u32>,
    pub occlusion: Glide,
    pub obstruction: Glide,
    pub values: List,
    /// Its voices should take until this frame to follow a jump in any of those three.
    pub arrival: u64,
}

impl Body {
    /// The frame of its last move, and the velocity that that gave it.
    pub fn last_move(&self) -> (u64, Vec3) {
        (self.start, self.to.velocity)
    }

    #[inline(always)]
    pub fn at(&self, frame: u64) -> Motion {
        if frame >= self.end {
            return self.to;
        }
        self.after(progress(frame, self.start, self.end))
    }

    #[inline(always)]
    fn after(&self, part: f32) -> Motion {
        Motion {
            position: self.from.position.towards(self.to.position, part),
            velocity: self.from.velocity.towards(self.to.velocity, part),
        }
    }
}

/// From the facing that an emitter had to the one that the game last gave.
#[derive(Clone)]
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

impl Aspect {
    /// `None` if it has never been turned.
    pub fn facing(&self, frame: u64) -> Option<Facing> {
        self.turn.as_ref().map(|turn| turn.at(frame))
    }

    /// Starts a turn on frame `now`. With no `arrival` it is over at once.
    pub fn start_turn(&mut self, to: Facing, now: u64, arrival: Option<u64>) {
        self.turn = Some(Turn {
            from: self.facing(now).unwrap_or(to),
            to,
            start: now,
            end: arrival.unwrap_or(now),
        });
    }
}

/// Every emitter, by the index of its id. One that is removed stays until the engine uses its slot again,
/// which it does only when the emitter's sounds have ended.
pub(crate) struct BodyTable {
    bodies: Box<[Body]>,
    aspects: Box<[Aspect]>,
}

impl BodyTable {
    pub fn new(count: usize) -> Self {
        let mut table = Self {
            bodies: vec![Body::default(); count].into(),
            aspects: vec![Aspect::default(); count].into(),
        };
        let listener = EmitterId::LISTENER.index as usize;
        table.bodies[listener].is_listener = true;
        table.aspects[listener].start_turn(Facing::AHEAD, 0, None);
        table
    }

    /// The id of whichever emitter last had each slot.
    #[cfg(feature = "studio")]
    pub(super) fn ids(&self) -> impl ExactSizeIterator<Item = EmitterId> {
        (self.bodies.iter().enumerate()).map(|(index, body)| EmitterId {
            index: index as u32,
            generation: body.generation,
        })
    }

    /// Whether an id is not stale.
    pub(super) fn has(&self, emitter: EmitterId) -> bool {
        (self.bodies.get(emitter.index as usize))
            .is_some_and(|body| body.generation == emitter.generation)
    }

    pub(super) fn get(&mut self, emitter: EmitterId) -> Option<&mut Body> {
        self.has(emitter)
            .then(|| &mut self.bodies[emitter.index as usize])
    }

    pub(super) fn aspect_mut(&mut self, emitter: EmitterId) -> Option<&mut Aspect> {
        self.get(emitter)?;
        Some(&mut self.aspects[emitter.index as usize])
    }

    /// For the id of a listener, or of an instance's emitter.
    #[inline]
    pub(super) fn body(&self, emitter: EmitterId) -> &Body {
        &self.bodies[emitter.index as usize]
    }

    pub(super) fn aspect(&self, emitter: EmitterId) -> &Aspect {
        &self.aspects[emitter.index as usize]
    }

    /// Starts moves on frame `now`. With no `arrival` they are over at once. An emitter's first move makes it,
    /// and gives `free` the values of the one that had its slot.
    #[inline(never)]
    pub(super) fn start_moves(
        &mut self,
        kernels: Kernels,
        moves: &[Move],
        now: u64,
        arrival: Option<u64>,
        mut free: impl FnMut(List),
    ) {
        let (bodies, aspects) = (&mut self.bodies[..], &mut self.aspects[..]);
        // Most have the same times as the one before.
        let (mut times, mut part) = ((0, 0), 1.0);
        for (at, change) in moves.iter().enumerate() {
            if let Some(later) = moves.get(at + AHEAD) {
                kernels.prefetch(
                    bodies
                        .as_ptr()
                        .wrapping_add(later.emitter.index as usize + 1),
                    1,
                );
                kernels.prefetch(std::ptr::from_ref(later).wrapping_add(2 * AHEAD), 1);
            }
            let EmitterId { index, generation } = change.emitter;
            let body = &mut bodies[index as usize];
            if body.generation != generation {
                *body = Body {
                    generation,
                    ..Body::default()
                };
                free(mem::take(&mut aspects[index as usize]).values);
            }
            // Nobody hears a silent emitter travel, and a sound that starts on it should be where it was put.
            let is_heard = body.first_instance.is_some() || body.is_listener;
            if (body.start, body.end) != times {
                (times, part) = ((body.start, body.end), progress(now, body.start, body.end));
            }
            body.from = if now < body.end {
                body.after(part)
            } else {
                body.to
            };
            (body.to, body.start) = (change.to, now);
            body.end = match (arrival, change.extra_frames) {
                (Some(arrival), Some(extra)) if is_heard => arrival + u64::from(extra),
                _ => now,
            };
        }
    }

    /// Brings an emitter to rest where it was last put.
    pub(super) fn remove(&mut self, emitter: EmitterId) {
        if let Some(body) = self.get(emitter) {
            (body.is_removed, body.to) = (true, Motion::still(body.to.position));
        }
    }
}

impl Pool for BodyTable {
    fn move_into(&mut self, larger: &mut Self) {
        self.bodies.move_into(&mut larger.bodies);
        self.aspects.move_into(&mut larger.aspects);
    }
}

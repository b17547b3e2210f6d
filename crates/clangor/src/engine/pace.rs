//! Works out an emitter's velocity from its moves, and tells travel from teleports.

use super::clock::Tick;
use crate::geometry::Vec3;

/// A move after this many seconds at rest says nothing about speed.
const REST: f64 = 0.25;

/// What follows from the time since an emitter's last move. Most have the same, so it is worked out once.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub since: f64,
    pub seconds: f64,
    pub is_rest: bool,
    /// Too short to say anything about speed.
    pub is_instant: bool,
    pub per_second: f32,
    /// The part that a new measurement has in the velocity.
    pub weight: f32,
    pub extra_frames: u32,
}

impl Gap {
    #[cold]
    pub fn new(since: f64, tick: Tick, rate: f64) -> Self {
        let seconds = tick.time - since;
        Self {
            since,
            seconds,
            is_rest: seconds > REST.max(1.5 * tick.interval),
            is_instant: seconds <= tick.averaging / 16.0 + 1e-6,
            per_second: seconds.recip() as f32,
            weight: (seconds / (seconds + tick.averaging)) as f32,
            extra_frames: extra_frames(seconds, tick, rate),
        }
    }
}

/// The frames by which the glide of an emitter that moves once in `interval` should outlast the batch's.
fn extra_frames(interval: f64, tick: Tick, rate: f64) -> u32 {
    ((interval - tick.interval).max(0.0) * rate + 0.5) as u32
}

/// An emitter's last move.
#[derive(Default)]
pub(super) struct Pace {
    pub position: Vec3,
    pub time: f64,
    pub interval: f64,
    /// `None` at rest.
    pub velocity: Option<Vec3>,
    /// The last measurement, even if it was taken for a teleport.
    measured: Vec3,
}

impl Pace {
    pub fn resting(position: Vec3, tick: Tick) -> Self {
        Self {
            position,
            time: tick.time,
            interval: tick.interval,
            ..Self::default()
        }
    }

    /// Returns the frames by which its glide should outlast the batch's, or `None` if the move was a teleport: a
    /// change of velocity greater than the speed of sound.
    #[inline(always)]
    pub fn measure(
        &mut self,
        position: Vec3,
        gap: &Gap,
        tick: Tick,
        rate: f64,
        speed_of_sound: f32,
    ) -> Option<u32> {
        if gap.is_rest {
            let leap = (position - self.position).length();
            *self = Self::resting(position, tick);
            return (leap <= speed_of_sound * tick.interval as f32).then_some(0);
        }
        if gap.is_instant {
            return Some(extra_frames(self.interval, tick, rate));
        }
        let measured = (position - self.position) * gap.per_second;
        let is_travel = [self.velocity.unwrap_or_default(), self.measured]
            .into_iter()
            .any(|old| is_near(measured, old, speed_of_sound));
        if is_travel {
            self.velocity = Some(
                self.velocity
                    .map_or(measured, |old| old.towards(measured, gap.weight)),
            );
        }
        self.note(position, measured, gap, tick);
        is_travel.then_some(gap.extra_frames)
    }

    #[inline(always)]
    pub fn note(&mut self, position: Vec3, measured: Vec3, gap: &Gap, tick: Tick) {
        (self.position, self.measured) = (position, measured);
        (self.time, self.interval) = (tick.time, gap.seconds);
    }
}

#[inline(always)]
pub(super) fn is_near(velocity: Vec3, other: Vec3, speed_of_sound: f32) -> bool {
    let change = velocity - other;
    change.dot(change) <= speed_of_sound * speed_of_sound
}

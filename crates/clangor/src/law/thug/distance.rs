//! What distance does: to volume, to pitch, and to whether a sound goes on.

/// 700 miles an hour, in inches a second.
const SPEED_OF_SOUND: f32 = 12_320.0;
/// A change of distance of more inches than this in one frame has no doppler.
const LONGEST_STEP: f32 = 360.0;
/// Inches past its radius at which a tracked sound is stopped, and within which a loop starts again.
const STOP_MARGIN: f32 = 480.0;
const RESTART_MARGIN: f32 = 240.0;
/// A stopped loop is left alone for so many milliseconds, and for as long again as a skater would need to reach its radius.
const LEAST_DELAY: u32 = 333;
const SKATER_SPEED: f32 = 600.0;

/// How volume falls on the way to a sound's radius.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dropoff {
    /// A little above a straight line.
    #[default]
    Standard,
    /// A straight line.
    Linear,
    /// The square of that.
    Exponential,
    /// Its square root.
    InverseExponential,
}

impl Dropoff {
    /// The percentage that is left at a distance. It is 0 from `radius` on, which by default is 1,020 in the game.
    pub fn volume(self, distance: f32, radius: f32) -> f32 {
        let gone = distance / radius;
        if !(0.0..1.0).contains(&gone) {
            return 0.0;
        }
        let left = 1.0 - gone;
        let share = match self {
            Self::Standard => (1.0 - gone * gone + 3.0 * left) / 4.0,
            Self::Linear => left,
            Self::Exponential => left * left,
            Self::InverseExponential => left.sqrt(),
        };
        100.0 * share
    }
}

/// A pitch after doppler, given how much the distance has grown in a frame of so many seconds.
pub fn doppler(pitch: f32, growth: f32, seconds: f32) -> f32 {
    pitch * shift(growth, seconds, SPEED_OF_SOUND)
}

pub(super) fn shift(growth: f32, seconds: f32, speed_of_sound: f32) -> f32 {
    if growth.abs() <= LONGEST_STEP && seconds > 0.0 {
        1.0 - growth / (speed_of_sound * seconds)
    } else {
        1.0
    }
}

/// Whether a tracked sound is far enough away to be stopped. The game asks every two seconds.
pub fn is_stopped(distance: f32, radius: f32) -> bool {
    distance >= radius + STOP_MARGIN
}

/// The milliseconds until a stopped loop is next looked at, or `None` if it is near enough to start again.
pub fn restart_delay(distance: f32, radius: f32) -> Option<u32> {
    let travel = 1000.0 * (distance - radius) / SKATER_SPEED;
    (distance >= radius + RESTART_MARGIN).then(|| LEAST_DELAY.saturating_add(travel as u32))
}

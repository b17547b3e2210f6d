//! The sounds of the terrain round the listener.

use super::Random;
use crate::geometry::Vec3;

/// The side of a cell. Every length here is in metres.
const CELL: f32 = 24.0;
/// A cell has its full weight up to the first of these, and none beyond the second.
const FULL_WEIGHT: f32 = 20.0;
const FARTHEST: f32 = 120.0;
/// The least volume at which a continuous sound plays.
const QUIETEST: f32 = 0.03;
/// A cell whose squared distance is less than this is on every side, over the range that follows.
const UNDERFOOT_SQUARED: f32 = 200.0;
const UNDERFOOT_RANGE: [f32; 2] = [4.0, 10.0];
/// How much nearer or farther than its cell a sound can be.
const DEPTH: f32 = 10.0;
/// The points of the compass, clockwise from north.
const SECTORS: usize = 8;
/// Degrees by which a sound can be to either side of its sector's bearing.
const JITTER: f32 = 11.25;

/// How much a terrain cell counts at a distance in metres.
pub fn cell_weight(distance: f32) -> f32 {
    if distance < FULL_WEIGHT {
        1.0
    } else if distance <= FARTHEST {
        FULL_WEIGHT * FULL_WEIGHT / (distance * distance)
    } else {
        0.0
    }
}

/// One entry of the game's ambient tables.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ambient {
    volume: f32,
    chance: f32,
    min_rate: f32,
    max_rate: f32,
}

impl Ambient {
    /// The rates are seconds between attempts. With a `chance` of 0 it is continuous, and repeats at `min_rate`.
    pub fn new(volume: f32, chance: f32, min_rate: f32, max_rate: f32) -> Self {
        Self {
            volume,
            chance,
            min_rate,
            max_rate,
        }
    }
}

/// A sound to play once, now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cue {
    /// Its place among the entries that [`Ambience::new`] was given.
    pub entry: usize,
    /// Its volume, before any slider.
    pub volume: f32,
    /// Where it is. A continuous sound has no place.
    pub position: Option<[f32; 3]>,
}

/// Says which ambient sounds to play, and where. It makes no sound itself, and allocates only when it is made.
///
/// ```
/// use clangor::law::asheron::{Ambience, Ambient};
///
/// let (wind, owl) = (Ambient::new(0.6, 0.0, 8.0, 8.0), Ambient::new(1.0, 0.3, 5.0, 20.0));
/// let mut ambience = Ambience::new([wind, owl], 1);
///
/// // On each frame: the cells nearby, each with the entries of its terrain.
/// let (moor, wood): (&[usize], &[usize]) = (&[0], &[1]);
/// ambience.listen_from([0.0; 3], [([12.0, 12.0, 0.0], moor), ([-12.0, 12.0, 0.0], wood)]);
/// let first = ambience.due(0.0).next().unwrap();
/// assert_eq!((first.entry, first.volume, first.position), (0, 0.3, None));
/// ```
#[derive(Clone, Debug)]
pub struct Ambience {
    entries: Box<[Entry]>,
    random: Random,
    listener: Vec3,
    /// The listener's cell, when the terrain was last weighed.
    cell: Option<[i64; 2]>,
    total_weight: f32,
}

#[derive(Clone, Debug)]
struct Entry {
    ambient: Ambient,
    weight: f32,
    /// The nearest and farthest that it can be in each sector where it has a cell.
    ranges: [Option<[f32; 2]>; SECTORS],
    /// The time of its next attempt.
    due: f64,
}

impl Ambience {
    /// The same seed and calls give the same cues.
    pub fn new(entries: impl IntoIterator<Item = Ambient>, seed: u32) -> Self {
        let entry = |ambient| Entry {
            ambient,
            weight: 0.0,
            ranges: [None; SECTORS],
            due: f64::NEG_INFINITY,
        };
        Self {
            entries: entries.into_iter().map(entry).collect(),
            random: Random::new(seed),
            listener: Vec3::ZERO,
            cell: None,
            total_weight: 0.0,
        }
    }

    /// Moves the listener. `terrain` gives the place of each cell within 120 m and the entries that it has, and is read
    /// only when the listener has entered another 24 m cell.
    ///
    /// A listener that is not finite is ignored, as is an entry that does not exist.
    pub fn listen_from<E: AsRef<[usize]>>(
        &mut self,
        listener: [f32; 3],
        terrain: impl IntoIterator<Item = ([f32; 3], E)>,
    ) {
        if !listener.iter().all(|part| part.is_finite()) {
            return;
        }
        self.listener = Vec3(listener);
        let cell = [listener[0], listener[1]].map(|metres| (metres / CELL).floor() as i64);
        if self.cell.replace(cell) == Some(cell) {
            return;
        }
        self.total_weight = 0.0;
        for entry in &mut self.entries {
            (entry.weight, entry.ranges) = (0.0, [None; SECTORS]);
        }
        for (position, entries) in terrain {
            let offset = Vec3(position) - self.listener;
            let weight = cell_weight(offset.length());
            self.total_weight += weight;
            for &index in entries.as_ref() {
                if let Some(entry) = self.entries.get_mut(index).filter(|_| weight > 0.0) {
                    entry.add_cell(offset, weight);
                }
            }
        }
    }

    /// What to play at a `time` in seconds. An entry has one attempt in each call at most, and none if the time is not finite.
    pub fn due(&mut self, time: f64) -> impl Iterator<Item = Cue> {
        let (random, listener, total) = (&mut self.random, self.listener, self.total_weight);
        let entries = self.entries.iter_mut().enumerate();
        entries
            .filter(move |(_, it)| time.is_finite() && it.due <= time && it.weight > 0.0)
            .filter_map(move |(entry, it)| {
                let share = it.weight / total;
                let (volume, position) = if it.ambient.chance == 0.0 {
                    (it.repeat(time, share)?, None)
                } else {
                    let offset = it.attempt(time, share, random)?;
                    (it.ambient.volume, Some((listener + offset).0))
                };
                Some(Cue {
                    entry,
                    volume,
                    position,
                })
            })
    }
}

impl Entry {
    fn add_cell(&mut self, Vec3([east, north, _]): Vec3, weight: f32) {
        self.weight += weight;
        let widen = |range: &mut Option<[f32; 2]>, [near, far]: [f32; 2]| {
            let [least, most] = range.unwrap_or([near, far]);
            *range = Some([least.min(near), most.max(far)]);
        };
        let squared = east * east + north * north;
        if squared < UNDERFOOT_SQUARED {
            for range in &mut self.ranges {
                widen(range, UNDERFOOT_RANGE);
            }
        } else {
            let distance = squared.sqrt();
            let range = &mut self.ranges[sector(east, north)];
            widen(range, [distance - DEPTH, distance + DEPTH]);
        }
    }

    /// The volume of a continuous sound, if it is enough.
    fn repeat(&mut self, time: f64, share: f32) -> Option<f32> {
        let volume = Some(self.ambient.volume * share).filter(|&volume| volume >= QUIETEST)?;
        // Counting from when it was due keeps the game's frames from stretching the period.
        let period = f64::from(self.ambient.min_rate);
        let on_time = self.due + period;
        self.due = if on_time > time {
            on_time
        } else {
            time + period
        };
        Some(volume)
    }

    /// Where an intermittent sound is from the listener, if it plays this time.
    fn attempt(&mut self, time: f64, share: f32, random: &mut Random) -> Option<Vec3> {
        let between = |from: f32, to: f32, part: f32| from + (to - from) * part;
        let wait = between(self.ambient.min_rate, self.ambient.max_rate, random.unit());
        self.due = time + f64::from(wait);
        let plays = random.unit() <= self.ambient.chance * share;
        if !plays {
            return None;
        }
        let recorded = || (0..SECTORS).filter_map(|sector| Some((sector, self.ranges[sector]?)));
        let pick = (random.unit() * recorded().count() as f32) as usize;
        let (sector, [near, far]) = recorded().nth(pick)?;
        let bearing =
            360.0 * sector as f32 / SECTORS as f32 + between(-JITTER, JITTER, random.unit());
        let (east, north) = libm::sincosf(bearing.to_radians());
        let depth = random.unit();
        Some(Vec3([east, north, 0.0]) * between(near, far, depth * depth))
    }
}

/// The diagonals are narrower than the other four: they end where one part is twice the other.
fn sector(east: f32, north: f32) -> usize {
    if north.abs() > 2.0 * east.abs() {
        if north > 0.0 { 0 } else { 4 }
    } else if east.abs() > 2.0 * north.abs() {
        if east > 0.0 { 2 } else { 6 }
    } else {
        match (east > 0.0, north > 0.0) {
            (true, true) => 1,
            (true, false) => 3,
            (false, false) => 5,
            (false, true) => 7,
        }
    }
}

//! An HRTF as a few filters, and what each direction sends to them.

use crate::geometry::Vec3;
use crate::wire::wire_struct;

/// The filters that all voices share. KEMAR needs the fewest, and a human head may need more.
pub(super) const FEWEST_FILTERS: usize = 8;
pub(super) const MOST_FILTERS: usize = 16;
/// The length of each filter, and the rate that it is made for.
pub(super) const TAPS: usize = 96;
pub(super) const RATE: u32 = 48_000;
/// The most seconds by which one ear is later than the other.
pub(super) const LONGEST_LAG: f32 = 0.001;

/// How a sound from one direction reaches the ears.
#[derive(Clone, Copy, Default)]
pub(crate) struct Response {
    /// Its gain into each filter, for the left ear and for the right.
    pub gains: [[f32; MOST_FILTERS]; 2],
    /// The frames by which the left ear is later than the right.
    pub lag: f32,
}

impl Response {
    /// Adds a share of another.
    #[inline(always)]
    pub(super) fn add(&mut self, other: &Self, share: f32) {
        let gains = self.gains.as_flattened_mut().iter_mut();
        (gains.zip(other.gains.as_flattened())).for_each(|(sum, gain)| *sum += gain * share);
        self.lag += other.lag * share;
    }
}

/// One ear's gains, with none for the filters that its table lacks.
pub(super) fn padded(gains: &[f32]) -> [f32; MOST_FILTERS] {
    std::array::from_fn(|filter| *gains.get(filter).unwrap_or(&0.0))
}

pub(super) struct Table {
    pub filters: Vec<[f32; TAPS]>,
    /// Unit vectors from a listener that has not turned.
    pub points: Vec<(Vec3, Response)>,
}

wire_struct!(Response { gains, lag });
wire_struct!(Table { filters, points });

/// The bytes are little-endian floats: the fewest filters, and then each point's direction, lag and gains.
impl Table {
    /// Whether a fit could have given it.
    pub fn is_valid(&self) -> bool {
        let is_modest = |values: &[f32]| values.iter().all(|value| value.abs() < 1e6);
        let is_point = |(direction, response): &(Vec3, Response)| {
            (direction.length() - 1.0).abs() < 0.01
                && response.lag.abs() <= 2.0 * LONGEST_LAG * RATE as f32
                && is_modest(response.gains.as_flattened())
        };
        (FEWEST_FILTERS..=MOST_FILTERS).contains(&self.filters.len())
            && is_modest(self.filters.as_flattened())
            && self.points.len() >= 4
            && self.points.iter().all(is_point)
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let words = bytes.as_chunks().0.iter();
        let values: Vec<f32> = words.map(|&word| f32::from_le_bytes(word)).collect();
        let (filters, points) = values.split_at(FEWEST_FILTERS * TAPS);
        let point = |&[x, y, z, lag, ref gains @ ..]: &[f32; 4 + 2 * FEWEST_FILTERS]| {
            let gains = [0, 1].map(|ear| padded(&gains[ear * FEWEST_FILTERS..][..FEWEST_FILTERS]));
            (Vec3([x, y, z]), Response { gains, lag })
        };
        Self {
            filters: filters.as_chunks().0.to_vec(),
            points: points.as_chunks().0.iter().map(point).collect(),
        }
    }

    #[cfg(all(test, feature = "sofa"))]
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut values = self.filters.as_flattened().to_vec();
        for (direction, response) in &self.points {
            values.extend(direction.0);
            values.push(response.lag);
            values.extend(
                response
                    .gains
                    .iter()
                    .flat_map(|ear| &ear[..self.filters.len()]),
            );
        }
        values.into_iter().flat_map(f32::to_le_bytes).collect()
    }
}

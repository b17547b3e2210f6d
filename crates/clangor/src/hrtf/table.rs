//! An HRTF as a few filters, and what each direction sends to them.

use crate::geometry::Vec3;

/// The filters that all voices share. With fewer, KEMAR's interaural levels are more than 2 dB out.
pub(crate) const FILTERS: usize = 8;
/// The length of each filter, and the rate that it is made for.
pub(super) const TAPS: usize = 96;
pub(super) const RATE: u32 = 48_000;
/// The most seconds by which one ear is later than the other.
pub(super) const LONGEST_LAG: f32 = 0.001;

/// How a sound from one direction reaches the ears.
#[derive(Clone, Copy, Default)]
pub(crate) struct Response {
    /// Its gain into each filter, for the left ear and for the right.
    pub gains: [[f32; FILTERS]; 2],
    /// The frames by which the left ear is later than the right.
    pub lag: f32,
}

impl Response {
    /// The sum of some responses, each times its share.
    #[inline(always)]
    pub(super) fn blend<'a>(parts: impl IntoIterator<Item = (&'a Self, f32)>) -> Self {
        let mut sum = Self::default();
        for (part, share) in parts {
            let gains = sum.gains.as_flattened_mut().iter_mut();
            (gains.zip(part.gains.as_flattened())).for_each(|(sum, gain)| *sum += gain * share);
            sum.lag += part.lag * share;
        }
        sum
    }
}

pub(super) struct Table {
    pub filters: [[f32; TAPS]; FILTERS],
    /// Unit vectors from a listener that has not turned.
    pub points: Vec<(Vec3, Response)>,
}

/// The bytes are little-endian floats: the filters, and then each point's direction, lag and gains.
impl Table {
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let words = bytes.as_chunks().0.iter();
        let values: Vec<f32> = words.map(|&word| f32::from_le_bytes(word)).collect();
        let (filters, points) = values.split_at(FILTERS * TAPS);
        let point = |&[x, y, z, lag, ref gains @ ..]: &[f32; 4 + 2 * FILTERS]| {
            let gains = [0, 1].map(|ear| gains.as_chunks().0[ear]);
            (Vec3([x, y, z]), Response { gains, lag })
        };
        Self {
            filters: std::array::from_fn(|filter| filters.as_chunks().0[filter]),
            points: points.as_chunks().0.iter().map(point).collect(),
        }
    }

    #[cfg(all(test, feature = "sofa"))]
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut values = self.filters.as_flattened().to_vec();
        for (direction, response) in &self.points {
            values.extend(direction.0);
            values.push(response.lag);
            values.extend(response.gains.as_flattened());
        }
        values.into_iter().flat_map(f32::to_le_bytes).collect()
    }
}

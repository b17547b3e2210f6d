//! An HRTF that is ready to mix.

use std::f64::consts::PI;

use clangor_dsp::{DELAY_REACH, TAP_GROUP};

use super::mesh::Mesh;
use super::table::{LONGEST_LAG, RATE, TAPS};
use super::{Hrtf, Response};
use crate::geometry::Vec3;

/// Within this distance a sound is inside the head, and its direction eases to none.
const RADIUS: f32 = 0.1;
/// The cosine of 30°. With a point that near to each axis, the points surround the listener.
const COVERED: f32 = 0.866;
/// Frames of the lower rate on each side of the sinc that takes the filters to another rate.
const SINC_REACH: f64 = 12.0;

pub(crate) struct Head {
    /// The taps of each, as the kernel takes them.
    pub filters: Box<[Box<[f32]>]>,
    mesh: Mesh,
    /// One for each corner of the mesh.
    responses: Box<[Response]>,
    /// For a sound with no direction: the mean of them all, alike in both ears.
    centre: Response,
    longest_lag: f32,
}

impl Head {
    pub fn new(Hrtf(table): &Hrtf, rate: u32) -> Self {
        let mut points = table.points.clone();
        for axis in [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(Vec3) {
            for end in [axis, axis * -1.0] {
                if table.points.iter().all(|(at, _)| at.dot(end) < COVERED) {
                    // Few sets are measured from below. The nearest points count far the most.
                    let nearness = |at: Vec3| libm::powf(1.0 - at.dot(end), -4.0);
                    points.push((end, mean(&table.points, nearness)));
                }
            }
        }
        let [left, right] = mean(&points, |_| 1.0).gains;
        let stretch = rate as f32 / RATE as f32;
        let at_rate = |&(_, Response { gains, lag }): &(Vec3, Response)| Response {
            gains,
            lag: lag * stretch,
        };
        let filter = |taps| {
            let mut taps = resampled(taps, rate);
            taps.resize(taps.len().next_multiple_of(TAP_GROUP), 0.0);
            taps.into_iter().rev().collect()
        };
        Self {
            filters: table.filters.iter().map(filter).collect(),
            mesh: Mesh::new(points.iter().map(|(direction, _)| *direction)),
            responses: points.iter().map(at_rate).collect(),
            centre: Response {
                gains: [std::array::from_fn(|filter| (left[filter] + right[filter]) / 2.0); 2],
                lag: 0.0,
            },
            longest_lag: LONGEST_LAG * rate as f32,
        }
    }

    /// The frames that a voice must remember, to be late in one ear.
    pub fn delay_history(&self) -> usize {
        self.longest_lag.ceil() as usize + DELAY_REACH
    }

    /// The frames that a filter must remember.
    pub fn filter_history(&self) -> usize {
        self.filters[0].len() - 1
    }

    /// The response to a sound that is so far to the right, above and behind. The search begins at `triangle`, and
    /// leaves its answer there.
    #[inline(always)]
    pub fn response(&self, place: Vec3, triangle: &mut u32) -> Response {
        let Some(direction) = place.direction() else {
            return self.centre;
        };
        let (outside, mut sum) = ((place.length() / RADIUS).min(1.0), Response::default());
        for &(corner, share) in &self.mesh.locate(direction, triangle) {
            sum.add(&self.responses[corner], share * outside);
        }
        if outside < 1.0 {
            sum.add(&self.centre, 1.0 - outside);
        }
        sum
    }
}

fn mean(points: &[(Vec3, Response)], weight: impl Fn(Vec3) -> f32) -> Response {
    let total: f32 = points.iter().map(|(at, _)| weight(*at)).sum();
    let mut sum = Response::default();
    (points.iter()).for_each(|(at, response)| sum.add(response, weight(*at) / total));
    sum
}

/// The filter with the same response at another rate. It is later by the reach of the sinc.
fn resampled(taps: &[f32; TAPS], rate: u32) -> Vec<f32> {
    if rate == RATE {
        return taps.as_slice().into();
    }
    let step = f64::from(RATE) / f64::from(rate);
    let width = step.max(1.0);
    let reach = SINC_REACH * width;
    let tap = |frame: usize| {
        let terms = taps.iter().zip(0..).map(|(&tap, at)| {
            let distance = frame as f64 * step - reach - f64::from(at);
            f64::from(tap) * windowed_sinc(distance / width)
        });
        (terms.sum::<f64>() * step / width) as f32
    };
    (0..((TAPS as f64 + 2.0 * reach) / step) as usize)
        .map(tap)
        .collect()
}

fn windowed_sinc(frames: f64) -> f64 {
    match frames.abs() {
        0.0 => 1.0,
        SINC_REACH.. => 0.0,
        _ => {
            let angle = PI * frames;
            libm::sin(angle) / angle * (0.5 + 0.5 * libm::cos(angle / SINC_REACH))
        }
    }
}

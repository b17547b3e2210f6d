//! Triangles that cover the sphere, with a corner at each measured direction. They are the faces of the convex hull.

use std::collections::BTreeMap;

use crate::geometry::Vec3;

/// Measurements lie on rings, where four are often in one plane. Moving each by this much settles every tie.
const NUDGE: f64 = 1e-5;
/// The hull grows from a tetrahedron of this size, which it then swallows.
const SEED: f64 = 0.001;
/// A direction that is outside a triangle by less than this, as a share, is on its edge.
const SLACK: f32 = 1e-4;

struct Triangle {
    corners: [u32; 3],
    /// The triangle across from each corner.
    neighbours: [u32; 3],
    /// The product of a direction with each of these is that corner's share of it.
    duals: [Vec3; 3],
}

pub(super) struct Mesh(Box<[Triangle]>);

impl Mesh {
    /// The directions must be distinct unit vectors that surround the origin.
    pub fn new(directions: impl Iterator<Item = Vec3>) -> Self {
        let points: Vec<Point> = directions.zip(0..).map(nudged).collect();
        let faces = hull(points.clone());
        let mut owners = BTreeMap::new();
        for (face, index) in faces.iter().zip(0..) {
            owners.extend(face.edges().map(|edge| (edge, index)));
        }
        let triangle = |(face, index): (&Face, u32)| {
            let volume = dot(face.normal, points[face.corners[0]]);
            let dual = |[from, to]: [usize; 2]| {
                Vec3(cross(points[from], points[to]).map(|part| (part / volume) as f32))
            };
            Triangle {
                corners: face.corners.map(|corner| corner as u32),
                neighbours: (face.edges())
                    .map(|[from, to]| *owners.get(&[to, from]).unwrap_or(&index)),
                duals: face.edges().map(dual),
            }
        };
        Self(faces.iter().zip(0..).map(triangle).collect())
    }

    /// The three points around a unit vector, with shares that sum to 1. It walks there from the triangle `at`, which
    /// for a sound that has moved a little is seldom more than a step.
    #[inline(always)]
    pub fn locate(&self, direction: Vec3, at: &mut u32) -> [(usize, f32); 3] {
        for _ in 0..self.0.len() {
            let triangle = &self.0[*at as usize];
            let shares = triangle.duals.map(|dual| dual.dot(direction));
            let least = shares[0].min(shares[1]).min(shares[2]);
            if least >= -SLACK {
                let shares = shares.map(|share| share.max(0.0));
                let scale = (shares[0] + shares[1] + shares[2]).recip();
                return [0, 1, 2].map(|at| (triangle.corners[at] as usize, shares[at] * scale));
            }
            *at = triangle.neighbours[shares.iter().position(|&share| share == least).unwrap_or(0)];
        }
        // A walk on a convex hull never comes back to a triangle. The limit is only a guard for the audio thread.
        (self.0[*at as usize].corners).map(|corner| (corner as usize, 1.0 / 3.0))
    }
}

/// The hull needs more precision than a [`Vec3`] has.
type Point = [f64; 3];

struct Face {
    /// Anticlockwise, seen from outside.
    corners: [usize; 3],
    normal: Point,
}

impl Face {
    fn new(corners: [usize; 3], points: &[Point]) -> Self {
        let [a, b, c] = corners.map(|corner| points[corner]);
        let normal = cross(minus(b, a), minus(c, a));
        Self { corners, normal }
    }

    /// The edge across from each corner.
    fn edges(&self) -> [[usize; 2]; 3] {
        let [a, b, c] = self.corners;
        [[b, c], [c, a], [a, b]]
    }
}

/// Adds one point at a time: the faces that it can see are replaced by a fan from it to their rim.
fn hull(mut points: Vec<Point>) -> Vec<Face> {
    let (count, s) = (points.len(), SEED);
    points.extend([[s, s, s], [s, -s, -s], [-s, s, -s], [-s, -s, s]]);
    let mut faces: Vec<Face> = [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]]
        .map(|corners| Face::new(corners.map(|corner| count + corner), &points))
        .into();
    for (new, &point) in points[..count].iter().enumerate() {
        let is_seen =
            |face: &mut Face| dot(face.normal, minus(point, points[face.corners[0]])) > 0.0;
        let edges: Vec<_> = (faces.extract_if(.., is_seen))
            .flat_map(|face| face.edges())
            .collect();
        let rim = edges
            .iter()
            .filter(|&&[from, to]| !edges.contains(&[to, from]));
        faces.extend(rim.map(|&[from, to]| Face::new([from, to, new], &points)));
    }
    faces
}

fn nudged((direction, index): (Vec3, u32)) -> Point {
    let point = [0, 1, 2].map(|axis| {
        let count = f64::from(3 * index) + axis as f64;
        f64::from(direction.0[axis]) + NUDGE * libm::sin(count * count)
    });
    point.map(|part| part / dot(point, point).sqrt())
}

fn minus(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|axis| a[axis] - b[axis])
}

fn dot(a: Point, b: Point) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn cross(a: Point, b: Point) -> Point {
    [(1, 2), (2, 0), (0, 1)].map(|(next, last)| a[next] * b[last] - a[last] * b[next])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn towards(bearing: f32, height: f32) -> Vec3 {
        let ((right, ahead), (up, level)) = (
            bearing.to_radians().sin_cos(),
            height.to_radians().sin_cos(),
        );
        Vec3([right * level, up, -ahead * level])
    }

    #[test]
    fn any_direction_is_a_blend_of_the_corners_around_it() {
        // A regular grid is the hardest case, since every cell has four corners in a plane. This one has bare poles.
        let grid = (-8..=8).flat_map(|row| (0..72).map(move |column| (column, row)));
        let points: Vec<_> = grid
            .map(|(column, row)| towards(5.0 * column as f32, 10.0 * row as f32))
            .collect();
        let (mesh, mut at) = (Mesh::new(points.iter().copied()), 0);
        assert_eq!(mesh.0.len(), 2 * points.len() - 4);

        let others = (0..5000).map(|n| towards(137.5 * n as f32, (n * 37 % 181 - 90) as f32));
        for direction in points.iter().copied().chain(others) {
            let corners = mesh.locate(direction, &mut at);
            let blend = (corners.iter()).fold(Vec3::ZERO, |sum, &(corner, share)| {
                sum + points[corner] * share
            });
            assert!((blend.direction().unwrap() - direction).length() < 1e-4);
            assert!(
                corners
                    .iter()
                    .all(|&(corner, _)| points[corner].dot(direction) > 0.93)
            );
        }
    }
}

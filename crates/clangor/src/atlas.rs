//! Which space a point is in.

use std::collections::BTreeMap;

use crate::Shape;
use crate::geometry::Vec3;
use crate::plan::Plan;

/// The index of `Default`, the space outside all the others.
pub(crate) const OUTSIDE: usize = 0;

/// The shapes of one plan's spaces: those that are written, and those that the game has given.
pub(crate) struct Atlas {
    /// For each space.
    shapes: Box<[Vec<Shape>]>,
    /// The spaces that have any, the highest priority first.
    ranked: Vec<usize>,
}

impl Atlas {
    /// `given` is by the hash of a space's name.
    pub fn new(plan: &Plan, given: &BTreeMap<u32, Vec<Shape>>) -> Self {
        let shapes: Box<[Vec<Shape>]> = (plan.spaces.iter())
            .map(|space| {
                let given = given.get(&space.name.hash()).into_iter().flatten().copied();
                space
                    .shapes
                    .iter()
                    .map(Shape::written)
                    .chain(given)
                    .collect()
            })
            .collect();
        let mut ranked: Vec<usize> = (0..shapes.len())
            .filter(|&space| !shapes[space].is_empty())
            .collect();
        ranked.sort_by(|&a, &b| plan.spaces[b].priority.total_cmp(&plan.spaces[a].priority));
        Self { shapes, ranked }
    }

    pub fn has_shapes(&self, space: usize) -> bool {
        !self.shapes[space].is_empty()
    }

    #[cfg(feature = "studio")]
    pub fn shapes(&self, space: usize) -> &[Shape] {
        &self.shapes[space]
    }

    /// Whether `point` is in one of a space's shapes, or no more than `margin` outside.
    pub fn reaches(&self, space: usize, point: Vec3, margin: f32) -> bool {
        self.shapes[space]
            .iter()
            .any(|shape| shape.reaches(point, margin))
    }

    pub fn space_at(&self, point: Vec3) -> Option<usize> {
        self.ranked
            .iter()
            .copied()
            .find(|&space| self.reaches(space, point, 0.0))
    }
}

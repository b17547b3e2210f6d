//! The extent of spaces.

use clangor_script as script;

use crate::Settings;
use crate::geometry::Vec3;
use crate::wire::wire_struct;

const AXES: [Vec3; 3] = [Vec3([1., 0., 0.]), Vec3([0., 1., 0.]), Vec3([0., 0., 1.])];

/// A box or a sphere, in the game's own axes and unit. See [`Engine::set_shapes`](crate::Engine::set_shapes).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    centre: Vec3,
    /// Every shape is the points within `radius` of a box. A sphere's box has no size.
    radius: f32,
    half_size: [f32; 3],
    axes: [Vec3; 3],
}

wire_struct!(Shape {
    centre,
    radius,
    half_size,
    axes
});

impl Shape {
    /// The box between two opposite corners.
    pub fn cuboid(corner: impl Into<[f32; 3]>, opposite: impl Into<[f32; 3]>) -> Self {
        let (corner, opposite) = (Vec3(corner.into()), Vec3(opposite.into()));
        Self {
            centre: corner.towards(opposite, 0.5),
            radius: 0.0,
            half_size: (opposite - corner).0.map(|size| size.abs() / 2.0),
            axes: AXES,
        }
    }

    /// A sphere.
    pub fn sphere(centre: impl Into<[f32; 3]>, radius: f32) -> Self {
        let centre = centre.into();
        Self {
            radius,
            ..Self::cuboid(centre, centre)
        }
    }

    /// The same shape, turned about its centre by a quaternion given as `[x, y, z, w]`.
    pub fn turned(self, rotation: impl Into<[f32; 4]>) -> Self {
        let rotation = rotation.into();
        Self {
            axes: self.axes.map(|axis| axis.rotated(rotation)),
            ..self
        }
    }

    pub(crate) fn written(shape: &script::Shape) -> Self {
        match *shape {
            script::Shape::Box { min, max } => Self::cuboid(min, max),
            script::Shape::Sphere { centre, radius } => Self::sphere(centre, radius),
        }
    }

    /// The same shape in the engine's space, if it is a usable one.
    pub(crate) fn mapped(&self, settings: &Settings) -> Option<Self> {
        let [x, y, z] = self.axes.map(|axis| settings.axes.vector(axis.0, 1.0));
        let shape = Self {
            centre: settings.axes.vector(self.centre.0, settings.unit)?,
            radius: self.radius * settings.unit,
            half_size: self.half_size.map(|size| size * settings.unit),
            axes: [x?, y?, z?],
        };
        let mut sizes = shape.half_size.into_iter().chain([shape.radius]);
        sizes
            .all(|size| size.is_finite() && size >= 0.0)
            .then_some(shape)
    }

    /// The eight corners of its box, and the radius round that.
    #[cfg(feature = "studio")]
    pub(crate) fn outline(&self) -> ([Vec3; 8], f32) {
        let corner = |signs: usize| {
            (0..3).fold(self.centre, |point, axis| {
                let sign = if signs >> axis & 1 == 0 { -1.0 } else { 1.0 };
                point + self.axes[axis] * (sign * self.half_size[axis])
            })
        };
        (std::array::from_fn(corner), self.radius)
    }

    /// Whether `point` is inside, or no more than `margin` outside.
    #[inline]
    pub(crate) fn reaches(&self, point: Vec3, margin: f32) -> bool {
        let offset = point - self.centre;
        let beyond =
            |axis: usize| (offset.dot(self.axes[axis]).abs() - self.half_size[axis]).max(0.0);
        let (outside, reach) = (
            Vec3([beyond(0), beyond(1), beyond(2)]),
            self.radius + margin,
        );
        outside.dot(outside) <= reach * reach
    }
}

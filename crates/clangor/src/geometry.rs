//! Vectors in the engine's own space: right-handed, with +X right, +Y up and -Z forward.

use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Vec3(pub [f32; 3]);

impl Vec3 {
    pub const ZERO: Self = Self([0.0; 3]);

    #[inline]
    pub fn dot(self, other: Self) -> f32 {
        let (a, b) = (self.0, other.0);
        a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
    }

    pub fn cross(self, other: Self) -> Self {
        let (a, b) = (self.0, other.0);
        Self([
            a[1] * b[2] - a[2] * b[1],
            a[2] * b[0] - a[0] * b[2],
            a[0] * b[1] - a[1] * b[0],
        ])
    }

    #[inline]
    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// The unit vector, if this one has a direction.
    pub fn direction(self) -> Option<Self> {
        let length = self.length();
        (length.is_finite() && length > 1e-12).then(|| self * length.recip())
    }

    /// Turned by the quaternion `[x, y, z, w]`, of any length but zero.
    pub fn rotated(self, [x, y, z, w]: [f32; 4]) -> Self {
        let axis = Self([x, y, z]);
        self + axis.cross(axis.cross(self) + self * w) * (2.0 / (axis.dot(axis) + w * w))
    }

    /// The point that is `part` of the way to `other`.
    #[inline]
    pub fn towards(self, other: Self, part: f32) -> Self {
        self + (other - self) * part
    }
}

impl Add for Vec3 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let (a, b) = (self.0, other.0);
        Self([a[0] + b[0], a[1] + b[1], a[2] + b[2]])
    }
}

impl Sub for Vec3 {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        let (a, b) = (self.0, other.0);
        Self([a[0] - b[0], a[1] - b[1], a[2] - b[2]])
    }
}

impl Mul<f32> for Vec3 {
    type Output = Self;

    #[inline]
    fn mul(self, scale: f32) -> Self {
        let [x, y, z] = self.0;
        Self([x * scale, y * scale, z * scale])
    }
}

/// Where something is, and how far it goes in a second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Motion {
    pub position: Vec3,
    pub velocity: Vec3,
}

impl Motion {
    pub fn still(position: Vec3) -> Self {
        Self {
            position,
            velocity: Vec3::ZERO,
        }
    }
}

/// Which way a listener or an emitter faces, as unit vectors at right angles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Facing {
    pub forward: Vec3,
    pub right: Vec3,
}

impl Facing {
    pub const AHEAD: Self = Self {
        forward: Vec3([0.0, 0.0, -1.0]),
        right: Vec3([1.0, 0.0, 0.0]),
    };

    /// `None` if either vector is zero or not finite, or if they are parallel.
    pub fn new(forward: Vec3, up: Vec3) -> Option<Self> {
        let forward = forward.direction()?;
        Some(Self {
            forward,
            right: forward.cross(up.direction()?).direction()?,
        })
    }

    /// A vector as it would be if this were [`AHEAD`](Self::AHEAD).
    pub fn local(self, vector: Vec3) -> Vec3 {
        Vec3([
            vector.dot(self.right),
            vector.dot(self.right.cross(self.forward)),
            -vector.dot(self.forward),
        ])
    }

    /// The facing that is `part` of the way through a turn to `other`.
    #[inline]
    pub fn towards(self, other: Self, part: f32) -> Self {
        // An about-turn has no one way round. Its vectors shrink through zero, which crossfades.
        let turn = |from: Vec3, to: Vec3| {
            let between = from.towards(to, part);
            between * between.length().max(0.5).recip()
        };
        Self {
            forward: turn(self.forward, other.forward),
            right: turn(self.right, other.right),
        }
    }
}

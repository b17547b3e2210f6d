use crate::geometry::{Facing, Vec3};
use crate::wire::wire_struct;

/// No coordinate may be larger, so that squared distances stay finite.
const FARTHEST: f32 = 1e15;

/// Which way a game's axes point, for a listener that has not turned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes {
    right: Vec3,
    up: Vec3,
    forward: Vec3,
    /// Whether they are the engine's own.
    is_own: bool,
}

wire_struct!(Axes {
    right,
    up,
    forward,
    is_own
});

impl Axes {
    /// +X right, +Y up, -Z forward, as in OpenGL, Bevy and Godot. The default.
    pub const Y_UP_RIGHT_HANDED: Self = Self::new([1., 0., 0.], [0., 1., 0.], [0., 0., -1.]);
    /// +X right, +Y up, +Z forward, as in Direct3D and Unity.
    pub const Y_UP_LEFT_HANDED: Self = Self::new([1., 0., 0.], [0., 1., 0.], [0., 0., 1.]);
    /// +X right, +Z up, +Y forward, as on a map.
    pub const Z_UP_RIGHT_HANDED: Self = Self::new([1., 0., 0.], [0., 0., 1.], [0., 1., 0.]);
    /// +Y right, +Z up, +X forward, as in Unreal.
    pub const Z_UP_LEFT_HANDED: Self = Self::new([0., 1., 0.], [0., 0., 1.], [1., 0., 0.]);

    /// Any other axes, as three unit vectors at right angles in the game's coordinates.
    pub const fn new(right: [f32; 3], up: [f32; 3], forward: [f32; 3]) -> Self {
        Self {
            right: Vec3(right),
            up: Vec3(up),
            forward: Vec3(forward),
            is_own: matches!(
                [right, up, forward],
                [[1., 0., 0.], [0., 1., 0.], [0., 0., -1.]]
            ),
        }
    }

    pub(crate) fn are_orthonormal(&self) -> bool {
        let axes = [self.right, self.up, self.forward];
        (0..3).all(|axis| {
            let next = axes[(axis + 1) % 3];
            (axes[axis].length() - 1.0).abs() < 1e-3 && axes[axis].dot(next).abs() < 1e-3
        })
    }

    /// A position or velocity in the engine's space, if it is a usable one.
    #[inline(always)]
    pub(crate) fn vector(&self, vector: [f32; 3], scale: f32) -> Option<Vec3> {
        let mapped = if self.is_own {
            Vec3(vector)
        } else {
            self.map(Vec3(vector))
        } * scale;
        let [x, y, z] = mapped.0;
        ((x.abs() <= FARTHEST) & (y.abs() <= FARTHEST) & (z.abs() <= FARTHEST)).then_some(mapped)
    }

    pub(crate) fn facing(&self, forward: [f32; 3], up: [f32; 3]) -> Option<Facing> {
        Facing::new(self.map(Vec3(forward)), self.map(Vec3(up)))
    }

    /// The facing of a listener turned by the quaternion `[x, y, z, w]`, of any length but zero.
    pub(crate) fn rotated(&self, rotation: [f32; 4]) -> Option<Facing> {
        self.facing(
            self.forward.rotated(rotation).0,
            self.up.rotated(rotation).0,
        )
    }

    /// A vector of the engine's space in the game's axes.
    pub(crate) fn unmap(&self, Vec3([x, y, z]): Vec3) -> [f32; 3] {
        (self.right * x + self.up * y - self.forward * z).0
    }

    #[inline]
    fn map(&self, vector: Vec3) -> Vec3 {
        Vec3([
            vector.dot(self.right),
            vector.dot(self.up),
            -vector.dot(self.forward),
        ])
    }
}

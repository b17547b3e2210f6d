use std::ops::{Deref, DerefMut};

/// Frames mixed at a time, whatever the caller asks for.
pub const BLOCK: usize = 256;

/// One channel of one block, aligned for the widest vectors.
#[derive(Clone)]
#[repr(align(64))]
pub struct Block(pub [f32; BLOCK]);

impl Block {
    /// All zeros.
    pub const SILENT: Self = Self([0.0; BLOCK]);
}

impl Deref for Block {
    type Target = [f32; BLOCK];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Block {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl AsRef<[f32]> for Block {
    fn as_ref(&self) -> &[f32] {
        &self.0
    }
}

impl AsMut<[f32]> for Block {
    fn as_mut(&mut self) -> &mut [f32] {
        &mut self.0
    }
}

/// A seeded generator, for files and positions that must be the same on every run.
pub struct Random(pub u64);

impl Random {
    /// A number from 0 up to but not including `limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 32) as usize % limit
    }
}

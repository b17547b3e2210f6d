//! The audio thread never allocates, so a pool grows by moving into a larger one that the game's side
//! has made. The old memory goes back in the larger one's place.

use std::mem;

pub(crate) trait Pool: Sized {
    /// Puts this pool's contents into `larger`, which is new.
    fn move_into(&mut self, larger: &mut Self);

    fn grow(&mut self, larger: &mut Option<Self>) {
        if let Some(larger) = larger {
            self.move_into(larger);
            mem::swap(self, larger);
        }
    }
}

/// A table, in which each entry keeps its index.
impl<T> Pool for Box<[T]> {
    fn move_into(&mut self, larger: &mut Self) {
        larger[..self.len()].swap_with_slice(self);
    }
}

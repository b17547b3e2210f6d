use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Finds the least important of a set of instances. It is built only in blocks that need it, and then
/// each further answer is cheap, however many sounds start at once.
pub(super) struct Ranking {
    /// Importances are never negative, so their bits order as they do.
    heap: BinaryHeap<Reverse<(u32, u32)>>,
    is_built: bool,
}

impl Ranking {
    pub fn new(capacity: usize) -> Self {
        Self {
            heap: BinaryHeap::with_capacity(capacity),
            is_built: false,
        }
    }

    /// To be called when importances have changed.
    pub fn forget(&mut self) {
        self.is_built = false;
    }

    pub fn add(&mut self, index: u32, importance: f32) {
        self.is_built &= self.heap.len() < self.heap.capacity();
        if self.is_built {
            self.heap.push(Reverse((importance.to_bits(), index)));
        }
    }

    /// `importance` gives `None` for an instance that has left the set.
    pub fn weakest(
        &mut self,
        members: impl Iterator<Item = u32>,
        importance: impl Fn(u32) -> Option<f32>,
    ) -> Option<(u32, f32)> {
        if !self.is_built {
            self.heap.clear();
            self.heap.extend(
                members.filter_map(|index| Some(Reverse((importance(index)?.to_bits(), index)))),
            );
            self.is_built = true;
        }
        while let Some(&Reverse((ranked, index))) = self.heap.peek() {
            match importance(index) {
                Some(current) if current.to_bits() == ranked => return Some((index, current)),
                current => {
                    self.heap.pop();
                    self.heap
                        .extend(current.map(|current| Reverse((current.to_bits(), index))));
                }
            }
        }
        None
    }
}

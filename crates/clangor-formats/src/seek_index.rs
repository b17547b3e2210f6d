//! Places from which reading can resume, in memory that does not grow with the file.

/// The most places that are kept. When it is reached, every other one is forgotten.
const CAPACITY: usize = 512;

/// Evenly spaced copies of a reader's state, gathered as it first passes through a file.
pub(crate) struct SeekIndex<T> {
    /// In order of frame, and never empty.
    places: Vec<(u64, T)>,
    spacing: u64,
}

impl<T: Clone> SeekIndex<T> {
    pub(crate) fn new(start: T) -> Self {
        Self {
            places: vec![(0, start)],
            spacing: 8192,
        }
    }

    /// Offers the state in which the reader reaches `frame`.
    pub(crate) fn note(&mut self, frame: u64, state: &T) {
        let (last, _) = self.places[self.places.len() - 1];
        if frame < last + self.spacing {
            return;
        }
        if self.places.len() == CAPACITY {
            let mut keep = false;
            self.places.retain(|_| {
                keep = !keep;
                keep
            });
            self.spacing *= 2;
        }
        self.places.push((frame, state.clone()));
    }

    /// The last place before `frame`, or else the start.
    pub(crate) fn before(&self, frame: u64) -> &(u64, T) {
        let later = self.places.partition_point(|(at, _)| *at < frame);
        &self.places[later.saturating_sub(1)]
    }
}

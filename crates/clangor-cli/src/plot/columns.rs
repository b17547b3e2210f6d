//! A summary of a signal whose length is not known in advance, in bounded memory.

use std::ops::Range;

/// Half of this is still more than a picture has pixels across.
pub const MOST_COLUMNS: usize = 4096;

/// What is kept of a stretch of time. The default stands for no time at all.
pub trait Summary: Clone + Default {
    fn absorb(&mut self, other: &Self);
}

/// Summaries of equal stretches. When there would be too many, neighbours merge.
pub struct Columns<T> {
    columns: Vec<T>,
    span: u64,
}

impl<T: Summary> Columns<T> {
    /// Each column begins by covering `span` frames.
    pub fn new(span: u64) -> Self {
        let columns = Vec::new();
        Self { columns, span }
    }

    /// How many frames each column covers now.
    pub fn span(&self) -> u64 {
        self.span
    }

    /// The column that holds a frame.
    pub fn at(&mut self, frame: u64) -> &mut T {
        while frame / self.span >= MOST_COLUMNS as u64 {
            self.columns = self.columns.chunks(2).map(merged).collect();
            self.span *= 2;
        }
        let index = (frame / self.span) as usize;
        if index >= self.columns.len() {
            self.columns.resize(index + 1, T::default());
        }
        &mut self.columns[index]
    }

    /// One summary of the columns that begin within these frames, or else of the one that holds them.
    pub fn over(&self, frames: Range<f64>) -> T {
        let [first, end] = [frames.start, frames.end].map(|frame| frame / self.span as f64);
        let end = (end.ceil() as usize).min(self.columns.len());
        let first = (first.ceil() as usize).min(end.saturating_sub(1));
        merged(&self.columns[first..end])
    }
}

fn merged<T: Summary>(columns: &[T]) -> T {
    let mut all = T::default();
    columns.iter().for_each(|column| all.absorb(column));
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Summary for u64 {
        fn absorb(&mut self, other: &Self) {
            *self += other;
        }
    }

    #[test]
    fn a_day_takes_no_more_room_than_a_second_and_loses_nothing() {
        const RATE: u64 = 384_000;
        let mut seconds = Columns::<u64>::new(1);
        (0..86_400).for_each(|second| *seconds.at(second * RATE) += 1);
        assert!((MOST_COLUMNS / 2..=MOST_COLUMNS).contains(&seconds.columns.len()));
        let hour = |hour: u64| (hour * 3600 * RATE) as f64;
        assert_eq!(seconds.over(0.0..hour(24)), 86_400);
        assert!(seconds.over(hour(5)..hour(6)).abs_diff(3600) < 45);
    }
}

//! Faults that cost a song only part of itself.

/// Each kind of fault once, with where it first is and how often it comes.
#[derive(Default)]
pub(super) struct Warnings(Vec<(usize, &'static str, usize)>);

impl Warnings {
    pub fn add(&mut self, offset: usize, what: &'static str) {
        match self.0.iter_mut().find(|known| known.1 == what) {
            Some((.., count)) => *count += 1,
            None => self.0.push((offset, what, 1)),
        }
    }

    /// In the order of the file.
    pub fn into_vec(mut self) -> Vec<String> {
        self.0.sort_unstable();
        let show = |(offset, what, count)| match count {
            1 => format!("{what} (at byte {offset})"),
            _ => format!("{what} ({count} times, first at byte {offset})"),
        };
        self.0.into_iter().map(show).collect()
    }
}

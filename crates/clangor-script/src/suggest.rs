//! Finds the known name that a misspelt one was probably meant to be.

/// More slips than this make another name, however long it is.
const MOST_EDITS: usize = 3;

/// The work that one [`Suggester`] may do, in names glanced at and cells of edit distance. It
/// keeps loading linear when thousands of names are missing among thousands that are known.
const BUDGET: usize = 40_000_000;

/// The known name nearest to `wrong`, if one is near enough. The earliest wins a tie.
///
/// ```
/// let known = ["MinDistance", "MaxDistance"];
/// assert_eq!(clangor_script::nearest("mazdistance", known), Some("MaxDistance"));
/// assert_eq!(clangor_script::nearest("Colour", known), None);
/// ```
pub fn nearest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    Suggester::new(known).nearest(wrong)
}

/// [`nearest`] for many questions about one set of names.
pub struct Suggester<'a> {
    known: Vec<(&'a str, Spelling)>,
    budget: usize,
}

impl<'a> Suggester<'a> {
    /// Prepares the known names.
    pub fn new(known: impl IntoIterator<Item = &'a str>) -> Self {
        let known = known
            .into_iter()
            .map(|name| (name, Spelling::of(name)))
            .collect();
        Self {
            known,
            budget: BUDGET,
        }
    }

    /// As [`nearest`], until a fixed amount of work is spent. After that it suggests nothing.
    pub fn nearest(&mut self, wrong: &str) -> Option<&'a str> {
        let wrong = Spelling::of(wrong);
        let mut allowed = (wrong.folded.len() / 3).clamp(1, MOST_EDITS);
        let mut best = None;
        self.spend(self.known.len())?;
        for index in 0..self.known.len() {
            if !wrong.may_be_within(allowed, &self.known[index].1) {
                continue;
            }
            self.spend(wrong.folded.len().saturating_pow(2))?;
            let (name, spelling) = &self.known[index];
            let edits = strsim::osa_distance(&wrong.folded, &spelling.folded);
            if edits <= allowed && edits < wrong.folded.len() {
                best = Some(*name);
                let Some(fewer) = edits.checked_sub(1) else {
                    break;
                };
                allowed = fewer;
            }
        }
        best
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        self.budget = self.budget.checked_sub(work)?;
        Some(())
    }
}

struct Spelling {
    folded: String,
    /// How many characters fall in each of a few classes.
    counts: [u8; 32],
}

impl Spelling {
    fn of(name: &str) -> Self {
        let folded = name.to_lowercase();
        let mut counts = [0_u8; 32];
        for character in folded.chars() {
            let count = &mut counts[character as usize % 32];
            *count = count.saturating_add(1);
        }
        Self { folded, counts }
    }

    /// A quick test that rules out most pairs: one edit changes at most two counts, each by one.
    fn may_be_within(&self, edits: usize, other: &Self) -> bool {
        let pairs = self.counts.iter().zip(&other.counts);
        let difference: u32 = pairs.map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
        difference as usize <= 2 * edits
    }
}

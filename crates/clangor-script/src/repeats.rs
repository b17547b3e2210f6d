//! Keeps a report short: one diagnostic for a slip that a file makes again and again.

use crate::{Diagnostic, Tally};

/// A slip that a file makes fewer times than this is shown each time.
const MANY: usize = 3;
/// The most items that a note spells out.
const MOST_LISTED: usize = 20;

/// Lets the first of many like diagnostics in one file stand for them all, and name their lines.
pub(crate) fn gather(diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut alike = Tally::default();
    for (index, one) in diagnostics.iter().enumerate() {
        // One that has a note already stands for others.
        let apart = (one.has_note() || one.span().is_none()).then_some(index);
        let key = (one.path(), one.severity(), one.message(), one.suggestion());
        alike.add((key, apart), index);
    }
    let mut kept: Vec<_> = diagnostics.iter().cloned().map(Some).collect();
    for group in alike.groups().filter(|group| group.len() >= MANY) {
        let mut lines: Vec<_> = group
            .iter()
            .filter_map(|&index| diagnostics[index].line())
            .collect();
        lines.sort_unstable();
        lines.dedup();
        let plural = if lines.len() == 1 { "" } else { "s" };
        let note = format!(
            "this file has {} of these, on line{plural} {}",
            group.len(),
            list(lines.iter())
        );
        for &index in group {
            kept[index] = None;
        }
        kept[group[0]] = Some(diagnostics[group[0]].clone().with_note(note));
    }
    kept.into_iter().flatten().collect()
}

/// Writes `a, b and c`, and only counts what comes after the first twenty.
pub(crate) fn list(items: impl ExactSizeIterator<Item = impl ToString>) -> String {
    let more = items.len().saturating_sub(MOST_LISTED);
    let mut words: Vec<_> = items
        .take(MOST_LISTED)
        .map(|item| item.to_string())
        .collect();
    words.extend((more > 0).then(|| format!("{more} more")));
    match &words[..] {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => words.concat(),
    }
}

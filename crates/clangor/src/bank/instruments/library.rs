//! The SoundFonts and songs that have been come across, and which of them a name means.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clangor_script::{Diagnostic, composed, nearest};

use crate::bank::catalogue::Origin;
use crate::bank::finder::{last_step, stem};
use crate::bank::names_in_brief;
use crate::bank::place::{Identity, Place};
use crate::bank::reading::{Found, Reading};

/// Each kind has names of its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::bank) enum Kind {
    Font,
    Song,
}

impl Kind {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Font => "SoundFont",
            Self::Song => "song",
        }
    }

    pub(super) fn help(self) -> &'static str {
        match self {
            Self::Font => {
                "a SoundFont is an `.sf2`, `.sbk` or `.hd` file in the project, named by its stem"
            }
            Self::Song => {
                "a song is a `.mid`, `.midi`, `.rmi` or `.kar` file in the project, named by its stem"
            }
        }
    }
}

#[derive(Clone)]
pub(in crate::bank) struct Entry {
    pub kind: Kind,
    pub path: PathBuf,
    pub place: Place,
    /// The `.bd` that is beside an `.hd`.
    pub waves: Option<Place>,
    /// With its extension.
    file_name: String,
    /// The first entry for its file, to which links can give several names.
    first: usize,
    origin: Origin,
    /// Whether it has been warned of for losing its name to another.
    has_lost: bool,
}

impl Entry {
    /// One that no name has to be matched with.
    pub fn known(kind: Kind, path: PathBuf, place: Place, waves: Option<Place>) -> Self {
        Self {
            kind,
            file_name: composed(last_step(&path.to_string_lossy())).into_owned(),
            path,
            place,
            waves,
            first: 0,
            origin: Origin::Nearby,
            has_lost: false,
        }
    }
}

pub(super) fn is_hd(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("hd"))
}

impl Reading<'_> {
    /// Takes note of a SoundFont or a song, which is read only if a sound names it.
    pub(in crate::bank) fn instrument(&mut self, kind: Kind, found: Found) {
        let waves = is_hd(found.path).then(|| self.beside(&found, "bd"));
        self.library
            .add(kind, found, waves.flatten().map(|(_, place)| place));
    }
}

#[derive(Default)]
pub(in crate::bank) struct Library {
    pub(super) entries: Vec<Entry>,
    firsts: HashMap<(Kind, Identity), usize>,
}

impl Library {
    fn add(&mut self, kind: Kind, found: Found, waves: Option<Place>) {
        let (path, place, origin) = (found.path, found.place, found.origin);
        let next = self.entries.len();
        let first = *self.firsts.entry((kind, place.identity())).or_insert(next);
        self.entries.push(Entry {
            kind,
            path: path.to_owned(),
            place,
            waves,
            file_name: composed(last_step(&path.to_string_lossy())).into_owned(),
            first,
            origin,
            has_lost: false,
        });
        if origin == Origin::Given {
            self.entries[first].origin = origin;
        }
    }

    /// The file whose stem or whole name this is. Of several, the first wins, except that an `.sbk`
    /// yields to its conversion. The rest get a warning.
    pub(super) fn choose(
        &mut self,
        kind: Kind,
        name: &str,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<usize> {
        let wanted = name.to_lowercase();
        let rival = |entry: &Entry| {
            let own = entry.file_name.to_lowercase();
            let answers = entry.kind == kind && (own == wanted || stem(&own) == wanted);
            answers.then(|| (own.ends_with(".sbk"), entry.first))
        };
        let rivals: Vec<_> = self.entries.iter().filter_map(rival).collect();
        let &(_, winner) = rivals.iter().min()?;
        for &(_, loser) in &rivals {
            if loser != winner && !std::mem::replace(&mut self.entries[loser].has_lost, true) {
                diagnostics.push(clash(name, &self.entries[winner], &self.entries[loser]));
            }
        }
        Some(winner)
    }

    pub(super) fn suggest(&self, kind: Kind, name: &str) -> Option<&str> {
        let known = self.entries.iter().filter(|entry| entry.kind == kind);
        let stems = known.map(|entry| stem(&entry.file_name));
        // A name has no folder, and may have the wrong extension.
        let same = stems
            .clone()
            .find(|known| known.eq_ignore_ascii_case(stem(name)));
        same.or_else(|| nearest(stem(name), stems))
    }

    /// One warning for all the given files of a kind that nothing else is said of.
    pub(super) fn unused(&self, kind: Kind, is_used: impl Fn(usize) -> bool) -> Option<Diagnostic> {
        let is_idle = |&(index, entry): &(usize, &Entry)| {
            (entry.kind, entry.origin, entry.first) == (kind, Origin::Given, index)
                && !entry.has_lost
                && !is_used(index)
        };
        let idle: Vec<_> = self.entries.iter().enumerate().filter(is_idle).collect();
        let (word, names) = (kind.word(), idle.iter().map(|(_, entry)| &entry.file_name));
        let message = match idle.len() {
            1 => format!("no sound uses this {word}"),
            count => format!(
                "no sound uses {count} {word}s: {}",
                names_in_brief(names, count)
            ),
        };
        let warning = Diagnostic::file_warning(&idle.first()?.1.path, message);
        Some(warning.with_help(match kind {
            Kind::Font => "a SoundFont is loaded only if a `Patch` or `SoundFont` names it",
            Kind::Song => "a song is loaded only if a `Song` names it",
        }))
    }
}

fn clash(name: &str, winner: &Entry, loser: &Entry) -> Diagnostic {
    let (word, used) = (winner.kind.word(), winner.path.display());
    let message = format!("two {word}s are named `{name}`, and this one is ignored");
    let help = match winner.file_name.to_lowercase() == loser.file_name.to_lowercase() {
        true => format!("`{used}` is used; rename one"),
        false => format!(
            "`{used}` is used; write the extension to choose, as in `{}`",
            loser.file_name
        ),
    };
    Diagnostic::file_warning(&loser.path, message).with_help(help)
}

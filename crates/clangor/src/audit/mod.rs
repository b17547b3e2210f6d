//! What a run has left unheard, and why.
//!
//! | Module | Job |
//! |---|---|
//! | `tallies` | What the audio thread counts |
//! | `ledger` | All that is remembered, by name |
//! | `survey` | From those to findings |

mod ledger;
mod survey;
mod tallies;

use std::fmt;
use std::path::{Path, PathBuf};

pub use self::ledger::Ledger;
pub(crate) use self::survey::survey;
pub(crate) use self::tallies::{Seen, Tallies, WatchTally};

/// What of a project a run has not exercised. See [`Engine::audit`](crate::Engine::audit).
///
/// It displays as the report that `clangor audit` prints.
///
/// ```
/// # fn example(audio: &clangor::Engine) {
/// let audit = audio.audit();
/// assert!(audit.coverage() >= 0.9, "{audit}");
/// # }
/// ```
#[derive(Clone, Debug, Default)]
pub struct Audit {
    findings: Vec<Finding>,
    /// Each is how many are covered, and how many there are.
    watchers: [usize; 2],
    sounds: [usize; 2],
}

impl Audit {
    /// From 0 to 1: the share of watchers that have fired on a value which changed, and of sounds that have been heard.
    pub fn coverage(&self) -> f64 {
        match self.watchers[1] + self.sounds[1] {
            0 => 1.0,
            all => (self.watchers[0] + self.sounds[0]) as f64 / all as f64,
        }
    }

    /// By kind, and then in the order of the project.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}

/// A kind of [`Finding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Gap {
    /// A set of watchers was never attached.
    NeverAttached,
    /// A watcher, graph or switch reads a value that the game never set, on some emitter or on any.
    NeverPublished,
    /// A watcher's value was set, and stayed as it was.
    NeverChanged,
    /// A watcher's value changed, but never so as to make it act.
    NeverFired,
    /// A sound never had a voice.
    NeverPlayed,
    /// The game set a value that nothing reads.
    NeverRead,
    /// Two writers set one control, so that each undoes the other.
    Conflict,
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::NeverAttached => "never attached",
            Self::NeverPublished => "never published",
            Self::NeverChanged => "never changed",
            Self::NeverFired => "never fired",
            Self::NeverPlayed => "never played",
            Self::NeverRead => "never read",
            Self::Conflict => "conflict",
        })
    }
}

/// One thing that an [`Audit`] has found.
#[derive(Clone, Debug)]
pub struct Finding {
    gap: Gap,
    name: String,
    message: String,
    place: Option<(PathBuf, usize)>,
}

impl Finding {
    /// What kind it is.
    pub fn gap(&self) -> Gap {
        self.gap
    }

    /// The name of the value, or else of the sound or the set of watchers, that it is about.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What happened, in words.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file and the line, counted from 1, of what it is about, if that is written anywhere.
    pub fn place(&self) -> Option<(&Path, usize)> {
        self.place
            .as_ref()
            .map(|(path, line)| (path.as_path(), *line))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((path, line)) = self.place() {
            write!(f, "{}:{line}: ", path.display())?;
        }
        f.write_str(&self.message)
    }
}

impl fmt::Display for Audit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for alike in self.findings.chunk_by(|a, b| a.gap == b.gap) {
            writeln!(f, "{} ({})", alike[0].gap, alike.len())?;
            alike
                .iter()
                .try_for_each(|finding| writeln!(f, "  {finding}"))?;
        }
        let ([fired, watchers], [heard, sounds]) = (self.watchers, self.sounds);
        // Rounded down, so that only all of it shows as 100%.
        let percent = (self.coverage() * 1000.0 + 1e-9).floor() / 10.0;
        write!(
            f,
            "coverage {percent}%: {fired} of {watchers} watchers, {heard} of {sounds} sounds"
        )
    }
}
